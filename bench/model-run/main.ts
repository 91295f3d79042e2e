/** The commands of a model run. README.md has the method. */
import { mkdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { end, prepare } from './lifecycle.ts';
import { serveTasks } from './run.ts';
import { serveApp } from './server.ts';
import { ROUND_SIZE, tasksOfRound } from './suite.ts';
import { isTool, TOOLS } from './tools.ts';

const text = { type: 'string' } as const;
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: text,
    suite: text,
    pagehand: text,
    peers: text,
    tasks: text,
    name: text,
    append: text,
    summary: { type: 'boolean' },
  },
});
const [command = '', ...args] = positionals;

function folder(flag: 'runs' | 'suite' | 'pagehand' | 'peers'): string {
  const path = flags[flag];
  if (!path) throw new Error(`${command} needs --${flag} <folder>`);
  return resolve(path);
}

function runFolders(names: string[]): [string, ...string[]] {
  const [first, ...rest] = names.map((name) => resolve(folder('runs'), name));
  if (!first) throw new Error(`${command} needs the name of a run`);
  return [first, ...rest];
}

async function prepareRun([roundText = '', tool = '']: string[]): Promise<string> {
  if (!/^[1-9]\d*$/.test(roundText) || !isTool(tool))
    throw new Error(`prepare needs a round, from 1, and one of ${Object.keys(TOOLS).join(', ')}`);
  const [first = 0, last = first] = (flags.tasks ?? `1-${ROUND_SIZE}`).split('-').map(Number);
  if (!(first >= 1 && first <= last && last <= ROUND_SIZE))
    throw new Error(`--tasks needs a range within 1-${ROUND_SIZE}`);
  const round = Number(roundText);
  const suite = folder('suite');
  const tasks = tasksOfRound(suite, round)
    .map((task, index) => ({ ...task, number: index + 1 }))
    .slice(first - 1, last);
  const [dir] = runFolders([flags.name ?? `r${round}-${tool}${flags.tasks ? `-${flags.tasks}` : ''}`]);
  const from = folder(tool === 'pagehand' ? 'pagehand' : 'peers');
  mkdirSync(folder('runs'), { recursive: true });
  await prepare(dir, { round, tool, suite, tasks }, from, flags.append ? readFileSync(flags.append, 'utf8') : '');
  return join(dir, 'BRIEF.md');
}

// The report is loaded only where it is used: its tokenizer would stay in every server's memory.
switch (command) {
  case 'prepare':
    console.log(await prepareRun(args));
    break;
  case 'score':
    console.log(await (await import('./report.ts')).score(runFolders(args)));
    break;
  case 'log':
    console.log(
      await (await import('./report.ts')).log(runFolders(args)[0], args.slice(1).map(Number), !flags.summary),
    );
    break;
  case 'end':
    for (const dir of runFolders(args)) await end(dir);
    break;
  case 'serve':
    console.log(serveApp(join(folder('suite'), args[0] ?? ''), { port: Number(args[1] ?? 0) }).url.href);
    break;
  // What `prepare` leaves running.
  case 'host':
    console.log(JSON.stringify(serveTasks(args[0] ?? '').map(({ origin }) => origin)));
    break;
  default:
    throw new Error('the commands are prepare, score, log, end and serve: see bench/model-run/README.md');
}
