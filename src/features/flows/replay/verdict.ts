/** Compares a run with its recording, giving the page a moment where that could still change the outcome. */
import type { Tab } from '../../../browser/tabs/tab.ts';
import type { Task } from '../../../base/task.ts';
import type { FeatureHost } from '../../../session/feature.ts';
import { compare, type Difference, type Observation } from './compare.ts';
import type { RequestLog } from '../request-log.ts';

/** For a lacking request or redirect to come after all, or for a new request to show itself a poll. */
export const LINGER_MS = 2000;
/** That time begins when the pages have loaded, which may take this long. */
export const LOAD_MS = 20_000;

export interface ReplayVerdict {
  observed: Observation;
  differences: Difference[];
}

export interface Run {
  session: FeatureHost;
  requestLog: RequestLog;
  task: Task;
  /** Those of the run, if not all. */
  tabs?: Tab[];
  observe(): Promise<Observation>;
}

export function isAnyTabLoading({ browser }: FeatureHost, tabs = browser.tabs): boolean {
  return tabs.some(
    ({ closed, frames }) =>
      !closed && (frames.main.navigation.pending !== undefined || frames.main.navigation.current.state !== 'loaded'),
  );
}

/** `mayPass` picks the differences that are worth waiting over. */
export async function judge(
  expected: Observation,
  { session, requestLog, task, observe, tabs }: Run,
  mayPass = ({ kind }: Difference): boolean => kind === 'url' || kind === 'removed' || kind === 'added',
): Promise<ReplayVerdict> {
  const { changed } = session.browser.activity;
  const began = performance.now();
  let deadline = began + LINGER_MS;
  const left = (): number => Math.max(0, deadline - performance.now());
  const progress = (): string => [requestLog.requests.at(-1)?.id, ...session.browser.tabs.map(({ url }) => url)].join();
  for (;;) {
    await changed.until(() => requestLog.isAnswered, task, left());
    const before = progress();
    const observed = await observe();
    const differences = compare(expected, observed);
    if (!differences.some(mayPass)) return { observed, differences };
    const hasMoved = (): boolean => progress() !== before;
    const loadLeft = began + LOAD_MS - performance.now();
    if (loadLeft > 0 && isAnyTabLoading(session, tabs)) {
      await changed.until(() => hasMoved() || !isAnyTabLoading(session, tabs), task, loadLeft);
      deadline = performance.now() + LINGER_MS;
    } else if (left() === 0) return { observed, differences };
    else await changed.until(hasMoved, task, left());
  }
}
