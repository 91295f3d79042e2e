import { afterAll, expect } from 'bun:test';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { LOOPBACK_ONLY } from '../../scripts/setup.ts';

export const ROOT = resolve(import.meta.dir, '../..');
export const BIN = process.env.TESTED_CLIENT ?? join(ROOT, 'bin/pagehand');
export { LOOPBACK_ONLY };

interface Ran {
  exitCode: number;
  stdout: string;
  stderr: string;
}

interface RunOptions {
  env?: Record<string, string | undefined>;
  cwd?: string;
  stdin?: string;
  bin?: string;
}

/** The real CLI with a home and a working folder of its own. Call it at the top of a test file: its tests share a browser. */
export function cli(defaults: RunOptions = {}) {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'ph-')));
  const home = join(cwd, '.home');
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(PAGEHAND_(?!EXECUTABLE_PATH)|NODE_EXTRA|JEST_)|_proxy$/i.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    PAGEHAND_HOME: home,
    PAGEHAND_CHROME_ARG: LOOPBACK_ONLY,
    ...defaults.env,
  };

  const spawn = (argv: string[], options: RunOptions = {}) =>
    Bun.spawn([options.bin ?? defaults.bin ?? BIN, ...argv], {
      cwd: options.cwd ?? cwd,
      env: { ...env, ...options.env },
      stdin: options.stdin === undefined ? 'ignore' : new Blob([options.stdin]),
      stderr: 'pipe',
    });
  async function runWith(options: RunOptions, ...argv: string[]): Promise<Ran> {
    const child = spawn(argv, options);
    const [stdout, stderr, exitCode] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
    return { exitCode, stdout, stderr };
  }
  const run = (...argv: string[]): Promise<Ran> => runWith({}, ...argv);

  /** The output of a command that must succeed. */
  async function ok(...argv: string[]): Promise<string> {
    const { exitCode, stdout, stderr } = await run(...argv);
    if (exitCode !== 0) throw new Error(`pagehand ${argv.join(' ')} exited ${exitCode}:\n${stdout}${stderr}`);
    return stdout.trimEnd();
  }

  afterAll(async () => {
    await run('close', '--all');
    rmSync(cwd, { recursive: true, force: true });
  }, 30_000);

  return {
    cwd,
    home,
    env,
    spawn,
    run,
    runWith,
    ok,
    /** All the output of a command that must fail with this code. */
    async fails(code: string, ...argv: string[]): Promise<string> {
      const { exitCode, stdout, stderr } = await run(...argv);
      expect(stdout + stderr).toContain(`error ${code}:`);
      expect(exitCode).toBe(code === 'usage' ? 2 : 1);
      return stdout + stderr;
    },
    /** The envelope, whether the command succeeded or not. */
    json: async (...argv: string[]) => JSON.parse((await run('--json', ...argv)).stdout),
    /** What the page itself says. */
    seen: async (js: string, ...flags: string[]) =>
      JSON.parse(await ok('--json', '--reveal', 'eval', js, ...flags)).data,
  };
}

/** The ref on the first line of `output` that has `text`. */
export function refOf(output: string, text: string): string {
  const line = output.split('\n').find((each) => each.includes(text) && /ref=e\d|\(@e\d/.test(each));
  const ref =
    line && (/(?:ref=|\(@)(e\d+)/.exec(line.slice(line.indexOf(text))) ?? /(?:ref=|\(@)(e\d+)/.exec(line))?.[1];
  if (!ref) throw new Error(`no ref for ${text} in:\n${output}`);
  return ref;
}
