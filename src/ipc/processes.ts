/** A session's processes, by the ids in its record. An id may have passed to another program, so each is checked. */
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { SessionPaths } from './paths.ts';
import { isAlive, readRecord, type SessionRecord } from './session-record.ts';
import type { Task } from '../base/task.ts';

export const DAEMON_ENTRY = 'src/daemon/main.ts';
/** A browser leaves by itself when its daemon dies, and saves a lasting profile as it does. */
const LEAVE_TIMEOUT_MS = 1000;
const POLL_INTERVAL_MS = 10;

interface Process {
  parent: number;
  command: string;
}

function inspect(pid: number): Process | undefined {
  try {
    if (process.platform === 'linux') {
      const parent = Number(/^PPid:\t(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
      return { parent, command: readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim() };
    }
    const query = `Get-CimInstance Win32_Process -Filter ProcessId=${pid} | % { '' + $_.ParentProcessId + ' ' + $_.CommandLine }`;
    const cmd =
      process.platform === 'win32'
        ? ['powershell', '-NoProfile', '-Command', query]
        : ['ps', '-ww', '-o', 'ppid=,args=', '-p', String(pid)];
    const [, parent, command] = /(\d+) +(.+)/.exec(Bun.spawnSync(cmd, { windowsHide: true }).stdout.toString()) ?? [];
    return command ? { parent: Number(parent), command: command.replaceAll('"', '').trim() } : undefined;
  } catch {
    return undefined;
  }
}

/** The session's record, if the process that it names is that session's daemon still. */
export function liveRecord(paths: SessionPaths): SessionRecord | undefined {
  const record = readRecord(paths.record);
  const command = record && inspect(record.pid)?.command;
  return command?.endsWith(`${DAEMON_ENTRY} -- ${paths.home} ${record?.session}`) ? record : undefined;
}

/** Kills what is left of a session whose daemon does not answer. Returns whether that daemon was alive. */
export async function endProcesses(paths: SessionPaths, task: Task): Promise<boolean> {
  const daemonPid = liveRecord(paths)?.pid;
  const { browserPid } = readRecord(paths.record) ?? {};
  const browser = browserPid === undefined ? undefined : inspect(browserPid);
  const isOurs = browser && (browser.parent === daemonPid || browser.command.includes(`/${basename(paths.scratch)}/`));
  if (daemonPid) {
    kill(daemonPid);
    await ended(daemonPid, task);
  }
  if (browserPid && isOurs) {
    await ended(browserPid, task, LEAVE_TIMEOUT_MS);
    killTree(browserPid);
    await ended(browserPid, task);
  }
  return daemonPid !== undefined;
}

/** Kills a process that was started detached, with all that it started. */
export function killTree(pid: number): void {
  if (process.platform !== 'win32') return kill(-pid);
  const taskkill = `${process.env.SystemRoot ?? 'C:\\Windows'}\\System32\\taskkill.exe`;
  if (!Bun.spawnSync([taskkill, '/pid', String(pid), '/T', '/F'], { windowsHide: true }).success) kill(pid);
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has gone by itself, or else the wait for that fails.
  }
}

export async function ended(pid: number, task: Task, within = Infinity): Promise<void> {
  task.waitingFor = `the process ${pid} to end`;
  const deadline = performance.now() + within;
  while (isAlive(pid) && performance.now() < deadline) await task.sleep(POLL_INTERVAL_MS);
}
