import { afterEach, expect, test } from 'bun:test';
import { cli } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const { ok, fails, seen, json } = cli();

const blank = site.page('<meta name=viewport content="width=device-width"><title>Blank</title>');
const script = (path: string, source: string) =>
  site.route(path, () => new Response(source, { headers: { 'content-type': 'text/javascript' } }));
const media = (query: string) => seen(`matchMedia('(${query})').matches`);
const ZONE = 'Intl.DateTimeFormat().resolvedOptions().timeZone';
site.route('/ping', () => new Response('pong'));

afterEach(() => ok('set', 'reset'));

test('a device sets size, pixel ratio, touch and user agent, and off undoes them all', async () => {
  const facts =
    '[innerWidth, devicePixelRatio, navigator.maxTouchPoints > 0, navigator.userAgent.includes("iPhone"), matchMedia("(hover: hover)").matches]';
  await ok('open', blank);
  const before = await seen(facts);
  expect(await ok('set', 'device', 'iphone 14')).toContain('iPhone 14');
  expect(await seen(facts)).toEqual([390, 3, true, true, false]);
  await ok('viewport', '500', '700');
  await ok('reload');
  expect(await seen(facts)).toEqual([500, 3, true, true, false]);
  await ok('set', 'viewport', 'off');
  await ok('set', 'device', 'off');
  await ok('reload');
  expect(await seen(facts)).toEqual(before);
  expect(await fails('usage', 'set', 'device', 'iPhnoe 14')).toContain('iPhone 14');
});

test('a viewport takes a ratio and traits in one word', async () => {
  await ok('open', blank);
  await ok('set', 'viewport', '800', '600');
  expect(await media('hover: hover')).toBe(true);
  await ok('set', 'viewport', '844x390x2,mobile,touch,landscape');
  expect(await seen('[innerWidth, innerHeight, devicePixelRatio, screen.orientation.type]')).toEqual([
    844,
    390,
    2,
    'landscape-primary',
  ]);
});

test('each setting changes only itself, and set shows what is in force', async () => {
  await ok('open', blank);
  await ok('set', 'media', 'dark');
  await ok('set', 'reduced-motion', 'on');
  await ok('set', 'contrast', 'more');
  await ok('set', 'forced-colors', 'active');
  await ok('set', 'forced-colors', 'off');
  await ok('open', site.other(blank));
  const queries = [
    'prefers-color-scheme: dark',
    'prefers-reduced-motion: reduce',
    'prefers-contrast: more',
    'forced-colors: active',
  ];
  expect(await Promise.all(queries.map(media))).toEqual([true, true, true, false]);
  expect(await ok('set')).toBe('media dark\nreduced-motion on\ncontrast more');
  await ok('set', 'reset');
  expect(await Promise.all(queries.map(media))).toEqual([false, false, false, false]);
  expect(await ok('set')).toBe('nothing is set');
});

test('a locale alone leaves the user agent and its client hints as they were', async () => {
  const agent = '[navigator.userAgent, navigator.userAgentData.brands]';
  await ok('open', blank);
  const before = await seen(agent);
  await ok('set', 'locale', 'de_de');
  await ok('reload');
  expect(await seen('[navigator.language, (1234.5).toLocaleString()]')).toEqual(['de-DE', '1.234,5']);
  expect(await seen(agent)).toEqual(before);
  expect(site.hits.at(-1)?.headers.get('accept-language')).toStartWith('de-DE');
});

test('an Android device sends client hints to match', async () => {
  await ok('set', 'device', 'Pixel 7');
  await ok('open', blank);
  const { headers } = site.hits.at(-1)!;
  expect([headers.get('sec-ch-ua-platform'), headers.get('sec-ch-ua-mobile')]).toEqual(['"Android"', '?1']);
  expect(await seen('navigator.platform')).toBe('Linux armv81');
  await ok('batch', 'set device off', 'reload');
  expect(await seen('navigator.platform + navigator.userAgent')).not.toMatch(/armv81|Android/);
});

