import { afterAll, expect, test } from 'bun:test';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { FileReplacement, writeWhole } from '../../src/store/files.ts';

const root = mkdtempSync(`${tmpdir()}/ph-files-`);
afterAll(() => rmSync(root, { recursive: true }));

test('a write that stops half way leaves the old file, and nothing beside it', () => {
  const path = `${root}/failing/a`;
  writeWhole(path, 'old');
  {
    using file = new FileReplacement(path);
    file.write('new');
  }
  expect(readFileSync(path, 'utf8')).toBe('old');
  expect(readdirSync(`${root}/failing`)).toEqual(['a']);
});

test('a private file stays private, and a link stays a link', () => {
  writeFileSync(`${root}/private`, 'old', { mode: 0o600 });
  symlinkSync(`${root}/private`, `${root}/link`);
  writeWhole(`${root}/link`, 'new');
  expect(readFileSync(`${root}/private`, 'utf8')).toBe('new');
  expect(statSync(`${root}/private`).mode & 0o777).toBe(0o600);
});
