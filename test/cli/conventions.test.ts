import { beforeAll, describe, expect, test } from 'bun:test';
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { sessionPaths } from '../../src/ipc/paths.ts';
import { VERSION } from '../../src/base/version.ts';
import { BIN, cli, ROOT } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, runWith, fails, json, seen, spawn, cwd, home, env } = cli();
const form = site.page(
  '<title>Form</title><label>Name <input></label><button onclick="window.n = (window.n ?? 0) + 1">Add</button>',
);
const LONG = 'Array.from({ length: 3000 }, (_, i) => `line ${i} of the long text`).join("\\n")';
const LONG_TEXT = Array.from({ length: 3000 }, (_, i) => `line ${i} of the long text`).join('\n');

describe('with no session running', () => {
  test('bad usage exits 2 with a suggestion, and starts nothing', async () => {
    expect(await fails('usage', 'opne', 'example.com')).toContain('did you mean: pagehand open');
    expect(await fails('usage', 'snapshot', '--compcat')).toContain('did you mean --compact');
    expect(await fails('usage', 'tab', 'swich', 't1')).toContain('did you mean: pagehand tab switch');
    expect(await fails('usage', 'open', form, '--timeout', 'soon')).toContain('not a duration');
    expect(await runWith({ stdin: 'open example.com\n' })).toMatchObject({ exitCode: 2, stdout: '' });
    expect(await fails('usage', 'click')).toContain('PowerShell drops @e3');
    expect(await json('click')).toMatchObject({ success: false, code: 'usage' });
    expect(existsSync(join(home, 'run'))).toBe(false);
  });

  test('the top-level help fits in 3,000 characters', async () => {
    const help = await ok('--help');
    expect(help.length).toBeLessThanOrEqual(3000);
    expect(help).toContain('snapshot');
    expect(await ok('batch', '--help')).toContain('--keep-going');
  });

  test("a .env or bunfig.toml in the caller's folder has no effect", async () => {
    const project = join(cwd, 'project');
    mkdirSync(project);
    writeFileSync(join(project, '.env'), 'PAGEHAND_JSON=1\nPAGEHAND_SESSION=hijacked');
    writeFileSync(join(project, 'bunfig.toml'), 'preload = ["./preload.js"]');
    writeFileSync(join(project, 'preload.js'), `require('fs').writeFileSync(${JSON.stringify(join(cwd, 'ran'))}, '')`);
    writeFileSync(join(project, 'tsconfig.json'), '{ broken');
    expect(await runWith({ cwd: project }, 'open', form)).toEqual({
      exitCode: 0,
      stdout: expect.stringMatching(new RegExp(`^200 ${form} "Form"\n- textbox "Name"`)),
      stderr: '',
    });
    expect(await ok('get', 'title')).toBe('Form');
    expect(existsSync(join(cwd, 'ran'))).toBe(false);
  });
});

