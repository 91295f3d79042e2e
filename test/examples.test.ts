import { expect, test } from 'bun:test';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { serveShop } from '../examples/shop/server.ts';
import { splitLine } from '../src/client/steps.ts';
import { parse } from '../src/commands/parse.ts';
import { cli, ROOT } from './support/cli.ts';

const { ok, cwd, env } = cli();

/** Quoted text, an escape, a comment, or a character that ends a command. */
const PIECE = /'[^']*'|"(?:\\.|[^"\\])*"|\\[^]|(?<=^|\s)#.*|[\n|;&]|\d?[<>]/g;

/** The commands in a file's `sh` blocks that call Pagehand, each as the words that it would get. */
function examplesIn(file: string): string[][] {
  const blocks = [...readFileSync(join(ROOT, file), 'utf8').matchAll(/^ *```sh\n(.*?)^ *```/gms)];
  return blocks.flatMap(([, block = '']) => {
    const commands = block.replace(PIECE, (piece) => (/^['"\\]/.test(piece) ? piece : '\0'));
    return commands.split('\0').flatMap((command) => {
      const [, line] = /^\s*(?:\w+=\S+\s+)*(?:npx )?(pagehand\s.*)/s.exec(command) ?? [];
      return line ? [splitLine(line)] : [];
    });
  });
}

const filesOf = (pattern: string): string[] =>
  [...new Bun.Glob(pattern).scanSync(ROOT)].filter((file) => examplesIn(file).length > 0).toSorted();
const WORKED = [...filesOf('README.md'), ...filesOf('skills/**/*.md')];

test.each([...WORKED, ...filesOf('docs/*.md')])('the examples in %s fit the catalog', (file) => {
  const refused = examplesIn(file).flatMap((argv) => {
    try {
      parse(argv, { cwd, env, output: 'stream' });
      return [];
    } catch (error) {
      return `${argv.join(' ')}: ${(error as Error).message}`;
    }
  });
  expect(refused).toEqual([]);
});

/** These would fetch a browser, change this installation, or wait for a client. Their own tests run them. */
const NOT_FOR_THE_SHOP = /^(install|mcp|--interactive)$/;

test.each(WORKED)('the examples in %s work on the example shop, in order', async (file) => {
  await using shop = await serveShop();
  const examples = examplesIn(file).filter(([name = '']) => !NOT_FOR_THE_SHOP.test(name));
  let transcript = '';
  for (const argv of examples)
    transcript += await ok(...argv.map((word) => word.replaceAll('localhost:3000', new URL(shop.origin).host)));
  await ok('close', '--all');
  expect(transcript).toContain(shop.origin);
  if (!file.endsWith('SKILL.md')) return;
  for (const shown of [
    'textbox "Password" [ref=e2]',
    'PATCH /api/orders/1002 422',
    'c2 TypeError',
    'alert "Could not save"',
  ])
    expect(transcript).toContain(shown);
  expect(existsSync(join(cwd, 'page.png'))).toBe(true);
});
