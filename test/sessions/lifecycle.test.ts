import { afterEach, expect, test } from 'bun:test';
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { sessionPaths } from '../../src/ipc/paths.ts';
import { isAlive, writeRecord } from '../../src/ipc/session-record.ts';
import { BIN, cli, LOOPBACK_ONLY } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { processesWith } from '../support/processes.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, runWith, fails, json, home, cwd, env } = cli();
const temporary = `${cwd}/t`;
mkdirSync(temporary);
Object.assign(env, { TMPDIR: temporary });
const page = site.page('<title>Here</title><button>Go</button>');
const status = async () => (await json('status')).data;
const daemons = () => processesWith(home).filter(({ command }) => command.includes('daemon/main.ts'));

afterEach(async () => {
  await ok('close', '--all');
  expect(processesWith(`${home}/run`)).toEqual([]);
  await eventually(() => daemons().length === 0);
  expect([...readdirSync(`${home}/run`), ...readdirSync(temporary)]).toEqual([]);
});

test('ten first commands at once share one daemon and one browser', async () => {
  const argvs = [['open', page], ...Array.from({ length: 9 }, () => ['tab', 'new', page])];
  await Promise.all(argvs.map((argv) => ok(...argv)));
  expect((await status()).tabs).toHaveLength(10);
  await eventually(() => daemons().length === 1);
  expect(processesWith(`${home}/run`).filter(({ command }) => !command.includes('--type='))).toHaveLength(1);
});

test('a first command that reads says that its page is empty, and lets go of every pipe that it was given', async () => {
  const { stdout } = await runWith({ bin: 'sh' }, '-c', '"$0" get url 2>&1 3>&1 | cat', BIN);
  expect(stdout).toMatch(/^about:blank\nnote: no page was open/);
  expect((await run('get', 'url')).stderr).toBe('');
});

test('a killed browser is told of, and open then works with the same flags', async () => {
  await ok('open', page, '--chrome-arg', '--user-agent=Kept');
  await ok('intercept', 'mock', '/pay', '{}');
  await ok('batch', 'set offline on', `set headers '{"x-key":"hush"}' --this-tab`);
  process.kill((await status()).browserPid, 'SIGKILL');
  await eventually(async () => !(await status()).running);
  expect(await fails('session-lost', 'snapshot')).toMatch(
    /closed or crashed; its tabs, cookies and refs are gone; no longer in force: intercept mock \/pay, set offline, set headers\nnext: pagehand open/,
  );
  await runWith({ env: { PAGEHAND_CHROME_ARG: '' } }, 'open', page);
  expect((await runWith({ env: { PAGEHAND_CHROME_ARG: '' } }, 'eval', 'navigator.userAgent')).stdout).toBe('Kept\n');
});

test('a killed daemon leaves no browser, is told of, and open then works', async () => {
  await ok('open', page);
  await ok('set', 'headers', '{"x-key":"hush"}');
  process.kill((await status()).pid, 'SIGKILL');
  await eventually(() => processesWith(home).length === 0);
  expect(await ok('session', 'list')).toBe('default not running: its daemon was killed');
  expect(await fails('session-lost', 'get', 'title')).toMatch(/its daemon was killed.*in force: set headers\n/);
  expect(await ok('open', page)).toContain('"Here"');
  process.kill((await status()).pid, 'SIGKILL');
  await eventually(() => processesWith(home).length === 0);
});

test('a stopped daemon is given up on, does nothing late, and is ended by close with its stopped browser', async () => {
  await ok('open', site.page('<button onclick="this.append(`!`)">Go</button>'));
  const { pid, browserPid } = await status();
  const MAX_REDIRECT_DELAY_S = ['--timeout', '1'];
  process.kill(pid, 'SIGSTOP');
  const [clicked, state] = await Promise.all([
    fails('timeout', 'click', 'button', '--timeout', '500'),
    ok('status', ...MAX_REDIRECT_DELAY_S),
  ]);
  expect(clicked).toMatch(`the daemon (pid ${pid}) does not answer`);
  expect(state).toContain('is not answering');
  process.kill(pid, 'SIGCONT');
  expect(await ok('get', 'text', 'button')).toBe('Go');

  process.kill(browserPid, 'SIGSTOP');
  expect(await run('tab', 'list', '--timeout', '400')).toMatchObject({
    stdout: expect.stringContaining('* t1 http'),
    stderr: expect.stringContaining('the browser does not answer'),
  });
  process.kill(pid, 'SIGSTOP');
  expect(await ok('close', ...MAX_REDIRECT_DELAY_S)).toBe('closed');
  expect(processesWith(home)).toEqual([]);
});

test('a session whose socket file is removed goes on', async () => {
  await ok('open', page);
  const { pid } = await status();
  rmSync(sessionPaths(home, 'default').socket);
  expect(await Promise.all([status(), ok('get', 'title')])).toMatchObject([{ running: true, pid }, 'Here']);
});

