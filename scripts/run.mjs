// Runs a TypeScript file on the project's own Bun, after installing the dependencies if they are missing or old.
// It needs nothing but Node and npm.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const modified = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function run(command, args, options) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options });
  if (error) console.error(`cannot run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

const isLinked =
  existsSync(join(root, '.git')) && statSync(join(root, '.git')).isFile() && existsSync(join(root, 'node_modules'));
if (!isLinked && modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  run('npm', ['ci', '--include=dev', '--include=optional', '--no-audit', '--no-fund'], {
    shell: process.platform === 'win32',
  });
}

const oven = join(root, 'node_modules/@oven');
const bun = (existsSync(oven) ? readdirSync(oven) : [])
  .flatMap((name) => ['bun', 'bun.exe'].map((file) => join(oven, name, 'bin', file)))
  .find(existsSync);
if (!bun) {
  console.error(`Bun has no build for ${process.platform} on ${process.arch}`);
  process.exit(1);
}
const PATH = [dirname(bun), process.env.PATH].join(delimiter);
run(bun, ['--no-env-file', '--no-install', ...process.argv.slice(2)], {
  env: { ...process.env, PATH, DO_NOT_TRACK: '1' },
});
