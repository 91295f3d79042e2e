import type { Tab } from '../../browser/tabs/tab.ts';
import type { PageLoad } from '../shared/pages.ts';
import type { Stack } from '../source-maps/position.ts';

export type Level = 'debug' | 'log' | 'info' | 'warning' | 'error';

/** A console line, an uncaught error or one of the browser's own remarks. Nothing in it is masked. */
export interface ConsoleMessage {
  id: string;
  /** Both are absent for workers that serve many tabs. */
  tab?: Tab;
  page?: PageLoad;
  level: Level;
  /** The console method, or `exception`, `issue`, `compile`, or the part of the browser that spoke, such as `network`. */
  type: string;
  /** An exception or a rejection that nothing handled. */
  uncaught: boolean;
  text: string;
  /** Each argument as text, where that says more than `text`. */
  args?: string[];
  stack: Stack;
  /** A compile error's place and source line, for which there is no stack. */
  source?: string;
  /** The browser's id of the request that it is about. */
  requestId?: string;
  /** Its objects came too fast to be read in depth. */
  shallow?: boolean;
  /** The kind of worker that wrote it. */
  worker?: string;
  count: number;
  /** The count when a command last showed it. */
  shown?: number;
  /** Of the last repeat, by `performance.now()`. */
  at: number;
  /** Of the first, in milliseconds since the epoch. */
  time: number;
  /** Resolves once objects have been read in depth, and `text` is final. */
  reading?: Promise<void>;
}