describe('in a session', () => {
  beforeAll(() => ok('open', form));

  test('flags go anywhere, -- ends them, and text stays text', async () => {
    for (const value of ['007', '-300', '1e3', ' two  words ']) {
      await ok('--timeout=20s', 'fill', '--nth', '0', 'input', value);
      expect(await seen('document.querySelector("input").value')).toBe(value);
    }
    await ok('fill', 'input', '--', '--session=x');
    expect(await ok('get', 'value', 'input')).toBe('--session=x');
    expect(await fails('usage', 'fill', 'input', '--oops')).toContain('put -- before');
  });

  test('a submit that the page ignores says so, and a move of the focus does not', async () => {
    await ok('open', form);
    expect(await ok('fill', 'input', '', '--submit')).toContain('no effect seen');
    expect(await ok('fill', 'input', '')).not.toContain('no effect seen');
    expect(await ok('press', 'Tab')).not.toContain('no effect seen');
  });

  test('a failure exits 1 with a code and a cause on stderr, and -q prints nothing on success', async () => {
    expect(await run('click', '#nope', '--wait', '0')).toMatchObject({
      exitCode: 1,
      stdout: '',
      stderr: expect.stringMatching(/^error not-found: .*#nope/),
    });
    expect(await run('hover', 'button', '-q')).toEqual({ exitCode: 0, stdout: '', stderr: '' });
  });

  test('long output is cut with a note on stderr, and its pages come from one run', async () => {
    const script = `window.runs = (window.runs ?? 0) + 1; ${LONG}`;
    const first = await run('eval', script);
    expect(first.stdout.length).toBeLessThanOrEqual(20_001);
    expect(first.stderr).toMatch(/page 1 of 4, with [\d,]+ characters left; get it with --page 2 or --all/);
    let pages = first.stdout;
    for (const page of ['2', '3', '4']) pages += (await run('eval', script, '--page', page)).stdout;
    expect(pages).toBe(`${LONG_TEXT}\n`);
    expect(await fails('usage', 'eval', script, '--page', '5')).toContain('has 4 pages');
    expect(await seen('runs')).toBe(1);
    expect((await ok('eval', LONG, '--max-output', '100')).length).toBeLessThanOrEqual(100);
    await fails('usage', 'click', 'button', '--page', '2');
  });

  test('--all, --json and a file get the whole output', async () => {
    expect(await ok('eval', LONG, '--all')).toBe(LONG_TEXT);
    expect(await seen(LONG)).toBe(LONG_TEXT);
    const script = 'echo first > out; "$0" eval "$1" >> out; "$0" eval "$1" > new';
    await Bun.spawn(['sh', '-c', script, BIN, LONG], { cwd, env }).exited;
    expect(readFileSync(join(cwd, 'out'), 'utf8')).toBe(`first\n${LONG_TEXT}\n`);
    expect(readFileSync(join(cwd, 'new'), 'utf8')).toBe(`${LONG_TEXT}\n`);
  });

  test('only a terminal gets progress and colour, and no colour with NO_COLOR', async () => {
    const onTerminal = async (extra: Record<string, string>, ...argv: string[]): Promise<string> => {
      let shown = '';
      const { promise: ended, resolve } = Promise.withResolvers();
      Bun.spawn([BIN, ...argv], {
        cwd,
        env: { ...env, TERM: 'xterm', NO_COLOR: undefined, FORCE_COLOR: undefined, CI: undefined, ...extra },
        terminal: { data: (_, bytes) => void (shown += Buffer.from(bytes).toString()), exit: resolve },
      });
      await ended;
      return shown;
    };
    expect(await onTerminal({}, 'snapshot', '-i')).toContain('\u001b[36me');
    expect(await onTerminal({}, 'pdf', 'a.pdf')).toContain('\r\u001b[Kprinting\r\u001b[K');
    expect((await run('pdf', 'a.pdf')).stderr).toBe('');
    expect(await onTerminal({}, 'nope')).toContain('\u001b[31merror usage:');
    expect(await onTerminal({ NO_COLOR: '1' }, 'snapshot', '-i')).not.toContain('\u001b');
    expect((await runWith({ env: { FORCE_COLOR: '1' } }, 'snapshot')).stdout).not.toContain('\u001b');
  });

  test('a client that is killed frees the tab, and its action is not done twice', async () => {
    const { promise: arrived, resolve } = Promise.withResolvers<void>();
    site.route('/once', () => (resolve(), new Response('')));
    await ok('open', site.page(`<button onclick="fetch('/once')">Go</button>`));
    const client = spawn(['click', 'button', '--until', 'never shown', '--timeout', '10m']);
    await arrived;
    client.kill('SIGKILL');
    await ok('open', form);
    expect(site.hitsOn('/once')).toHaveLength(1);
  });

  test('20 commands at once are each done once, and get their own replies', async () => {
    const replies = await Promise.all(
      Array.from({ length: 20 }, (_, index) => (index % 2 ? ok('click', 'button', '-q') : ok('eval', `${index} * 2`))),
    );
    expect(replies).toEqual(replies.map((_, index) => (index % 2 ? '' : String(index * 2))));
    expect(await seen('n')).toBe(10);
  });

  /** The daemon's first answer to these lines, if it gives one. */
  const onTheWire = async (...lines: string[]): Promise<string> => {
    const socket = connect(sessionPaths(home, 'default').socket);
    socket.write(lines.map((line) => `${line}\n`).join(''));
    for await (const line of createInterface(socket)) if (JSON.parse(line).id !== 0) return (socket.end(), line);
    return '';
  };

  test('a daemon shows that it is alive for as long as a command takes', async () => {
    const socket = connect(sessionPaths(home, 'default').socket);
    socket.write(`${JSON.stringify({ id: 1, version: VERSION, argv: ['wait', '1m'], cwd, env, output: 'stream' })}\n`);
    const lines = createInterface(socket)[Symbol.asyncIterator]();
    for (let beats = 0; beats < 2; beats++) expect(JSON.parse((await lines.next()).value).id).toBe(0);
    socket.destroy();
  });

  test('a line that is no request ends only its own connection', async () => {
    expect(await onTheWire('{"id":1,"argv":7}')).toBe('');
    expect(await ok('get', 'title')).toBe('Form');
  });

  test('a daemon left running by another version does nothing but status and close', async () => {
    const upgraded = join(cwd, 'upgraded');
    for (const part of ['src', 'bin/pagehand']) cpSync(join(ROOT, part), join(upgraded, part), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules'), join(upgraded, 'node_modules'));
    writeFileSync(join(upgraded, 'package.json'), '{"version":"99.0.0"}');
    const ask = (...argv: string[]) => runWith({ bin: join(upgraded, 'bin/pagehand') }, ...argv);
    for (const argv of [['click', 'button'], ['a-newer-command']])
      expect(await ask(...argv)).toMatchObject({
        exitCode: 1,
        stderr: expect.stringMatching(/version-mismatch.*\n.*state save.*pagehand close/),
      });
    expect(await seen('n')).toBe(10);
    expect((await ask('status')).stdout).toContain('is running');
    expect((await ask('close')).stdout).toBe('closed\n');
  });
});
