import { afterAll, afterEach, expect, test } from 'bun:test';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { socketTransport } from '../../src/cdp/socket.ts';
import { cdpProxy } from '../support/cdp-proxy.ts';
import { startChromium } from '../support/chromium.ts';
import { cli } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const { ok, run, runWith, spawn, fails, json, seen, cwd, home } = cli();
site.route('/stuck', () => html('<title>Stuck</title><script>onload = () => setTimeout(() => alert("mine"))</script>'));
site.route('/tab', (request) => {
  const name = new URL(request.url).search.slice(1);
  return html(
    `<title>Tab ${name}</title><button onclick="fetch('/hit?${name}')">Go</button><a href="/tab?popup" target=_blank>More</a>`,
  );
});
const tabUrl = (name: string | number): string => `${site.origin}/tab?${name}`;

const chromium = await startChromium({ url: tabUrl(0), args: ['--renderer-process-limit=3'] });
afterAll(chromium.stop);
const port = String(chromium.port);
await chromium.openTab(site.other(`${site.origin}/stuck`));
const opened: string[] = [];
for (let index = 1; index <= 28; index++) opened.push(await chromium.openTab(tabUrl(index), true));
await eventually(async () => (await chromium.tabs()).every(({ title }) => /^(Tab|Stuck)/.test(title)));
const front = opened[16] as string;
await chromium.send('Target.activateTarget', { targetId: front });
const before = await chromium.tabs();

afterEach(async () => {
  await run('close', '--all');
  for (const { targetId } of await chromium.tabs())
    if (!before.some((tab) => tab.targetId === targetId)) await chromium.send('Target.closeTarget', { targetId });
  await chromium.send('Target.activateTarget', { targetId: front });
});

test('the first command works on the tab in front, over one connection, and touches no other tab', async () => {
  using proxy = cdpProxy(chromium.wsUrl);
  expect(await ok('--port', String(proxy.port), 'get', 'title')).toBe('Tab 17');
  expect(await ok('click', 'button')).toContain('/hit?17');
  await fails('not-found', 'click', '#nothing', '--wait', '0');
  expect((await json('tab', 'list')).data).toHaveLength(30);
  expect((await chromium.tabs()).filter(({ attached }) => attached)).toMatchObject([{ targetId: front }]);
  await ok('close');
  expect(proxy.handshakes).toHaveLength(1);
  expect(proxy.handshakes[0]?.headers.has('origin')).toBe(false);
  const global = proxy.calls.filter(
    ({ method, params, sessionId }) =>
      (/^Browser\.(set|close|grant)/.test(method) && !params.browserContextId) ||
      (!sessionId && /setAutoAttach|Fetch/.test(method)),
  );
  expect(global).toEqual([]);
  await eventually(async () => Bun.deepEquals(await chromium.tabs(), before));
});

test('reading, acting and a new tab never take the front from the user', async () => {
  using proxy = cdpProxy(chromium.wsUrl);
  await ok('--port', String(proxy.port), 'batch', `tab new ${tabUrl('ours')}`, 'snapshot', 'click button', 'reload');
  expect(proxy.calls.filter(({ method }) => /bringToFront|activateTarget/.test(method))).toEqual([]);
  const created = proxy.calls.filter(({ method }) => method === 'Target.createTarget');
  expect(created).toMatchObject([{ params: { background: true } }]);
  await ok('close');
});

test('any listed tab can be used, and keeps its id', async () => {
  const listed: { id: string; title: string }[] = (await json('--cdp', chromium.wsUrl, 'tab', 'list')).data;
  const idOf = (title: string) => listed.find((tab) => tab.title === title)?.id as string;
  expect(await ok('--tab', idOf('Tab 3'), 'click', 'button')).toContain('/hit?3');
  expect(await ok('tab', 'switch', idOf('Tab 9'))).toContain(`${idOf('Tab 9')} ${tabUrl(9)}`);
  expect(await seen('document.title')).toBe('Tab 9');
  expect((await json('tab', 'list')).data.map(({ id }: { id: string }) => id)).toEqual(listed.map(({ id }) => id));
});

test("a popup of ours is followed, and the user's new tab is only listed", async () => {
  expect(await ok('--port', port, 'click', 'a')).toMatch(/new tab t31 .*\/tab\?popup "Tab popup"/);
  const theirs = await chromium.openTab(tabUrl('theirs'));
  await eventually(async () => (await ok('tab', 'list')).includes('Tab theirs'));
  expect((await chromium.tabs()).find(({ targetId }) => targetId === theirs)?.attached).toBe(false);
});

test("an allowlist binds our popups and leaves the user's tabs free", async () => {
  await ok('--port', port, '--allowed-domains', 'localhost', 'get', 'title');
  await run('eval', `void open('${site.otherOrigin}/outside')`);
  await chromium.openTab(site.other(tabUrl('free')));
  await eventually(async () => (await chromium.tabs()).some(({ title }) => title === 'Tab free'));
  expect(site.hitsOn('/outside')).toEqual([]);
});

