/** Compares a run with its recording, giving the page a moment where that could still change the outcome. */
import type { Task } from '../../../base/task.ts';
import type { FeatureHost } from '../../../session/feature.ts';
import { compare, type Difference, type Observation } from './compare.ts';
import type { RequestLog } from '../request-log.ts';

/** For a lacking request or redirect to come after all, or for a new request to show itself a poll. */
const LINGER_MS = 2000;

export interface ReplayVerdict {
  observed: Observation;
  differences: Difference[];
}

export interface Run {
  session: FeatureHost;
  requestLog: RequestLog;
  task: Task;
  observe(): Promise<Observation>;
}

export async function judge(
  expected: Observation,
  { session, requestLog, task, observe }: Run,
): Promise<ReplayVerdict> {
  const { changed } = session.browser.activity;
  const deadline = performance.now() + LINGER_MS;
  const left = (): number => Math.max(0, deadline - performance.now());
  const mayPass = ({ kind }: Difference): boolean => kind === 'url' || kind === 'removed' || kind === 'added';
  const progress = (): string => [requestLog.requests.at(-1)?.id, ...session.browser.tabs.map(({ url }) => url)].join();
  for (;;) {
    await changed.until(() => requestLog.isAnswered, task, left());
    const before = progress();
    const observed = await observe();
    const differences = compare(expected, observed);
    if (left() === 0 || !differences.some(mayPass)) return { observed, differences };
    await changed.until(() => progress() !== before, task, left());
  }
}
