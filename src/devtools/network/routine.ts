/** Tells the requests that a page makes by itself from those that an action started. No protocol event says which. */
import type { PageLoad } from '../pages.ts';
import type { CapturedRequest } from './request.ts';

/** A long poll asks again within this many milliseconds of its answer. */
export const ASKS_AGAIN_WITHIN = 100;
const MOST_SERIES = 500;
/** An interval that an action started is the page's own after this many turns. */
const OWN_TURNS = 10;

/** The requests that one piece of code has made to one address. */
interface Series {
  last: CapturedRequest;
  /** The action that was running at the last one. */
  action?: number;
  /** How many in a row came outside any action, or within that one. */
  run: number;
  /** Between the last two. */
  period: number;
}

interface Seen {
  series: Map<string, Series>;
  /** By address and call site alone, since the first turn of a loop has another stack than the rest. */
  lastByAddress: Map<string, CapturedRequest>;
  /** By the code that set each: the action in which it first asked, and how often it has. */
  intervals: Map<string, { action?: number; turns: number }>;
}

const seenByPage = new WeakMap<PageLoad, Seen>();

/** The method and the URL without its query, where polls keep their cursors and clocks. */
export function addressOf({ method, url }: CapturedRequest): string {
  return `${method} ${url.split('?', 1)[0]}`;
}

export function isOnInterval({ stack }: CapturedRequest): boolean {
  return stack.some(({ async }) => async === 'setInterval');
}

/** Call it once for each request, as it starts. It also links the request to the one before. */
export function isRoutine(request: CapturedRequest): boolean {
  const { page, stack, startedAt } = request;
  if (!page) return true;
  const seen = seenByPage.getOrInsertComputed(page, () => ({
    series: new Map(),
    lastByAddress: new Map(),
    intervals: new Map(),
  }));
  if (seen.series.size > MOST_SERIES) seenByPage.delete(page);
  const action = page.tab.actingSince;
  if (isOnInterval(request)) {
    const setter = JSON.stringify(stack.find(({ async }) => async === 'setInterval'));
    const interval = seen.intervals.getOrInsert(setter, { action, turns: 0 });
    return (
      action === undefined || action < page.startedAt || interval.action !== action || ++interval.turns > OWN_TURNS
    );
  }
  const address = `${addressOf(request)} ${request.operation} ${JSON.stringify(stack[0])}`;
  const before = seen.lastByAddress.get(address);
  seen.lastByAddress.set(address, request);
  request.previous = before && new WeakRef(before);

  // A loop's stack grows with each turn, so only the code that asked, and the code that scheduled it, tell it.
  const cut = stack.findIndex(({ async }, index) => async && stack.slice(0, index).some((frame) => frame.async));
  const key = address + JSON.stringify(cut < 0 ? stack : stack.slice(0, cut));
  const known = seen.series.get(key);
  const period = startedAt - (known?.last.startedAt ?? -Infinity);
  const series = known && startedAt - (known.last.endedAt ?? startedAt) <= known.period * 3 + 1000 ? known : undefined;
  seen.series.set(key, { last: request, action, period, run: series && series.action === action ? series.run + 1 : 1 });

  const isDeferred = stack.some(({ async }) => async);
  if (action !== undefined && isDeferred && before && asksAgain(before, request, action)) return true;
  // Code without a URL was run by `eval`.
  if (!series || (!isDeferred && stack.at(-1)?.url === '')) return false;
  const onTimer = stack.some(({ async }) => async === 'setTimeout');
  if (series.last.ambient) return isDeferred || action === undefined || series.action === undefined;
  if (series.action === undefined) return onTimer || series.run >= 2;
  return onTimer && series.run >= 2;
}

/** The one before was not this action's, and was answered just now. */
function asksAgain(before: CapturedRequest, { startedAt }: CapturedRequest, action: number): boolean {
  const { status, endedAt = startedAt } = before;
  if (status === undefined || endedAt < action || startedAt - endedAt > ASKS_AGAIN_WITHIN) return false;
  return before.ambient || before.startedAt < action;
}