test("close leaves alone a program that has come by a dead daemon's id", async () => {
  await using other = Bun.spawn(['sleep', '60'], { detached: true });
  writeRecord(sessionPaths(home, 'default'), { session: 'default', pid: other.pid, browserPid: other.pid });
  expect(await ok('close')).toBe('no session was running');
  expect(isAlive(other.pid)).toBe(true);
});

test('an idle session ends, and the next command says so', async () => {
  await ok('open', page, '--idle-timeout', '200ms');
  await eventually(() => processesWith(home).length === 0);
  expect(await fails('session-lost', 'snapshot')).toContain('it was idle for 200 ms');
});

test('commands that need no session do not keep one alive', async () => {
  await ok('open', page, '--idle-timeout', '500ms');
  await eventually(async () => (await ok('help', 'open')).includes('open') && daemons().length === 0);
});

test('a flag that is left out changes nothing, and one that conflicts names restart', async () => {
  await ok('open', page, '--profile', 'work');
  const { browserPid, endpoint } = await status();
  expect(await ok('get', 'url', '--headless', '--executable-path', endpoint)).toBe(page);
  for (const flags of [['--headed'], ['--isolated'], ['--profile', 'home'], ['--proxy', site.origin]])
    expect(await fails('launch-conflict', 'get', 'url', ...flags)).toContain('pagehand restart');
  expect(await status()).toMatchObject({ browserPid, tabs: [{ url: page }] });

  await ok('restart');
  expect(await status()).toMatchObject({ profile: 'work', tabs: [{ url: 'about:blank' }] });
  await ok('restart', '--isolated');
  expect((await status()).profile).toBeUndefined();
});

test('a variable that a flag overrode at launch is no conflict until it changes, even after a kill', async () => {
  const agent = '--user-agent=Flag';
  const under = (headed: string, ...argv: string[]) => runWith({ env: { PAGEHAND_HEADED: headed } }, ...argv);
  await under('1', 'open', page, '--headless', '--chrome-arg', LOOPBACK_ONLY, '--chrome-arg', agent);
  expect((await under('1', 'eval', 'navigator.userAgent')).stdout).toBe('Flag\n');
  await fails('launch-conflict', 'get', 'url', '--chrome-arg', LOOPBACK_ONLY);
  expect((await runWith({ env: { PAGEHAND_CHROME_ARG: '--mute-audio' } }, 'get', 'url')).stderr).toContain('conflict');
  process.kill((await status()).pid, 'SIGKILL');
  await eventually(() => processesWith(home).length === 0);
  await under('1', 'open', page);
  expect((await under('1', 'eval', 'navigator.userAgent')).stdout).toBe('Flag\n');
});

// A limit of no bytes on a process's files stands in for a full disk, which only root could mount.
test('with no room in the home folder, a session goes on and a new one says why not', async () => {
  const refused = await runWith({ bin: 'prlimit' }, '--fsize=0', BIN, 'open', page);
  expect(refused.stderr).toMatch(/^error home-unusable: .*EFBIG/);
  expect(readdirSync(`${home}/run`)).toEqual([]);

  await ok('open', page);
  await Bun.$`prlimit --fsize=0 --pid ${(await status()).pid}`;
  const request = /r\d+/.exec(
    await ok('eval', 'fetch(location.href).then((r) => r.text())').then(() => ok('network', '--type', 'fetch')),
  );
  expect(await ok('network', 'get', String(request))).toContain('could not be written to disk');
  const traces = () => (existsSync(`${home}/traces`) ? readdirSync(`${home}/traces`) : []);
  const before = traces();
  expect(await fails('not-found', 'click', '#none', '--wait', '0')).toContain('no trace was saved');
  await fails('write-failed', 'record', 'flow');
  expect(traces()).toEqual(before);
  expect(await ok('get', 'title')).toBe('Here');
});

test('sessions are apart, whatever their names and TMPDIR, and are all listed', async () => {
  const long = 'n'.repeat(120);
  expect(await ok('session', 'list')).toBe('no session is running');
  expect(await ok('status')).toBe('session default is not running');
  expect(daemons()).toEqual([]);
  await Promise.all([ok('open', page), ok('open', `${page}?2`, '--session', long)]);
  expect((await runWith({ env: { TMPDIR: cwd } }, 'get', 'url', '--session', long)).stdout).toBe(`${page}?2\n`);
  expect((await ok('session', 'list')).split('\n')).toEqual([
    expect.stringMatching(`^default .* 1 tab ${page}$`),
    expect.stringMatching(`^${long} .* 1 tab ${page}\\?2$`),
  ]);
  expect((await run('close', '--all')).stdout).toBe(`closed default, ${long}\n`);
});
