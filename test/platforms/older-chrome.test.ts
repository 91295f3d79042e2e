/** A browser with another protocol than today's, played by a proxy. */
import { afterAll, afterEach, expect, test } from 'bun:test';
import { cdpProxy, type Call } from '../support/cdp-proxy.ts';
import { startChromium } from '../support/chromium.ts';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, fails, seen } = cli();
const page = site.page('<title>Old</title><ul><li>Tea <button onclick="this.after(`Added`)">Add</button></ul>');
const chromium = await startChromium();
const proxy = cdpProxy(chromium.wsUrl);
afterAll(() => (proxy.stop(), chromium.stop()));
afterEach(() => {
  proxy.hooks.rewriteCall = undefined;
  return run('close');
});
const ATTACH = ['--cdp', proxy.wsUrl];

const lacking =
  (...methods: string[]) =>
  ({ method }: Call) =>
    methods.includes(method) ? { error: `'${method}' wasn't found` } : undefined;
const CHROME_140 = lacking(
  'Network.emulateNetworkConditionsByRule',
  'Network.overrideNetworkState',
  'Network.configureDurableMessages',
  'Storage.getStorageKey',
);
/** It has the method, but not yet with these parameters. */
const CHROME_148 = ({ method, params }: Call) =>
  method === 'Network.emulateNetworkConditionsByRule' && !('offline' in params)
    ? { error: 'Invalid parameters' }
    : undefined;
const FETCH = 'fetch("/ping").then(() => "online", () => "offline")';

test.each([
  [140, CHROME_140],
  [148, CHROME_148],
])('Chrome %d goes offline and back, and refuses an allowlist by name', async (_, onCall) => {
  proxy.hooks.onCall = onCall;
  await ok('batch', ...ATTACH, `open ${page}`, 'set offline on');
  expect(await seen(`Promise.all([navigator.onLine, ${FETCH}])`)).toEqual([false, 'offline']);
  site.hits.length = 0;
  await run('tab', 'new', page);
  expect(site.hits).toEqual([]);
  await ok('batch', 'set offline off', `open ${page}`);
  expect(await seen(FETCH)).toBe('online');
  site.hits.length = 0;
  expect(await fails('unsupported', 'open', page, '--allowed-domains', 'localhost')).toContain('needs Chrome 149');
  expect(site.hits).toEqual([]);
});

test.each([
  ['the newer calls', CHROME_140],
  ['the deprecated calls', lacking('Network.getAllCookies', 'Storage.getStorageKeyForFrame')],
])('state is saved whole without %s', async (label, onCall) => {
  proxy.hooks.onCall = onCall;
  const set = [`cookies set sid "${label}"`, `storage session set tab "${label}"`];
  const clear = ['cookies clear', 'storage session clear'];
  await ok('batch', ...ATTACH, `open ${page}`, ...set, 'state save shop', ...clear, 'state load shop');
  expect(await seen('[document.cookie, sessionStorage.tab]')).toEqual([`sid=${label}`, label]);
});

test('the page is read and worked without the built-ins of Chrome 145', async () => {
  const OLDER = `for (const { prototype: p } of [Map, WeakMap, Blob]) for (const name of ['getOrInsert', 'getOrInsertComputed', 'bytes']) delete p[name];`;
  proxy.hooks.onCall = undefined;
  proxy.hooks.rewriteCall = (text) => {
    const call: Call = JSON.parse(text);
    if (call.method === 'Page.addScriptToEvaluateOnNewDocument') call.params.source = OLDER + call.params.source;
    return JSON.stringify(call);
  };
  expect(await ok('open', page, ...ATTACH)).not.toContain('Error');
  expect(await ok('click', 'Add', '--in', 'Tea')).toContain('Added');
  expect(await seen('"bytes" in new Blob()')).toBe(false);
});

test('a world in which the browser did not run our script gets it', async () => {
  proxy.hooks.rewriteCall = (text) => {
    const call: Call = JSON.parse(text);
    if (call.method === 'Page.addScriptToEvaluateOnNewDocument' && call.params.worldName) call.params.source = '0';
    return JSON.stringify(call);
  };
  await ok('open', page, ...ATTACH);
  expect(await ok('click', 'Add')).toContain('Added');
});

test('a browser older than the oldest fails doctor, and a session says so', async () => {
  proxy.hooks.rewrite = (text) => text.replace(/"product":"[^"]*"/, '"product":"Chrome/139.0.1.2"');
  const problem = 'Chrome/139.0.1.2 is too old: Pagehand needs version 140 or later';
  expect(await fails('unhealthy', 'doctor', ...ATTACH)).toContain(`FAIL endpoint: ${problem}`);
  expect((await run('open', page, ...ATTACH)).stderr).toContain(problem);
});
