/** The page's part in pointing, scrolling and dragging. */
import type { FileInfo } from './inspect-api.ts';
import type { Found, Locator, Point, Rect } from './page-api.ts';

/** What became of pointer input, as seen by the page when the real events arrived. */
export type PointerVerdict =
  | { outcome: 'unseen' | 'hovered' | 'pressed' | 'hit' }
  /** Stopped before the page acted on it, so it is safe to aim again. */
  | { outcome: 'missed'; cause: string }
  /** The press arrived, and no click followed, or a later click of several was stopped. */
  | { outcome: 'broken'; cause: string };

export type Gesture = 'click' | 'hover' | 'tap' | 'drag' | 'drop';

export interface Aim extends Found {
  point: Point;
  /** It is transparent, and may yet show when the pointer is over it. */
  faded?: boolean;
  /** A hidden frame may show under the pointer, and would get the press unguarded. */
  hasHiddenFrame?: boolean;
  /** The page has done it without the pointer: chosen an option of a native list, or clicked by force. */
  done?: 'chosen' | 'scripted';
}

/** One step towards showing a hidden control. */
export interface RevealStep {
  /** Of the element that was given the focus, or that the pointer is to go to. */
  id: number;
  hover?: Point;
}

export interface ScrollStep {
  by: Point;
  unit: 'px' | 'screens';
  /** If the pane holds this, it is brought into sight instead. */
  until?: Locator;
}

export type Side = 'before' | 'after';
/** On a drop zone. A point counts from its top left corner. */
export type Place = Side | Point;

export interface Scrolled {
  moved: Point;
  at: Point;
  max: Point;
  /** What scrolled, when it was not the page. */
  within?: string;
  /** The id of what scrolled. */
  pane?: number;
  /** What `until` matched. */
  found?: string;
  /** Nothing was scrolled: it is for the frame with this id to do, or for the wheel. */
  frame?: number;
  wheel?: { at: Point; by: Point };
}

export interface PointerApi {
  aim(locator: Locator, gesture: Gesture, force?: boolean): Aim;
  /** Carries a point of a child frame into this document, checking that nothing here covers it, now and as a gesture arrives. */
  aimThrough(frame: number, point: Point, label: string, gesture?: Gesture): Pick<Aim, 'point' | 'faded'>;
  /** Takes the next step that has not been tried, if there is one. */
  reveal(locator: Locator, tried: number[], canHover: boolean): RevealStep | undefined;
  /** Fails if what was last aimed at here is still transparent. */
  requireSeen(): void;
  /** Fails unless a child frame is visible and not behind a layer. */
  requireUsableFrame(frame: number): void;
  showsFrame(frame: number): boolean;
  /** Carries a rectangle of a child frame into this document. */
  rectThrough(frame: number, rect: Rect): Rect;
  verdict(final: boolean): PointerVerdict;
  nextFrame(): void;
}

export interface ScrollApi {
  scroll(locator: Locator | undefined, step: ScrollStep): Scrolled;
  scrollTo(locator: Locator): Found & { point: Point };
  afterWheel(): void;
}

export interface DragApi extends FileDropApi {
  /** `target` is the drop zone, if that is in this document. */
  watchDrag(target?: number): void;
  /** Waits out the timers that the press set, as a list needs that lifts an item only once it has been held. */
  holdPress(): void;
  /** Whether the page may not have caught up with the pointer, after this many rounds over the target. */
  needsLingering(rounds: number): boolean;
  pointAt(target: number, place: Place): Point;
  /** On which side of the target the item is, if they are in one list. */
  sideOf(item: number, target: number): Side | undefined;
  /** Whether a native drop came, and whether the DOM shows an effect of the drag. */
  endDrag(): { dropped: boolean; changed: boolean };
}

export interface FileDropApi {
  watchFileDrop(): void;
  /** The page has said that it takes what is being dragged over it. */
  invitesDrop(): boolean;
  /** The files that were dropped, if the page's own code asked for them. */
  takenFiles(): FileInfo[] | undefined;
}
