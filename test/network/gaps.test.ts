/** What the capture, the rules and the overrides cannot do is said in the reply that it affects. */
import { describe, expect, test } from 'bun:test';
import fc from 'fast-check';
import { edited } from '../../src/features/network/resend/edits.ts';
import { cli } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const { ok, run, fails, json } = cli();
const said = async (...argv: string[]): Promise<string> => Object.values(await run(...argv)).join('\n');
const script = (path: string, code: string) =>
  site.route(path, () => new Response(code, { headers: { 'content-type': 'text/javascript' } }));

test('har and the lists say how much went with old pages', async () => {
  for (let number = 1; number <= 7; number++) {
    await ok('open', site.page(`<script>console.log('page ${number}')</script>`));
    if (number === 4) expect(await said('har', 'four.har')).not.toContain('dropped');
  }
  expect(await said('har', 'seven.har')).toMatch(
    /\d requests dropped with the pages before the last 4.*--keep-navigations/,
  );
  expect(await said('console', 'list', '--preserved')).toContain('3 messages dropped');
  expect(await said('network', 'list')).not.toContain('dropped');
  await ok('network', 'clear');
  expect(await said('network', 'list', '--preserved')).not.toContain('dropped');
});

describe('resend --set', () => {
  test('keeps the bytes of the other fields of a Shift_JIS form', async () => {
    site.route('/order', () => html('<p>Thanks'));
    const form = `<form method=post action="/order?q=%93%8C" accept-charset=Shift_JIS><input name=city value=東京><input name=z value=0><button>Go`;
    await ok('open', site.page(form));
    await ok('click', 'button');
    const [{ id }] = (await json('network', 'list', '/order')).data;
    await ok('network', 'resend', id, '--set', 'z=1', '--set', 'query.page=2');
    expect(site.hits.at(-1)).toMatchObject({ path: '/order?q=%93%8C&page=2', body: 'city=%93%8C%8B%9E&z=1' });
    expect(await fails('usage', 'network', 'resend', id, '--set', 'z=大阪')).toContain('not in UTF-8');
  });

  test('changes one field of any form and no other byte', () => {
    const field = fc.uint8Array().map((bytes) => Buffer.from(bytes).toString('latin1').replaceAll('&', '%26'));
    fc.assert(
      fc.property(field, field, fc.string(), (a, b, value) => {
        const form = (z: string): Buffer => Buffer.from(`a=${a}&${z}&b=${b}`, 'latin1');
        const draft = {
          url: site.origin,
          headers: { 'content-type': 'application/x-www-form-urlencoded' },
          body: form('z=0'),
        };
        expect(edited(draft, `z=${value}`).body).toEqual(form(new URLSearchParams({ z: value }).toString()));
      }),
      { seed: 1 },
    );
  });

  test('refuses JSON that is not UTF-8', () => {
    const draft = { url: site.origin, headers: {}, body: Buffer.from('{"name":"José"}', 'latin1') };
    expect(() => edited(draft, 'z=1')).toThrow('not UTF-8');
  });
});

test('a search in vain for what a page sent as it left says how to see that', async () => {
  const editor = site.page(`<script>onpagehide = () => navigator.sendBeacon('/draft')</script>`);
  await ok('batch', `open ${editor}`, `open ${site.page('Next')}`);
  expect(await said('network', 'list', '/draft', '--preserved')).toContain('intercept delay <pattern> 0');
  expect(await fails('timeout', 'wait', 'network', '/draft', '100')).toContain('intercept delay');
  await ok('press', 'Shift');
  expect(await fails('timeout', 'wait', 'network', '/draft', '100')).not.toContain('intercept delay');
});

test('an object that was logged in a flood says that it is shallow', async () => {
  await ok('eval', 'for (let n = 0; n < 200; n++) console.log({ n, a: { b: { c: 1 } } })');
  const { data } = await json('console', 'list');
  expect(await said('console', 'get', data[0].id)).not.toContain('flood');
  expect(await said('console', 'get', data.at(-1).id)).toContain('only the first level');
});

test('a rule says what it cannot reach, and a measurement that rules are on', async () => {
  script(
    '/sw.js',
    `onactivate = () => clients.claim();
    onfetch = (event) => event.request.url.includes('/cached') && event.respondWith(new Response('own'))`,
  );
  await ok(
    'tab',
    'new',
    site.page(`<p>App<script>navigator.serviceWorker.register('/sw.js')</script>`),
    '--context',
    'app',
  );
  await ok('wait', 'js', 'navigator.serviceWorker.controller');
  await ok('batch', 'intercept mock /cached {}', 'intercept fail /live');
  expect(await said('eval', '--settle', `fetch('/cached')`)).toMatch(
    /rule for \/cached cannot reach r\d+.*service worker/,
  );
  expect(await said('eval', '--settle', `void new WebSocket('/live')`)).toMatch(
    /rule for \/live cannot reach .*WebSocket/,
  );
  await fails('usage', 'intercept', 'mock', 'wss://example.com/live', '{}');
  expect(await said('perf')).toContain('intercept rules keep the cache');
  await ok('batch', 'intercept clear', 'tab close');
});

test('a socket that is refused says that it had no extra headers', async () => {
  await ok('open', site.page('<p>Live'));
  const connect = () => said('eval', '--settle', `void new WebSocket('/live')`);
  expect(await connect()).not.toContain('extra headers');
  await ok('set', 'headers', '{"X-Team":"qa"}');
  expect(await connect()).toContain('no extra headers');
});

test('a setting says what keeps its earlier value', async () => {
  await ok('restart');
  await ok('open', site.page(`<script>new Worker('${script('/worker.js', 'console.log("up")')}')</script>`));
  await ok('wait', 'console', 'up');
  expect(await said('profiler', 'start')).toContain("leaves out the page's workers");
  expect(await said('set', 'useragent', 'Tester/1')).toMatch(
    /real navigator.userAgent in this worker[^]*pagehand reload/,
  );
  expect(await said('set', 'media', 'dark')).not.toContain('reload');
  await ok('set', 'ignore-https-errors');
  expect(await said('set', 'reset')).toContain('connections that were opened meanwhile');
});

test('the first public page says whether the sandbox is off', async () => {
  expect(await said('open', site.page('Own'))).not.toContain('sandbox');
  // The mock answers within the browser, so nothing leaves this machine.
  await ok('intercept', 'mock', 'shop.example.com', '<p>Public', '--header', 'Content-Type: text/html');
  expect((await said('open', 'https://shop.example.com/')).includes('without its sandbox')).toBe(
    process.getuid?.() === 0,
  );
  expect(await said('reload')).not.toContain('sandbox');
});
