/** Reports the messages that an action sent on a socket. */

import type { Effect } from '../../../base/effect.ts';
import { plural } from '../../../base/text.ts';
import type { FeatureHost } from '../../../session/feature.ts';
import type { Tab } from '../../../browser/tabs/tab.ts';
import { isLoading } from '../../shared/pages.ts';
import type { CapturedRequest } from '../capture/request.ts';

import { Network } from '../network.ts';

/** What comes later is no answer to the message. */
const ANSWER_TIMEOUT_MS = 5000;
/** An answer may come in parts, the first of which only says that work has begun. */
const NEXT_PART_MS = 1500;

export class SocketReports {
  /** For each socket, what it has sent since the last report. */
  readonly #sent = new WeakMap<CapturedRequest, { count: number; isAnswered: boolean }>();

  /** Ends the wait for a socket's answer. */
  readonly #awaited = new WeakMap<CapturedRequest, () => void>();
  readonly #asked = new WeakMap<CapturedRequest, { at: number; firstAt: number }>();
  /** The sockets that left the last action's message unanswered. */
  readonly #silent = new WeakSet<CapturedRequest>();

  constructor(private readonly host: FeatureHost) {
    const network = host.use(Network);

    network.messaged.on(({ socket, sent }) => socket.isDevServer || this.#followSocket(socket, sent));
    // A socket that has just opened is about to be used.
    network.responded.on(
      ({ tab, type, isDevServer }) =>
        tab && type === 'WebSocket' && !isDevServer && host.browser.activity.expect(tab, NEXT_PART_MS),
    );
    network.finished.on((request) => this.#awaited.get(request)?.());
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
    const asked = this.#asked.get(socket) ?? { at: -Infinity, firstAt: Infinity };
    if (sent) this.#asked.set(socket, Object.assign(asked, { at: now, firstAt: Math.min(asked.firstAt, now) }));
    const left = asked.at + ANSWER_TIMEOUT_MS - now;
    // For a page's first drawing, the server may have a program to start.
    const isFirst = now - asked.firstAt < ANSWER_TIMEOUT_MS;
    if (left > 0 && !this.#silent.has(socket))
      this.host.browser.activity.expect(tab, sent || isFirst ? left : Math.min(left, NEXT_PART_MS));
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
