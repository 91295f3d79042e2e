// Runs a TypeScript file of the package on the Bun that npm installed beside it, from Node.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = dirname(dirname(fileURLToPath(import.meta.url)));

export function run(command, args, options) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options });
  if (error) console.error(`cannot run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

function findBun() {
  const bun = createRequire(import.meta.url)
    .resolve.paths('@oven/bun')
    .map((modules) => join(modules, '@oven'))
    .filter(existsSync)
    .flatMap((oven) =>
      readdirSync(oven).map((name) => join(oven, name, 'bin', process.platform === 'win32' ? 'bun.exe' : 'bun')),
    )
    .find(existsSync);
  if (bun) return bun;
  console.error('error no-runtime: the Bun runtime that comes with pagehand is missing');
  console.error('next: install pagehand again, without --omit=optional');
  return process.exit(127);
}

export function runBun(entry, args, env = {}) {
  run(findBun(), ['--no-env-file', '--no-install', `--config=${devNull}`, entry, '--', ...args], {
    env: { ...process.env, ...env, BUN_OPTIONS: undefined, DO_NOT_TRACK: '1' },
  });
}
