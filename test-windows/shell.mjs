// Runs on Windows' Node: one line in cmd, with pipes, as an agent's shell would. It ends only when those have closed.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';

const [file] = process.argv.slice(2);
const { line, cwd, env, stdin } = JSON.parse(readFileSync(file, 'utf8'));
const own = Object.entries(process.env).filter(([name]) => name.toUpperCase() !== 'PATH');
const { status, stdout, stderr, error } = spawnSync(line, {
  shell: true,
  cwd,
  env: { ...Object.fromEntries(own), ...env },
  input: stdin,
  encoding: 'utf8',
});
writeFileSync(file, JSON.stringify({ exitCode: status, stdout, stderr: `${stderr}${error?.message ?? ''}` }));
