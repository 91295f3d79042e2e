import type { Tab } from '../../../browser/tabs/tab.ts';
import { Signal } from '../../../base/signal.ts';
import type { Task } from '../../../base/task.ts';
import type { Network } from '../network.ts';
import { isLongPoll } from './polling.ts';
import type { CapturedRequest } from './request.ts';

export const QUIET_MS = 500;
const NEVER_AWAITED = /^(EventSource|Media|Ping|CSPViolationReport)$/;

/** The requests of a tab that will end, as against its streams and polls, which never do. */
export class Traffic implements Disposable {
  /** The last one to begin while this was watching. */
  latest?: CapturedRequest;

  readonly #changed = new Signal();
  readonly #subscriptions = new DisposableStack();

  constructor(
    private readonly network: Network,
    private readonly tab: Tab,
  ) {
    this.#subscriptions.use(network.started.on((request) => this.#counts(request) && (this.latest = request)));
    for (const signal of [network.started, network.responded, network.finished])
      this.#subscriptions.use(signal.on(() => this.#changed.emit()));
  }

  get pending(): CapturedRequest[] {
    return [...this.network.inFlight].filter((request) => this.#counts(request));
  }

  /** The long polls, and any other poll that the server has held for as long as a quiet lasts. */
  get held(): CapturedRequest[] {
    const since = performance.now() - QUIET_MS;
    return [...this.network.inFlight].filter(
      (request) =>
        request.tab === this.tab &&
        request.isApi &&
        !request.isStream &&
        (request.startedAt <= since || isLongPoll(request)),
    );
  }

  /** Whether a quiet came in time. It is counted from now, since a page that looks idle may be about to ask for more. */
  async quiet(task: Task, waitMs: number): Promise<boolean> {
    const length = Math.min(QUIET_MS, waitMs / 2);
    const deadline = performance.now() + waitMs;
    const left = (): number => deadline - performance.now();
    const isIdle = (): boolean => !this.network.inFlight.values().some((request) => this.#counts(request));
    while (left() > length) {
      // No event reports that a request has now been held for long enough.
      if (!(await this.#changed.until(isIdle, task, Math.min(left(), QUIET_MS)))) continue;
      if (left() < length) break;
      const { latest } = this;
      const changed = await this.#changed.until(() => this.latest !== latest, task, length);
      this.tab.requireOpen();
      if (!changed) return true;
    }
    return false;
  }

  #counts(request: CapturedRequest): boolean {
    const { tab, isStream, type, url, repeat } = request;
    if (tab !== this.tab || isStream || NEVER_AWAITED.test(type) || url.endsWith('/favicon.ico')) return false;
    return repeat !== 'paced' && !isLongPoll(request);
  }

  [Symbol.dispose](): void {
    this.#subscriptions.dispose();
  }
}
