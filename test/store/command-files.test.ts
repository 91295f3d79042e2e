import { beforeAll, describe, expect, test } from 'bun:test';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BIN, cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, fails, run, runWith, seen, cwd, env } = cli();
const read = (name: string) => readFileSync(join(cwd, name), 'utf8');
const write = (name: string, content: string | Uint8Array) => (writeFileSync(join(cwd, name), content), name);
const shell = (line: string) =>
  Bun.$`bash -c ${line}`
    .cwd(cwd)
    .env({ ...env, P: BIN })
    .nothrow()
    .quiet();
const page = site.page('<title>Files</title><p>Hello');

beforeAll(async () => {
  await ok('open', page);
  for (const name of ['a.json', 'b.json']) await ok('record', name);
});

describe('an output', () => {
  const PACKAGE = '{"name":"mine","scripts":{}}';
  test.each([
    ['record'],
    ['har'],
    ['screenshot'],
    ['pdf'],
    ['heap', 'snapshot'],
    ['trace', 'start'],
    ['profiler', 'start'],
    ['export', 'a.json'],
    ['network', 'get', '--response-file'],
    ['replay', 'a.json', '--junit'],
  ])('of %s does not replace a file of another kind', async (...argv) => {
    write('package.json', PACKAGE);
    expect(await fails('file-exists', ...argv, 'package.json')).toContain('--force');
    expect(read('package.json')).toBe(PACKAGE);
  });

  test('does not replace a flow that a glob put in its place, and no step runs', async () => {
    const [before, loads] = [read('a.json'), site.hits.length];
    await fails('file-exists', 'replay', '--html', 'a.json', 'b.json');
    expect([read('a.json'), site.hits.length]).toEqual([before, loads]);
  });

  test('does not replace an input under another name, or another output', async () => {
    await ok('screenshot', 'shot.png');
    symlinkSync('shot.png', join(cwd, 'link.png'));
    expect(await fails('file-exists', 'diff-screenshot', 'shot.png', '--output', 'link.png')).toContain('is an input');
    await fails('usage', 'replay', 'a.json', '--html', 'r.out', '--junit', 'r.out');
  });

  test.each([
    ['record', 'again.json'],
    ['har', 'again.har'],
    ['screenshot', 'again.jpg'],
    ['pdf', 'again.pdf'],
    ['heap', 'snapshot', 'again.heapsnapshot'],
    ['trace', 'start', '--auto-stop', 'again.json.gz'],
    ['export', 'a.json', 'again.spec.ts'],
    ['network', 'get', '--response-file', 'again.html'],
    ['replay', 'a.json', '--junit', 'again.xml', '--html', 'report.html'],
  ])('of %s replaces one of its own kind', async (...argv) => {
    await ok(...argv);
    await ok(...argv);
  });

  test('replaces a saved body only until someone edits it, and anything with --force', async () => {
    await ok('network', 'get', '--response-file', 'body.txt');
    write('body.txt', 'my notes');
    await fails('file-exists', 'network', 'get', '--response-file', 'body.txt');
    await ok('har', 'body.txt', '--force');
    expect(JSON.parse(read('body.txt')).log.entries).not.toBeEmpty();
  });
});

describe("the caller's streams", () => {
  test.each(['-', '/dev/stdin'])('%s is read', async (path) =>
    expect((await runWith({ stdin: '"José" + 1' }, 'eval', '--file', path)).stdout).toBe('José1\n'),
  );

  test.each(['-', '/dev/stdout'])('%s gets the file, and the reply goes to stderr', async (path) => {
    const { stdout, stderr } = await run('har', path);
    expect(JSON.parse(stdout).log.entries[0].request.url).toBe(page);
    expect(stderr).toContain('saved');
    expect(existsSync(join(cwd, '-'))).toBe(false);
  });

  test('a process substitution and a pipe carry text and bytes', async () => {
    expect((await shell('$P eval --file <(echo 6*7)')).text()).toBe('42\n');
    expect((await shell('$P screenshot - | head -c 4')).stdout.toString('latin1')).toBe('\x89PNG');
    expect((await shell('$P reload >&2; $P record /dev/stdout --last 1 | $P replay -')).text()).toContain(
      'no differences',
    );
  });

  test('standard output is refused where it carries JSON', async () =>
    expect(JSON.parse((await run('har', '-', '--json')).stdout).code).toBe('usage'));

  test('a named pipe with no writer holds up nothing else', async () => {
    await shell('mkfifo pipe');
    const waiting = fails('timeout', 'eval', '--file', 'pipe', '--timeout', '1s');
    expect(await ok('get', 'url')).toBe(page);
    expect(await waiting).toContain('something to be written to');
  });
});

describe('text that is not UTF-8', () => {
  const latin = (text: string) => Buffer.from(text, 'latin1');
  test.each([
    [['eval', '--file'], 'window.who = "José"'],
    [['state', 'load'], '{"cookies":[{"name":"a","value":"José","domain":"localhost"}]}'],
    [['cookies', 'import'], 'a=José'],
    [['replay'], '{"version":1,"steps":[{"command":"eval","args":["\'José\'"]}]}'],
    [['intercept', 'har'], '{"log":{"comment":"José"}}'],
  ])('is refused by %s, which names the file', async (argv, text) => {
    expect(await fails('bad-encoding', ...argv, write('old.json', latin(text)))).toMatch(
      /old\.json is not UTF-8.*Windows-1252/,
    );
  });

  test('is refused by batch and run, and nothing is done', async () => {
    write('steps.txt', latin(`eval 'window.who = "José"'\n`));
    expect((await shell('$P batch < steps.txt')).stderr.toString()).toContain('error bad-encoding: line 1');
    await fails('bad-encoding', 'run', write('old.sh', latin('echo José')));
    expect(await seen('window.who ?? null')).toBeNull();
  });
});
