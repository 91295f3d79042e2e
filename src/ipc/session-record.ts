import { readdirSync, readFileSync } from 'node:fs';
import { hasCode } from '../base/errors.ts';
import { writeWhole } from '../store/files.ts';
import { sessionPaths, type SessionPaths } from './paths.ts';

/** A daemon writes this when it starts and removes it on `close`. One with no daemon reports a lost session. */
export interface SessionRecord {
  session: string;
  pid: number;
  /** Of a browser that the daemon started. */
  browserPid?: number;
  /** The rules and settings that hold in the session, or held when it was lost. */
  activeOverrides?: string;
  /** Why the daemon left, when it had the chance to say. */
  ended?: string;
}

export const FLAGS_SUFFIX = '.flags';

/** The session's launch flags. They outlive the record, and go with `close`. */
export function flagsFile({ record }: SessionPaths): string {
  return record.replace(/\.json$/, FLAGS_SUFFIX);
}

export function writeRecord(paths: SessionPaths, record: SessionRecord): void {
  writeWhole(paths.record, JSON.stringify(record), 0o600);
}

export function readRecord(path: string): SessionRecord | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as SessionRecord;
  } catch {
    return undefined;
  }
}

export function listRecords(home: string): SessionRecord[] {
  const { runDir } = sessionPaths(home, '');
  try {
    const files = readdirSync(runDir).filter((file) => file.endsWith('.json'));
    return files.flatMap((file) => readRecord(`${runDir}/${file}`) ?? []);
  } catch {
    return [];
  }
}

/** For a command that finds no session. The caller may have left the project that it was working in. */
export function otherSessionsNote(own: SessionPaths): string[] {
  const others = listRecords(own.home)
    .filter(
      ({ session, pid, ended }) => !ended && isAlive(pid) && sessionPaths(own.home, session).record !== own.record,
    )
    .map(({ session }) => session);
  if (others.length === 0) return [];
  return [`this session was not running; these are: ${others.toSorted().join(', ')}; choose one with --session`];
}

export function isAlive(pid: number): boolean {
  try {
    // In a container with no init, a dead process stays in the table. Its sockets stay open until its last thread ends.
    if (process.platform === 'linux')
      return !/^State:\tZ[^]*^Threads:\t1$/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
    return process.kill(pid, 0);
  } catch (error) {
    // A sandbox may forbid the question.
    return hasCode(error, 'EPERM');
  }
}
