/** Prepares a run's folder and starts its server; and ends both the server and the browser. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  cpSync,
  mkdirSync,
  openSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shlex';
import { ensureBrowser } from '../../scripts/setup.ts';
import { isolate } from '../isolate.ts';
import { brief } from './brief.ts';
import { readRun, type Run } from './run.ts';
import { TOOLS } from './tools.ts';

const BUN_FLAGS = ['--no-env-file', '--no-install', '--config=/dev/null'];

/** Returns each task's origin. */
async function startServer(dir: string): Promise<string[]> {
  const server = spawn(process.execPath, [...BUN_FLAGS, join(import.meta.dir, 'main.ts'), 'host', dir], {
    cwd: dir,
    detached: true,
    stdio: ['ignore', 'pipe', openSync(join(dir, 'server.log'), 'a')],
  });
  const [line] = await Promise.race([once(server.stdout!, 'data'), once(server, 'exit')]);
  if (!Buffer.isBuffer(line)) throw new Error(`the server did not start: see ${dir}/server.log`);
  writeFileSync(join(dir, 'server.pid'), `${server.pid}\n`);
  server.stdout!.destroy();
  server.unref();
  return JSON.parse(line.toString()) as string[];
}

/** `from` is where the tool is installed. `appendix` is added to the brief. */
export async function prepare(dir: string, plan: Omit<Run, 'env'>, from: string, appendix: string): Promise<void> {
  const program = realpathSync(join(from, TOOLS[plan.tool].program));
  const browser = await ensureBrowser();
  // Fails if the run exists, whose log must not be lost.
  mkdirSync(dir);
  for (const folder of ['bin', 'home', 'work', 'state']) mkdirSync(join(dir, folder));
  chmodSync(program, 0o755);
  symlinkSync(program, join(dir, 'bin', plan.tool));
  cpSync(join(from, TOOLS[plan.tool].guide), join(dir, 'guide'), { recursive: true });

  const env = isolate(browser, join(dir, 'home'), join(dir, 'work'));
  const run: Run = { ...plan, env: { ...env, PATH: `${dir}/bin:${env.PATH}`, LANG: 'C.UTF-8' } };
  writeFileSync(join(dir, 'run.json'), JSON.stringify(run, undefined, 2));
  writeFileSync(join(dir, 'log.jsonl'), '');
  cpSync(join(import.meta.dir, 'turn.ts'), join(dir, 'turn.ts'));
  const command = [process.execPath, ...BUN_FLAGS, join(dir, 'turn.ts')].map(quote).join(' ');
  writeFileSync(join(dir, 'turn'), `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
  writeFileSync(join(dir, 'BRIEF.md'), brief(dir, run, await startServer(dir)) + (appendix && `\n${appendix}`));
}

export async function end(dir: string): Promise<void> {
  const { tool, env } = readRun(dir);
  const pidFile = join(dir, 'server.pid');
  await Bun.$`${join(dir, 'bin', tool)} ${TOOLS[tool].close}`.cwd(join(dir, 'work')).env(env);
  if (!(await Bun.file(pidFile).exists())) return;
  const pid = Number(readFileSync(pidFile, 'utf8'));
  // If the server has died, its id may be another program's by now.
  const command = await Bun.$`ps -ww -o args= -p ${pid}`.nothrow().text();
  if (command.trim().endsWith(` host ${dir}`)) process.kill(pid);
  rmSync(pidFile);
}
