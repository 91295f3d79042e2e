import { expect, test } from 'bun:test';
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli, ROOT } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const [first, second] = [serve(), serve()];
const { ok, fails, run, runWith, json, cwd } = cli();
const at = (folder: string, ...argv: string[]) => runWith({ cwd: join(cwd, folder) }, ...argv);
const FORM = '<form method=post action=/in><input type=password name=p></form>';

test('each project has a session of its own, from any of its folders', async () => {
  for (const folder of ['shop/.git', 'shop/src/deep', 'blog/.pagehand', 'new/.git'])
    mkdirSync(join(cwd, folder), { recursive: true });
  symlinkSync(join(cwd, 'shop/src'), join(cwd, 'link'));
  await at('shop', 'open', first.page(FORM));
  await at('blog', 'open', second.page(FORM));
  await at('shop/src/deep', 'fill', 'input', 'shop-password', '--submit');
  expect([first, second].map((site) => site.hitsOn('/in').length)).toEqual([1, 0]);
  const throughLink = { cwd: join(cwd, 'link'), env: { PWD: join(cwd, 'link') }, bin: join(ROOT, 'bin/pagehand') };
  expect((await runWith(throughLink, 'get', 'url')).stdout).toBe(`${first.origin}/in\n`);

  expect((await at('new', 'status')).stderr).toMatch(/these are: blog-\w+, shop-\w+;/);
  expect((await at('new', 'close')).stderr).toMatch(/these are: blog-\w+, shop-\w+;/);
  await at('blog', 'close');
  expect((await at('shop', 'status')).stdout).toMatch(/^session shop-\w+ is running/);
  expect((await run('get', 'title')).stderr).toMatch(/these are: shop-\w+;/);
  expect((await json('status')).data.session).toBe('default');
  await ok('close', '--all');
});

test("a project's allowlist holds in its subfolders", async () => {
  mkdirSync(join(cwd, 'guarded/src'), { recursive: true });
  writeFileSync(join(cwd, 'guarded/pagehand.json'), '{"allowedDomains":["localhost"]}');
  const { stderr } = await at('guarded/src', 'open', first.other(first.route('/outside', () => html('no'))));
  expect(stderr).toContain('error blocked-domain');
  expect(first.hitsOn('/outside')).toBeEmpty();
});

test('after a start that failed, the next command does not fall back to a local browser', async () => {
  const env = { SELENIUM_REMOTE_URL: `${second.origin}/grid` };
  expect((await runWith({ env }, '--provider', 'selenium', 'open', first.page('a'))).exitCode).toBe(1);
  const { exitCode, stderr } = await runWith({ env }, 'screenshot', 'blank.png');
  expect([exitCode, await Bun.file(join(cwd, 'blank.png')).exists()]).toEqual([1, false]);
  expect(stderr).toContain('still in force until close: --provider');
  await ok('close');
});

test('nor does it go past the proxy', async () => {
  await fails('browser-failed', '--proxy', second.origin, '--executable-path', '/bin/false', 'open', 'about:blank');
  await ok('open', 'http://proxied.test/');
  expect(second.hits.some(({ host }) => host === 'proxied.test')).toBe(true);
  await ok('close');
});

test('state save keeps the sign-in of a daemon whose files an upgrade has replaced', async () => {
  const old = join(cwd, 'old');
  for (const part of ['src', 'bin/pagehand']) cpSync(join(ROOT, part), join(old, part), { recursive: true });
  const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  writeFileSync(join(old, 'package.json'), JSON.stringify({ ...manifest, version: '0.0.1' }));
  symlinkSync(join(ROOT, 'node_modules'), join(old, 'node_modules'));
  const page = first.page('<script>localStorage.a ??= Math.random()</script>', {
    headers: { 'set-cookie': 'sid=abc; HttpOnly' },
  });
  const before = (...argv: string[]) => runWith({ bin: join(old, 'bin/pagehand') }, ...argv);
  await before('open', page);
  rmSync(join(old, 'src'), { recursive: true });

  expect(await fails('version-mismatch', 'snapshot')).toContain('state save');
  expect(await ok('state', 'save', 'kept')).toMatch(/saved 1 cookie, 1 origin \(1 local item\)[^]*left out: IndexedDB/);
  await ok('close');
  await ok('state', 'load', 'kept');
  await ok(
    'open',
    first.route('/after', () => html('')),
  );
  expect(first.hitsOn('/after')[0]?.headers.get('cookie')).toBe('sid=abc');
  expect(await ok('storage', 'local')).toStartWith('a=0.');
});
