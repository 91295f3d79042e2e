import { describe, expect, test } from 'bun:test';
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { split } from 'shlex';
import { Task } from '../../src/base/task.ts';
import { Vault } from '../../src/features/auth/vault.ts';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, fails, json, seen, cwd, home } = cli();
const page = site.page('<p>Shop');

describe('state save', () => {
  test.each(['shop', 'my auth.json'])('over %s names the command that gets the earlier state back', async (word) => {
    await ok(
      'batch',
      'restart',
      `open ${page}`,
      'cookies set sid signed-in-4711 --http-only',
      'storage local set user ada',
    );
    expect(await ok('state', 'save', word)).not.toContain('--earlier');
    expect(await ok('state', 'save', word)).not.toContain('--earlier');
    await ok('batch', 'restart', `open ${page}`, 'cookies set _ga 1');
    const [, line = ''] = /to get that back: (.*)/.exec(await ok('state', 'save', word)) ?? [];
    await ok(...split(line));
    await ok('reload');
    expect(site.hits.at(-1)?.headers.get('cookie')).toContain('sid=signed-in-4711');
    expect(await seen('localStorage.user')).toBe('ada');
  });

  test('keeps it through further saves, until the state is deleted', async () => {
    await ok('batch', 'restart', `open ${page}`, 'cookies set _ga 2', 'state save shop', 'state load shop --earlier 2');
    expect(await ok('cookies', 'get', 'sid', '--reveal')).toBe('signed-in-4711');
    expect(await fails('not-found', 'state', 'load', 'shop', '--earlier', '3')).toContain('2 earlier states');
    await ok('state', 'delete', 'shop');
    await fails('not-found', 'state', 'load', 'shop', '--earlier', '1');
    expect(readdirSync(join(home, 'earlier-states'))).toHaveLength(1);
  });

  test('names the stores that it leaves out, and warns of a new file', async () => {
    expect(await ok('state', 'save', 'plain')).not.toContain('left out');
    await ok(
      'eval',
      `await caches.open('app'); await (await navigator.storage.getDirectory()).getFileHandle('a', { create: true }); 1`,
    );
    const { stdout, stderr } = await run('state', 'save', 'new.json');
    expect(stdout).toContain(`left out: the Cache Storage of ${site.origin}\nleft out: the private files of`);
    expect(stderr).toContain('keep it out of version control');
    expect((await run('state', 'save', 'new.json')).stderr).toBe('');
  });
});

test('state load says what it overwrote', async () => {
  await ok('batch', 'restart', `open ${page}`, 'cookies set who ada', 'storage local set who ada', 'state save ada');
  expect((await run('state', 'load', 'ada')).stderr).not.toContain('overwrote');
  await ok('batch', 'cookies set who bob', 'storage local set who bob');
  expect((await run('state', 'load', 'ada')).stderr).toContain('overwrote 2');
});

describe("Puppeteer's partitioned cookies", () => {
  const write = (partitionKey: object): string => {
    const cookie = { name: 'chat', value: '1', domain: 'widget.example', path: '/', secure: true, sameSite: 'None' };
    writeFileSync(join(cwd, 'cookies.json'), JSON.stringify([{ ...cookie, partitionKey }]));
    return 'cookies.json';
  };

  test.each([
    [{ sourceOrigin: 'https://shop.example', hasCrossSiteAncestor: true }],
    [{ sourceOrigin: 'https://shop.example' }],
    [{ sourceOrigin: 'https://www.shop.example:8443', hasCrossSiteAncestor: true }],
  ])('stay partitioned: %j', async (key) => {
    await ok('cookies', 'clear');
    await ok('cookies', 'import', write(key));
    expect((await json('cookies', 'list')).data).toMatchObject([
      { name: 'chat', partitionKey: 'https://shop.example' },
    ]);
  });

  test('and a key of another shape is refused', async () => {
    expect(await fails('bad-file', 'cookies', 'import', write({ site: 'https://shop.example' }))).toContain(
      'partitionKey',
    );
  });
});

describe('a missing vault key', () => {
  const save = (name: string) => ['auth', 'save', name, '--url', page, '--username', 'ada', '--password', 'lovelace1'];

  test('is not replaced while sign-ins need it', async () => {
    await ok(...save('first'));
    const key = join(home, 'vault.key');
    renameSync(key, `${key}.away`);
    expect(await fails('no-key', ...save('second'))).toContain('the key of first is needed');
    expect(existsSync(key)).toBe(false);
    renameSync(`${key}.away`, key);
    await ok(...save('second'));
    expect((await ok('auth', 'list')).match(/ada at/g)).toHaveLength(2);
    expect(readFileSync(key, 'utf8')).toHaveLength(65);
  });

  test('nor is one that the keychain has lost', async () => {
    let held: string | null = null;
    const keychain = { get: async () => held, set: async ({ value }: { value: string }) => void (held = value) };
    using task = new Task(10_000);
    const vault = new Vault(join(cwd, 'other-home'), task, keychain);
    const signIn = { url: page, username: 'ada', password: 'lovelace1' };
    expect(await vault.save('first', signIn)).toBe('keychain');
    held = null;
    await expect(vault.save('second', signIn)).rejects.toThrow('the key of first is needed');
    expect(held).toBeNull();
  });
});
