/** Files as people and their editors save them. */
import { expect, test } from 'bun:test';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, runWith, fails, seen, cwd } = cli();
const write = (name: string, text: string): string => (writeFileSync(join(cwd, name), text), name);

test('batch takes a carriage return alone for the end of a line', async () => {
  expect((await runWith({ stdin: '# sums\reval 1+1\reval 2+2\r' }, 'batch')).stdout).toBe('2\n4\n');
});

test('an empty script is refused', async () => {
  expect(await fails('usage', 'eval', '--file', write('empty.js', '\n'))).toContain('is empty');
});

test("spaces around a cookie's value are dropped, as browsers do", async () => {
  await ok('open', site.page('<p>Shop'));
  await ok('cookies', 'import', write('cookies.json', '[{"name":"theme","value":" dark "}]'));
  expect(await seen('document.cookie')).toBe('theme=dark');
});

test("a HAR's method matches or is refused, so that no request slips through to the server", async () => {
  const response = { status: 200, content: { text: 'recorded' } };
  const har = (method: string): string =>
    write(
      'a.har',
      JSON.stringify({ log: { entries: [{ request: { method, url: `${site.origin}/api` }, response }] } }),
    );
  await ok('intercept', 'har', har(' GET '));
  expect(await seen('(await fetch("/api")).text()')).toBe('recorded');
  expect(await fails('bad-har', 'intercept', 'har', har('GET.'))).toContain('request.method: expected an HTTP method');
});
