// Every command loads this file, so it keeps clear of node:path and node:os, which take time to load.
import type { Environment } from './wire.ts';

export const WINDOWS = process.platform === 'win32';
/** Unix socket addresses hold about 104 bytes. */
const MAX_SOCKET_PATH_LENGTH = 100;
export const IDLE_STATE_SUFFIX = '.state';

function resolvePath(cwd: string, path: string): string {
  return /^([a-z]:)?[/\\]/i.test(path) ? path : `${cwd}/${path}`;
}

/** Where stored data lives. */
export function homeDir({ env, cwd }: { env: Environment; cwd: string }): string {
  if (env.PAGEHAND_HOME) return resolvePath(cwd, env.PAGEHAND_HOME).replace(/[/\\]+$/, '');
  return `${env.HOME ?? env.USERPROFILE ?? (require('node:os') as typeof import('node:os')).homedir()}/.pagehand`;
}

export interface SessionPaths {
  home: string;
  /** Holds the files below, for every session. */
  runDir: string;
  socket: string;
  /** Locked by the daemon for as long as it lives. */
  lock: string;
  /** Describes the running session, and outlives one that did not end by `close`. */
  record: string;
  log: string;
  /** The cookies and storage of a session that ended for being idle. */
  idleState: string;
  /** The throwaway profile and other files that go with the session. */
  scratch: string;
}

export function sessionPaths(home: string, session: string): SessionPaths {
  // Hashed, so that no name can leave the folder or overflow the socket address.
  const id = Bun.hash(`${home}\0${session}`).toString(36);
  const runDir = `${home}/run`;
  const base = `${runDir}/${id}`;
  return {
    home,
    runDir,
    socket: socketPath(`${base}.sock`, id),
    lock: `${base}.lock`,
    record: `${base}.json`,
    log: `${base}.log`,
    idleState: base + IDLE_STATE_SUFFIX,
    scratch: `${base}.tmp`,
  };
}

/** The files of a running daemon, but for its lock. A named pipe is no file, and cannot be removed. */
export function daemonFiles({ socket, log }: SessionPaths): string[] {
  return WINDOWS ? [log] : [socket, log];
}

function socketPath(preferred: string, id: string): string {
  if (WINDOWS) return `\\\\.\\pipe\\pagehand-${id}`;
  // Not TMPDIR: sandboxes change it between calls.
  return Buffer.byteLength(preferred) <= MAX_SOCKET_PATH_LENGTH
    ? preferred
    : `/tmp/pagehand-${process.getuid?.()}/${id}.sock`;
}
