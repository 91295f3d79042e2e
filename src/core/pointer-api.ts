/** The page's part in pointing, scrolling and dragging. */
import type { Found, Locator, Point, Rect } from './page-api.ts';

/** What became of pointer input, as seen by the page when the real events arrived. */
export type Verdict =
  | { outcome: 'unseen' | 'hovered' | 'pressed' | 'hit' }
  /** Stopped before the page acted on it, so it is safe to aim again. */
  | { outcome: 'missed'; cause: string }
  /** The press arrived, and no click followed, or a later click of several was stopped. */
  | { outcome: 'broken'; cause: string };

export type Gesture = 'click' | 'hover' | 'tap' | 'drag' | 'drop';

export interface Aim extends Found {
  point: Point;
  /** Something was scrolled to get there. */
  scrolled: boolean;
  /** The page has done it without the pointer: chosen an option of a native list, or clicked by force. */
  done?: 'chosen' | 'scripted';
}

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

export interface ScrollingApi {
  scroll(locator: Locator | undefined, by: Point, unit: 'px' | 'screens'): Scrolled;
  scrollTo(locator: Locator): Found & { point: Point };
  afterWheel(): void;
}

export interface DragApi {
  watchDrag(target: number): void;
  dragOutcome(target: number): { dropped: boolean; reacted: boolean };
}
