/** The manual as a text: its links and its length. */
import { expect, test } from 'bun:test';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../support/cli.ts';

const MAX_WORDS = 15_000;

const filesOf = (...patterns: string[]): string[] =>
  patterns.flatMap((pattern) => [...new Bun.Glob(pattern).scanSync(ROOT)]);
const textOf = (file: string): string => readFileSync(join(ROOT, file), 'utf8');
const proseOf = (file: string): string => textOf(file).replace(/^ *```.*?^ *```/gms, '');

/** As GitHub makes them from headings. */
const anchorsOf = (file: string): string[] =>
  [...proseOf(file).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

function isBroken(from: string, link: string): boolean {
  const [path, anchor] = link.split('#');
  const file = path ? join(dirname(from), path) : from;
  return !existsSync(join(ROOT, file)) || (anchor !== undefined && !anchorsOf(file).includes(anchor));
}

test('every relative link leads to a file, and to a heading in it', () => {
  const links = filesOf('*.md', 'docs/*.md', 'skills/**/*.md', 'bench/*.md', 'bench/model-run/*.md').flatMap((file) =>
    [
      ...proseOf(file)
        .replace(/`[^`]*`/g, '')
        .matchAll(/\]\((?!\w+:)(.+?)\)/g),
    ].map(([, link]) => ({ file, link })),
  );
  expect(links).toContainEqual({ file: 'README.md', link: 'docs/commands.md' });
  expect(links.filter(({ file, link }) => isBroken(file, link))).toEqual([]);
});

test('the README links to every page', () =>
  expect(filesOf('docs/*.md').filter((page) => !textOf('README.md').includes(`](${page})`))).toEqual([]));

test('the manual stays short enough to read, beside the generated reference', () => {
  const pages = filesOf('README.md', 'docs/*.md').filter((page) => page !== 'docs/commands.md');
  expect(pages.flatMap((page) => textOf(page).match(/\S+/g)).length).toBeLessThanOrEqual(MAX_WORDS);
});
