import { afterEach, beforeAll, expect, test } from 'bun:test';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { cli, LOOPBACK_ONLY } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const [site, api] = [serve(), serve()];
const { ok, run, fails, seen, cwd } = cli();

const home = site.page('<title>Home</title>');
site.route('/api/user', () => new Response('real'));
const ask = (url: string, init: object = {}) =>
  seen(`fetch('${url}', ${JSON.stringify(init)}).then(async (r) => r.status + ' ' + await r.text(), () => 'failed')`);
const script = (path: string, source: string, headers = {}) =>
  site.route(path, () => new Response(source, { headers: { 'content-type': 'text/javascript', ...headers } }));

beforeAll(() => ok('open', home), 60_000);
afterEach(async () => {
  await ok('intercept', 'clear');
  site.hits.length = api.hits.length = 0;
});

test('a mock answers in place of the server, counts its hits, and can be removed', async () => {
  await ok('intercept', 'mock', '/api/user', '{"name":"Zoë 🙂"}', '--status', '299', '--header', 'X-From: mock');
  expect(await ask('/api/user?x=1')).toBe('299 {"name":"Zoë 🙂"}');
  expect(
    await seen(`fetch('/api/user').then(({headers}) => [headers.get('content-type'), headers.get('x-from')])`),
  ).toEqual(['application/json', 'mock']);
  expect(site.hitsOn('/api/user')).toEqual([]);
  expect(await ok('intercept', 'list')).toMatch(/^mock \/api\/user → 299 .*: 2 hits$/);
  await fails('no-rule', 'intercept', 'remove', '/api');
  await ok('intercept', 'remove', '/api/user');
  expect(await ask('/api/user')).toBe('200 real');
});

test('a mock for another origin answers the preflight, and allows credentials', async () => {
  await ok('intercept', 'mock', `${api.otherOrigin}/orders/*`, 'done', '--method', 'put', '--times', '1');
  const init = { method: 'PUT', credentials: 'include', headers: { 'x-custom': '1' } };
  expect(await ask(`${api.otherOrigin}/orders/7`, init)).toBe('200 done');
  expect(api.hits).toEqual([]);
  expect(await ask(`${api.otherOrigin}/orders/7`, init)).toBe('failed');
  expect(api.hits.map(({ method }) => method)).toEqual(['OPTIONS']);
});

test('the newest rule answers until its times are spent, and a method narrows a rule', async () => {
  await ok('intercept', 'mock', '/api/', 'steady');
  await ok('intercept', 'fail', '/api/', '--times', '2');
  await ok('intercept', 'mock', '/api/', 'posted', '--method', 'POST');
  const answers = await seen(
    `Promise.all([1, 2, 3].map((n) => fetch('/api/user?' + n).then((r) => r.text(), () => 'failed')))`,
  );
  expect(answers.sort()).toEqual(['failed', 'failed', 'steady']);
  expect(await ask('/api/user', { method: 'POST' })).toBe('200 posted');
});

test('a delay holds the real request, and adds to that of a mock', async () => {
  async function expectAfter(ms: number, body: string): Promise<void> {
    const [text, took] = await seen(
      `const start = performance.now(); [await (await fetch('/api/user')).text(), performance.now() - start]`,
    );
    expect(text).toBe(body);
    expect(took).toBeGreaterThan(ms - 5);
  }
  await ok('intercept', 'delay', '/api/user', '200');
  await expectAfter(200, 'real');
  await ok('intercept', 'mock', '/api/user', 'late', '--delay', '0.1s');
  await expectAfter(300, 'late');
});

test('rules hold for new tabs, popups, frames of other sites, and workers old and new', async () => {
  const relay = script(
    '/relay.js',
    `const say = () => fetch('/api/user').then((r) => r.text()).then((text) => new BroadcastChannel('said').postMessage(text)); onmessage = say; if (location.search) say()`,
  );
  const heard = (start: string) =>
    seen(
      `new Promise((done) => { new BroadcastChannel('said').onmessage = ({data}) => done(data); self.kept = ${start} })`,
    );
  await ok('open', site.page(`<a href="/api/user" target=_blank>go</a><script>old = new Worker('${relay}')</script>`));
  expect(await heard('old.postMessage(0)')).toBe('real');
  site.hits.length = 0;
  await ok('intercept', 'mock', '/api/user', '<title>Mocked</title>');
  for (const start of [
    'old.postMessage(0)',
    `new Worker('${relay}?1')`,
    `new SharedWorker('${relay}?2')`,
    `navigator.serviceWorker.register('${relay}?3', {scope: '/none/'})`,
  ])
    expect([start, await heard(start)]).toEqual([start, '<title>Mocked</title>']);
  expect(await ok('click', 'a')).toContain('"Mocked"');
  await ok('tab', 'new', site.page(`<iframe src="${site.other(home)}"></iframe>`), '--context', 'other');
  await ok('wait', 'load');
  expect(await seen(`fetch('/api/user').then((r) => r.text())`, '--frame', '127.0.0.1')).toContain('Mocked');
  await ok('tab', 'close');
  expect(site.hitsOn('/api/user')).toEqual([]);
});

