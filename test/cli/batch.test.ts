import { describe, expect, test } from 'bun:test';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli, ROOT } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const { run, runWith, ok, seen, spawn, cwd } = cli();
site.route('/sent', () => html('<title>Sent</title>'));
const form = site.page(`<title>Form</title><form action="/sent">
  <label>Name <input name="name"></label><label>Password <input type="password"></label><button>Send</button></form>`);

describe('batch', () => {
  test('runs its steps in order, with shell quoting', async () => {
    const output = await ok('batch', `open ${form}`, `fill label=Name "Ada O'Neil" --submit`, 'get title');
    expect(site.hitsOn('/sent').map(({ path }) => path)).toEqual(['/sent?name=Ada+O%27Neil']);
    expect(output).toEndWith('\nSent');
  });

  test('stops at the first failure and names the step, without its secret', async () => {
    const before = site.hitsOn('/sent').length;
    const { exitCode, stderr } = await run('batch', `open ${form}`, 'fill #nope hunter2 --wait 0', 'click text=Send');
    expect(exitCode).toBe(1);
    expect(stderr).toContain('error not-found');
    expect(stderr).toMatch(/step 2 \(fill '#nope' \[hidden\]\) failed; 1 later step not run/);
    expect(site.hitsOn('/sent')).toHaveLength(before);
  });

  test('with --keep-going runs every step and still fails', async () => {
    const steps = ['click #nope', 'fill label=Name "open', 'fill label=Name Grace'];
    const { exitCode, stderr } = await run('batch', '--keep-going', '--wait=0', ...steps);
    expect(exitCode).toBe(1);
    expect(stderr).toContain('unclosed quote');
    expect(stderr).toMatch(/step 1 .*, step 2 failed\n/);
    expect(await seen('document.forms[0].name.value')).toBe('Grace');
  });

  test('reads a file as an editor saved it from standard input', async () => {
    const stdin = '\ufeffget title\r\n\r\n# a comment\r\n  pagehand eval "1 + 1"';
    expect(await runWith({ stdin }, 'batch')).toEqual({ exitCode: 0, stdout: 'Form\n2\n', stderr: '' });
  });

  test('with --json prints one envelope that holds those of its steps', async () => {
    const { stdout, exitCode } = await run('batch', 'get title --json=false', 'nope', 'get url', '--json');
    expect(exitCode).toBe(2);
    expect(stdout.trimEnd()).not.toContain('\n');
    expect(JSON.parse(stdout)).toMatchObject({
      success: false,
      code: 'step-failed',
      step: 2,
      data: [{ success: true, data: 'Form' }, { code: 'usage' }],
    });
  });

  test('refuses no steps, an unknown flag and a nested batch', async () => {
    expect((await runWith({ stdin: '\n' }, 'batch')).exitCode).toBe(2);
    expect((await run('batch', '--keep-goin', 'get url')).stderr).toContain('did you mean --keep-going');
    expect((await run('batch', 'batch status')).stderr).toContain('cannot be a step');
  });

  test('goes on after it closes the session, and --all closes no other', async () => {
    await ok('batch', '--session=other', '--all', `open ${form}`, 'close', 'status');
    expect(await ok('get', 'title')).toBe('Form');
  });
});

describe('run', () => {
  const script = (name: string, text: string): string => {
    writeFileSync(join(cwd, name), text);
    return name;
  };

  test('gives a shell script the program, its own arguments and the flags before its name', async () => {
    script('a.sh', 'echo "$PAGEHAND_BIN $PAGEHAND_WORKSPACE $PWD $*"\n"$PAGEHAND_BIN" get title\nexit 7');
    expect(await run('--json', 'run', 'a.sh', '--port', 'x', '--help')).toMatchObject({
      exitCode: 7,
      stdout: `${ROOT}/bin/pagehand ${cwd}/.pagehand ${cwd} --port x --help\n{"success":true,"data":"Form"}\n`,
    });
  });

  test('runs Python, JavaScript and TypeScript, which take nothing from a .env', async () => {
    script('.env', 'LEAK=1');
    script('a.py', 'import sys\nprint(sys.argv[1:])');
    script('a.js', 'console.log(process.argv.slice(2).join(), process.env.LEAK)');
    script('a.TS'.toLowerCase(), 'const code: number = 3; process.exit(code)');
    expect(await ok('run', 'a.py', '-x')).toBe("['-x']");
    expect(await ok('run', 'a.js', '--', '-x', 'y')).toBe('-x,y undefined');
    expect((await run('run', 'a.ts')).exitCode).toBe(3);
  });

  test('runs a shell script with a byte order mark and CRLF, and one from the workspace', async () => {
    mkdirSync(join(cwd, '.pagehand/scripts'), { recursive: true });
    script('.pagehand/scripts/saved.sh', '\ufeff#!/bin/sh\r\necho "${0##*/} $1"\r\nexit 0\r\n');
    expect(await run('run', 'saved.sh', 'one')).toEqual({ exitCode: 0, stdout: 'saved.sh one\n', stderr: '' });
  });

  test('--from-stdin runs all of a script, even one that reads its input', async () => {
    await ok('open', site.page('<title>Form</title>'));
    const stdin = 'cd /\ncat >/dev/null\n"$PAGEHAND_BIN" get title\nexit 4\n';
    expect(await runWith({ stdin }, '--from-stdin')).toMatchObject({ exitCode: 4, stdout: 'Form\n' });
  });

  test('passes a signal on to the script', async () => {
    const child = spawn(['run', script('wait.js', 'console.log("up"); setInterval(() => {}, 1000)')]);
    await child.stdout.getReader().read();
    child.kill('SIGTERM');
    expect(await child.exited).toBe(143);
  });

  test('names a script that is missing or of another kind', async () => {
    expect(await run('run', 'nope.sh')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('no script') });
    expect((await run('run', script('a.rb', ''))).exitCode).toBe(2);
  });
});
