/** Runs the shell commands on stdin as one turn, and logs it. Each run has a copy, so it imports only types from us. */
import { spawnSync } from 'node:child_process';
import { appendFileSync, closeSync, existsSync, openSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Run, Turn } from './run.ts';

const TIME_LIMIT_S = 180;
/** Below what a model's shell shows, so that what is counted is what was read. */
const MAX_OUTPUT_LENGTH = 28_000;

const dir = import.meta.dir;
const { tasks, env } = JSON.parse(readFileSync(join(dir, 'run.json'), 'utf8')) as Run;
const task = Number(process.argv[2]);

function refuse(reason: string): never {
  console.error(reason);
  process.exit(2);
}

if (!existsSync(join(dir, 'server.pid'))) refuse('this run has ended');
if (!tasks.some(({ number }) => number === task))
  refuse(`give the task's number, from ${tasks[0]?.number} to ${tasks.at(-1)?.number}`);
const input = await Bun.stdin.text();
if (!input.trim()) refuse('give the commands on stdin');

// A file keeps both streams in order, and does not wait for a daemon that inherits it.
const outputFile = join(dir, `output-${process.pid}`);
const fd = openSync(outputFile, 'a');
const started = new Date().toISOString();
const start = performance.now();
const { status, error } = spawnSync(
  'timeout',
  ['--verbose', '--kill-after=5', `${TIME_LIMIT_S}`, 'bash', '-c', input],
  {
    cwd: join(dir, 'work'),
    env,
    stdio: ['ignore', fd, fd],
  },
);
const ms = Math.round(performance.now() - start);
closeSync(fd);
const whole = readFileSync(outputFile, 'utf8');
rmSync(outputFile);
if (error) throw error;

const excess = whole.length - MAX_OUTPUT_LENGTH;
const half = MAX_OUTPUT_LENGTH / 2;
const output = excess > 0 ? `${whole.slice(0, half)}\n[${excess} characters cut]\n${whole.slice(-half)}` : whole;
appendFileSync(join(dir, 'log.jsonl'), `${JSON.stringify({ task, started, input, output, ms } satisfies Turn)}\n`);
await Bun.write(Bun.stdout, output);
process.exitCode = status ?? 1;
