import { afterAll, expect, test } from 'bun:test';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { newsIn } from '../../src/features/dev-server/messages.ts';
import { lineMover } from '../../src/features/source-maps/moved-lines.ts';
import { ProjectPaths } from '../../src/features/source-maps/paths.ts';

const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'ph-')));
afterAll(() => rmSync(cwd, { recursive: true }));
const FILES = 'src/cart/index.tsx index.tsx app/[id]/page.tsx apps/web/package.json apps/web/src/main.ts';
for (const file of FILES.split(' ')) {
  mkdirSync(dirname(join(cwd, file)), { recursive: true });
  writeFileSync(join(cwd, file), file);
}
const paths = new ProjectPaths({ cwd, env: {} });
const SITE = 'http://localhost:5173';

test.each([
  ['index.tsx', '/src/cart/index.tsx?t=17', 'src/cart/index.tsx'],
  ['index.tsx', '/shop/src/cart/index.tsx', 'src/cart/index.tsx'],
  ['index.tsx', '/src/elsewhere/index.tsx', 'src/elsewhere/index.tsx'],
  ['../../src/cart/index.tsx', '/assets/index.js.map', 'src/cart/index.tsx'],
  ['src/cart/index.tsx', '/assets/index.js.map', 'src/cart/index.tsx'],
  ['webpack://shop/./src/cart/index.tsx?3f2a', '/main.js.map', 'src/cart/index.tsx'],
  ['webpack-internal:///(app-pages-browser)/./app/[id]/page.tsx', '/page.js', 'app/[id]/page.tsx'],
  ['turbopack:///[project]/app/[id]/page.tsx', '/_next/a.js.map', 'app/[id]/page.tsx'],
  [`${cwd}/app/[id]/page.tsx`, '/_next/a.js.map', 'app/[id]/page.tsx'],
  [`file://${cwd}/app/%5Bid%5D/page.tsx`, '/_next/a.js.map', 'app/[id]/page.tsx'],
  ['main.ts', '/src/main.ts', 'apps/web/src/main.ts'],
  ['button.ts', '/@fs/srv/ui/button.ts', '/srv/ui/button.ts'],
])('%s in the map of %s is %s', (source, map, path) => {
  expect(paths.of(source, SITE + map)).toBe(path);
});

test('any source has a name on one line, and only files of the project are read', async () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (source) => void expect(paths.of(source, SITE)).toMatch(/^[^\n]+$/)),
    { seed: 1 },
  );
  expect(await paths.read('index.tsx')).toBe('index.tsx');
  expect(await paths.read(import.meta.path)).toBeUndefined();
});

test('a line is followed past what was inserted', () => {
  const lines = fc.uniqueArray(fc.nat().map(String), { minLength: 1 });
  const property = fc.property(lines, fc.nat(), (before, place) => {
    const after = before.toSpliced(place % before.length, 0, 'new', 'lines');
    expect([...before.keys()].map(lineMover(before, after))).toEqual(before.map((line) => after.indexOf(line)));
  });
  fc.assert(property, { seed: 1 });
});

test('a compile error is read however deep its lines are indented', () => {
  const indent = ' '.repeat(4000);
  const err = { message: `${indent}Unexpected token at a.ts:2:1`, frame: `${indent}the code\n${indent}2 |  f(` };
  expect(newsIn(JSON.stringify({ type: 'error', err }))).toMatchObject({
    errors: [{ headline: expect.stringMatching(/^Unexpected token/), file: 'a.ts', line: 2, code: 'f(' }],
  });
});
