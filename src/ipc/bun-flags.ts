/** What keeps a Bun from taking settings from its folder or its caller, and from reporting to anyone. */
import type { Environment } from './wire.ts';

const NO_CONFIG = process.platform === 'win32' ? '\\\\.\\nul' : '/dev/null';

export function bunArguments(entry: string, args: string[]): string[] {
  return ['--no-env-file', '--no-install', `--config=${NO_CONFIG}`, `./${entry}`, '--', ...args];
}

export function bunEnvironment({ BUN_OPTIONS: _, ...env }: Environment): Environment {
  return { ...env, DO_NOT_TRACK: '1', BUN_ENABLE_CRASH_REPORTING: '0' };
}
