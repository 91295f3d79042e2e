/** What a client and its daemon say to each other: one JSON object a line, over a private socket. */

export type Environment = Record<string, string | undefined>;

/** Who is asking: paths, variables and output limits are the caller's, never the daemon's. */
export interface Caller {
  cwd: string;
  env: Environment;
  /** Output to a `file` is whole. */
  output: 'stream' | 'file';
  /** Present when an MCP client asks. Only the server sets it, so no command line can change it. */
  mcp?: McpAccess;
}

export interface McpAccess {
  /** Absolute, with symlinks not yet resolved: `--workspace`, the client's roots, the working and the temp folder. */
  folders: string[];
  /** The server was started with `--allow-unrestricted-paths`. */
  unrestricted: boolean;
}

/** A picture that goes into an MCP reply. */
export interface InlineImage {
  /** Base64. */
  data: string;
  mimeType: string;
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
  images?: InlineImage[];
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
