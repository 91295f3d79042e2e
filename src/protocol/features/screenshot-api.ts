/** What screenshots and measurements need from a document. */
import type { Found, Locator, Point, Rect } from '../page-api.ts';

/** A box to draw on a picture, in the picture's pixels. */
export interface Tag extends Rect {
  text: string;
}

/** A picture to lay over another. */
export interface Patch extends Point {
  image: string;
}

export interface Drawing {
  patches: Patch[];
  tags: Tag[];
  /** Of the tags' lines and letters. */
  scale: number;
  type: string;
  /** From 0 to 1. */
  quality?: number;
}

export interface Posed extends Found {
  rect: Rect;
  /** The part that its scrolling ancestors let through. */
  shown: Rect;
}

export interface ScreenshotApi {
  /** Scrolls the element into view if need be, until `unpose`. */
  pose(locator: Locator): Posed;
  /** Returns whether there was one. */
  hideCaret(): boolean;
  /** For a picture that goes beyond the viewport. */
  hideScrollbar(): void;
  /** Has the parts drawn that `content-visibility: auto` leaves out while they are off screen. */
  showSkipped(): void;
  /** Undoes the four above. */
  unpose(): void;
  /** Scrolls to the images above `bottom` that wait to be seen, and back. Returns how many have not come in time. */
  loadLazyImages(bottom: number, waitMs: number): number;
  /** The element in the middle of the page that scrolls in its place, as in an app's shell. */
  innerScroller(): Found | null;
  /** The part of each element that can be seen; `null` for one that is hidden or covered. */
  seenBoxes(ids: number[]): (Rect | null)[];
  /** What seems to have moved the element down by this much: the nearest one of that height, before it or in it. */
  shiftSourceOf(id: number, distance: number): Found | null;
  /** Draws on a copy of a picture, in a canvas that never joins the page. All screenshots are base64. */
  drawOver(image: string, drawing: Drawing): string;
}

/** The global that `src/page/features/load-timers.ts` defines: a function that resolves once the page has no timer to wait for. */
export const LOAD_TIMERS = 'pagehandLoadTimers';
