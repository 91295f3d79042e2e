/** The contract between the daemon and the code that runs in each document's isolated world. */
import type { ErrorCode } from '../base/error-codes.ts';
import type { A11yApi } from './features/a11y-api.ts';
import type { ExtractApi } from './extract-api.ts';
import type { Content, InspectApi } from './inspect-api.ts';
import type { ScreenshotApi } from './features/screenshot-api.ts';
import type { Described, FlowApi } from './flow-api.ts';
import type { ChooseApi, EditApi } from './field-api.ts';
import type { DragApi, PointerApi, ScrollApi, PointerVerdict } from './pointer-api.ts';
import type { InputNews, PersonApi } from './features/person-api.ts';
import type { Purpose, Query } from './target.ts';

/** The name of the world, and of its global that holds the API. */
export const WORLD = 'pagehand';
/** The function by which a document tells the daemon of events. */
export const BINDING = 'pagehandNotify';
/** The scheme of the scripts that Pagehand itself runs in a page, to be left out of stack traces. */
export const OWN_SCHEME = 'pagehand:';
export const HOOK_URL = `${OWN_SCHEME}//hooks`;
/** A listener for one of these makes an element clickable. */
export const CLICK_EVENTS = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'] as const;

/** A document knows its elements by local ids, and the daemon gives out the refs. A number is the id of an element. */
export type Segment = string | number;

/** Text with refs in it. It reaches the daemon's callers as a string. */
export interface RefText {
  segments: Segment[];
}

/** A type of the contract as the page makes it. */
export type InPage<T> = string extends T ? T | RefText : T extends object ? { [Key in keyof T]: InPage<T[Key]> } : T;

/** An element by its local id, or by a search. */
export type Locator = ({ by: 'id'; id: number } | Query) & {
  nth?: number;
  /** `--in` */
  within?: Locator;
  purpose?: Purpose;
  /** The target as typed, to have the reply describe it too. */
  describe?: string;
};

export interface Problem {
  code: ErrorCode;
  cause: string;
  next?: string;
  /** The page may yet put it right by itself. */
  retryable?: boolean;
}

export interface PageReply<T> {
  value?: T;
  problem?: Problem;
  described?: Described;
  /** Each element that the reply gives a ref, in the order in which the refs are to count up. */
  refs: [id: number, role: string, name: string][];
}

export type Prompt = 'passkey' | 'passkey-ended' | 'print' | 'save' | 'open' | 'folder';

export type PageEvent =
  | { news: 'prompt'; prompt: Prompt }
  | { news: 'changed' }
  | { news: 'observed'; input: InputNews }
  | { news: 'input'; verdict: PointerVerdict }
  | { news: 'secret'; value: string; field: string };

export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point {
  width: number;
  height: number;
}

export interface ElementInfo {
  ref: string;
  role: string;
  name: string;
  /** The text that tells its record from the others. */
  context?: string;
}

/** An element that an operation found, with the id to reach it again. */
export interface Found {
  id: number;
  element: ElementInfo;
}

export interface SnapshotOptions {
  interactive?: boolean;
  compact?: boolean;
  viewport?: boolean;
  urls?: boolean;
  /** Lines for a screenshot's legend, which have their ref in `labelFor` and not in their text. */
  labels?: boolean;
  /** Every control has its ref, also those that all the records of a list have. */
  whole?: boolean;
  /** For a reply, within its budget: the document, a frame within a view, or the parts that the last report found new. */
  view?: 'all' | 'frame' | 'changed';
  reveal?: boolean;
}

export interface SnapshotLine {
  depth: number;
  text: Segment[];
  /** It shows a node, and gets a dash. */
  bullet?: true;
  /** The text with the focus marked, which is no change of the page. */
  focusedText?: Segment[];
  /** Its content is for the daemon to add. */
  frame?: { id: number; hidden: boolean };
  labelFor?: number;
  /** It opens a landmark that a site repeats on each page. */
  isChrome?: true;
}

export interface DocumentSnapshot {
  lines: SnapshotLine[];
  /** Ids of custom elements whose role only the browser knows. */
  unknown: number[];
  /** Lines of text that `interactive` left out. */
  omitted: number;
}

export interface Change {
  sign: '+' | '-' | '~';
  line: string;
  /** It came and went again, as a toast does. */
  gone?: true;
}

export interface Changes {
  lines: Change[];
  /** How many more there were. */
  more: number;
  /** The rest is a view, which a snapshot with `view: 'changed'` gives. */
  view?: true;
}

/** `brief` gives only alerts, and holds the rest back for a later report. `diff` never gives a view. */
export type ReportMode = 'view' | 'diff' | 'brief';

