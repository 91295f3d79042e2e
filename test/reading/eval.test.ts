import { beforeAll, expect, test } from 'bun:test';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, fails, seen, cwd } = cli();
const PAGE = `<title>Shop</title><h1 data-n=007>Big <i hidden>secret</i>title</h1><input id=box type=checkbox checked disabled>
  <div style="height:0;overflow:hidden"><p id=clipped>Clipped</div><div id=square style="position:absolute;left:10px;top:20px;width:30px;height:40px"></div>`;
beforeAll(() => ok('open', site.page(PAGE)), 60_000);

test.each([
  ['1 + 1', '2'],
  ['document.title', 'Shop'],
  ['const a = 2; a * 3', '6'],
  ['const a = 4; return a', '4'],
  ['await Promise.resolve([1])', '[1]'],
  ['Promise.resolve("later")', 'later'],
  ['async () => ({ a: 1 })', '{"a":1}'],
  ['{ a: new Set([1n]), b: new Map([["k", NaN]]) }', '{"a":["1n"],"b":{"k":"NaN"}}'],
  ['const o = {}; o.o = o; o', '{"o":"[circular]"}'],
  ['new Date(0)', '1970-01-01T00:00:00.000Z'],
  ['debugger; 5', '5'],
])('eval %s prints %s', async (js, printed) => {
  expect(await ok('eval', js)).toBe(printed);
});

test('eval binds a target as el, reads a file, and fails on a throw', async () => {
  expect(await ok('eval', 'el.dataset.n', 'h1')).toBe('007');
  await Bun.write(`${cwd}/script.js`, '\ufeffconst n = 20;\r\nn + 1 // the answer');
  expect(await ok('eval', '--file', 'script.js')).toBe('21');
  expect(await fails('script-error', 'eval', 'null.x')).toContain('TypeError');
  expect(await fails('script-error', 'eval', 'Promise.reject(new Error("no"))')).toContain('Error: no');
});

test.each([
  ['get text h1', 'Big title'],
  ['get attr h1 data-n', '007'],
  ['get count div', '2'],
  ['get title', 'Shop'],
  ['is visible #clipped', 'false'],
  ['is visible h1', 'true'],
  ['is enabled #box', 'false'],
  ['is checked #box', 'true'],
  ['boundingbox #square', '{"x":10,"y":20,"width":30,"height":40}'],
])('%s prints the bare value', async (line, printed) => {
  expect(await ok(...line.split(' '))).toBe(printed);
});

test('results are right on a page that has replaced its built-ins', async () => {
  await ok(
    'open',
    site.page(
      '<script>JSON.stringify = Array.prototype.map = Array.prototype.toJSON = Object.keys = Object.entries = () => "wrong"</script>',
    ),
  );
  expect(await seen('({ a: [1, { b: 2 }] })')).toEqual({ a: [1, { b: 2 }] });
});