test("two sessions never take each other's tab", async () => {
  const titles = await Promise.all(['a', 'b'].map((name) => ok('--session', name, '--port', port, 'get', 'title')));
  expect(titles.toSorted()).toEqual(['', 'Tab 17']);
  const [holder, other] = titles[0] ? (['a', 'b'] as const) : (['b', 'a'] as const);
  const line = (await ok('--session', other, 'tab', 'list'))
    .split('\n')
    .find((each) => each.includes('"Tab 17"')) as string;
  expect(line).toContain(`session ${holder}`);
  const id = /t\d+/.exec(line)?.[0] as string;
  for (const argv of [
    ['tab', 'switch', id],
    ['tab', 'close', id],
    ['--tab', id, 'click', 'button'],
  ])
    expect(await fails('tab-in-use', '--session', other, ...argv)).toContain(`session ${holder}`);
  await ok('--session', holder, 'close');
  expect(await ok('--session', other, '--tab', id, 'get', 'title')).toBe('Tab 17');
  await ok('--session', other, 'close');
  expect(await chromium.tabs()).toHaveLength(30);
});

test('a dropped socket is told of, and open attaches again', async () => {
  using proxy = cdpProxy(chromium.wsUrl);
  await ok('--cdp', proxy.httpUrl, 'get', 'title');
  proxy.drop();
  await eventually(async () => (await ok('status')).includes('dropped'));
  expect(await fails('session-lost', 'snapshot')).toContain(`the connection to the browser (${proxy.httpUrl}) dropped`);
  expect(await ok('open', tabUrl(17))).toContain('200');
  expect(proxy.handshakes).toHaveLength(2);

  proxy.stop();
  await eventually(async () => (await ok('status')).includes('dropped'));
  expect(await fails('attach-failed', 'open', tabUrl(17))).toContain('nothing answers there');
  await fails('attach-failed', 'open', tabUrl('local'));
  await ok('close');
  await ok('open', tabUrl('local'));
  expect((await json('status')).data.browserPid).toBeNumber();
});

test('a silent line is kept busy, and given up once it is dead', async () => {
  using proxy = cdpProxy(chromium.wsUrl);
  const transport = await socketTransport(proxy.wsUrl, { signal: new AbortController().signal, beatEvery: 100 });
  const { promise: closed, resolve } = Promise.withResolvers<void>();
  let answers = 0;
  transport.listen({ message: () => answers++, close: resolve });
  await eventually(() => answers > 1);
  proxy.hooks.onCall = () => 'no answer';
  await closed;
});

test('headers and a token reach the endpoint, and no output or file', async () => {
  const allowed = ({ headers, url }: Request) => headers.get('x-team') === 'sesame: 1' && url.endsWith('token=sesame');
  using proxy = cdpProxy(chromium.wsUrl, {
    onRequest: (request) => (allowed(request) ? undefined : new Response('', { status: 401 })),
  });
  const address = `${proxy.httpUrl}?token=sesame`;
  const refusal = await fails('attach-failed', '--cdp', address, 'get', 'title');
  expect(refusal).toMatch(/answered 401\nnext: .*--cdp-header/);
  expect(
    (await runWith({ env: { BU_CDP_URL: address } }, '--cdp-header', 'X-Team: sesame: 1', 'get', 'title')).stdout,
  ).toBe('Tab 17\n');
  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const written = files.map(({ parentPath, name }) => readFileSync(`${parentPath}/${name}`, 'utf8'));
  expect([refusal, await ok('status'), await ok('--json', 'session', 'list'), ...written].join()).not.toContain(
    'sesame',
  );
});

test('approval mode gets one socket, which waits for the user', async () => {
  const answer = Promise.withResolvers<Response | undefined>();
  using proxy = cdpProxy(chromium.wsUrl, {
    onRequest: ({ headers }) => (headers.has('upgrade') ? answer.promise : new Response('', { status: 404 })),
  });
  const env = { HOME: cwd, XDG_CONFIG_HOME: '', CHROME_CONFIG_HOME: '' };
  const gone = cdpProxy(chromium.wsUrl);
  gone.stop();
  const write = (folder: string, text: string): void => {
    mkdirSync(`${cwd}/.config/${folder}`, { recursive: true });
    writeFileSync(`${cwd}/.config/${folder}/DevToolsActivePort`, text);
  };
  write('google-chrome', `${gone.port}\n/devtools/browser/stale`);
  expect((await runWith({ env }, '--auto-connect', 'snapshot')).stderr).toMatch(
    /where nothing listens now\nnext: .*chrome:\/\/inspect/,
  );

  write('chromium', `${proxy.port}\r\n/devtools/browser/fresh\r\n`);
  const clients = [1, 2, 3].map(() => spawn(['--auto-connect', 'get', 'title'], { env }));
  await eventually(() => proxy.handshakes.length);
  expect(await ok('status')).toContain('starting');
  answer.resolve(undefined);
  for (const client of clients) expect(await client.stdout.text()).toBe('Tab 17\n');
  expect(proxy.handshakes.map(({ url }) => url.pathname)).toEqual(['/devtools/browser/fresh']);
  await ok('close');

  proxy.hooks.onRequest = ({ headers }) => new Response('', { status: headers.has('upgrade') ? 403 : 404 });
  expect(await fails('attach-failed', '--port', String(proxy.port), 'snapshot')).toContain('choose Allow');
  expect(proxy.handshakes.map(({ url }) => url.pathname).slice(1)).toEqual(['/devtools/browser']);
});

