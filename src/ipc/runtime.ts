import { resolve } from 'node:path';
import { bunArguments, bunEnvironment } from './bun-flags.ts';
import type { Environment } from './wire.ts';

export const PACKAGE_ROOT = resolve(import.meta.dir, '../..');

/** How to run one of our own source files in a new Bun. */
export function bunCommand(
  entry: string,
  args: string[],
  env: Environment,
): { cmd: string[]; cwd: string; env: Environment } {
  return { cmd: [process.execPath, ...bunArguments(entry, args)], cwd: PACKAGE_ROOT, env: bunEnvironment(env) };
}
