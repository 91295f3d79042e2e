import type { Tab } from '../../browser/tabs/tab.ts';
import type { CapturedRequest } from '../network/capture/request.ts';
import { requestLine } from '../network/lines.ts';
import type { Network } from '../network/network.ts';

/** How long the page may stay busy without a new record. */
export const PATIENCE_MS = 10_000;

/** The requests that may bring records. An action's rules would take a feed's steady requests for polling. */
export class Loading implements Disposable {
  #since = performance.now() - PATIENCE_MS;
  #failed?: CapturedRequest;
  readonly #subscription: Disposable;

  constructor(
    private readonly network: Network,
    private readonly tab: Tab,
  ) {
    this.#subscription = network.finished.on((request) => {
      if (request.failed && this.#counts(request)) this.#failed = request;
    });
  }

  #counts({ tab, type, isStream, ambient, method, url, previous, startedAt }: CapturedRequest): boolean {
    const isPoll = ambient && method === 'GET' && url === previous?.deref()?.url;
    return tab === this.tab && /^(XHR|Fetch|Document)$/.test(type) && !isStream && !isPoll && startedAt >= this.#since;
  }

  get isPending(): boolean {
    return this.network.inFlight.values().some((request) => this.#counts(request));
  }

  /** The last request to fail, unless records have come since. */
  get failure(): string | undefined {
    return this.#failed && requestLine(this.#failed);
  }

  /** What was done at this time brought records. */
  succeeded(time: number): void {
    if (this.#failed && this.#failed.startedAt < time) this.#failed = undefined;
  }

  /** A request that never ends must not hold up every later step. */
  ignorePending(): void {
    this.#since = performance.now();
  }

  [Symbol.dispose](): void {
    this.#subscription[Symbol.dispose]();
  }
}
