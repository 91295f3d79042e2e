import { resolve } from 'node:path';
import { bunArguments, bunEnvironment } from './bun-flags.ts';
import type { Environment } from './wire.ts';

export const PACKAGE_ROOT = resolve(import.meta.dir, '../..');
export const LAUNCHER = resolve(PACKAGE_ROOT, 'bin', process.platform === 'win32' ? 'pagehand.cmd' : 'pagehand');

/** How to run one of our own source files in a new Bun. */
export function bunCommand(
  entry: string,
  args: string[],
  env: Environment,
): { cmd: string[]; cwd: string; env: Environment; windowsHide: true } {
  const cmd = [process.execPath, ...bunArguments(entry, args)];
  // The daemon has no console, so Windows would open a window for each child.
  return { cmd, cwd: PACKAGE_ROOT, env: bunEnvironment(env), windowsHide: true };
}
