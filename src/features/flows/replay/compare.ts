/** The differences that matter between what a flow recorded and what a run did. */
import { changedFields, mergeFields } from '../fields.ts';
import { anyAnchorId, type Exchange, type Expectation, type Fields, type Flow } from '../flow.ts';
import { pairVariants, routeOf, withoutQuery } from '../variants.ts';

export interface Difference {
  /** From 1. Absent for what a page asked for by itself. */
  step?: number;
  kind: 'added' | 'removed' | 'count' | 'status' | 'field' | 'error' | 'url' | 'failed';
  text: string;
  request?: string;
  field?: string;
}

/** What each step caused, and what happened beside them. A step that is `undefined` is not compared. */
export interface Observation {
  steps: (Expectation | undefined)[];
  background: Exchange[];
}

type Placed = Exchange & { step?: number };

const PARTS = { query: 'query', sent: 'request body', got: 'response body' } as const;
/** Asking twice changes nothing, and caches and frameworks do so as they please. */
export const READS = /^(GET|HEAD) | query\b/;

const MAY_BE_POLL = '(it came late or on a timer, so it may be a poll that the recording was too short to see)';

export function expectedOf({ steps, background = [] }: Flow): Observation {
  return { steps: steps.map(({ expect }) => expect), background };
}

export function compare(recorded: Observation, run: Observation): Difference[] {
  const compared = (_: unknown, index: number): boolean => recorded.steps[index] !== undefined;
  const steps = run.steps.map((step, index) => (compared(step, index) ? step : undefined));
  const came = exchangesOf({ ...run, steps });
  const nameOf = pairVariants(
    { steps: exchangesOf({ ...recorded, background: [] }), background: recorded.background },
    came,
  );
  const [expected, seen] = [byEndpoint(exchangesOf(recorded), nameOf), byEndpoint(came, nameOf)];
  const differences = [...new Set([...expected.keys(), ...seen.keys()])].flatMap((request) =>
    compareEndpoint(request, expected.get(request) ?? [], seen.get(request) ?? []),
  );
  const wasCutOff = ({ kind, step = 0, request = '' }: Difference): boolean =>
    kind === 'added' &&
    recorded.steps[step - 1]?.partial === true &&
    READS.test(request) &&
    !seen.get(request)?.some(({ status = [] }) => status.some((each) => Number(each) >= 400));
  return [
    ...differences.filter((each) => !wasCutOff(each)),
    ...newErrors(recorded.steps, steps),
    ...otherEnd(recorded.steps, run.steps),
  ].toSorted(byStep);
}

export function byStep(a: Difference, b: Difference): number {
  return (a.step ?? Number.MAX_VALUE) - (b.step ?? Number.MAX_VALUE);
}

/** The failed requests and the errors that `next` expects and `before` did not. */
export function newFailures(before: Observation, next: Observation): string[] {
  const failuresOf = (observation: Observation): string[] =>
    exchangesOf(observation).flatMap(({ request, status = [] }) =>
      status.filter((each) => each === 'failed' || Number(each) >= 400).map((each) => `${routeOf(request)} ${each}`),
    );
  const errorsOf = ({ steps }: Observation): Set<string> => new Set(steps.flatMap((step) => step?.errors ?? []));
  const known = new Set(failuresOf(before));
  return [
    ...new Set(failuresOf(next).filter((each) => !known.has(each) && !known.has(withoutQuery(each)))),
    ...errorsOf(next).difference(errorsOf(before)),
  ];
}

function exchangesOf({ steps, background }: Observation): Placed[] {
  const inSteps = steps.flatMap((step, index) => step?.requests?.map((each) => ({ ...each, step: index + 1 })) ?? []);
  return [...inSteps, ...background];
}

/** One entry for each step in which an endpoint was asked. */
function byEndpoint(all: Placed[], nameOf: (request: string) => string): Map<string, Placed[]> {
  const groups = [...Map.groupBy(all, ({ request }) => nameOf(request))];
  return new Map(
    groups.map(([request, own]) => [
      request,
      [...Map.groupBy(own, ({ step }) => step)].map(([step, some]) => ({ ...mergeExchanges(some), request, step })),
    ]),
  );
}

