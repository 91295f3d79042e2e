/** Whether the page may yet change by itself, whoever started the work. A miss on a page that will not is final. */
import { runningAnimations } from '../dom/animations.ts';
import { isHydrating } from '../features/dev-server.ts';
import { HOOK_EVENT } from '../main-world/events.ts';
import { pageTree } from '../snapshot/page-tree.ts';
import { currentAction } from './action.ts';
import { unwatchTimer, watchInterval, watchTimer } from './late-work.ts';
import { isBusyFor } from './tasks.ts';
import { unprompted } from './tickers.ts';
import { activity } from './work.ts';

/** A message that has had no answer for this long will get none. */
const ANSWER_MS = 10_000;
/** A timer may run this late, and frames come at least this often. */
const SLACK_MS = 100;
const MIN_SWEEP_SIZE = 1000;

/** A timer that has ticked so often, and for so long, without bringing a control is a clock. */
const CLOCK = { ticks: 2, ms: 2000 };

interface Timer {
  /** From when, and until when, its callback may run. */
  from: number;
  until: number;
  /** Of an interval. */
  every?: number;
  delay: number;
  /** From when its ticks count. A timeout has that of the one whose callback set it again. */
  since: number;
}

/** By the page's timer id. */
const timers = new Map<number, Timer>();
/** The last timeout with each delay and callback. */
const lastAlike = new Map<string, Timer>();

let sweepAt = MIN_SWEEP_SIZE;
/** The timers of a page that was there before us, or that has written itself anew and dropped our listener, are unknown. */
let watched: Element | undefined;

addEventListener('DOMContentLoaded', () => (watched = document.documentElement), true);
addEventListener(HOOK_EVENT, onTimer, true);

function onTimer(event: Event): void {
  const [kind, written, length, size] = String((event as CustomEvent).detail).split(' ');
  const [id, delay, now] = [Number(written), Number(length), performance.now()];
  // What an action has set going, such as a progress bar, is given time to come to its end.
  const since = currentAction() ? now + ANSWER_MS : now;
  if (kind === 'clear') unwatchTimer(id);
  if (kind === 'interval') watchInterval(id, delay);
  // The answer of a worker, a socket or a database may be for this action, whenever it was asked for.
  if (id < 0 && (kind === 'clear' || kind === 'done')) currentAction()?.timeline.noteOwnWork();
  if (kind === 'clear' || kind === 'done') timers.delete(id);
  else if (kind === 'interval') timers.set(id, { from: now, until: Infinity, every: Math.max(delay, 1), delay, since });
  else if (id < 0) timers.set(id, { from: now, until: now + ANSWER_MS, delay: 0, since: Infinity });
  else if (kind === 'timer' && !timers.has(id)) {
    const last = lastAlike.get(`${delay} ${size}`);
    const repeats = last && Math.abs(now - last.from) < Math.max(SLACK_MS, delay / 2);
    const timer = { from: now + delay, until: now + delay + SLACK_MS, delay, since: repeats ? last.since : since };
    timers.set(id, timer);
    lastAlike.set(`${delay} ${size}`, timer);
    watchTimer(id, delay, Number(size));
  }
  if (timers.size < sweepAt) return;
  for (const [each, { until }] of timers) if (until < now) timers.delete(each);
  for (const [each, { until }] of lastAlike) if (until < now) lastAlike.delete(each);
  sweepAt = Math.max(MIN_SWEEP_SIZE, timers.size * 2);
}

function isClock({ delay, since }: Timer, now: number): boolean {
  const watchedFor = now - Math.max(since, unprompted.observedSince, unprompted.lastControlAt);
  return watchedFor > Math.max(CLOCK.ms, CLOCK.ticks * delay) + SLACK_MS;
}

export function hasWorkDue(withinMs: number): boolean {
  const now = performance.now();
  if (pageTree.isBuilt) unprompted.observedSince = Math.min(unprompted.observedSince, now);
  if (document.readyState !== 'complete' || (window === top && watched !== document.documentElement)) return true;
  if (isBusyFor(SLACK_MS)) return true;
  if (isHydrating() || now - activity.lastMotion < SLACK_MS || runningAnimations('showing', [document]).length > 0)
    return true;
  return timers
    .values()
    .filter((timer) => !isClock(timer, now))
    .some(({ from, until, every }) => until > now && (every ? every - ((now - from) % every) : from - now) <= withinMs);
}
