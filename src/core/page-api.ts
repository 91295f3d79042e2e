/** The contract between the daemon and the code that runs in each document's isolated world. */
import type { InspectApi } from './inspect-api.ts';
import type { PictureApi } from './picture-api.ts';
import type { Described, FlowApi } from './flow-api.ts';
import type { Query } from './target.ts';

/** The name of the world, and of its global that holds the API. */
export const WORLD = 'pagehand';
/** The function by which a document tells the daemon its news. */
export const BINDING = 'pagehandNotify';
/** The scheme of the scripts that Pagehand itself runs in a page, to be left out of stack traces. */
export const OWN_SCHEME = 'pagehand:';
export const HOOK_URL = `${OWN_SCHEME}//timers`;

/** A document knows its elements by local ids. In text it writes these marks, and the daemon puts refs in their place. */
export const refMark = (id: number): string => `\u0001${id}\u0002`;

/** Stands in a document's text for the frame whose element has this id. */
export const frameMark = (id: number): string => `\u0003${id}\u0003`;

/** An element by its local id, or by a search. With `describe`, the target as typed, the reply describes it too. */
export type Locator = ({ by: 'id'; id: number } | (Query & { nth?: number })) & { describe?: string };

export interface Problem {
  code: string;
  cause: string;
  next?: string;
  /** The page may yet put it right by itself. */
  passing?: boolean;
}

export interface PageReply<T> {
  value?: T;
  problem?: Problem;
  described?: Described;
  /** Id, role and name of each element marked in this reply. */
  marked: [number, string, string][];
}

export type News = { news: 'changed' } | { news: 'input'; verdict: Verdict };

/** What became of pointer input, as seen by the page when the real events arrived. */
export type Verdict =
  | { outcome: 'unseen' | 'hovered' | 'pressed' | 'hit' }
  /** Stopped before the page acted on it, so it is safe to aim again. */
  | { outcome: 'missed'; cause: string }
  /** The press arrived, and no click followed, or a later click of several was stopped. */
  | { outcome: 'broken'; cause: string };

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
  /** The text of the row that it stands in. */
  context?: string;
}

/** An element that an operation found, with the id to reach it again. */
export interface Found {
  id: number;
  element: ElementInfo;
}

export type Gesture = 'click' | 'hover' | 'tap' | 'drag' | 'drop';

export interface Aim extends Found {
  point: Point;
  /** Something was scrolled to get there. */
  scrolled: boolean;
  /** The page has done it without the pointer: chosen an option of a native list, or clicked by force. */
  done?: 'chosen' | 'scripted';
}

export interface SnapshotOptions {
  interactive?: boolean;
  compact?: boolean;
  viewport?: boolean;
  urls?: boolean;
  reveal?: boolean;
}

export interface Outline {
  /** Indented lines. A frame's line ends with its ref, and its content is for the daemon to add. */
  text: string;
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
}

export interface Settled {
  /** What changed before the action began. */
  earlier: Changes;
  /** All that has changed since it began. */
  changes: Changes;
  /** Work that was still going on when time ran out. */
  pending: string[];
}

export type FieldKind = 'text' | 'editor' | 'picker' | 'list' | 'toggle';

export interface Field extends Found {
  kind: FieldKind;
  secret: boolean;
  empty: boolean;
  /** It shows blanks, or its value changed as it took the focus: it has a mask, which may go by keys alone. */
  masked?: boolean;
  /** What a picker, which is set at once, made of the text. */
  value?: string;
}

export interface FieldValue {
  /** Absent when the field has left the page, and none was drawn in its place. */
  value?: string;
  /** It holds as much as its `maxlength` allows. */
  full?: boolean;
  secret: boolean;
}

export type Property = 'text' | 'html' | 'value' | 'visible' | 'enabled' | 'checked' | 'expanded';

export interface Scrolled {
  moved: Point;
  at: Point;
  max: Point;
  /** What scrolled, when it was not the page. */
  within?: string;
  /** Nothing was scrolled: it is for the frame with this id to do, or for the wheel. */
  frame?: number;
  wheel?: { at: Point; by: Point };
}

export interface Viewport {
  width: number;
  height: number;
  scrollX: number;
  scrollY: number;
  pageWidth: number;
  pageHeight: number;
  pixelRatio: number;
}

