/** The requests and errors of some tabs, kept by reference beyond the few pages that the logs hold. */
import type { Tab } from '../../browser/tabs/tab.ts';
import { Console } from '../console/console.ts';
import type { ConsoleMessage } from '../console/message.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { Network } from '../network/network.ts';
import type { CapturedRequest } from '../network/capture/request.ts';
import { addressOf } from '../network/capture/polling.ts';
import { Pages } from '../shared/pages.ts';

const MAX_KEPT = 5000;
/** From the end of one step to the end of the next. */
const MAX_IN_STEP = 500;
const MAX_ERRORS_IN_STEP = 20;
const MAX_POLLS_IN_STEP = 3;
const MAX_ERROR_LENGTH = 2000;
/** A request that has been open for this long is not about to be answered. */
const LONG_POLL = 6000;
/** The rest are assets. Caches and bundlers decide which of those are asked for, so only their failures count. */
const COMPARED_TYPE = /^(Document|Fetch|XHR|Ping|EventSource|WebSocket)$/;
/** The browser has lines of its own about failed requests, which would report each twice. */
const PAGES_OWN_ERROR = /^(exception|error|assert)$/;
const BROWSERS_OWN = /^(?!https?:|wss?:)|\/favicon\.ico$/;

interface SeenError {
  tab?: Tab;
  /** By the browser's clock. */
  time: number;
  /** By `performance.now()`. */
  at: number;
  text: string;
}

export class RequestLog implements Disposable {
  readonly requests: CapturedRequest[] = [];
  readonly errors: SeenError[] = [];
  /** What began before this has been let go, in part. */
  wholeSince = 0;

  readonly #stop = new DisposableStack();
  readonly #polls = new Map<string, number>();
  readonly #messages = new Set<string>();
  #inStep = 0;

  constructor(host: FeatureHost, covers: (tab: Tab) => boolean) {
    const network = host.use(Network);
    const { originals } = host.use(Pages);
    const covered = ({ tab }: { tab?: Tab }): boolean => tab !== undefined && covers(tab) && !originals.has(tab);
    this.#stop.use(network.started.on((each) => covered(each) && COMPARED_TYPE.test(each.type) && this.#keep(each)));
    this.#stop.use(network.finished.on((each) => covered(each) && isFailedAsset(each) && this.#keep(each)));
    this.#stop.use(host.use(Console).logged.on((message) => covered(message) && this.#keepError(message)));
  }

  /** No recent request that a step made is waiting for its answer. */
  get isAnswered(): boolean {
    const since = performance.now() - LONG_POLL;
    return this.requests.every(
      ({ at, endedAt, ambient, isStream, isApi }) =>
        at < since || endedAt !== undefined || ambient || isStream || !isApi,
    );
  }

  /** Returns whether all of the step's requests were kept. */
  endStep(): boolean {
    const whole = this.#inStep <= MAX_IN_STEP;
    this.#inStep = 0;
    this.#polls.clear();
    this.#messages.clear();
    return whole;
  }

  #keep(request: CapturedRequest): void {
    if (request.resent || request.isDevServer || BROWSERS_OWN.test(request.url) || this.#inStep > MAX_IN_STEP) return;
    if (request.ambient) {
      const count = this.#polls.get(addressOf(request)) ?? 0;
      if (count === MAX_POLLS_IN_STEP) return;
      this.#polls.set(addressOf(request), count + 1);
    }
    this.#inStep++;
    this.#push(this.requests, request);
  }

  #keepError({ level, type, text, at, tab, time, count }: ConsoleMessage): void {
    if (level !== 'error' || !PAGES_OWN_ERROR.test(type) || this.#messages.size >= MAX_ERRORS_IN_STEP) return;
    if (this.#messages.has(text)) return;
    this.#messages.add(text);
    this.#push(this.errors, { at, tab, time: count === 1 ? time : NaN, text: text.slice(0, MAX_ERROR_LENGTH) });
  }

  #push<T extends { at: number }>(list: T[], item: T): void {
    if (list.push(item) > MAX_KEPT) this.wholeSince = Math.max(this.wholeSince, (list.shift() as T).at);
  }

  [Symbol.dispose](): void {
    this.#stop.dispose();
  }
}

function isFailedAsset(request: CapturedRequest): boolean {
  return !COMPARED_TYPE.test(request.type) && request.type !== 'Preflight' && (request.status ?? 0) >= 400;
}
