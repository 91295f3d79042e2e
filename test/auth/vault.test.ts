import { describe, expect, test } from 'bun:test';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { Task } from '../../src/base/task.ts';
import type { Keychain } from '../../src/features/auth/keys.ts';
import { Vault } from '../../src/features/auth/vault.ts';
import { cli, ROOT } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const { ok, fails, run, runWith, cwd, home } = cli();
const site = serve();
const PASSWORD = 'c0rrect "horse" & <é>';

// With a key file in place, no test reaches this machine's keychain.
cpSync(`${ROOT}/test/fixtures/vault-v1`, home, { recursive: true });

const LOGIN = site.route('/login', ({ method }) =>
  html(
    method === 'GET'
      ? '<form method=post><input name=user><input name=p type=password><button>Go</button></form>'
      : 'Orders',
  ),
);

describe('the vault', () => {
  test('an entry of version 1 opens', async () => {
    expect(await ok('auth', 'show', 'shop')).toBe('name: shop\nurl: https://shop.example/login\nusername: ada');
  });

  test('takes a password on stdin, keeps it private and never prints it', async () => {
    const argv = ['auth', 'save', 'piped', '--url', LOGIN, '--username', 'ada', '--password-stdin'];
    const outputs = [await runWith({ stdin: `\ufeff${PASSWORD}\r\n` }, ...argv)];
    outputs.push(await run('auth', 'list', '--json', '--reveal'), await run('auth', 'show', 'piped', '--reveal'));
    expect(outputs.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
    expect(JSON.stringify(outputs)).not.toContain('c0rrect');
    expect([`${home}/vault`, `${home}/vault/piped.json`].map((path) => statSync(path).mode & 0o777)).toEqual([
      0o700, 0o600,
    ]);
    await ok('auth', 'login', 'piped', '--until', 'Orders');
    expect(new URLSearchParams(site.hits.find(({ method }) => method === 'POST')?.body).get('p')).toBe(PASSWORD);
  });

  test('an entry that was changed, or is newer, is named and left alone', async () => {
    const path = `${home}/vault/piped.json`;
    const entry = JSON.parse(readFileSync(path, 'utf8'));
    const data = Buffer.from(entry.data, 'base64').map((byte, index) => byte ^ Number(index === 20));
    for (const [code, change] of [
      ['bad-file', { data: data.toBase64() }],
      ['newer-file', { version: 2 }],
    ] as const) {
      const content = JSON.stringify({ ...entry, ...change });
      writeFileSync(path, content);
      expect(await fails(code, 'auth', 'login', 'piped')).toContain(path);
      await fails(code, 'auth', 'save', 'piped', '--url', 'a.example', '--username', 'b', '--password', 'c');
      expect(readFileSync(path, 'utf8')).toBe(content);
    }
    expect(await ok('auth', 'list')).toMatch(/^piped: .*version 2.*\nshop: ada at https/);
    await ok('auth', 'delete', 'piped');
    expect(existsSync(path)).toBe(false);
  });

  test('refuses a name that leads out of its folder, and a missing password', async () => {
    await fails('usage', 'auth', 'save', '../x', '--url', 'a.example', '--username', 'b', '--password', 'c');
    await fails('usage', 'auth', 'delete', '../config');
    await fails('usage', 'auth', 'save', 'x', '--url', 'a.example', '--username', 'b');
    await fails('usage', 'auth', 'save', 'x', '--url', 'a.example', '--username', 'b', '--password-stdin');
    await fails(
      'usage',
      'auth',
      'save',
      'x',
      '--url',
      'a.example',
      '--username',
      'b',
      '--password',
      'c',
      '--until',
      'e3',
    );
  });
});

describe('the key, with a stand-in for the keychain', () => {
  const entry = { url: 'https://a.example/', username: 'ada', password: PASSWORD };
  const absent: Keychain = {
    get: () => Promise.reject(new Error('none')),
    set: () => Promise.reject(new Error('none')),
  };

  test('is in the keychain where there is one, and no other takes its place while that is locked', async () => {
    using task = new Task(30_000);
    let kept: string | null = null;
    const present: Keychain = { get: async () => kept, set: async ({ value }) => void (kept = value) };
    const folder = `${cwd}/with-keychain`;
    expect(await new Vault(folder, task, present).save('a', entry)).toBe('keychain');
    expect(await new Vault(folder, task, present).open('a')).toEqual(entry);
    await expect(new Vault(folder, task, absent).save('a', entry)).rejects.toMatchObject({ code: 'no-key' });
    expect(readdirSync(folder)).toEqual(['vault']);
  });

  test('is otherwise in one private file, whose loss is named', async () => {
    using task = new Task(30_000);
    const vault = new Vault(`${cwd}/without-keychain`, task, absent);
    await Promise.all([vault.save('a', entry), vault.save('b', entry)]);
    expect([await vault.open('a'), await vault.open('b')]).toEqual([entry, entry]);
    expect(statSync(vault.keys.path).mode & 0o777).toBe(0o600);
    rmSync(vault.keys.path);
    await expect(vault.open('a')).rejects.toThrow(`${vault.keys.path} is missing`);
  });
});
