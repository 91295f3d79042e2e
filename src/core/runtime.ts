import { devNull } from 'node:os';
import { resolve } from 'node:path';
import type { Environment } from './wire.ts';

export const PACKAGE_ROOT = resolve(import.meta.dir, '../..');

/** How to run one of our own source files in a new Bun that takes nothing from the caller's folder. */
export function bunCommand(
  entry: string,
  args: string[],
  env: Environment,
): { cmd: string[]; cwd: string; env: Environment } {
  return {
    cmd: [process.execPath, '--no-env-file', '--no-install', `--config=${devNull}`, `./${entry}`, '--', ...args],
    cwd: PACKAGE_ROOT,
    env: { ...env, BUN_OPTIONS: undefined, DO_NOT_TRACK: '1', BUN_ENABLE_CRASH_REPORTING: '0' },
  };
}
