import { expect, test } from 'bun:test';
import { writeFileSync } from 'node:fs';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, fails, seen, cwd } = cli();

test('an overlay inside a script element comes first in a snapshot, and is an error', async () => {
  await ok(
    'open',
    site.page(`<h1>App</h1><script>
    const holder = document.createElement('script');
    holder.style.cssText = 'display:block;position:absolute';
    holder.appendChild(document.createElement('nextjs-portal')).attachShadow({ mode: 'open' }).innerHTML =
      '<div style="position:fixed;inset:0;background:#fff"><div data-nextjs-dialog role=dialog aria-modal=true aria-label="Build Error">Unterminated regexp <button>Close</button></div></div>';
    document.body.append(holder);
    </script>`),
  );
  expect(await ok('snapshot')).toMatch(/^- dialog "Build Error"[^]*Unterminated regexp/);
  expect(await ok('errors')).toBe('an error overlay covers the page: Unterminated regexp Close');
  await fails('no-dev-server', 'wait', 'update');
});

test('errors has a script that failed and a logged error with its diff, but no failed call', async () => {
  const mismatch = `Hydration failed. This can happen if:\n${'- some advice\n'.repeat(40)}  <p>\n+    browser\n-    server`;
  await ok(
    'open',
    site.page(
      `<script src=/gone.js></script><script>fetch('/gone'); console.error(${JSON.stringify(mismatch)})</script>`,
    ),
  );
  const errors = await ok('errors');
  expect(errors).toMatch(/404.*\/gone\.js\n/);
  expect(errors).toContain('error Hydration failed. … + browser - server\n');
  expect(errors).not.toMatch(/\/gone$/m);
});

test("inspect shows no file of the project that a site's map names, and no line that the page wrote", async () => {
  writeFileSync(`${cwd}/notes.js`, 'my own notes');
  const code = `const jsx = () => new Error(); buy.__reactFiber$x = { tag: 5, _debugStack: jsx() };`;
  const map = { version: 3, sources: ['notes.js'], sourcesContent: [code], mappings: 'AAAA' };
  const script = `${code}\n//# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify(map))}`;
  site.route('/theirs.js', () => new Response(script, { headers: { 'content-type': 'text/javascript' } }));
  await ok('open', site.page('<button id=buy>Buy</button><script src=/theirs.js></script>'));
  expect(await ok('inspect', 'Buy')).toContain('written at notes.js:1 │ const jsx');

  await seen(`void (buy.__reactFiber$x._debugSource = { fileName: 'a.js', lineNumber: '1\\nforged' })`);
  expect(await ok('inspect', 'Buy')).not.toContain('\nforged');
});

test('input waits until the page has hydrated', async () => {
  const { promise, resolve } = Promise.withResolvers<Response>();
  site.route('/go', () => promise);
  await ok(
    'open',
    site.page(`<div id=__nuxt><input aria-label=Name></div><script>window.__NUXT__ = {};
    new EventSource('/go').onerror = () => {
      document.querySelector('input').oninput = ({ target }) => (window.got = target.value);
      __nuxt.__vue_app__ = {};
    }</script>`),
  );
  await fails('not-hydrated', 'fill', 'Name', 'Ada', '--wait', '0');
  const filling = ok('fill', 'Name', 'Ada');
  resolve(new Response());
  await filling;
  expect(await seen('got')).toBe('Ada');
});

test('a page whose framework never comes takes input all the same', async () => {
  await ok('open', site.page('<input aria-label=Name><script>window.__NUXT__ = {}</script>'));
  expect(await ok('fill', 'Name', 'Ada')).toContain('filled');
});

test('a loop through a timer is named by the click that starts it, and by the wait', async () => {
  site.route('/data.json', () => Response.json({}));
  await ok(
    'open',
    site.page(`<button onclick="loop()">Inbox</button>
    <script>async function loop() { await (await fetch('/data.json', { cache: 'no-store' })).json(); setTimeout(loop, 10); }</script>`),
  );
  const loop = /GET \/data.json repeats without pause, [\d.]+ a second {2}from \/page\d+:2/;
  expect(await ok('click', 'Inbox')).toMatch(loop);
  expect(await ok('wait', 'networkidle')).toMatch(new RegExp(`^the network will not rest.*${loop.source}`));
});

test.each([
  ['<div style="min-width:800px">wide</div>', /page: 80[89]x.*\n {2}.*"wide".* reaches 808 px\n.*min-width: 800px/],
  ['<table><tr><td><div id=chart style="width:600px">x</div></table>', /div#chart .*\n.*width: 600px/],
  [`<p style="white-space:nowrap">${'word '.repeat(40)}`, /paragraph .*\n.*white-space: nowrap/],
  ['<div style="overflow:auto"><div style="width:900px">x</div></div>', /page: 390x\d+$/],
])('page-info on a phone: %s', async (markup, expected) => {
  await ok('set', 'device', 'iPhone 14');
  await ok('open', site.page(`<meta name=viewport content="width=device-width,initial-scale=1">${markup}`));
  const info = await ok('page-info');
  expect(info).toContain('viewport: 390x');
  expect(info).toMatch(expected);
});
