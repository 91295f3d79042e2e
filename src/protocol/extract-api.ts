/** The part of the page's contract that serves `extract`. A document has one list open at a time. */
import type { Found, Locator } from './page-api.ts';

export interface Cell {
  /** The same for all cells of a column: a number that orders the columns, or else the place within the record. */
  key: number | string;
  text: string;
  links?: string[];
  /** It holds only a button or a checkbox. */
  control?: true;
}

/** How to find a list again, after a redraw or on the next page. */
export interface ListShape {
  /** The tags down to the element that holds the list, and which of the elements with that path it is. */
  path: string;
  nth: number;
  /** The path from there to a record, and the class of most records. A table has neither. */
  records?: { path: string; className: string };
  /** Its first record names the columns. */
  hasHeaderRecord?: boolean;
}

export interface ListChoice {
  shape: ListShape;
  size: number;
  /** Other lists of some size, with refs. */
  others: string[];
}

export interface ListProgress {
  /** Records that have been read whole. */
  count: number;
  /** These count up as records or cells are met for the first time, and as those in sight change. */
  additions: number;
  changes: number;
  /** Some of what is in sight looks like a placeholder. */
  hasPlaceholders: boolean;
  /** A timer that the last scroll set is still to fire. */
  hasTimers: boolean;
  showsBusy: boolean;
}

/** Stands for a page's records. */
export interface Digest {
  count: number;
  hash: number;
}

export interface ListContent {
  rows: Cell[][];
  names: [key: Cell['key'], name: string][];
  digest: Digest;
  /** How many records the list says that it has. */
  total?: number;
  /** What shows that records or cells were missed. */
  gap?: string;
  /** Controls beside the list that may bring more records, with refs, and whether there are any at all. */
  pagers: string[];
  hasControls: boolean;
  /** A link leads to the page with the next number. */
  linksOn: boolean;
}

export interface ExtractApi {
  /** The largest list in the element or the document, else the one that the element is in. */
  chooseList(locator?: Locator): ListChoice | undefined;
  /** Returns whether the list is there. */
  openList(shape: ListShape, reveal?: boolean): boolean;
  /** Scrolls to the start, and returns whether it was elsewhere. Records are kept from the first call that says no. */
  rewindList(): boolean;
  /** Scrolls a step on, unless it is at the end. */
  scrollList(): ListProgress & { moved: boolean };
  readList(): ListProgress;
  /** The records, without those at the start that `known` stands for. Scrolls back to where the list was. */
  closeList(known?: Digest): ListContent;
  /** Of the records that are drawn now. */
  peekList(shape: ListShape): Digest | undefined;
  nextControl(locator: Locator): Found & { usable: boolean };
}
