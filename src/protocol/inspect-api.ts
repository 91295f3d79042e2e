/** The part of the page's contract that serves `read`, `styles`, `why` and file transfers. */
import type { ElementInfo, Found, Locator, Point } from './page-api.ts';

/** The function by which a document says that it has asked for a download, which no protocol event does. */
export const DOWNLOAD_BINDING = 'pagehandDownload';

/** What a document shows, with only the elements that mean something to a reader. */
export type Content = string | ContentNode;

export interface ContentNode {
  /** An HTML tag name. A role or a style stands as the tag that means the same, and any other block as `p`. */
  tag: string;
  children: Content[];
  /** A link's address, a code block's language, a list's first number, a cell's span or a frame's element id. */
  detail?: string;
  /** Names a block's element to `sourceRecord`. */
  source?: number;
}

/** An `article` is the main content where the page is none. */
export type Extent = 'article' | 'main' | 'all';

export interface ContentOptions {
  extent: Extent;
  within?: Locator;
  withSources?: true;
}

export interface Match extends ElementInfo {
  /** As a snapshot would show it. */
  line: string;
  hidden?: true;
}

/** What the cascade needs to know of an element besides its rules. */
export interface StyleContext {
  writingMode: string;
  direction: string;
  /** Its ancestors, nearest first, each like `div#main`. */
  ancestors: string[];
}

/** One reason why an element cannot be seen or clicked. */
export interface Blocker {
  prevents: 'seeing' | 'clicking';
  /** A clause that names the culprit. */
  cause: string;
  /** The id of the element at fault, and those of its CSS properties that could be the cause. */
  culprit: number;
  properties: string[];
  /** It is this pseudo-element of the culprit that is at fault. */
  pseudo?: 'before' | 'after';
}

export interface Diagnosis extends Found {
  blockers: Blocker[];
  /** Where the pointer reaches it, in this document's viewport. */
  point?: Point;
  /** It is out of view until scrolled to. */
  scrolled: boolean;
}

export interface Overflow {
  screen: { width: number; height: number };
  isZoomedOut: boolean;
  /** `isContent`: its box fits, and its text does not. */
  culprits: (Found & { parent: number; reach: number; isContent: boolean })[];
}

export interface FileInput {
  multiple: boolean;
  accept: string;
  /** It takes a folder. */
  directory: boolean;
}

export interface FileInfo {
  name: string;
  size: number;
}

export interface InspectApi extends TransferApi {
  list(locator: Locator, most: number, reveal?: boolean): { total: number; matches: Match[] };
  /** `only` says what the content is, if some of the page's text is not in it. */
  content(options: ContentOptions): { content: Content[]; only?: Extent } | 'pdf' | 'needs-readability';
  /** The line of the record around a block of the last content, if it is in one. */
  sourceRecord(source: number): string | undefined;
  computedStyle(locator: Locator, property: string): string;
  styleContext(locator: Locator): Found & StyleContext;
  /** With a target that outlasts its ref, and the values of the document's secret fields. */
  identify(locator: Locator): Found & { locator: string; secretValues: string[] };
  /** Nothing for a page that fits its screen. */
  overflow(): Overflow | undefined;
  /** The text of a dev server's error overlay. */
  errorOverlay(): { text?: string; isHydrating: boolean };
  hydrated(): void;
  /** The longhands that each property sets. */
  longhands(properties: string[]): Record<string, string[]>;
  /** With `inner`, the element is the frame of the one asked about, which the pointer would reach at `point`. */
  diagnose(locator: Locator, inner?: { point?: Point }): Diagnosis;
}

export interface TransferApi {
  fileInput(id: number): FileInput;
  /** Starts listening for the files that the input is about to get. */
  expectFiles(id: number): void;
  /** What the input held when the page was told, and whether it still holds anything. */
  receivedFiles(id: number): { files?: FileInfo[]; kept: boolean };
  /** For a browser that cannot see our disk: adds to the file at `index`, or begins it. */
  addBytes(id: number, index: number, offset: number, base64: string): void;
  /** Gives the input the files whose bytes were added. */
  giveFiles(id: number, files: { name: string; type: string; lastModified: number }[]): void;

  /** A file input that the page cannot see. Given a path, it reads the browser's disk until it is closed. */
  spareInput(): number;
  /** In base64. */
  readFile(input: number, offset: number, length: number): string;
  /** Returns the file's size. */
  closeFile(input: number): number | undefined;
}
