// Runs a TypeScript file on the project's own Bun, after installing the dependencies if they are missing or old.
// It needs nothing but Node and npm.
import { spawnSync } from 'node:child_process';
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { root, runBun } from '../bin/run-bun.mjs';

const stat = (path) => lstatSync(join(root, path), { throwIfNoEntry: false });
const modified = (path) => stat(path)?.mtimeMs ?? 0;

// Dependencies that are linked in from elsewhere are not ours to replace.
if (
  !stat('node_modules')?.isSymbolicLink() &&
  modified('node_modules/.package-lock.json') < modified('package-lock.json')
) {
  const flags = ['--include=dev', '--include=optional', '--ignore-scripts', '--no-audit', '--no-fund'];
  const { status, error } = spawnSync('npm', ['ci', ...flags], {
    cwd: root,
    stdio: 'inherit',
    shell: process.platform === 'win32',
  });
  if (error) console.error(`cannot run npm: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}
runBun(process.argv[2], process.argv.slice(3));