function compareEndpoint(request: string, expected: Placed[], seen: Placed[]): Difference[] {
  const about = (step: number | undefined, kind: Difference['kind'], text: string): Difference => ({
    step,
    kind,
    request,
    text,
  });
  const removed = ({ step }: Placed): Difference => about(step, 'removed', `request removed: ${request}`);
  const added = ({ step, status = [], timing }: Placed): Difference =>
    about(step, 'added', [`request added: ${request}`, ...status, ...(timing ? [MAY_BE_POLL] : [])].join(' '));
  const inBackground = (all: Placed[]): boolean => all.some(({ step }) => step === undefined);

  // Whether a poll shows up at all depends on how long the run took, and its first turn may look like a step's own.
  const isPoll = READS.test(request) && seen.some(({ timing }) => timing === 'polled');
  if (expected.length === 0) return seen.filter(({ timing }) => !isPoll && timing !== 'polled').map(added);
  const required = expected.filter(({ step, timing }) => step !== undefined && !(timing && inBackground(expected)));
  if (seen.length === 0) return required.map(removed);

  const differences: Difference[] = [];
  const repeats = inBackground([...expected, ...seen]);
  const inStep = (all: Placed[], { step }: Placed): Placed | undefined => all.find((each) => each.step === step);
  // A request may slip into the next step. It is lost or new only if the total says so too.
  const surplus = total(seen) - total(expected);
  const counted = !READS.test(request) && [...expected, ...seen].every(({ timing }) => !timing);
  if (counted || !repeats) {
    // A debounce makes one request of two steps' when they follow closely.
    const lackingIn = (others: Placed[], all: Placed[]): Placed[] =>
      all.filter(
        (each) =>
          !inStep(others, each) &&
          !(each.timing === 'delayed' && others.some(({ step = 0, timing }) => timing && step > (each.step ?? 0))),
      );
    if (surplus < 0) differences.push(...lackingIn(seen, expected).map(removed));
    if (surplus > 0) differences.push(...lackingIn(expected, seen).map(added));
  }
  for (const now of seen) {
    const was = inStep(expected, now);
    const [before, after] = [was?.times ?? 1, now.times ?? 1];
    if (counted && was && surplus !== 0 && before !== after)
      differences.push(about(now.step, 'count', `${request}: sent ${timesText(after)}, was ${timesText(before)}`));
    const sampled = !was || [was, now].some(({ timing }) => timing === 'polled' || timing === 'late');
    differences.push(...changes(sampled || !was ? mergeExchanges(expected) : was, now, sampled));
  }
  return differences;
}

const total = (all: Exchange[]): number => all.reduce((sum, { times = 1 }) => sum + times, 0);
const timesText = (times: number): string => (times === 1 ? 'once' : `${times} times`);

/** Several requests to one endpoint as one entry. */
export function mergeExchanges(all: Exchange[]): Exchange {
  const [{ request, type }] = all as [Exchange];
  const status = [...new Set(all.flatMap((each) => each.status ?? []))].toSorted((a, b) =>
    `${a}`.localeCompare(`${b}`),
  );
  const timing = (['polled', 'late', 'delayed'] as const).find((word) => all.some((each) => each.timing === word));
  const times = total(all);
  const queries = all.some(({ query }) => query) ? all.map(({ query = NO_QUERY }) => query) : [];
  return {
    request,
    type,
    status: status.length > 0 ? status : undefined,
    times: times > 1 && timing !== 'polled' ? times : undefined,
    timing,
    query: mergeFields(queries),
    sent: mergeFields(all.map(({ sent }) => sent)),
    got: mergeFields(all.map(({ got }) => got)),
  };
}

const NO_QUERY: Fields = { $: 'query' };

function changes(was: Exchange, now: Placed, sampled: boolean): Difference[] {
  const { request, step } = now;
  const differences: Difference[] = [];
  const otherStatus = was.status && now.status?.some((status) => !was.status?.includes(status));
  if (otherStatus) {
    const text = `${request}: status ${now.status?.join(', ')}, was ${was.status?.join(', ')}`;
    differences.push({ step, kind: 'status', request, text });
  }
  for (const [part, where] of Object.entries(PARTS) as [keyof typeof PARTS, string][]) {
    const [before, after] = [was, now].map((each) => each[part] ?? (part === 'query' ? NO_QUERY : undefined));
    // An error's body is not expected to look like an answer's.
    if (!before || !after || (part === 'got' && otherStatus)) continue;
    for (const { field, was: from, now: to } of changedFields(before, after, sampled)) {
      const what = !field
        ? `${where} is ${to}, was ${from}`
        : from && to
          ? `${where} field ${field} is ${to}, was ${from}`
          : `${where} field ${field} (${from ?? to}) ${from ? 'dropped' : 'added'}`;
      differences.push({ step, kind: 'field', request, field, text: `${request}: ${what}` });
    }
  }
  return differences;
}

function newErrors(recorded: Observation['steps'], run: Observation['steps']): Difference[] {
  const known = new Set(recorded.flatMap((step) => step?.errors ?? []));
  return run.flatMap((step, index) =>
    (step?.errors ?? []).flatMap((message): Difference[] => {
      if (known.has(message)) return [];
      known.add(message);
      return [{ step: index + 1, kind: 'error', text: `new error: ${message}` }];
    }),
  );
}

/** Only the last address counts, since a redirect may come a step early or late. It is laid to the step that went astray. */
function otherEnd(recorded: Observation['steps'], run: Observation['steps']): Difference[] {
  const urlAfter = (steps: Observation['steps'], count: number): string | undefined =>
    steps.slice(0, count).findLast((step) => step?.url)?.url;
  const differs = (count: number): boolean => {
    const [was, now] = [urlAfter(recorded, count), urlAfter(run, count)];
    return was !== undefined && was !== now && was !== anyAnchorId(now ?? '');
  };
  let step = recorded.length;
  if (!recorded.at(-1) || !differs(step)) return [];
  const text = `ends at ${urlAfter(run, step)}, was ${urlAfter(recorded, step)}`;
  while (differs(step - 1)) step--;
  return [{ step, kind: 'url', text }];
}
