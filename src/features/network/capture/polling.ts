/**
 * Tells the requests that a page makes by itself from those that an action may have started. No protocol event says
 * which, so this goes by their stacks, their times and what they send. In doubt, a request is the action's.
 */
import { isLoading, type PageLoad } from '../../shared/pages.ts';
import type { CapturedRequest } from './request.ts';

/** A request that starts this soon after the answer to the last one was waiting for it. */
export const AT_ONCE_MS = 100;
const LONG_POLL_MS = 3000;
const MAX_SERIES = 1000;
/** A timer that an action started is the page's own after this many turns. */
const MAX_ACTION_TURNS = 10;

/** The latest of the requests that one piece of code makes to one address. */
interface Turn {
  request: CapturedRequest;
  /** Each query parameter, and under the empty name the body's hash. */
  parts: Map<string, unknown>;
  /** Since the turn before. */
  changed: string[];
  period: number;
  /** How many in a row no action has prompted. */
  unprompted: number;
  /** The parts that have changed unprompted: cursors, clocks and tokens. */
  varying: Set<string>;
}

const turnsByPage = new WeakMap<PageLoad, Map<string, Turn>>();

/** The method and the URL without its query, where polls keep their cursors and clocks. */
export function addressOf({ method, url }: CapturedRequest): string {
  return `${method} ${url.split('?', 1)[0]}`;
}

/** A loop's stack grows with each turn, so only the code that asked, and the code that scheduled it, tell it. */
export function seriesOf(request: CapturedRequest): string {
  const { stack, operation } = request;
  const [, second] = stack.flatMap(({ async }, index) => (async ? index : []));
  return `${addressOf(request)} ${operation} ${JSON.stringify(stack.slice(0, second))}`;
}

export function isOnTimer({ stack }: CapturedRequest): boolean {
  return stack.some(({ async }) => async === 'setTimeout');
}

/** Its stack shows an interval, or a function that runs on a timer which it set itself. */
export function isOnLoop({ stack }: CapturedRequest): boolean {
  const timers = stack.filter(({ async }) => async === 'setTimeout');
  const first = stack.findIndex(({ async }) => async === 'setTimeout');
  const { functionName, url } = stack[first - 1] ?? {};
  return (
    stack.some(({ async }) => async === 'setInterval') ||
    timers.slice(1).some((timer) => Bun.deepEquals(timer, timers[0])) ||
    (Boolean(functionName) && stack.slice(first).some((each) => each.functionName === functionName && each.url === url))
  );
}

/** It asked again at once, and the server holds it, or held the one before. */
export function isLongPoll(request: CapturedRequest): boolean {
  const isHeld = (each?: CapturedRequest): boolean =>
    each?.repeat === 'chained' && (each.respondedAt ?? performance.now()) - each.startedAt >= LONG_POLL_MS;
  return isHeld(request) || (request.repeat === 'chained' && isHeld(request.previous?.deref()));
}

/** Sets `previous`, `repeat` and `ambient`. Call it once for each call of an API, as it starts. */
export function classify(request: CapturedRequest, body: Uint8Array | string): void {
  const { page, stack, startedAt, method, url, operation } = request;
  if (!page) return;
  const turns = turnsByPage.getOrInsertComputed(page, () => new Map());
  if (turns.size > MAX_SERIES) turns.clear();
  // The first turn of a loop has another stack than the rest, and only its call site in common.
  const [site, series] = [`${addressOf(request)} ${operation} at ${JSON.stringify(stack[0])}`, seriesOf(request)];
  const [previous, known] = [turns.get(site)?.request, turns.get(series)];
  const last = known && startedAt - (known.request.endedAt ?? startedAt) <= known.period * 3 + 1000 ? known : undefined;
  const { lastBeganAt: actedAt, runningSince: actingSince } = page.tab.action;
  const isRead = method === 'GET' || Boolean(operation?.startsWith('query'));
  const isLoop = isOnLoop(request);

  const parts = new Map<string, unknown>([...(URL.parse(url)?.searchParams ?? []), ['', Bun.hash(body)]]);
  const changed = [...parts.keys(), ...(last?.parts.keys() ?? [])].filter(
    (key) => parts.get(key) !== last?.parts.get(key),
  );
  const period = startedAt - (known?.request.startedAt ?? -Infinity);
  const isOnBeat = last && isLoop && isRead && Math.abs(period / last.period - 1) < 0.1;
  const isUnprompted = last && (last.request.startedAt > actedAt || isOnBeat);
  // A part varies by itself if it changed in two turns running, or with no action for two turns.
  const learnt = changed.filter(
    (key) => isUnprompted && (last.changed.includes(key) || last.request.startedAt - last.period > actedAt),
  );
  const varying = new Set([...(last?.varying ?? []), ...learnt]);
  const isUsual = changed.every((key) => varying.has(key));
  const unprompted = isUnprompted && isUsual ? last.unprompted + 1 : 0;
  const turn = { request, parts, changed: last ? changed : [], period, unprompted, varying };
  turns.set(site, turn).set(series, turn);
  request.previous = previous && new WeakRef(previous);

  const wentOn = isUsual && last?.request.ambient === true;
  const answeredAt = previous?.status === undefined ? -Infinity : (previous.endedAt ?? startedAt);
  const isChained = startedAt - answeredAt <= AT_ONCE_MS && (isLoop || !isOnTimer(request));
  const isPaced = isLoop || !isChained || (method === 'GET' && url === previous?.url);
  if (actingSince === undefined || isLoading(page)) {
    const recurs = wentOn || (isLoop ? unprompted >= 1 : unprompted >= 2 && last?.request.status !== undefined);
    request.repeat = isPaced && recurs ? 'paced' : isChained ? 'chained' : undefined;
  } else if (isLoop && (wentOn || unprompted >= (last && last.request.startedAt < actedAt ? 1 : MAX_ACTION_TURNS))) {
    request.repeat = 'paced';
  } else if (isChained && previous && (previous.repeat || previous.startedAt < actingSince)) {
    if (wentOn || answeredAt >= actingSince) request.repeat = isPaced && wentOn ? 'paced' : 'chained';
  }
  // A chain may be a job's writes, or the pages of a list that is loading.
  const isLongPolling = request.repeat === 'chained' && isRead && (wentOn || unprompted > 0) && !isLoading(page);
  request.ambient = request.repeat === 'paced' || isLongPolling;
}
