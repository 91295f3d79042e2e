/** What a client and its daemon say to each other: one JSON object a line, over a private socket. */
import type { Settings } from '../config/flags.ts';

export type Environment = Record<string, string | undefined>;

/** Who is asking: paths, variables and output limits are the caller's, never the daemon's. */
export interface Caller {
  cwd: string;
  env: Environment;
  /** Only a `stream` is cut. A `file` gets bare values exactly, and `json` gets envelopes whatever the flags say. */
  output: 'stream' | 'whole' | 'file' | 'json';
  /** Those of the caller's streams that may be coloured. */
  colour?: { stdout: boolean; stderr: boolean };
  /** A file may be written to its standard output. */
  streamsOutput?: true;
  /** It wants the session's events for as long as it stays connected. */
  events?: true;
  /** The session ends when this caller's connection does. */
  ownsSession?: true;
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

/** The daemon's use of one of the caller's streams. Bytes travel as Base64. */
export type StreamCall = { read: string; limit: number } | { write: string; data: string };
export type StreamResult = { data: string } | { error: string };

export type ClientMessage = Request | { id: number; streamed: StreamResult } | { id: number; cancel: true };

export interface Reply {
  exitCode: number;
  stdout: string;
  stderr: string;
  images?: InlineImage[];
  /** The daemon is of another version than the client. */
  foreign?: boolean;
  /** After a failure: the command, with its secrets hidden. */
  failed?: string;
  /** Brief actions have held changes back, for `changes` to show. */
  deferred?: boolean;
  /** The command only reads. */
  reads?: boolean;
}

/** Something that happened in the browser, told as it happens. */
export type StreamedEvent = { tab?: string } & (
  | { event: 'network'; request: string; url: string; method: string; status: number; type: string; failure?: string }
  | { event: 'console'; message: string; type: string; text: string }
  | { event: 'error'; message: string; description: string }
  | { event: 'dialog'; type: string; message: string }
  | { event: 'download'; guid: string; state: string; name: string; url: string; path?: string }
);

/** The caller's config file names this other session. Nothing was begun. */
export interface Elsewhere {
  elsewhere: string;
}

/** A parsed command that takes over the caller's terminal, such as `batch`. */
export interface Frontend {
  name: string;
  input: { words?: string[]; keepGoing?: boolean; fromStdin?: boolean; slim?: boolean };
  settings: Settings;
}

export type DaemonMessage = DaemonReply | StreamedEvent;

export type DaemonReply = { id: number; version?: string } &
  /** With `last`, the daemon is leaving, and closes the socket as it does. */
  (
    | { reply: Reply; last?: true }
    | { progress: string }
    | { stream: StreamCall }
    /** The command needs no session: the client runs it itself. */
    | { local: true }
    | { frontend: Frontend }
    | Elsewhere
    /** The daemon is going away and has not begun the request, so it is safe to send again. */
    | { closing: true }
  );

export function isWords(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((word) => typeof word === 'string');
}
