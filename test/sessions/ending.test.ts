import { describe, expect, test } from 'bun:test';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { processesWith } from '../support/processes.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, seen, home } = cli();
const page = site.page('<p>Shop');
const sentCookie = (): string | null | undefined => site.hits.at(-1)?.headers.get('cookie');
const keptStates = (): string[] => readdirSync(join(home, 'run')).filter((name) => name.endsWith('.state'));

describe('a session that ends for being idle', () => {
  async function signInAndIdle(...flags: string[]): Promise<void> {
    await ok('open', page, ...flags);
    await ok('batch', 'cookies set sid ada --http-only', 'storage local set a 1', 'storage session set b 2');
    await ok('get', 'url', '--idle-timeout', '100ms');
    await eventually(() => processesWith(home).length === 0);
  }

  test.each([[[]], [['--profile', 'work']]])('comes back with its cookies and storage: %j', async (flags) => {
    await ok('batch', ...flags, `tab new ${page} --context bob`, 'cookies set sid bob', 'tab close');
    await signInAndIdle(...flags);
    expect((await run('open', page)).stderr).toMatch(/its tabs and refs are gone[^]*cookies and storage are back/);
    expect(sentCookie()).toBe('sid=ada');
    expect(await seen('[localStorage.a, sessionStorage.b]')).toEqual(['1', '2']);
    await ok('tab', 'new', page, '--context', 'bob');
    expect(sentCookie()).toBe('sid=bob');
    expect(keptStates()).toEqual([]);
    await ok('close');
  });

  test.each([
    [['close']],
    [['close', '--all', '--session', 'other']],
    [['restart']],
    [['open', page, '--profile', 'else']],
  ])('passes nothing on after %j', async (argv) => {
    await signInAndIdle();
    expect(keptStates()).toHaveLength(1);
    await ok(...argv);
    expect(keptStates()).toEqual([]);
    await ok('open', page);
    expect(sentCookie()).toBeNull();
    await ok('close');
  });
});

describe('a download that is running', () => {
  /** A piece every 300 ms. With no `end` it then stalls. */
  const download = (name: string, pieces: number, end: boolean): string =>
    site.route(`/${name}`, () => {
      async function* body() {
        for (let piece = 0; piece < pieces; piece++) yield await Bun.sleep(300).then(() => 'x'.repeat(2000));
        if (!end) await new Promise(() => {});
      }
      return new Response(body(), { headers: { 'content-disposition': `attachment; filename=${name}` } });
    });

  test('in another session is named by close --all', async () => {
    await ok('open', download('big.zip', 1, false), '--session', 'other');
    expect((await run('close', '--all')).stderr).toMatch(
      /session other: download of "big.zip" failed or was cancelled/,
    );
  });

  test('is named by restart', async () => {
    await ok('open', download('big.zip', 1, false));
    expect((await run('restart')).stderr).toContain('download of "big.zip" failed or was cancelled');
  });

  test('is waited for by close while it goes on arriving', async () => {
    await ok('open', download('slow.txt', 25, true));
    await ok('close');
    expect(readFileSync(join(home, 'downloads/slow.txt'))).toHaveLength(50_000);
  });
});