test('a request that a service worker lets pass, or makes itself, is mocked', async () => {
  const source = `onactivate = () => clients.claim(); onfetch = (event) => { if (event.request.url.endsWith('relayed')) event.respondWith(fetch(event.request)) }`;
  await ok('intercept', 'mock', '/api/user', 'mocked');
  await ok('tab', 'new', home, '--context', 'controlled');
  await seen(
    `navigator.serviceWorker.register('${script('/claiming.js', source)}'); await new Promise((done) => (navigator.serviceWorker.oncontrollerchange = () => done(1)))`,
  );
  expect([await ask('/api/user'), await ask('/api/user?relayed')]).toEqual(['200 mocked', '200 mocked']);
  await ok('tab', 'close');
});

test('a page that the site would prefetch is mocked all the same', async () => {
  await ok('intercept', 'mock', '/api/user', '<title>Mocked</title>');
  await ok(
    'open',
    site.page('<script type=speculationrules>{"prefetch": [{"urls": ["/api/user"]}]}</script><a href=/api/user>go</a>'),
  );
  await ok('wait', 'networkidle');
  expect(await ok('click', 'a')).toContain('"Mocked"');
  expect(site.hitsOn('/api/user')).toEqual([]);
});

test('a file takes the place of a cached script, and is gone with its rule', async () => {
  script('/cached.js', 'document.title = "real"', { 'cache-control': 'max-age=999' });
  const page = site.page('<script src=/cached.js></script>');
  await Bun.write(join(cwd, 'stand-in.js'), 'document.title = "mock"');
  expect(await ok('open', page)).toContain('"real"');
  await ok('intercept', 'mock', 'cached.js', '--file', 'stand-in.js');
  expect(await ok('open', page)).toContain('"mock"');
  await ok('intercept', 'clear');
  expect(await ok('open', page)).toContain('"real"');
});

test.each([
  [['/a', '{"a":'], 'not valid JSON'],
  [['/a', 'text', '--header', 'Content-Type: application/problem+json'], 'not valid JSON'],
  [['/a', 'text', '--status', '204'], 'no body'],
  [['/a', 'text', '--header', 'A: b\r\nC: d'], 'line break'],
  [['/a', 'text', '--stauts', '500'], '--status'],
  [['/a'], 'needs a body'],
])('the mock %j is refused', async (words, cause) => {
  expect(await fails('usage', 'intercept', 'mock', ...words)).toContain(cause);
});

let count = 0;
site.route('/count', () => Response.json(++count));
site.route(
  '/query',
  (_, { body }) =>
    new Response(Bun.gzipSync(`for ${body}`), {
      headers: { 'content-encoding': 'gzip', 'content-type': 'text/plain' },
    }),
);
site.route('/bytes', () => new Response(new Uint8Array([0, 255, 128])));
const app = site.route('/app', () => html('<title>App é</title>'));
const entrance = site.route('/entrance', () => Response.redirect(app));
const TOUR = `(async () => {
  const text = async (url, body) => (await fetch(url, body && {method: 'POST', body})).text();
  return [document.title, await text('/count?token=abc123'), await text('/count?token=abc123'), ...await Promise.all(['b', 'a'].map((body) => text('/query', body))), ...await (await fetch('/bytes')).bytes()];
})()`;

async function expectPlayback(file: string, recorded: unknown): Promise<void> {
  await ok('intercept', 'har', file);
  site.hits.length = 0;
  await ok('open', entrance);
  expect(await seen(TOUR)).toEqual(recorded);
  expect(site.hits).toEqual([]);
}

test('our own HAR plays back, though its secrets are hidden', async () => {
  await ok('tab', 'new', entrance);
  const recorded = await seen(TOUR);
  await ok('har', 'own.har');
  await expectPlayback('own.har', recorded);
  expect(await ask('/api/user?unrecorded')).toBe('200 real');
  await ok('intercept', 'har', 'own.har', '--strict');
  expect(await ask('/api/user?unrecorded')).toBe('failed');
  expect(await ok('intercept', 'remove', 'own.har')).toBe('removed 1 rule');
});

test("Playwright's HARs play back, with bodies inside or beside them", async () => {
  const executablePath = await ok('find-chrome');
  await using browser = await chromium.launch({ executablePath, args: [LOOPBACK_ONLY] });
  for (const content of ['embed', 'attach'] as const) {
    const path = join(cwd, content, 'site.har');
    const context = await browser.newContext({ recordHar: { path, content } });
    const page = await context.newPage();
    await page.goto(entrance);
    const recorded = await page.evaluate(TOUR);
    await context.close();
    await expectPlayback(path, recorded);
  }
});