test('settings hold from the first request and script of new tabs, popups, frames, workers and contexts', async () => {
  const reports = new Map<string, PromiseWithResolvers<unknown>>();
  const report = (from: string) => reports.get(from) ?? reports.set(from, Promise.withResolvers()).get(from)!;
  site.route('/report', (request, { body }) => {
    report(new URL(request.url).search.slice(1)).resolve(JSON.parse(body));
    return new Response();
  });
  const tell = (from: string) =>
    `fetch('/report?' + ${from}, {method: 'POST', body: JSON.stringify([navigator.userAgent, navigator.language, ${ZONE}])})`;
  const probe = site.route('/probe', () => html(`<script>${tell('location.search.slice(1)')}</script>`));
  for (const name of ['worker', 'shared', 'service']) script(`/${name}.js`, tell(`'${name}'`));
  await ok('set', 'useragent', 'Probe/1.0');
  await ok('set', 'locale', 'fr-FR');
  await ok('set', 'timezone', 'Asia/Tokyo');
  const from = site.hits.length;

  await ok(
    'open',
    site.page(`<a href="${probe}?link" target=_blank>link</a><iframe src="${site.other(probe)}?frame"></iframe>
      <button onclick="window.open('${site.other(probe)}?popup')">popup</button>
      <script>new Worker('/worker.js'); new SharedWorker('/shared.js'); navigator.serviceWorker.register('/service.js', {scope: '/none/'})</script>`),
  );
  await ok('click', 'a');
  await ok('click', 'button');
  await ok('tab', 'new', `${probe}?tab`);
  await ok('tab', 'new', `${probe}?context`, '--context', 'other');
  const names = ['link', 'popup', 'frame', 'worker', 'shared', 'service', 'tab', 'context'];
  const told = await Promise.all(names.map(async (name) => [name, await report(name).promise]));
  // Chrome overrides the header, and not `navigator.userAgent`, in the workers that serve many tabs.
  const agentOf = (name: string) => (/shared|service/.test(name) ? expect.any(String) : 'Probe/1.0');
  expect(told).toEqual(names.map((name) => [name, [agentOf(name), 'fr-FR', 'Asia/Tokyo']]));
  const missed = site.hits
    .slice(from)
    .filter(
      ({ headers }) =>
        headers.get('user-agent') !== 'Probe/1.0' || !headers.get('accept-language')?.startsWith('fr-FR'),
    );
  // The browser fetches a service worker's script on its own account.
  expect(missed.map(({ path }) => path).filter((path) => path !== '/service.js')).toEqual([]);
  await ok('restart');
});

test('a time zone outlives the tab that shared its process', async () => {
  await ok('open', site.page(`<button onclick="window.open('${blank}')">open</button>`));
  await ok('set', 'timezone', 'america/new_york');
  const { effects } = await json('click', 'button');
  await ok('tab', 'close');
  await ok('tab', 'switch', effects.find(({ kind }: any) => kind === 'tab').tab);
  expect(await seen(ZONE)).toBe('America/New_York');
  await ok('set', 'timezone', '+05:30');
  expect(await seen('new Date().getTimezoneOffset()')).toBe(-330);
});

test('with --tab a setting is for that tab alone, until one for all replaces it', async () => {
  const first = (await json('tab', 'new', blank)).data.id;
  await ok('tab', 'new', blank);
  await ok('set', 'viewport', '600', '400');
  await ok('set', 'viewport', '400', '400', '--tab', first);
  expect([await seen('innerWidth', '--tab', first), await seen('innerWidth')]).toEqual([400, 600]);
  await ok('set', 'viewport', '700', '400');
  expect(await seen('innerWidth', '--tab', first)).toBe(700);
});

