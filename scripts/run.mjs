// Runs a TypeScript file on the project's own Bun, after installing the dependencies if they are missing or old.
// It needs nothing but Node and npm.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { root, run, runBun } from '../bin/run-bun.mjs';

const stat = (path) => lstatSync(join(root, path), { throwIfNoEntry: false });
const modified = (path) => stat(path)?.mtimeMs ?? 0;

// Dependencies that are linked in from elsewhere are not ours to replace.
if (
  !stat('node_modules')?.isSymbolicLink() &&
  modified('node_modules/.package-lock.json') < modified('package-lock.json')
) {
  run('npm', ['ci', '--include=dev', '--include=optional', '--ignore-scripts', '--no-audit', '--no-fund'], {
    shell: process.platform === 'win32',
  });
}
runBun(process.argv[2], process.argv.slice(3));
