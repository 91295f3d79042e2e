import type { Tab } from '../../browser/tab.ts';
import { Signal } from '../../core/signal.ts';
import type { Task } from '../../core/task.ts';
import type { Network } from './network.ts';
import type { CapturedRequest } from './request.ts';
import { addressOf, ASKS_AGAIN_WITHIN, isOnInterval } from './routine.ts';

export const QUIET_FOR = 500;
const NEVER_AWAITED = /^(EventSource|Media|Ping|CSPViolationReport)$/;
/** How long a request is open before it is taken for a long poll: one that is named so, and one in a loop. */
const HELD_FOR = { named: 1000, looping: 3000 };
const NAMED_A_POLL = /(\b|_|long)poll(ing)?(\b|_)|\bcometd?\b/i;

/** The requests of a tab that will end, as against its streams and polls, which never do. */
export class Traffic implements Disposable {
  /** The last one to begin while this was watching. */
  latest?: CapturedRequest;
  /** By address, the latest request of each. */
  readonly #longPolls = new Map<string, CapturedRequest>();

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
    const since = performance.now() - QUIET_FOR;
    const open = this.network.inFlight
      .values()
      .filter(({ tab, isApi, isStream, startedAt }) => tab === this.tab && isApi && !isStream && startedAt <= since);
    return [...new Set([...this.#longPolls.values(), ...open])];
  }

  /** Whether a quiet came in time. It is counted from now, since a page that looks idle may be about to ask for more. */
  async quiet(task: Task, patience: number): Promise<boolean> {
    const length = Math.min(QUIET_FOR, patience / 2);
    const deadline = performance.now() + patience;
    const left = (): number => deadline - performance.now();
    const isIdle = (): boolean => !this.network.inFlight.values().some((request) => this.#counts(request));
    while (left() > length) {
      // No event tells that a request has now been held for long enough.
      if (!(await this.#changed.until(isIdle, task, Math.min(left(), QUIET_FOR)))) continue;
      if (left() < length) break;
      const { latest } = this;
      const stirred = await this.#changed.until(() => this.latest !== latest, task, length);
      this.tab.requireOpen();
      if (!stirred) return true;
    }
    return false;
  }

  #counts(request: CapturedRequest): boolean {
    const { tab, isStream, isApi, type, url } = request;
    if (tab !== this.tab || isStream || NEVER_AWAITED.test(type) || url.endsWith('/favicon.ico')) return false;
    return !isOnInterval(request) && !(isApi && (this.#isLongPoll(request) || isPoll(request)));
  }

  #isLongPoll(request: CapturedRequest): boolean {
    const address = `${addressOf(request)} ${request.operation}`;
    const held = performance.now() - request.startedAt;
    const isHeld =
      this.#longPolls.has(address) ||
      (held >= HELD_FOR.named && NAMED_A_POLL.test(request.url)) ||
      (held >= HELD_FOR.looping && (request.ambient || pauseBefore(request) < ASKS_AGAIN_WITHIN));
    if (isHeld) this.#longPolls.set(address, request);
    return isHeld;
  }

  [Symbol.dispose](): void {
    this.#subscriptions.dispose();
  }
}

/** A chain of requests moves on at once to a new address, and is waited for. A poll asks the same again, or pauses. */
function isPoll(request: CapturedRequest): boolean {
  const { ambient, page, stack, method, url } = request;
  const previous = request.previous?.deref();
  const isLoading = page !== undefined && page.startedAt >= (page.tab.actingSince ?? Infinity);
  if (!previous || !(ambient || isLoading)) return false;
  return (
    (method === 'GET' && url === previous.url) ||
    stack.filter(({ async }) => async === 'setTimeout').length > 1 ||
    Math.min(pauseBefore(request), pauseBefore(previous)) >= ASKS_AGAIN_WITHIN
  );
}

/** Since the answer to the one before. Not a number for the first of its kind, or when that had no answer yet. */
function pauseBefore({ previous, startedAt }: CapturedRequest): number {
  const { respondedAt = Infinity, endedAt = Infinity } = previous?.deref() ?? {};
  return respondedAt <= startedAt ? Math.max(0, startedAt - endedAt) : NaN;
}