test("an Electron app's window with no address and its webview are used, and it is never closed", async () => {
  const webview = opened[0] as string;
  using proxy = cdpProxy(chromium.wsUrl, {
    onCall: ({ method }) => (method === 'Target.createTarget' ? { error: 'Not supported' } : undefined),
    rewrite: (message) =>
      JSON.stringify(JSON.parse(message), (_, value) => {
        if (value?.targetId === webview && value.type) return { ...value, type: 'webview' };
        return value?.type && value.targetId && value.url === tabUrl(17) ? { ...value, url: '' } : value;
      }),
  });
  expect(await ok('--port', String(proxy.port), 'get', 'url')).toBe(tabUrl(17));
  expect(await fails('unsupported', 'tab', 'new')).toContain('Electron');
  const { id } = (await json('tab', 'list')).data.find(({ url }: { url: string }) => url === tabUrl(1));
  expect(await ok('--tab', id, 'click', 'button')).toContain('/hit?1 ');
  await ok('close');
  expect(proxy.calls.filter(({ method }) => /Browser.close|closeTarget/.test(method))).toEqual([]);
});

test('flags that do not fit an attached browser are refused', async () => {
  expect(await fails('usage', '--port', port, '--proxy', site.origin, 'snapshot')).toContain('--port and --proxy');
  expect(await fails('usage', '--port', '70000', 'snapshot')).toContain('65535');
  expect(await fails('usage', '--port', port, '--cdp-header', 'sesame', 'snapshot')).not.toContain('sesame');
  site.route('/json/version', () => html('a shop'));
  expect(await fails('attach-failed', '--cdp', site.origin, 'snapshot')).toContain(
    "not a browser's debugging endpoint",
  );
});

test('the rules hold for what a page sends as its tab is closed', async () => {
  const page = site.page(`<button>Touch</button><script>onbeforeunload = (event) => event.preventDefault();
    onpagehide = () => ['/bye', '/gone'].forEach((path) => navigator.sendBeacon(path))</script>`);
  await ok('--port', port, 'batch', `tab new ${page}`, 'intercept fail /bye', 'click button', 'tab close');
  await eventually(() => site.hitsOn('/gone').length);
  expect(site.hitsOn('/bye')).toEqual([]);
});

test('state save names the sites whose storage it has not seen', async () => {
  await chromium.send('Storage.setCookies', { cookies: [{ name: 'a', value: '1', domain: 'mail.test', path: '/' }] });
  await ok('--port', port, 'eval', 'document.cookie = "own=1"');
  expect(await ok('state', 'save', 'mine')).toMatch(/left out: any storage of sites not opened .*: mail\.test$/);
});

test('a dialog that another client answers no longer blocks', async () => {
  const page = site.page(`<button onclick="answer = confirm('Sure?')">Ask</button>`);
  await ok('--port', port, 'tab', 'new', page);
  const { targetId } = (await chromium.tabs()).find(({ url }) => url === page)!;
  const { sessionId } = await chromium.send('Target.attachToTarget', { targetId, flatten: true });
  await chromium.send('Page.enable', {}, sessionId);
  expect(await ok('click', 'button')).toContain('confirm "Sure?" is open');
  await chromium.send('Page.handleJavaScriptDialog', { accept: true }, sessionId);
  await eventually(async () => (await run('eval', 'answer')).stdout.startsWith('true'));
});

test("a tab that does not let go is never closed behind its user's back", async () => {
  const [asked, begun] = [Promise.withResolvers<Response>(), Promise.withResolvers<Response>()];
  site.route('/next', () => (asked.resolve(new Response()), begun.promise));
  site.route('/asked', () => asked.promise);
  site.route('/begun', () => (begun.resolve(html('Next')), new Response()));
  // A site of its own, so that no other tab shares the process.
  await ok('--port', port, 'tab', 'new', site.other(tabUrl('looping')), '--context', 'apart');
  const { targetId } = (await json('cdp', 'Target.getTargetInfo')).data.targetInfo;
  const expression = `setTimeout(async () => { location = '/next'; await fetch('/asked');
    const request = new XMLHttpRequest(); request.open('GET', '/begun', false); request.send(); for (;;); })`;
  await ok('cdp', 'Runtime.evaluate', JSON.stringify({ expression }));
  await begun.promise;
  expect(await fails('timeout', 'open', site.other(tabUrl('next')), '--timeout', '8s')).toContain('tab close');
  expect((await chromium.tabs()).map((tab) => tab.targetId)).toContain(targetId);
});
