import { beforeEach, expect, test } from 'bun:test';
import { isAlive } from '../../src/ipc/session-record.ts';
import { startChromium } from '../support/chromium.ts';
import { cli } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const [site, second] = [serve(), serve()];
const { ok, run, fails, seen, json, runWith } = cli();

/** The second server, by a name that is not on the list. */
const outside = second.otherOrigin;
const socket = (origin: string) => `${origin.replace('http', 'ws')}/socket`;
const script = (path: string, source: string) =>
  site.route(path, () => new Response(source, { headers: { 'content-type': 'text/javascript' } }));
for (const each of [site, second])
  each.route('/socket', (request, _, server) => void server.upgrade(request, { data: undefined }));
const home = site.page('<title>Home</title>');
const away = site.route('/away', () => Response.redirect(`${outside}/redirected`));
const pathsOutside = () => second.hits.map(({ path }) => path);

/** Resolves to what became of a request and of a socket. It runs in pages and in every kind of worker. */
const attempt = (origin: string) => `Promise.all([
  fetch('${origin}/fetched', {mode: 'no-cors'}).then(() => 'fetched', () => 'refused'),
  new Promise((done) => Object.assign(new WebSocket('${socket(origin)}'), {onopen: () => done('open'), onerror: () => done('refused')})).catch(() => 'refused'),
])`;

beforeEach(() => void (second.hits.length = 0));

test.each(['', ' , ', '*', 'https://localhost/'])('the list "%s" is an error, and nothing is opened', async (list) => {
  await fails('usage', 'open', `${outside}/page`, '--allowed-domains', list);
  expect(pathsOutside()).toEqual([]);
});

test("the list binds the session's very first page: subresources, frames, beacons and prefetches", async () => {
  const page = site.page(`<link rel=stylesheet href="${outside}/css"><link rel=prefetch href="${outside}/prefetch">
    <script type=speculationrules>{"prefetch": [{"urls": ["${outside}/speculated"]}], "prerender": [{"urls": ["${outside}/prerendered"]}]}</script>
    <script src="${outside}/js"></script><img src="${outside}/img"><img src="${away}"><iframe src="${outside}/frame"></iframe>
    <object data="${outside}/object"></object><video src="${outside}/video"></video>
    <script>navigator.sendBeacon('${outside}/beacon'); new EventSource('${outside}/events'); first = ${attempt(outside)}
    onpagehide = () => fetch('${outside}/parting', {keepalive: true})</script>`);
  const opened = await ok('open', page, '--allowed-domains', 'LocalHost, *.localhost');
  expect(opened).toContain(`blocked: ${new URL(outside).host} is outside the allowed domains`);
  expect(await seen('first')).toEqual(['refused', 'refused']);
  expect(await seen(attempt(site.origin))).toEqual(['fetched', 'open']);
  await ok('open', home);
  expect(pathsOutside()).toEqual([]);
});

test('an address outside is refused before the tab moves, and a redirect to one fails', async () => {
  await ok('open', home);
  for (const command of [['open'], ['tab', 'new'], ['read']])
    await fails('blocked-domain', ...command, `${outside}/page`);
  await fails('blocked-domain', 'open', import.meta.url);
  expect(await ok('get', 'title')).toBe('Home');
  expect(await fails('navigation-failed', 'open', away)).toContain('outside the allowed domains');
  expect(pathsOutside()).toEqual([]);
});

test('links, forms, pings, downloads and popups do not get out', async () => {
  await ok(
    'open',
    site.page(`<a id=blank href="${outside}/blank" target=_blank>a</a> <a id=ping href="#x" ping="${outside}/ping">b</a>
      <a id=save href="${away}" download>c</a> <button id=popup onclick="window.open('${outside}/popup')">d</button>
      <form method=post action="${outside}/form"><button id=send>e</button></form>`),
  );
  expect(await seen(`const popup = window.open(); await popup.eval(${JSON.stringify(attempt(outside))})`)).toEqual([
    'refused',
    'refused',
  ]);
  for (const id of ['#blank', '#ping', '#popup']) await ok('click', id);
  expect(await ok('click', '#send')).toContain('outside the allowed domains');
  await ok('back');
  await ok('click', '#save');
  expect(pathsOutside()).toEqual([]);
});

const workerBody = `Promise.all([${attempt(outside)}, typeof WebTransport, ${attempt(site.origin)}]).then((result) => new BroadcastChannel('results').postMessage(result.flat()))`;
const worker = script('/worker.js', workerBody);
const WORKERS = [
  `new Worker('${worker}')`,
  `new Worker('${script('/nesting.js', `new Worker('/worker.js')`)}')`,
  `new Worker(URL.createObjectURL(new Blob([${JSON.stringify(workerBody)}])))`,
  `new SharedWorker('${worker}', {type: 'module'})`,
  `navigator.serviceWorker.register('${worker}', {scope: '/none/'})`,
];
const BOUND_WORKER = ['refused', 'refused', 'undefined', 'fetched', 'open'];
const heardFrom = (start: string) =>
  seen(
    `new Promise((done) => { new BroadcastChannel('results').onmessage = ({data}) => done(data); self.kept = ${start} })`,
  );

test('workers of every kind, frames in other processes and new contexts are bound', async () => {
  const framing = site.page(`<iframe src="${home.replace('localhost', 'sub.localhost')}"></iframe>`);
  await ok('tab', 'new', framing, '--context', 'fresh');
  for (const start of WORKERS) expect([start, await heardFrom(start)]).toEqual([start, BOUND_WORKER]);
  expect(await seen(attempt(outside), '--frame', 'sub.localhost')).toEqual(['refused', 'refused']);
  expect(pathsOutside()).toEqual([]);
});

