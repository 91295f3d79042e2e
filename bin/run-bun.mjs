// Runs a TypeScript file of the package on the Bun that npm installed beside it, from Node.
import { spawn } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = dirname(dirname(fileURLToPath(import.meta.url)));

const WINDOWS = process.platform === 'win32';
const FLAGS = ['--no-env-file', '--no-install', '--config=src/ipc/empty-bunfig.toml'];

function noRuntime(cause) {
  console.error(`error no-runtime: the Bun runtime that comes with pagehand ${cause}`);
  console.error('next: install pagehand again, without --omit=optional');
  process.exit(127);
}

function findBun() {
  for (const modules of createRequire(import.meta.url).resolve.paths('@oven/bun')) {
    const oven = join(modules, '@oven');
    const builds = existsSync(oven) ? readdirSync(oven) : [];
    const bun = builds
      .map((name) => join(oven, name, 'bin', WINDOWS ? 'bun.exe' : 'bun'))
      // The package `bun` moves it there, in a project that has both.
      .concat(join(modules, 'bun/bin/bun.exe'))
      .find(existsSync);
    if (bun) return bun;
  }
  return noRuntime('is missing');
}

/** Node passes on only the descriptors that it is told to, and a shell's `<(…)` names another. */
function descriptorsFor(args) {
  const stdio = ['inherit', 'inherit', 'inherit'];
  for (const arg of args) {
    const [path, number] = /\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(arg) ?? [];
    if (path && existsSync(path)) stdio[Number(number)] = Number(number);
  }
  return Array.from(stdio, (each) => each ?? 'ignore');
}

export function runBun(entry, args, env = {}) {
  const child = spawn(findBun(), [...FLAGS, entry, '--', ...args], {
    cwd: root,
    stdio: descriptorsFor(args),
    env: {
      ...process.env,
      ...env,
      BUN_OPTIONS: undefined,
      BUN_BE_BUN: undefined,
      DO_NOT_TRACK: '1',
      BUN_ENABLE_CRASH_REPORTING: '0',
    },
  });
  // On Windows the console tells the child itself, and `kill` would give it no time to tidy up.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => WINDOWS || child.kill(signal));
  child.on('error', (error) => noRuntime(`does not start: ${error.message}`));
  child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}
