/** What a client and its daemon say to each other: one JSON object a line, over a private socket. */

export type Environment = Record<string, string | undefined>;

/** Who is asking: paths, variables and output limits are the caller's, never the daemon's. */
export interface Caller {
  cwd: string;
  env: Environment;
  /** Output to a `file` is whole. */
  output: 'stream' | 'file';
}

export interface Request extends Caller {
  id: number;
  /** The client's version. A daemon of another version does nothing but `status` and `close`. */
  version: string;
  argv: string[];
}

export type ClientMessage = Request | { id: number; stdin: string } | { id: number; cancel: true };

export interface Reply {
  exitCode: number;
  stdout: string;
  stderr: string;
}

export type DaemonMessage = { id: number } &
  /** With `last`, the daemon is leaving, and closes the socket as it does. */
  (
    | { reply: Reply; last?: true }
    | { progress: string }
    | { wantsStdin: true }
    /** The command needs no session: the client runs it itself. */
    | { local: true }
    /** The daemon is going away and has not begun the request, so it is safe to send again. */
    | { closing: true }
  );