export interface FindingApi {
  locate(locator: Locator): Found;
  count(locator: Locator, visibleOnly?: boolean): number;
  /** Controls like one that has gone. */
  candidates(role: string, name: string): string[];
  countShadowRoots(): number;
  setRoles(roles: [id: number, role: string, name: string, states: string[]][]): void;
}

export interface ReadingApi {
  snapshot(options: SnapshotOptions, within?: Locator): Outline;
  read(locator: Locator, property: Property, reveal?: boolean): string | boolean;
  attribute(locator: Locator, name: string, reveal?: boolean): string | null;
  /** The visible text. Each frame in it stands as a `frameMark`. */
  text(locator?: Locator): string;
  bounds(locator: Locator, scrollTo?: boolean): Found & { rect: Rect };
  showsText(text: string): boolean;
  pageInfo(): { url: string; title: string; readyState: string } & Viewport;
  title(): string;
}

export interface PointingApi {
  aim(locator: Locator, gesture: Gesture, force?: boolean): Aim;
  /** Carries a point of a child frame into this document, checking that nothing here covers it. */
  aimThrough(frame: number, point: Point, label: string): { point: Point; scrolled: boolean };
  /** Fails unless a child frame is visible and not behind a layer. */
  requireUsableFrame(frame: number): void;
  showsFrame(frame: number): boolean;
  /** Carries a rectangle of a child frame into this document. */
  rectThrough(frame: number, rect: Rect): Rect;
  verdict(final: boolean): Verdict;
  nextFrame(): void;
}

export interface EditingApi {
  focus(locator: Locator, caret: 'keep' | 'end' | 'all'): Found & { editable: boolean; secret: boolean };
  /** Checks that the field can take `text`. Text fields are left focused with their content selected. */
  beginFill(locator: Locator, text: string): Field;
  /** Follows the text of a fill. `thief` is what took the focus first; it was kept from getting the text. */
  endFill(id: number): FieldValue & { thief?: string };
  fieldValue(id: number): FieldValue;
  dispatch(locator: Locator, type: string): Found & { cancelled: boolean };
  /** Returns the number of rules. */
  addStyle(css: string): number;
}

export interface ScrollingApi {
  scroll(locator: Locator | undefined, by: Point, unit: 'px' | 'screens'): Scrolled;
  scrollTo(locator: Locator): Found & { point: Point };
  afterWheel(): void;
}

export interface DragApi {
  watchDrag(target: number): void;
  dragOutcome(target: number): { dropped: boolean; reacted: boolean };
}

export interface ClipboardApi {
  trapClipboard(text?: string): void;
  /** What was copied or pasted, if the event came. */
  releaseClipboard(): string | undefined;
}

export interface ChoosingApi {
  toggleState(locator: Locator): Found & { checked: boolean | 'mixed'; radio: boolean };
  /** The state after a click. Absent when the control has left the page, and none was drawn in its place. */
  checkedNow(id: number): boolean | 'mixed' | undefined;
  listState(locator: Locator): Found & { native: boolean; open: boolean; editable: boolean };
  chooseNative(id: number, wanted: string[]): string[];
  findOption(list: number, wanted: string): Found & { selected: boolean };
  showsChoice(list: number, option: number, label: string): boolean;
  uploadState(locator: Locator): Found & { input?: { id: number; multiple: boolean } };
}

export interface WatchingApi {
  /** Starts watching for what an action causes. */
  arm(): void;
  /** Waits up to `budget` ms for the work that the action started. May be called again as more work ends. */
  settle(budget: number): Settled;
  /** What changes from here on is news for a later reply, as is the action's own work if it was not `reported`. */
  disarm(reported: boolean): void;
  takeLateChanges(): Changes;
}

export type PageApi = FindingApi &
  ReadingApi &
  PointingApi &
  EditingApi &
  ScrollingApi &
  DragApi &
  ClipboardApi &
  ChoosingApi &
  WatchingApi &
  FlowApi &
  PictureApi &
  InspectApi;

/** The page's side of a part of the contract. Any method may take its time. */
export type Implementation<Api> = {
  [Name in keyof Api]: Api[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Result | Promise<Result>
    : never;
};

/** What the browser found that a script cannot, handed to the page as live nodes. */
export type Discovery = 'shadow' | 'listener' | 'element';
