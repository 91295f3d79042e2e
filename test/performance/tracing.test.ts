import { expect, test } from 'bun:test';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Insights, TraceModel } from '@paulirish/trace_engine';
import { polyfillDOMRect } from 'lighthouse/core/lib/polyfill-dom-rect.js';
import { cli, refOf, ROOT } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';
import { bundle, slowPage } from '../support/slow-page.ts';

const site = serve();
const { ok, run, runWith, spawn, fails, seen, json, cwd } = cli();

const vitals = site.folder('/vitals/', `${ROOT}/node_modules/web-vitals/dist`);
const shop = await slowPage(
  site.route,
  `<script type=module>import { onLCP, onCLS, onINP } from '${vitals}web-vitals.js';
   window.vitals = {};
   for (const on of [onLCP, onCLS, onINP]) on(({ name, value }) => (vitals[name] = value), { reportAllChanges: true })</script>`,
);
const script = (path: string, code: string) =>
  `<script src="${site.route(path, () => new Response(code, { headers: { 'content-type': 'text/javascript' } }))}"></script>`;

test('with nothing started, each stop and insight says so and starts no browser', async () => {
  await fails('not-recording', 'trace', 'stop');
  await fails('not-recording', 'profiler', 'stop');
  await fails('no-trace', 'trace', 'insight', 'LCPBreakdown');
  expect(await ok('status')).not.toContain('about:blank');
});

test('perf names all four faults, with the element, the function and the source line, in under 2,000 characters', async () => {
  await ok('open', shop);
  const text = await ok('perf');
  expect(text.length).toBeLessThan(2000);
  const causes = text.split('\n').filter((line) => /^\d\. /.test(line));
  const rankOf = (pattern: RegExp) => causes.findIndex((line) => pattern.test(line));
  const [task, shift, image, stylesheet] = [
    /long task of .* in crunchPrices shop\.ts:5:/,
    /layout shift .* moved 200 px.*div#promo "Sale" \[ref=e\d+\].*showBanner shop\.ts:15:/,
    /slow LCP image: \/hero\.png/,
    /render-blocking stylesheet \/theme\.css/,
  ].map(rankOf) as [number, number, number, number];
  expect([task, shift, image, stylesheet], text).not.toContain(-1);
  expect(Math.max(task, shift)).toBeLessThan(image);
  expect(await ok('get', 'attr', refOf(text, 'Spring range'), 'id')).toBe('hero');
  // The image can be cached, and perf fetched it all the same.
  expect(site.hitsOn('/hero.png')).toHaveLength(2);
});

