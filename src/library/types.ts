/** The library's own types. They are copied into its declarations, so this file imports nothing. */

/** One thing that happened in the browser, as a line to read and as fields for programs. */
export interface Effect {
  kind: string;
  text: string;
  [field: string]: unknown;
}

/** What every command's envelope has beside its data. */
export interface ResultMeta {
  /** What an action caused. */
  effects?: Effect[];
  /** Present when the input arrived and its result could not be read back. `unverified` says why. */
  verified?: false;
  unverified?: string;
  /** What happened before this command, and no reply had reported. */
  earlier?: Effect[];
  notes?: string[];
  /** With the `debug` option. */
  debug?: {
    new_requests: { id: string; url: string; method: string; status?: number }[];
    url_changed: boolean;
  };
}

export type Result<Fields = { data: unknown }> = { success: true } & Fields & ResultMeta;
export type ActionResult<Fields> = Result<Fields> & { effects: Effect[] };

export interface Failure extends ResultMeta {
  success: false;
  error: string;
  code: string;
  next?: string;
  /** A result that is also a failure has one, as a difference does. */
  data?: unknown;
}

/** Milliseconds, or text such as `10s`. */
export type Duration = number | string;

export interface ProcessOptions {
  /** The folder that paths are relative to. */
  cwd?: string;
  /** Laid over this process's variables. */
  env?: Record<string, string | undefined>;
}

/** What `on` can listen for, by name. `request` and `message` hold ids such as `r12` and `c4`. */
export interface Events {
  network: { url: string; method: string; status: number; type: string; failure?: string; request: string };
  console: { type: string; text: string; message: string };
  error: { description: string; message: string };
  dialog: { type: string; message: string };
  download: { guid: string; state: string; name: string; url: string; path?: string };
}

export interface Connection {
  /** Any command, as the words that the CLI would get. */
  command(argv: string[], options?: { stdin?: string }): Promise<Result>;
  /** Returns the way to stop listening. */
  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name] & { tab?: string }) => void): () => void;
  /** Waits for the commands that are running, then lets go. The browser stays; `close` is what ends it. */
  disconnect(): Promise<void>;
}
