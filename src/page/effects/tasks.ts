/**
 * Waits for the tasks that a page has queued, by MessageChannel, `postTask` or `yield`, with no hook on any of them:
 * a task of the lowest priority runs only when no other is left.
 */
import { currentAction } from './action.ts';
import { MAX_AWAITED_TIMER_MS, SCRIPTLESS } from './work.ts';

/** A probe that took longer stood behind other work. */
const PROMPT_MS = 1;
/** Frames of one process probe at the same time, and each stands behind the others' probes too. */
const PROBE_MS = 0.1;
/** One may slip in between two tasks of its own priority. */
const PROMPT_PROBES = 2;
/** A wait that was cut short sooner has shown nothing. */
const MIN_NAMED_MS = 50;

export const TASKS = 'scheduled tasks';

/** Lasts for as long as the page has tasks queued, which may be longer than the action. */
let backlog: { since: number; drained: Promise<void> } | undefined;

async function drain(since: number): Promise<void> {
  const promptMs = PROMPT_MS + PROBE_MS * (top?.length ?? 0);
  for (let prompt = 0; prompt < PROMPT_PROBES;) {
    const posted = performance.now();
    await scheduler.postTask(() => {}, { priority: 'background' });
    prompt = performance.now() - posted < promptMs ? prompt + 1 : 0;
  }
  backlog = undefined;
  const work = currentAction()?.work;
  if (work && since < work.began) work.overlapped.add(TASKS);
}

/**
 * Resolves to whether tasks that came since `began` are still left. One chain is waited for once, however many actions
 * it outlasts, since it may be endless.
 */
export async function awaitTasks(began: number, deadline: number): Promise<boolean> {
  if (SCRIPTLESS) return false;
  const now = performance.now();
  if (now < deadline) backlog ??= { since: now, drained: drain(now) };
  if (!backlog) return false;
  const { since, drained } = backlog;
  const left = Math.min(deadline, since + MAX_AWAITED_TIMER_MS) - now;
  if (left > 0) {
    const { promise: timeout, resolve } = Promise.withResolvers<void>();
    const timer = setTimeout(resolve, left);
    await Promise.race([drained, timeout]);
    clearTimeout(timer);
  }
  return backlog !== undefined && since >= began && performance.now() - since >= MIN_NAMED_MS;
}

/** When the probe that has yet to get its turn was posted. */
let probedAt: number | undefined;

/** Whether the page's tasks have left it no idle moment for so long, as when it renders in slices. Ask repeatedly. */
export function isBusyFor(ms: number): boolean {
  if (SCRIPTLESS) return false;
  if (probedAt === undefined) void scheduler.postTask(() => (probedAt = undefined), { priority: 'background' });
  return performance.now() - (probedAt ??= performance.now()) > ms;
}
