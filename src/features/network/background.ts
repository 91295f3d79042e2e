/** Reports what has no line of its own: messages that an action sent on a socket, and a request that never rests. */
import type { Effect } from '../../base/effect.ts';
import { plural } from '../../base/text.ts';
import type { FeatureHost } from '../../session/feature.ts';
import type { CapturedRequest } from './capture/request.ts';
import { shortAddress } from './lines.ts';
import { Network } from './network.ts';

/** A request that starts this soon after the last one ended did not pause. */
const MAX_PAUSE_MS = 100;
const MIN_TURNS = 20;
/** A loop that goes on is named again after this long. */
const REMINDER_MS = 30_000;

interface Loop {
  startedAt: number;
  turns: number;
  reportedAt: number;
}

export class BackgroundReports {
  readonly #loops = new WeakMap<CapturedRequest, Loop>();
  /** For each socket, what it has sent since the last report. */
  readonly #sent = new WeakMap<CapturedRequest, { count: number; isAnswered: boolean }>();

  constructor(private readonly host: FeatureHost) {
    const network = host.use(Network);
    network.started.on((request) => this.#followLoop(request));
    network.messaged.on(({ socket, sent }) => this.#followSocket(socket, sent));
  }

  #followLoop(request: CapturedRequest): void {
    const { tab, url, method, startedAt } = request;
    const previous = request.previous?.deref();
    if (!tab || previous?.url !== url || startedAt - (previous.endedAt ?? -Infinity) > MAX_PAUSE_MS) return;
    const loop = this.#loops.get(previous) ?? { startedAt, turns: 0, reportedAt: -Infinity };
    this.#loops.set(request, loop);
    if (++loop.turns < MIN_TURNS || startedAt - loop.reportedAt < REMINDER_MS) return;
    loop.reportedAt = startedAt;
    const rate = Number(((loop.turns * 1000) / (startedAt - loop.startedAt)).toPrecision(2));
    const text = `${request.id} ${method} ${shortAddress(request)} repeats without pause, ${rate} a second`;
    if (rate >= 1) this.host.browser.activity.report(tab, { kind: 'note', text, id: request.id, url, rate });
  }

  #followSocket(socket: CapturedRequest, sent: boolean): void {
    const { tab, id } = socket;
    const known = this.#sent.get(socket);
    if (known) Object.assign(known, { count: known.count + Number(sent), isAnswered: !sent });
    if (known || !sent || tab?.action.runningSince === undefined) return;
    const state = { count: 1, isAnswered: false };
    this.#sent.set(socket, state);
    this.host.browser.activity.report(tab, (): Effect => {
      this.#sent.delete(socket);
      const messages = state.count === 1 ? 'a message' : plural(state.count, 'message');
      const text = `sent ${messages} on ${id}${state.isAnswered ? '' : '; its answer is still pending'}`;
      return { kind: 'request', text, id, url: socket.url, ...state };
    });
  }
}