export interface TimeSpan {
  from: number;
  to: number;
}

/** Work that `began` at one time lets the page go on `at` another, as a response does. */
export interface Resumption {
  began: number;
  at: number;
  name?: string;
}

export interface Settled {
  /** What changed before the action began, and what earlier work has changed since. */
  earlier: Changes;
  /** The rest of what has changed since it began. */
  changes: Changes;
  /** Work that was still going on when time ran out. */
  pending: string[];
  /** Work of earlier actions that ended meanwhile. */
  overlapped: string[];
  /** The names of the earlier work that has no part in `changes`. */
  explained: string[];
  /** When the page was running earlier work, by the browser's clock. */
  lateSpans: TimeSpan[];
  /** It has changed something, whether or not `changes` shows that. */
  hadEffect: boolean;
}

export type Property = 'text' | 'html' | 'value' | 'visible' | 'enabled' | 'checked' | 'expanded';

export interface Viewport {
  width: number;
  height: number;
  scrollX: number;
  scrollY: number;
  pageWidth: number;
  pageHeight: number;
  pixelRatio: number;
}

export type DomProperty = 'inner-text' | 'text-content' | 'read-only' | 'ref';

export interface LocatorApi {
  locate(locator: Locator): Found;
  count(locator: Locator, visibleOnly?: boolean): number;
  /** Of the one match, or of each. It fails when there is none. */
  domProperty(locator: Locator, property: DomProperty, each: boolean): (string | boolean)[];
  /** The ids of all matches. It fails when there is none. */
  locateEach(locator: Locator): number[];
  /** Controls like one that has gone. */
  candidates(role: string, name: string): string[];
  /** Lines on what the page has in place of a locator that matches nothing. */
  alternatives(locator: Locator): string;
  /** The id of each match that is rendered. */
  renderedMatches(locator: Locator): number[];
  /** Whether the page is loading, moving, or waiting for an answer or for a timer that is due within this time. */
  hasWorkDue(withinMs: number): boolean;
  countShadowRoots(): number;
  /** The same number as before, unless the document may have a new shadow root. */
  growth(): number;
  /** Whether every click listener has been announced to the page, so that the browser need not list them. */
  knowsListeners(): boolean;
  setRoles(roles: [id: number, role: string, name: string, states: string[]][]): void;
}

export interface ReadApi {
  snapshot(options: SnapshotOptions, within?: Locator): DocumentSnapshot;
  read(locator: Locator, property: Property, reveal?: boolean): string | boolean;
  attribute(locator: Locator, name: string, reveal?: boolean): string | null;
  /** The visible text, in pieces between its frames. */
  text(locator?: Locator): Content[];
  bounds(locator: Locator, scrollTo?: boolean): Found & { rect: Rect };
  showsText(text: string): boolean;
  pageInfo(): { url: string; title: string; readyState: string } & Viewport;
  title(): string;
}

export interface ClipboardApi {
  trapClipboard(text?: string): void;
  /** What was copied or pasted, if the event came. */
  releaseClipboard(): string | undefined;
}

export interface EffectsApi {
  /** Starts watching for what an action causes. */
  arm(): void;
  /** Waits up to `budget` ms for the work that the action started. May be called again as more work ends.
   * It answers `discover` if it first needs the listeners of what has arrived. */
  settle(budget: number, mode: ReportMode, discovered: boolean, answers?: Resumption[]): Settled | 'discover';
  /** What changes from here on goes into a later reply, as is the action's own work if it was not `reported`. */
  disarm(reported: boolean, isBrief?: boolean): void;
  takeLateChanges(mode: ReportMode): Changes;
  /** The agent has been shown the whole page. */
  dropDeferred(): void;
  /** Counts presses of keys and buttons, and entries of text. */
  inputsSeen(): number;
  /** Sends the values of the password fields to the daemon. */
  reportSecrets(): void;
  /** Declines the passkey prompt that this document has opened. */
  dismissPrompt(): void;
}

export type PageApi = LocatorApi &
  ReadApi &
  PointerApi &
  EditApi &
  ScrollApi &
  DragApi &
  ClipboardApi &
  ChooseApi &
  EffectsApi &
  FlowApi &
  PersonApi &
  A11yApi &
  ScreenshotApi &
  ExtractApi &
  InspectApi;

/** The page's side of a part of the contract. Any method may take its time. */
export type Implementation<Api> = {
  [Name in keyof Api]: Api[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => InPage<Result> | Promise<InPage<Result>>
    : never;
};

/** What the browser found that a script cannot, handed to the page as live nodes. */
export type Discovery = 'shadow' | 'listener' | 'element';
