import { afterAll } from 'bun:test';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { WINE, WINDOWS_NODE, WINESERVER } from '../scripts/wine.ts';

interface RunOptions {
  env?: Record<string, string>;
  stdin?: string;
}

/** A path of this machine, as Windows' programs reach it. */
export const outside = (path: string): string => `Z:${realpathSync(path).replaceAll('/', '\\')}`;

/** A new Windows under Wine, which shares our loopback. `cwd` and `defaults` are for every line. */
export async function windowsMachine(cwd: string, defaults: Record<string, string>) {
  const prefix = mkdtempSync(`${tmpdir()}/ph-wine-`);
  const env = {
    HOME: prefix,
    LANG: 'C.UTF-8',
    WINEPREFIX: prefix,
    WINELOADER: WINE,
    WINESERVER,
    WINEDEBUG: '-all',
    // Or it would offer to fetch .NET and a browser engine.
    WINEDLLOVERRIDES: 'mscoree,mshtml=',
  };
  // Not pipes: Wine's services would hold them open, and Node for Windows cannot use ours.
  const start = (...cmd: string[]) => Bun.spawn(cmd, { env, stdio: ['ignore', 'ignore', 'ignore'] }).exited;
  afterAll(async () => {
    await start(WINESERVER, '--kill');
    await start(WINESERVER, '--wait');
    rmSync(prefix, { recursive: true, force: true });
  }, 120_000);
  await start(WINESERVER, '--persistent=600');
  if ((await start(WINE, 'wineboot', '--init')) !== 0) throw new Error(`${WINE} does not start`);

  /** Where a path on C: is on this machine. */
  const local = (path: string): string => `${prefix}/drive_c${path.slice(2).replaceAll('\\', '/')}`;
  mkdirSync(local(cwd), { recursive: true });
  let count = 0;

  async function run(line: string, options: RunOptions = {}) {
    const file = `${prefix}/line-${++count}.json`;
    await Bun.write(file, JSON.stringify({ line, cwd, stdin: options.stdin, env: { ...defaults, ...options.env } }));
    const status = await start(WINE, WINDOWS_NODE, outside(`${import.meta.dir}/shell.mjs`), outside(file));
    if (status !== 0) throw new Error(`Node for Windows exited ${status} on: ${line}`);
    return (await Bun.file(file).json()) as { exitCode: number; stdout: string; stderr: string };
  }

  /** The output of a line that must succeed. */
  async function ok(line: string, options?: RunOptions): Promise<string> {
    const { exitCode, stdout, stderr } = await run(line, options);
    if (exitCode !== 0) throw new Error(`${line} exited ${exitCode}:\n${stdout}${stderr}`);
    return stdout.trimEnd();
  }

  return { run, ok, local, prefix };
}
