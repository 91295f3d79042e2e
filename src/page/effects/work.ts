/** The timers, frames and file reads that an action started, told apart from those that the page runs anyway. */
import { HOOK_EVENT } from '../main-world/events.ts';
import { currentAction } from './action.ts';
import { endWhenIdle, timerText } from './late-work.ts';

/** Longer timers are not waited for. */
export const MAX_AWAITED_TIMER_MS = 2000;
/** Longer ones still are not the action's result: they end sessions and give up on requests. */
const MAX_NAMED_TIMER_MS = 8000;
/** A callback that schedules itself more often than this is a loop. */
const MAX_REPEATS = { timer: 4, frame: 30 };
/** Timers with no delay are how a long job is cut into slices. */
const MAX_SLICES = 200;
/** How long a callback that the page scheduled by itself is remembered as routine. */
const ROUTINE_MS = { timer: 5000, frame: 100 };
const MAX_ROUTINES = 500;
const INPUT_EVENTS = ['pointerdown', 'pointerup', 'click', 'keydown', 'keyup', 'input', 'change'];

/** In a sandbox without scripts no callback ever runs, not even ours. */
export const SCRIPTLESS = matchMedia('(scripting: none)').matches;

/** What the document does, with or without an action. */
export const activity = {
  /** When it last scrolled or asked for an animation frame. */
  lastMotion: -Infinity,
  /** How many real input events have come. */
  inputs: 0,
  /** How many timers and frames it has asked for. */
  scheduled: 0,
};
const routines = new Map<string, number>();
/** By the page's id: the timers and reads of any action that have yet to end. */
const unfinished = new Map<number, { owner: PendingWork; text: string }>();

const JOBS = new Map([
  ['read', 'a file being read'],
  ['register', "a service worker's registration"],
]);

/** Work that ends in a later action than its own may be what changed the page then. */
function finish(id: number): void {
  const { owner, text } = unfinished.get(id) ?? {};
  const work = currentAction()?.work;
  unfinished.delete(id);
  if (text && work !== owner) work?.overlapped.add(text);
  owner?.end(id);
}

/** A debounce that the next action sets anew has done nothing. */
function cancel(id: number): void {
  unfinished.get(id)?.owner.end(id);
  unfinished.delete(id);
}

export class PendingWork {
  /** Delays by the page's timer id. */
  readonly timers = new Map<number, number>();
  /** Those that the input itself set for later than an action waits. */
  readonly distantTimers = new Map<number, number>();
  /** What is sure to end, such as the read of a file, in words. */
  readonly jobs = new Map<number, string>();
  /** The work of earlier actions that has ended during this one. */
  readonly overlapped = new Set<string>();
  readonly began = performance.now();
  frames = 0;
  /** A script has asked for a scroll, which shows only with the next frames. */
  askedToScroll = false;
  hasScrolled = false;
  /** The page's listeners for an input event are running. */
  inInput = false;
  readonly repeats = new Map<string, number>();

  /** Those of `timers` that the input itself set. */
  readonly #inputTimers = new Set<number>();
  #onTimerEnd?: () => void;

  /** `onProgress` is called when a piece of work begins or ends. */
  constructor(private readonly onProgress: () => void) {}

