/** Whether the page may yet change by itself, whoever started the work. A miss on a page that will not is final. */
import { runningAnimations } from '../dom/animations.ts';
import { TIMER_EVENT } from '../main-world/timer-event.ts';
import { activity } from './work.ts';

/** A message that has had no answer for this long will get none. */
const ANSWER_MS = 10_000;
/** A timer may run this late, and frames come at least this often. */
const SLACK_MS = 100;
const MIN_SWEEP_SIZE = 1000;

/** By the page's timer id: from when, and until when, its callback may run. */
const timers = new Map<number, { from: number; until: number; every?: number }>();
let sweepAt = MIN_SWEEP_SIZE;
/** The timers of a page that was there before us, or that has written itself anew and dropped our listener, are unknown. */
let watched: Element | undefined;

addEventListener('DOMContentLoaded', () => (watched = document.documentElement), true);
addEventListener(TIMER_EVENT, onTimer, true);

function onTimer(event: Event): void {
  const [kind, written, length] = String((event as CustomEvent).detail).split(' ');
  const [id, delay, now] = [Number(written), Number(length), performance.now()];
  if (kind === 'clear') timers.delete(id);
  else if (kind === 'interval') timers.set(id, { from: now, until: Infinity, every: Math.max(delay, 1) });
  else if (kind === 'timer' && !timers.has(id))
    timers.set(
      id,
      id < 0 ? { from: now, until: now + ANSWER_MS } : { from: now + delay, until: now + delay + SLACK_MS },
    );
  if (timers.size < sweepAt) return;
  for (const [each, { until }] of timers) if (until < now) timers.delete(each);
  sweepAt = Math.max(MIN_SWEEP_SIZE, timers.size * 2);
}

export function hasWorkDue(withinMs: number): boolean {
  const now = performance.now();
  if (document.readyState !== 'complete' || (window === top && watched !== document.documentElement)) return true;
  if (now - activity.lastMotion < SLACK_MS || runningAnimations('showing', [document]).length > 0) return true;
  return timers
    .values()
    .some(({ from, until, every }) => until > now && (every ? every - ((now - from) % every) : from - now) <= withinMs);
}
