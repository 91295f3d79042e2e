/** One definition per command. The parser, help, the reference and MCP and the library all derive from it. */
import type { StepTraits } from './step-traits.ts';
import type { ArgWord } from './args.ts';
import type { Redactor } from '../security/redactor.ts';
import type { CommandFiles } from '../store/command-files.ts';
import type { z } from 'zod';
import type { Browser } from '../browser/tabs/browser.ts';
import type { TabScope } from '../browser/frames/tab-scope.ts';
import type { Tab } from '../browser/tabs/tab.ts';
import type { Effect } from '../base/effect.ts';
import type { PagehandError } from '../base/errors.ts';
import type { Settings } from '../config/flags.ts';
import type { SessionPaths } from '../ipc/paths.ts';
import type { ConfigUse, Layers } from '../config/settings.ts';
import type { Task } from '../base/task.ts';
import type { Caller, InlineImage } from '../ipc/wire.ts';
import type { Feature } from '../session/feature.ts';
import type { SessionHost } from '../session/host.ts';
import type { Session } from '../session/session.ts';

export interface BaseContext {
  task: Task;
  settings: Settings;
  caller: Caller;
  /** The session's name and files. */
  sessionName: string;
  paths: SessionPaths;
  /** Every group, for the commands that describe others. */
  catalog: Group[];
  /** The caller's files and streams. */
  files: CommandFiles;
  /** Replies and files pass through it anyway. A command needs it only before it encodes or excerpts a text. */
  redactor: Redactor;
  /** A remark beside the result, on stderr. */
  note: (text: string) => void;
  /** A line that cannot wait for the reply. It goes to a command line's stderr at once, and to no other caller. */
  announce: (text: string) => Promise<void>;
  /** Puts a picture into the reply. Present only where the caller can show one, as an MCP client can. */
  showImage?: (bytes: Uint8Array, mimeType: string) => void;
  /** Adds to the reply's effects, for a command that runs an `Action` of its own. */
  report: (told: { late: Effect[]; effects: Effect[] }) => void;
  /** Runs another command through the whole pipeline. It waits its turn, so it cannot use a tab that this one holds. */
  invoke: (argv: string[]) => Promise<Outcome>;
  /** As `invoke`, for a command that the caller's script gives. It inherits this one's flags, and its outcome is masked. */
  runStep: (command: string[] | string, signal: AbortSignal) => Promise<StepOutcome>;
  /** Throws for a line that `runStep` would refuse. */
  checkStep: (command: string) => void;
}

export interface Contexts {
  /** Needs no session. A daemon that is running answers, since it has the catalog loaded; else the client does. */
  none: BaseContext;
  /** Runs in the daemon if there is one, and starts none. */
  daemon: BaseContext & { host?: SessionHost };
  /** Starts the browser if need be. */
  session: BaseContext & { host: SessionHost; session: Session; browser: Browser };
  tab: Contexts['session'] & {
    tab: Tab;
    page: TabScope;
    /** Waits for the action's work now, for a command that has more to say after it. */
    settle: () => Promise<void>;
    /** After the last input: waits for the action's work and for `--until`, so that the result can be read back. */
    complete: () => Promise<void>;
  };
}

export type Scope = keyof Contexts;
type Shape = Record<string, z.ZodType>;
type InputOf<S extends Shape> = z.output<z.ZodObject<S>>;