  /** Waits for the timers, up to this long, that the input has set so far. Resolves to whether there were any. */
  async inputTimersEnded(maxDelay: number): Promise<boolean> {
    const awaited = [...this.#inputTimers].filter((id) => (this.timers.get(id) ?? Infinity) <= maxDelay);
    while (awaited.some((id) => this.timers.has(id)))
      await new Promise<void>((resolve) => (this.#onTimerEnd = resolve));
    return awaited.length > 0;
  }

  addTimer(id: number, delay: number): void {
    const isDistant = delay > MAX_AWAITED_TIMER_MS;
    if (isDistant && !(this.inInput && delay <= MAX_NAMED_TIMER_MS)) return;
    unfinished.set(id, { owner: this, text: timerText(delay) });
    // Set just after the page's, so it fires just after it. A negative id stands for an answer, which has not come by then.
    setTimeout(() => (id < 0 ? cancel(id) : finish(id)), delay);
    (isDistant ? this.distantTimers : this.timers).set(id, delay);
    if (isDistant) return;
    if (this.inInput) this.#inputTimers.add(id);
    this.onProgress();
  }

  addJob(id: number, text: string): void {
    unfinished.set(id, { owner: this, text });
    this.jobs.set(id, text);
    this.onProgress();
  }

  end(id: number): void {
    this.distantTimers.delete(id);
    if (this.timers.delete(id) || this.jobs.delete(id)) this.onProgress();
    this.#onTimerEnd?.();
  }

  async addFrame(): Promise<void> {
    const began = performance.now();
    requestAnimationFrame((at) => {
      const run = currentAction()?.timeline.resume(began, undefined, Math.max(at, began));
      if (run) void endWhenIdle(run);
    });
    this.frames++;
    this.onProgress();
    await nextFrame();
    this.frames--;
    this.onProgress();
  }

  /** Whether the page may be about to answer: by a frame, or by a timer no longer than this. */
  isDueWithin(maxDelay: number): boolean {
    return this.frames > 0 || this.timers.values().some((delay) => delay <= maxDelay);
  }
}

/** `document.open()` drops listeners, so this is called again for each action. */
export function listenForWork(): void {
  addEventListener(HOOK_EVENT, onTimer, true);
  addEventListener('scroll', onScroll, { capture: true, passive: true });
  for (const type of INPUT_EVENTS) addEventListener(type, onInput, true);
}

function onScroll(): void {
  activity.lastMotion = performance.now();
  const work = currentAction()?.work;
  if (work) work.hasScrolled = true;
}

function onInput({ isTrusted }: Event): void {
  if (isTrusted) activity.inputs++;
  const work = currentAction()?.work;
  if (!work || work.inInput) return;
  work.inInput = true;
  void nextTask().then(() => (work.inInput = false));
}

function onTimer(event: Event): void {
  const [kind = '', id = '', delay = '', size] = String((event as CustomEvent).detail).split(' ');
  const work = currentAction()?.work;
  if (kind === 'clear') return cancel(Number(id));
  if (kind === 'done') return finish(Number(id));
  const job = JOBS.get(kind);
  if (job && isCaused('timer', `timer 0 ${kind}`, work)) work?.addJob(Number(id), job);
  if (kind === 'scroll' && work) work.askedToScroll = true;
  if (kind !== 'timer' && kind !== 'frame') return;
  activity.scheduled++;
  if (kind === 'frame') activity.lastMotion = performance.now();
  if (!isCaused(kind, `${kind} ${delay} ${size}`, work)) return;
  if (kind === 'frame') void work?.addFrame();
  else work?.addTimer(Number(id), Number(delay));
}

function isCaused(kind: 'timer' | 'frame', key: string, work: PendingWork | undefined): boolean {
  if (work?.inInput && kind === 'timer') return true;
  const now = performance.now();
  const repeats = (work?.repeats.get(key) ?? 0) + 1;
  const isRoutine = now - (routines.get(key) ?? -Infinity) < ROUTINE_MS[kind];
  if (work && !isRoutine && repeats <= (key.startsWith('timer 0 ') ? MAX_SLICES : MAX_REPEATS[kind]))
    return Boolean(work.repeats.set(key, repeats));
  if (routines.size > MAX_ROUTINES) routines.clear();
  // One call is no routine: the page may have set it once as it loaded.
  routines.set(isRoutine || work || routines.has(`once ${key}`) ? key : `once ${key}`, now);
  return false;
}

/** Lets the tasks that are already queued run. */
export function nextTask(): Promise<void> {
  if (SCRIPTLESS) return Promise.resolve();
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener('message', () => resolve(port1.close()));
    port1.start();
    port2.postMessage(0);
  });
}

/** Frames that are out of sight are never drawn, so the wait has an end of its own. */
export function nextFrame(): Promise<void> {
  if (SCRIPTLESS) return Promise.resolve();
  return new Promise((resolve) => {
    requestAnimationFrame(() => resolve());
    setTimeout(resolve, 100);
  });
}
