/** Tells the requests that a step made from those that the page would have made anyway. */
import { isOnLoop, isOnTimer, seriesOf } from '../network/capture/polling.ts';
import type { CapturedRequest } from '../network/capture/request.ts';
import type { Exchange } from './flow.ts';

export interface RequestTiming {
  request: CapturedRequest;
  /** Calls through one wrapper to one path are no series when they go to different routes. */
  route: string;
  /** No command was running. */
  late: boolean;
}

/** Hindsight knows more than capture did: a poll's first turns look like any request until it comes round by itself. */
export function timingsOf(requests: RequestTiming[]): Map<CapturedRequest, Exchange['timing']> {
  const timings = new Map<CapturedRequest, Exchange['timing']>();
  const isDeferred = ({ type, stack }: CapturedRequest): boolean =>
    type !== 'Document' && stack.some(({ async }) => async);
  for (const [series, all] of Map.groupBy(
    requests,
    ({ request, route }) => isDeferred(request) && route + seriesOf(request),
  )) {
    const own = all.map(ownTiming);
    const recurs = series && (own.includes('polled') || (all.length > 1 && own.includes('late')));
    all.forEach(({ request }, index) => timings.set(request, recurs ? 'polled' : own[index]));
  }
  return timings;
}

function ownTiming({ request, late }: RequestTiming): Exchange['timing'] {
  if (request.type === 'Document') return late ? 'late' : undefined;
  if (request.ambient || isOnLoop(request)) return 'polled';
  if (late) return 'late';
  return isOnTimer(request) ? 'delayed' : undefined;
}