test("a HAR in the manner of Chrome's plays back what it holds, and says what it lacks", async () => {
  const entry = (path: string, status: number, content: object, headers: object[] = []) => ({
    request: { method: 'GET', url: site.origin + path },
    response: { status, headers, content },
  });
  const headers = [
    { name: ':status', value: '200' },
    { name: 'content-encoding', value: 'br' },
    { name: 'set-cookie', value: 'a=1\nb=2' },
  ];
  const entries = [
    entry('/h2?b=2&a=1', 200, { text: 'decoded', mimeType: 'text/plain' }, headers),
    entry('/revalidated', 304, { text: 'kept' }),
    entry('/refused', 0, { size: 0, mimeType: 'x-unknown' }),
    entry('/api/user', 200, { size: 40 }),
  ];
  await Bun.write(
    join(cwd, 'chrome.har'),
    `\ufeff${JSON.stringify({ log: { entries } }, null, 1).replaceAll('\n', '\r\n')}`,
  );
  await ok('open', home);
  expect((await run('intercept', 'har', 'chrome.har')).stderr).toContain('left out 1 response');
  const answers = await Promise.all(['/h2?a=1&b=2', '/revalidated', '/refused', '/api/user'].map((path) => ask(path)));
  expect(answers).toEqual(['200 decoded', '200 kept', 'failed', '200 real']);
  expect(await seen('document.cookie')).toBe('a=1; b=2');
});

test('multipart forms get their own answers from a HAR, whatever their boundary', async () => {
  site.route('/form', async (request) => new Response(`for ${(await request.formData()).get('who')}`));
  const post = (who: string, withFile: boolean) =>
    seen(`{ const body = new FormData(); body.set('who', '${who}');
      if (${withFile}) body.set('photo', new File([new Uint8Array([255, 0, 200])], 'a.png'));
      fetch('/form', { method: 'POST', body }).then((r) => r.text()) }`);
  const forms = [
    ['ann', false],
    ['bob', false],
    ['cy', true],
    ['di', true],
  ] as const;
  await ok('open', home);
  for (const [who, withFile] of forms) await post(who, withFile);
  await ok('har', 'forms.har');
  await ok('intercept', 'har', 'forms.har', '--strict');
  for (const [who, withFile] of forms.toReversed()) expect(await post(who, withFile)).toBe(`for ${who}`);
  await expect(post('eve', false)).rejects.toThrow('Failed to fetch');
  await ok('intercept', 'har', 'forms.har');
  expect(await post('eve', false)).toStartWith('for ');
  expect(site.hitsOn('/form')).toHaveLength(4);
});

test('a strict HAR answers a request whose body it holds with the secrets hidden', async () => {
  site.route('/sign-in', (_, { body }) => new Response(`${body.length} bytes`));
  const SIGN_IN = `Promise.all([JSON.stringify({ user: 'ann', password: 'hunter2!' }), new URLSearchParams('user=ann&password=hunter2!')]
    .map(async (body) => (await fetch('/sign-in', { method: 'POST', body })).text()))`;
  await ok('open', home);
  const recorded = await seen(SIGN_IN);
  await ok('har', 'sign-in.har');
  await ok('intercept', 'har', 'sign-in.har', '--strict');
  expect(await seen(SIGN_IN)).toEqual(recorded);
  expect(site.hitsOn('/sign-in')).toHaveLength(2);
});

test('a HAR entry with no text is left out, unless it shows that the body was empty', async () => {
  const entry = (path: string, status: number, content: object, length?: string) => ({
    request: { method: 'GET', url: site.origin + path },
    response: { status, content, headers: length ? [{ name: 'Content-Length', value: length }] : [] },
  });
  const entries = [
    entry('/api/user?1', 200, { mimeType: 'image/png' }),
    entry('/api/user?2', 200, { size: -1 }),
    entry('/api/user?3', 200, { size: 0 }, '12'),
    entry('/api/user?4', 200, { size: 0 }),
    entry('/api/user?5', 200, {}, '0'),
    entry('/api/user?6', 204, {}),
  ];
  await Bun.write(join(cwd, 'firefox.har'), JSON.stringify({ log: { entries } }));
  await ok('open', home);
  expect((await run('intercept', 'har', 'firefox.har')).stderr).toContain('left out 3 responses');
  const answers = await Promise.all(entries.map(({ request }) => ask(request.url)));
  expect(answers).toEqual(['200 real', '200 real', '200 real', '200 ', '200 ', '204 ']);
});

test('a file that is not a HAR is named, with what is wrong', async () => {
  await Bun.write(join(cwd, 'odd.har'), '{"log":{"entries":[{"request":{}}]}}');
  expect(await fails('bad-har', 'intercept', 'har', 'odd.har')).toContain('log.entries.0.request.method');
  await fails('read-failed', 'intercept', 'har', 'missing.har');
});