test('offline cuts pages and running workers off, and leaves the throttling when it ends', async () => {
  script('/relay.js', `onmessage = () => fetch('/ping').then(() => 'up', () => 'down').then(postMessage)`);
  const state = `Promise.all([navigator.onLine, fetch('/ping').then(() => 'up', () => 'down'), new Promise((done) => { relay.onmessage = ({data}) => done(data); relay.postMessage(0) })])`;
  await ok('open', site.page(`<script>relay = new Worker('/relay.js')</script>`));
  expect(await seen(state)).toEqual([true, 'up', 'up']);
  await ok('set', 'network', 'fast 4g');
  await ok('set', 'offline', 'on');
  expect(await seen(state)).toEqual([false, 'down', 'down']);
  await ok('set', 'offline', 'off');
  expect(await seen(state)).toEqual([true, 'up', 'up']);
  expect(
    await seen(`const start = performance.now(); await fetch('/ping'); performance.now() - start`),
  ).toBeGreaterThan(160);
  await ok('set', 'network', 'Offline');
  expect(await fails('navigation-failed', 'reload')).toContain('set offline off');
  await ok('set', 'offline', 'off');
  await ok('reload');
});

test('a slowed processor gets less done', async () => {
  const work = `Math.max(...[0, 1, 2].map(() => { let turns = 0; for (const end = performance.now() + 60; performance.now() < end; ) turns++; return turns }))`;
  await ok('open', blank);
  const usual = await seen(work);
  await ok('set', 'cpu', '20');
  expect(await seen(work)).toBeLessThan(usual);
});

test('a position can be read at once, and permissions add up, in new contexts too', async () => {
  const position = `new Promise((done) => navigator.geolocation.getCurrentPosition(({coords}) => done([coords.latitude, coords.longitude]), ({code}) => done(code)))`;
  const states = `Promise.all(['notifications', 'camera', 'clipboard-read'].map(async (name) => (await navigator.permissions.query({name})).state))`;
  await ok('open', blank);
  await ok('set', 'geolocation', '-33.86', '151.2');
  await ok('set', 'permissions', 'grant', 'notifications');
  await ok('set', 'permissions', 'grant', 'clipboardReadWrite');
  await ok('set', 'permissions', 'deny', 'camera');
  expect([await seen(position), await seen(states)]).toEqual([
    [-33.86, 151.2],
    ['granted', 'denied', 'granted'],
  ]);
  await ok('tab', 'new', site.other(blank), '--context', 'away');
  expect([await seen(position), await seen(states)]).toEqual([
    [-33.86, 151.2],
    ['granted', 'denied', 'granted'],
  ]);
  await ok('tab', 'close');
  await ok('set', 'permissions', 'deny', 'geolocation');
  expect(await seen(position)).toBe(1);
  await ok('set', 'permissions', 'off');
  expect(await seen(states)).toEqual(['prompt', 'prompt', 'prompt']);
});

test('the browser knows every permission that is offered', async () => {
  const offered = /use: (.*)/.exec(await fails('usage', 'set', 'permissions', 'grant', 'everything'))![1]!.split(', ');
  expect(await ok('set', 'permissions', 'grant', ...offered)).toContain('window-management granted');
});

test('a setting does not wait for a tab that a dialog has stopped', async () => {
  await ok('open', site.page('<button onclick="alert(1)">Warn</button>'));
  await ok('click', 'button');
  await ok('set', 'media', 'dark');
  await ok('dialog', 'accept');
  expect(await media('prefers-color-scheme: dark')).toBe(true);
});

test.each([
  ['viewport 0 10', 'each side'],
  ['viewport 800x600,phone', 'mobile, touch, landscape'],
  ['network 5G', 'Slow 4G'],
  ['cpu 0.5', '1 to 20'],
  ['timezone Europe/Pariss', 'Europe/Paris?'],
  ['locale french', 'language tag'],
  ['geolocation 120 10', 'latitude'],
  ['permissions grant camra', 'camera'],
  ['veiwport 1 1', 'set viewport'],
])('set %s is refused with the cause', async (words, cause) => {
  expect(await fails('usage', 'set', ...words.split(' '))).toContain(cause);
});