test('every insight of the engine is given in words', async () => {
  const names = Object.keys(Insights.Models);
  const texts: string[] = [];
  for (const name of names) texts.push(await ok('trace', 'insight', name));
  for (const [index, text] of texts.entries()) {
    const wasTraced = names[index] !== 'SlowCSSSelector';
    expect(text).toMatch(wasTraced ? /^.+: (passes|needs attention|for information).*\n.+/ : /^.+: not measured\n.+/);
    expect(text).not.toMatch(/undefined|NaN|\[object|PH\d|i18n/);
  }
  expect(texts[names.indexOf('LCPBreakdown')]).toMatch(/Resource load duration: [\d.]+ m?s \(\d+%\)/);
  expect(texts[names.indexOf('Cache')]).toContain('/hero.png is cached for 600 s');
  expect(await ok('trace', 'insight', 'network dependency tree')).toMatch(/\/shop done.*\n {2}\/\S+ done/);
  expect(await fails('no-insight', 'trace', 'insight', 'Speed')).toContain('RenderBlocking');
});

test('LCP, CLS and INP agree with web-vitals on the same load, and DevTools can read the file', async () => {
  await ok('trace', 'start', '--reload', '--hard', 'load.json.gz');
  await fails('already-recording', 'perf');
  await fails('already-recording', 'audit');
  await ok('wait', 'js', 'window.vitals?.CLS > 0');
  await ok('click', 'text=Buy');
  await ok('wait', 'js', 'vitals.INP > 300');
  const [{ metrics, causes }] = (await json('trace', 'stop')).data.periods;
  const { LCP, CLS, INP } = await seen('vitals');
  // Pages get their times coarsened, to 4 ms and 8 ms.
  expect(Math.abs(metrics.lcp - LCP)).toBeLessThanOrEqual(8);
  expect(Math.abs(metrics.inp - INP)).toBeLessThanOrEqual(8);
  expect(metrics.cls).toBeCloseTo(CLS, 3);
  expect(causes.join('\n')).toMatch(/slow \w+ on button "Bought" \[ref=/);

  polyfillDOMRect();
  const model = TraceModel.Model.createWithAllHandlers();
  await model.parse(JSON.parse(gunzipSync(readFileSync(join(cwd, 'load.json.gz'))).toString()).traceEvents);
  expect(model.parsedTrace()?.data.Meta.mainFrameURL).toBe(shop);
});

test('a profile names the hot function at its source line, even one that was optimised earlier', async () => {
  await ok('profiler', 'start');
  await fails('already-recording', 'profiler', 'start');
  await ok('click', 'text=Bought');
  const [, hottest] = (await ok('profiler', 'stop', 'buy.cpuprofile')).split('\n');
  expect(hottest).toMatch(/^\d+ ms \(\d+\) crunchPrices shop\.ts:5:/);
  const { nodes, samples, timeDeltas } = JSON.parse(readFileSync(join(cwd, 'buy.cpuprofile'), 'utf8'));
  expect([nodes[0].callFrame.functionName, samples.length]).toEqual(['(root)', timeDeltas.length]);
});

test('a heap snapshot is whole, holds the page’s objects and is private', async () => {
  await ok('eval', 'class LeakedBasket {}; window.kept = new LeakedBasket()');
  const { path, objects } = (await json('heap', 'snapshot', 'page.heapsnapshot')).data;
  const { snapshot, nodes, strings } = JSON.parse(readFileSync(path, 'utf8'));
  expect(nodes.length / snapshot.meta.node_fields.length).toBe(objects);
  expect(strings).toContain('LeakedBasket');
  expect(statSync(path).mode & 0o077).toBe(0);
});

test('a trace states the throttling in force, in the summary and in the file, and hides tokens', async () => {
  const page = site.page(`<p>Hello<script>fetch('/api?access_token=sesame4711')</script>`);
  await ok('set', 'cpu', '2');
  await ok('set', 'network', 'Fast 4G');
  expect(await ok('trace', 'start')).toContain('throttling: CPU 2x, Fast 4G');
  await ok('open', `${page}?token=sesame4711`);
  await ok('set', 'reset');
  const text = await ok('trace', 'stop', 'slow.json');
  expect(text).toContain('throttling: CPU 2x, Fast 4G at the start, none at the end');
  const file = readFileSync(join(cwd, 'slow.json'), 'utf8');
  expect(JSON.parse(file).metadata).toMatchObject({ cpuThrottling: 2, networkThrottling: 'Fast 4G' });
  expect(file).toContain('/api?access_token=[hidden]');
  expect(text + file).not.toContain('sesame4711');
});

test('what the last page does while the next one is on its way is not held against that one', async () => {
  const shifted = Promise.withResolvers<void>();
  const asked = Promise.withResolvers<void>();
  site.route('/asked', () => asked.promise.then(() => new Response()));
  site.route('/shifted', () => (shifted.resolve(), new Response()));
  const next = site.route('/next', () => (asked.resolve(), shifted.promise.then(() => html('<p>Calm'))));
  const steps = `await fetch('/asked'); for (const end = Date.now() + 150; Date.now() < end; );
    new PerformanceObserver(() => fetch('/shifted')).observe({ type: 'layout-shift' }); above.style.height = '300px'`;
  await ok('open', site.page(`<div id=above></div><p>Restless</p><script>async function go() { ${steps} }</script>`));
  await ok('eval', 'void go()');
  await ok('trace', 'start');
  await ok('open', next);
  const { metrics, causes } = (await json('trace', 'stop')).data.periods.at(-1);
  expect(metrics.cls).toBe(0);
  expect(causes.join()).not.toContain(' go ');
});

test('a full buffer is reported', async () => {
  await ok('trace', 'start', '--buffer', '0.5');
  await ok('eval', 'for (let n = 0; n < 20000; n++) performance.mark(`mark ${n}`)');
  expect(await ok('trace', 'stop')).toStartWith('DATA LOST');
});

test('a start that fails or is cancelled does not block the next, and the daemon answers meanwhile', async () => {
  const asked = Promise.withResolvers<void>();
  const hanging = site.route('/hang', () => (asked.resolve(), new Promise(() => {})));
  await fails(
    'navigation-failed',
    'perf',
    site.route('/empty', () => new Response(null, { status: 204 })),
  );
  await fails('write-failed', 'trace', 'start', 'slow.json/trace.json');
  const cancelled = spawn(['perf', hanging]);
  await asked.promise;
  expect((await run('status')).exitCode).toBe(0);
  cancelled.kill('SIGINT');
  await cancelled.exited;
  await ok('open', site.page('<button onclick="for (const end = Date.now() + 120; Date.now() < end; );">Go</button>'));
  await fails('not-recording', 'trace', 'stop');
  await ok('trace', 'start');
  await ok('click', 'text=Go');
  expect((await json('trace', 'stop')).data.periods[0].metrics.blockingTime).toBeGreaterThan(60);
});

test('insights that need source maps, selector timings or stacks get them', async () => {
  const shared = `window.table = ${JSON.stringify(Array.from({ length: 3000 }, (_, n) => Bun.hash(String(n)).toString(36)))};`;
  const code = await bundle('table.ts', shared);
  const thrash =
    'function thrash() { for (const end = Date.now() + 150; Date.now() < end; ) document.body.style.width = (document.body.offsetWidth % 500) + 301 + "px" } thrash()';
  const rows = '<p><b>row</b></p>'.repeat(300);
  await ok(
    'open',
    site.page(
      `<style>p:nth-child(2n) b{color:red}</style>${rows}${script('/a.js', code)}${script('/b.js', code)}${script('/thrash.js', thrash)}`,
    ),
  );
  await ok('trace', 'start', '--reload', '--auto-stop', '--selectors');
  expect(await ok('trace', 'insight', 'DuplicatedJavaScript')).toMatch(/table\.ts is in \/[ab]\.js, \/[ab]\.js/);
  expect(await ok('trace', 'insight', 'SlowCSSSelector')).toMatch(/the most tried: .+ attempts/);
  expect(await ok('trace', 'insight', 'ForcedReflow')).toMatch(/forced by thrash \/thrash\.js:1:/);
});

test('field data stands beside the lab figures for a public page, and a local one is never sent', async () => {
  const record = { metrics: { largest_contentful_paint: { percentiles: { p75: 2900 } } } };
  site.route('/v1/records:queryRecord', () => Response.json({ record }));
  const env = { CRUX_API_KEY: 'k', CRUX_API_URL: site.origin };
  const trace = async (...flags: string[]) => {
    await ok('trace', 'start');
    return (await runWith({ env }, 'trace', 'stop', ...flags)).stdout;
  };
  expect(await trace()).toContain('field data: not asked for');
  // The mock answers within the browser, so nothing leaves this machine.
  await ok('intercept', 'mock', 'shop.example.com', '<p>Public', '--header', 'Content-Type: text/html');
  await ok('open', 'https://shop.example.com/cart?user=7');
  expect(await trace('--no-performance-crux')).not.toContain('field data');
  expect(site.hitsOn('/v1/records:queryRecord')).toEqual([]);
  expect(await trace()).toContain('field data (CrUX p75, this page, desktop): LCP 2900 ms (needs work)');
  expect(site.hitsOn('/v1/records:queryRecord').map(({ body }) => JSON.parse(body).url)).toEqual([
    'https://shop.example.com/cart',
  ]);
});

test('a profile is refused under a trace, where it would crash the page', async () => {
  await ok('open', site.page('<title>Alive</title>'));
  await ok('trace', 'start');
  await fails('already-recording', 'profiler', 'start');
  await ok('trace', 'stop');
  expect(await ok('get', 'title')).toBe('Alive');
});
