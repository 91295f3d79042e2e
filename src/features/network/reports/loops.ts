/** Names a request that the page makes again as soon as it has the answer, without end. */
import type { Effect } from '../../../base/effect.ts';
import type { Task } from '../../../base/task.ts';
import type { Tab } from '../../../browser/tabs/tab.ts';
import type { FeatureHost } from '../../../session/feature.ts';
import { Pages, type PageLoad } from '../../shared/pages.ts';
import { callersOf } from './callers.ts';
import { AT_ONCE_MS, isOnLoop, isOnTimer } from '../capture/polling.ts';
import type { CapturedRequest } from '../capture/request.ts';
import { shortAddress } from '../lines.ts';
import { Network } from '../network.ts';

const MIN_TURNS = 12;
/** A request and its repeat are often just two parts of a page that want the same thing. */
const SUSPECT_TURNS = 2;
/** What waits for no timer is not pausing, but rendering. */
const RENDER_MS = 500;
/** On a busy machine, one turn may take this many times the usual. */
const MAX_SLOWDOWN = 4;
const MAX_GAP_MS = 1000;
/** A snapshot holds up a loop that is known, and does not end it. */
const MAX_STALL_MS = 3000;
/** A loop that goes on is named again after this long. */
const REMINDER_MS = 30_000;
const MAX_LOOPS = 500;

interface Loop {
  latest: CapturedRequest;
  startedAt: number;
  /** Since the latest request began. Two loops may run side by side, as under React's StrictMode. */
  answeredAt?: number;
  turns: number;
  reportedAt: number;
  /** Ends an action's wait to see whether it goes on. */
  release?: () => void;
}

const keyOf = ({ method, url, stack, operation }: CapturedRequest): string =>
  `${method} ${url} ${operation} ${JSON.stringify(stack[0])}`;
const periodOf = ({ latest, startedAt, turns }: Loop): number => (latest.startedAt - startedAt) / turns || 0;
function gapOf(loop: Loop, request = loop.latest): number {
  if (isEndless(loop)) return MAX_STALL_MS;
  const least = isOnTimer(request) || isOnLoop(request) ? AT_ONCE_MS : RENDER_MS;
  return Math.min(MAX_GAP_MS, Math.max(least, MAX_SLOWDOWN * periodOf(loop)));
}
const isEndless = (loop: Loop): boolean => loop.turns >= MIN_TURNS && periodOf(loop) <= 1000;

export class Loops {
  readonly #byPage = new WeakMap<PageLoad, Map<string, Loop>>();

  constructor(private readonly host: FeatureHost) {
    const network = host.use(Network);
    network.started.on((request) => request.isApi && !request.isDevServer && !request.resent && this.#turn(request));
    network.finished.on((request) => request.isApi && this.#answer(request));
  }

  /** The lines of those that have gone on in the tab since then. */
  async running(tab: Tab, since: number, task: Task): Promise<string[]> {
    const loops = [...(this.#byPage.get(this.host.use(Pages).of(tab))?.values() ?? [])].filter(
      (loop) => isEndless(loop) && (loop.answeredAt ?? Infinity) >= since,
    );
    return Promise.all(loops.map(async (loop) => (await this.#effect(loop, task)).text));
  }

  #turn(request: CapturedRequest): void {
    const { page, startedAt } = request;
    if (!page) return;
    const loops = this.#byPage.getOrInsertComputed(page, () => new Map());
    const loop = loops.get(keyOf(request));
    if (loop && loop.answeredAt === undefined) return;
    // Each of a series of clicks may ask for the same thing.
    const isPrompted = loop && !isEndless(loop) && page.tab.action.lastBeganAt > loop.latest.startedAt;
    if (!loop || isPrompted || startedAt - (loop.answeredAt ?? 0) > gapOf(loop, request)) {
      if (loops.size > MAX_LOOPS) loops.clear();
      loop?.release?.();
      return void loops.set(keyOf(request), { latest: request, startedAt, turns: 0, reportedAt: -Infinity });
    }
    Object.assign(loop, { latest: request, answeredAt: undefined, turns: loop.turns + 1 });
    const { activity } = this.host.browser;
    if (loop.turns === SUSPECT_TURNS && loop.startedAt >= (page.tab.action.runningSince ?? Infinity))
      loop.release = activity.begin(page.tab, () => `${request.method} ${shortAddress(request)}, which repeats`);
    if (loop.turns >= MIN_TURNS) loop.release?.();
    if (!isEndless(loop) || startedAt - loop.reportedAt < REMINDER_MS) return;
    loop.reportedAt = startedAt;
    activity.report(page.tab, ({ task }) => this.#effect(loop, task));
  }

  #answer(request: CapturedRequest): void {
    const loop = request.page && this.#byPage.get(request.page)?.get(keyOf(request));
    if (!loop) return;
    loop.answeredAt = performance.now();
    const { turns } = loop;
    if (loop.release && turns < MIN_TURNS) setTimeout(() => loop.turns === turns && loop.release?.(), gapOf(loop));
  }

  async #effect(loop: Loop, task: Task): Promise<Effect> {
    const { latest } = loop;
    const { id, method, url } = latest;
    const rate = Number((1000 / periodOf(loop)).toPrecision(2));
    const { text: from, ...places } = await callersOf(this.host, latest, task);
    const text = `${id} ${method} ${shortAddress(latest)} repeats without pause, ${rate} a second${from}`;
    return { kind: 'note', text, id, url, rate, ...places };
  }
}
