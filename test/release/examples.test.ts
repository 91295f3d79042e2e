/** Every `sh` block of the README, the skill and the docs, run by a shell against the example shop. */
import { afterAll, expect, test } from 'bun:test';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ACCOUNT, serveShop } from '../../examples/shop/server.ts';
import { cli, ROOT } from '../support/cli.ts';

const { ok, runWith, cwd } = cli();
const shop = await serveShop();
afterAll(() => shop[Symbol.asyncDispose]());

/** The files that examples name. */
const GIVEN = {
  'steps.txt': 'get title\n',
  'check.sh': '"$PAGEHAND_BIN" get title\n',
  'crawl.ts': 'console.log(process.argv.slice(2));\n',
};

const scriptOf = (file: string): string =>
  [...readFileSync(join(ROOT, file), 'utf8').matchAll(/^ *```sh\n(.*?)^ *```/gms)].map(([, block]) => block).join('');
const PAGES = ['README.md', 'skills/**/*.md', 'docs/*.md'].flatMap((pattern) =>
  [...new Bun.Glob(pattern).scanSync(ROOT)].toSorted((a, b) => (a < b ? -1 : 1)),
);
const FILES = PAGES.filter(scriptOf);

test('every page has examples, except the generated ones and the architecture', () =>
  expect(PAGES.filter((page) => !FILES.includes(page))).toEqual([
    'skills/pagehand/references/commands.md',
    'docs/architecture.md',
    'docs/commands.md',
  ]));

/** A page that signs in by itself starts a session, so its ids hold. The others start on the orders. */
async function setScene(script: string): Promise<void> {
  if (script.includes(ACCOUNT.password) && script.includes('--submit')) return void (await ok('close'));
  if ((await ok('open', `${shop.origin}/orders`)).includes('/login'))
    await ok('fill', 'label=Email', ACCOUNT.email, 'label=Password', ACCOUNT.password, '--submit');
}

test.each(FILES)(
  'the examples in %s work, in order',
  async (file) => {
    const folder = join(cwd, file.replace(/\W/g, '-'));
    mkdirSync(folder);
    for (const [name, text] of Object.entries(GIVEN)) writeFileSync(join(folder, name), text);
    const script = scriptOf(file).replaceAll('localhost:3000', new URL(shop.origin).host);
    await setScene(script);
    const shell = { bin: '/bin/sh', cwd: folder, env: { PATH: `${ROOT}/bin:${process.env.PATH}` } };
    const { exitCode, stdout, stderr } = await runWith(shell, '-exc', script);
    expect(exitCode, stderr.slice(-1500)).toBe(0);
    // A comment on a line of its own shows a part of the reply.
    for (const [, shown] of script.matchAll(/^# (.*)/gm)) expect(stdout).toContain(shown as string);
  },
  150_000,
);