test('WebRTC is not to be had, from a fresh frame or a popup either', async () => {
  await ok('open', home);
  const found = await seen(
    `[self, document.body.appendChild(document.createElement('iframe')).contentWindow, window.open()].map((each) => typeof each.RTCPeerConnection)`,
  );
  expect(found).toEqual(['undefined', 'undefined', 'undefined']);
});

test('throttling, mocks and resetting them leave the list in force', async () => {
  await ok('open', home);
  await ok('set', 'network', 'Fast 4G');
  await ok('intercept', 'mock', '/mocked', '', '--status', '302', '--header', `Location: ${outside}/from-mock`);
  await ok('intercept', 'delay', '/fetched', '1');
  expect(await seen(attempt(outside))).toEqual(['refused', 'refused']);
  expect(await seen(`fetch('/mocked', {mode: 'no-cors'}).then(() => 'fetched', () => 'refused')`)).toBe('refused');
  await ok('set', 'reset');
  await ok('intercept', 'clear');
  expect(await seen(attempt(outside))).toEqual(['refused', 'refused']);
  expect(pathsOutside()).toEqual([]);
});

test('a source map outside is not fetched', async () => {
  script('/mapped.js', `function boom() { throw new Error('boom') }\n//# sourceMappingURL=${outside}/map`);
  await ok(
    'open',
    site.route('/mapped', () => html('<script src=/mapped.js></script><button onclick="boom()">Go</button>')),
  );
  expect(await ok('click', 'button')).toContain('boom');
  expect(pathsOutside()).toEqual([]);
});

test('a request that is sent again cannot follow a redirect out', async () => {
  let asked = 0;
  site.route('/fickle', () => (asked++ === 0 ? Response.json({}) : Response.redirect(`${outside}/resent`)));
  await ok('open', site.page(`<button onclick="fetch('/fickle').then((response) => response.text())">Ask</button>`));
  const { effects } = await json('click', 'button');
  await run('network', 'resend', effects.find(({ kind }: any) => kind === 'request').id);
  expect([asked, pathsOutside()]).toEqual([2, []]);
});

test('no flag, protocol call, restart or lost daemon widens the list, and close ends it', async () => {
  const wider = ['--allowed-domains', 'localhost,127.0.0.1'];
  await fails('blocked-domain', 'open', `${outside}/page`, ...wider);
  await fails('blocked-domain', 'restart', ...wider);
  await fails('blocked-domain', 'restart', '--proxy', outside);
  await fails('blocked-domain', 'cdp', 'Page.navigate', JSON.stringify({ url: `${outside}/page` }));
  for (const method of ['Fetch.disable', 'Network.disable', 'Target.setAutoAttach'])
    await fails('blocked-domain', 'cdp', method);
  await ok('cdp', 'Page.getFrameTree');

  await ok('restart');
  await ok('open', home);
  expect(await seen(attempt(outside))).toEqual(['refused', 'refused']);
  const { pid } = (await json('status')).data;
  process.kill(pid, 'SIGKILL');
  while (isAlive(pid)) await Bun.sleep(10);
  await ok('open', home);
  expect(await seen(attempt(outside))).toEqual(['refused', 'refused']);
  expect(pathsOutside()).toEqual([]);

  await ok('close');
  await ok('open', home);
  expect(await seen(attempt(outside))).toEqual(['fetched', 'open']);
});

test('a list given to a running session binds its open pages, and may name a port', async () => {
  await ok('open', home);
  await ok('get', 'title', '--allowed-domains', new URL(site.origin).host);
  expect(await seen(attempt(second.origin))).toEqual(['refused', 'refused']);
  expect(await seen(attempt(site.origin))).toEqual(['fetched', 'open']);
  expect(await seen('typeof RTCPeerConnection')).toBe('undefined');
  expect(pathsOutside()).toEqual([]);
});

test('a browser that is launched with the list does not so much as connect to another host', async () => {
  let connections = 0;
  using listener = Bun.listen({
    hostname: '127.0.0.1',
    port: 0,
    socket: { open: () => void connections++, data() {} },
  });
  const address = `http://127.0.0.1:${listener.port}/`;
  const page = site.page(`<link rel=preconnect href="${address}"><a href="${address}">out</a>`);
  await ok('close');
  // With no resolver rules of the test's own in the way.
  const env = { PAGEHAND_CHROME_ARG: undefined, PAGEHAND_ALLOWED_DOMAINS: 'localhost' };
  await runWith({ env }, 'open', page);
  expect((await runWith({ env }, 'click', 'a')).stdout).toContain('outside the allowed domains');
  expect(connections).toBe(0);
});

test("in an attached browser the list binds our tab and its popups, and leaves its owner's tabs alone", async () => {
  await ok('close');
  const chromium = await startChromium();
  try {
    const page = site.page(`<img src="${outside}/img"><a href="${outside}/blank" target=_blank>out</a>
      <script type=speculationrules>{"prefetch": [{"urls": ["${outside}/speculated"]}]}</script>`);
    await ok('open', page, '--port', String(chromium.port), '--allowed-domains', 'localhost');
    await ok('click', 'a');
    expect(await seen(attempt(outside))).toEqual(['refused', 'refused']);
    for (const start of WORKERS) expect([start, await heardFrom(start)]).toEqual([start, BOUND_WORKER]);
    expect(pathsOutside()).toEqual([]);
    const { promise: visited, resolve } = Promise.withResolvers<void>();
    second.route('/owner', () => (resolve(), new Response()));
    await chromium.openTab(`${outside}/owner`);
    await visited;
  } finally {
    await run('close');
    await chromium.stop();
  }
});
