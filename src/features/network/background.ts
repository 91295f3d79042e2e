/** Reports what has no line of its own: messages that an action sent on a socket, and a request that never rests. */
import { AT_ONCE_MS } from './capture/polling.ts';
import type { Effect } from '../../base/effect.ts';
import { plural } from '../../base/text.ts';
import type { FeatureHost } from '../../session/feature.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import { isLoading } from '../shared/pages.ts';
import type { CapturedRequest } from './capture/request.ts';
import { shortAddress } from './lines.ts';
import { Network } from './network.ts';

const MIN_TURNS = 20;
/** A loop that goes on is named again after this long. */
const REMINDER_MS = 30_000;

/** What comes later is no answer to the message. */
const ANSWER_TIMEOUT_MS = 5000;
/** An answer may come in parts, the first of which only says that work has begun. */
const NEXT_PART_MS = 1500;

interface Loop {
  startedAt: number;
  turns: number;
  reportedAt: number;
}

export class BackgroundReports {
  readonly #loops = new WeakMap<CapturedRequest, Loop>();
  /** For each socket, what it has sent since the last report. */
  readonly #sent = new WeakMap<CapturedRequest, { count: number; isAnswered: boolean }>();

  /** Ends the wait for a socket's answer. */
  readonly #awaited = new WeakMap<CapturedRequest, () => void>();
  readonly #askedAt = new WeakMap<CapturedRequest, number>();
  /** The sockets that left the last action's message unanswered. */
  readonly #silent = new WeakSet<CapturedRequest>();

  constructor(private readonly host: FeatureHost) {
    const network = host.use(Network);
    network.started.on((request) => this.#followLoop(request));
    network.messaged.on(({ socket, sent }) => this.#followSocket(socket, sent));
    network.finished.on((request) => this.#awaited.get(request)?.());
  }

  #followLoop(request: CapturedRequest): void {
    const { tab, url, method, startedAt } = request;
    const previous = request.previous?.deref();
    if (!tab || previous?.url !== url || startedAt - (previous.endedAt ?? -Infinity) > AT_ONCE_MS) return;
    const loop = this.#loops.get(previous) ?? { startedAt, turns: 0, reportedAt: -Infinity };
    this.#loops.set(request, loop);
    if (++loop.turns < MIN_TURNS || startedAt - loop.reportedAt < REMINDER_MS) return;
    loop.reportedAt = startedAt;
    const rate = Number(((loop.turns * 1000) / (startedAt - loop.startedAt)).toPrecision(2));
    const text = `${request.id} ${method} ${shortAddress(request)} repeats without pause, ${rate} a second`;
    if (rate >= 1) this.host.browser.activity.report(tab, { kind: 'note', text, id: request.id, url, rate });
  }

  /** For an action's first message only: what the page sends after the answer may be a mere receipt. */
  #awaitAnswer(socket: CapturedRequest, tab: Tab): void {
    const { id } = socket;
    const end = this.#silent.has(socket)
      ? undefined
      : this.host.browser.activity.begin(tab, () => `an answer on ${id}`, id);
    const stop = (): void => {
      clearTimeout(timer);
      this.#awaited.delete(socket);
      end?.();
    };
    const timer = setTimeout(() => (this.#silent.add(socket), stop()), ANSWER_TIMEOUT_MS).unref();
    this.#awaited.set(socket, () => (this.#silent.delete(socket), stop()));
  }

  /** A page that a server draws gets all its content so. Messages that nobody asked for are a feed, and do not count. */
  #expectMore(socket: CapturedRequest, tab: Tab, sent: boolean): void {
    const now = performance.now();
    if (sent) this.#askedAt.set(socket, now);
    const left = (this.#askedAt.get(socket) ?? -Infinity) + ANSWER_TIMEOUT_MS - now;
    if (left > 0 && !this.#silent.has(socket))
      this.host.browser.activity.expect(tab, sent ? left : Math.min(left, NEXT_PART_MS));
  }

  #followSocket(socket: CapturedRequest, sent: boolean): void {
    const { tab, id } = socket;
    if (!sent) this.#awaited.get(socket)?.();
    if (tab) this.#expectMore(socket, tab, sent);
    const known = this.#sent.get(socket);
    if (known) Object.assign(known, { count: known.count + Number(sent), isAnswered: !sent });
    if (known || !sent || tab?.action.runningSince === undefined) return;
    const state = { count: 1, isAnswered: false };
    this.#sent.set(socket, state);
    if (!isLoading(socket.page) && !this.#awaited.has(socket)) this.#awaitAnswer(socket, tab);
    this.host.browser.activity.report(tab, (): Effect => {
      this.#sent.delete(socket);
      const messages = state.count === 1 ? 'a message' : plural(state.count, 'message');
      const text = `sent ${messages} on ${id}${state.isAnswered ? '' : '; its answer is still pending'}`;
      return { kind: 'request', text, id, url: socket.url, ...state };
    });
  }
}
