/** What keeps a Bun from taking settings from its folder or its caller, and from reporting to anyone. */
import type { Environment } from './wire.ts';

/** `root` is the way to the package from the folder that Bun starts in. */
export function bunFlags(root = '.'): string[] {
  return ['--no-env-file', '--no-install', `--config=${root}/src/ipc/empty-bunfig.toml`];
}

export function bunArguments(entry: string, args: string[]): string[] {
  return [...bunFlags(), `./${entry}`, '--', ...args];
}

export function bunEnvironment({ BUN_OPTIONS: _, ...env }: Environment): Environment {
  return { ...env, DO_NOT_TRACK: '1', BUN_ENABLE_CRASH_REPORTING: '0' };
}