export interface Definition<S extends Shape, In extends Scope, Data, Json = { data: Data }> {
  summary: string;
  /** What help for this command adds. */
  details?: string;
  scope: In;
  /** `act` changes something. In a tab, it then settles and reports its effects. */
  effect: 'read' | 'act';
  /** It is no action, and yet may change something, as a script may. So it is never repeated. */
  sideEffects?: true;
  /** It writes files that no argument of the kind `outputFile` names. Like those that do, it takes `--force`. */
  writesFiles?: true;
  /** The key that a bare result stands under, which may be a secret's. */
  resultKey?(input: InputOf<S>): string | undefined;
  /** Fields of its own result that have a secret's name and hold none. In code that it writes, no key does. */
  publicKeys?: string[] | 'all';
  /** With no scope: it uses the caller's terminal, rights or network, so no daemon may answer for it. */
  inClient?: true;
  /** It takes over the caller's terminal and runs other commands. */
  frontend?: true;
  /** It runs the caller's commands, and cannot be one of them. */
  runsSteps?: true;
  /** All that follows its first argument is that argument's own, flags too. */
  passesArgumentsOn?: true;
  /** It does its job from the session's record when the daemon does not answer. */
  worksWithoutDaemon?: true;
  /** It ends the session, and with it the allowlist. */
  endsSession?: true;
  /** By default a fault in a config file fails it. */
  config?: ConfigUse;
  /** Why an MCP client may not run it so. Without this, one that needs no session is refused: it could reach the whole machine. */
  mcpRefusal?(settings: Settings): string | undefined;
  /** It types a stored password, so from then on an MCP client may not use `--reveal`. */
  typesStoredPassword?: true;
  /** The protocol call that it passes on, for the guards to judge. */
  protocolCall?(input: InputOf<S>): { method: string; params?: Record<string, unknown> };
  /** It puts the caller's script into a page, so `--no-eval` refuses it. A function names the part of the input that does, if any. */
  runsScript?: true | ((input: InputOf<S>) => string | undefined);
  /** What it is to a flow. An action in a tab is a step unless this is `false`; any other command only if this says so. */
  step?: false | (Partial<StepTraits> & StepRecording<InputOf<S>, Data>);
  /** The kind of one word, where that depends on its place or on a flag. `index` counts within a list. */
  wordKind?(word: Pick<ArgWord, 'key' | 'index' | 'value'>, input: InputOf<S>): ArgWord['kind'] | undefined;
  /** It does not wait its turn in the tab. */
  immediate?: true;
  /** It may start afresh where the session was lost or the selected tab has closed. */
  autoStart?: true;
  /** It runs in a new browser, in place of the one there is. */
  restarts?: true;
  /** Its output is a value that scripts capture, so nothing else goes to stdout. */
  bare?: true;
  /** Its output is useless in part, so it is never cut. */
  whole?: true;
  /** It shows the page as it is now, so earlier changes that are still there need not be reported. */
  showsPage?: true;
  /** Having no effect at all is worth saying. */
  expectsEffect?: true | ((input: InputOf<S>) => boolean);
  /** In place of the usual 30 s. */
  timeout?: number | ((input: InputOf<S>) => number | undefined);
  /** A function, so that only the schemas in use are built. */
  input?: () => S;
  /** In order. Only the last may be a list. The rest of the input is flags. */
  positional?: (keyof S & string)[];
  /** Flags by their one-letter spelling. */
  short?: Record<string, keyof S & string>;
  /** Flags that only aliases use. */
  unlisted?: (keyof S & string)[];
  /** The arguments, where the positional list would not say it well. */
  usage?: string;
  examples?: string[];
  /** Throws for arguments that do not fit together, before any browser is started. */
  check?(input: InputOf<S>): void;
  /** Returns data and never prints. */
  run(input: InputOf<S>, context: Contexts[In]): Data | Promise<Data>;
  /** By default a string is printed bare, and the rest as JSON. */
  text?(data: Data, input: InputOf<S>): string;
  /** The envelope's fields, where that is more than `data`. */
  json?(data: Data): Json;
  /** Why the result could not be read back, if it could not. The command then succeeds as unverified. */
  unverified?(data: Data): string | undefined;
  /** For a result that is printed and is a failure too, as a difference is. */
  failure?(data: Data): PagehandError | undefined;
}

interface StepRecording<Input, Data> {
  /** Whether this invocation is a step at all. */
  when?(input: Input): boolean;
  /** The tab that it works in, where that is not the one aimed at. */
  tab?(input: Input, browser: Browser): Tab | undefined;
  /** Arguments that only shape the reply, or that a flow expresses in another way. */
  omit?: string[];
  /** What to call the variable that replaces a secret word; nothing for a word that is none. By default a `secret` argument is one. */
  secretLabel?(word: ArgWord, input: Input, data: Data | undefined): string | undefined;
}

/** For `mcpRefusal`: the command stays within Pagehand's own folder. */
export const allowedOverMcp = (): undefined => undefined;

export type Command = Definition<Shape, Scope, unknown>;

export function command<
  In extends Scope,
  Data,
  S extends Shape = Record<never, z.ZodType>,
  Json extends { data: unknown } = { data: Data },
>(definition: Definition<S, In, Data, Json>): Definition<S, In, Data, Json> {
  return definition;
}

/** A command line, understood. */
export interface Invocation {
  name: string;
  command: Command;
  input: Record<string, unknown>;
  /** The same arguments as they were typed, with paths made absolute. */
  words: Record<string, string | string[] | boolean>;
  settings: Settings;
  layers: Layers;
  /** The one that was named, or else that of the caller's project. */
  session: string;
}

/** What came of an invocation, before it is written as text or JSON. */
export interface Outcome {
  /** Absent if the command did not get to its end. */
  result?: { data: unknown };

  error?: PagehandError;
  /** What happened before this command, and no reply has reported. */
  late: Effect[];
  effects: Effect[];
  notes: string[];
  images?: InlineImage[];
  debug?: ActionDebug;
  /** Why the result could not be read back. */
  unverified?: string;
  /** An action changed the page, whether or not it failed. */
  hadEffect?: boolean;
  /** An action was done, and failed only for its `--until`. */
  unmetUntil?: boolean;
  /** A file went to standard output. */
  usedStdout?: boolean;
  /** Brief actions have held changes back, for `changes` to show. */
  deferred?: boolean;
}

/** What came of a script's step, without its secrets. */
export interface StepOutcome extends Omit<Outcome, 'result'> {
  name: string;
  maskedLine: string;
  acts?: boolean;
  /** The result, as it is printed and as an envelope holds it. */
  text?: string;
  data?: unknown;
  wantsJson?: boolean;
}

/** What `--debug` adds to an action's envelope. */
interface ActionDebug {
  /** `status` is absent while there is no response. */
  new_requests: { id: string; url: string; method: string; status?: number }[];
  url_changed: boolean;
}

/** Wraps every command: a guard refuses it, a journal records it. `host` is absent where no daemon runs. */
export type Middleware = (
  invocation: Invocation,
  context: Contexts['daemon'],
  next: () => Promise<Outcome>,
) => Promise<Outcome>;

export interface Group<Commands = Record<string, Command>> {
  title: string;
  /** By name, which may be several words. */
  commands: Commands;
  /** Features that must see every target from its start. */
  features?: Feature[];
}

export function group<const Commands extends Record<string, { summary: string }>>(
  definition: Group<Commands>,
): Group<Commands> {
  return definition;
}
