/** Tells the requests that a step made from those that the page would have made anyway. */
import type { CapturedRequest } from '../devtools/network/request.ts';
import { addressOf, isOnInterval } from '../devtools/network/routine.ts';
import type { Exchange } from './flow.ts';

export interface Sighting {
  request: CapturedRequest;
  /** No command was running. */
  late: boolean;
}

/** Hindsight knows more than capture did: a poll's first turns look like any request until it comes round by itself. */
export function timingsOf(sightings: Sighting[]): Map<CapturedRequest, Exchange['timing']> {
  const timings = new Map<CapturedRequest, Exchange['timing']>();
  for (const [series, all] of Map.groupBy(sightings, ({ request }) => seriesOf(request))) {
    const own = all.map(ownTiming);
    const recurs = series !== undefined && (own.includes('polled') || (all.length > 1 && own.includes('late')));
    all.forEach(({ request }, index) => timings.set(request, recurs ? 'polled' : own[index]));
  }
  return timings;
}

/** The address and the code up to the timer or `await` that led to it. Nothing for a request made with no wait. */
function seriesOf(request: CapturedRequest): string | undefined {
  const { stack, type } = request;
  const wait = stack.findIndex(({ async }) => async);
  return wait < 0 || type === 'Document' ? undefined : addressOf(request) + JSON.stringify(stack.slice(0, wait + 1));
}

function ownTiming({ request, late }: Sighting): Exchange['timing'] {
  if (request.type === 'Document') return late ? 'late' : undefined;
  if (request.ambient || isOnInterval(request) || reschedulesItself(request)) return 'polled';
  if (late) return 'late';
  return request.stack.some(({ async }) => async === 'setTimeout') ? 'delayed' : undefined;
}

/** A function that runs on a timer which it set itself is a poll, even at its first repeat. */
function reschedulesItself({ stack }: CapturedRequest): boolean {
  const timer = stack.findIndex(({ async }) => async === 'setTimeout');
  const { functionName, url } = stack[timer - 1] ?? {};
  return (
    Boolean(functionName) && stack.slice(timer).some((each) => each.functionName === functionName && each.url === url)
  );
}
