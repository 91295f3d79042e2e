/** The timers and frames that an action started, told apart from those that the page runs anyway. */
import { TIMER_EVENT } from './timer-event.ts';

/** Longer timers are not waited for. */
export const LONGEST_TIMER = 2000;
/** Longer ones still are not the action's result: they end sessions and give up on requests. */
const LONGEST_NAMED_TIMER = 8000;
/** A callback that schedules itself more often than this is a loop. */
const MOST_REPEATS = { timer: 4, frame: 30 };
/** How long a callback that the page scheduled by itself is remembered as routine. */
const ROUTINE_FOR = 5000;
const INPUT_EVENTS = ['pointerdown', 'pointerup', 'click', 'keydown', 'keyup', 'input', 'change'];

/** In a sandbox without scripts no callback ever runs, not even ours. */
const SCRIPTLESS = matchMedia('(scripting: none)').matches;

class Work {
  /** Called when a piece of work begins or ends. */
  onProgress: () => void = () => {};
  /** When the page last scrolled or asked for an animation frame. */
  lastMotion = -Infinity;

  /** Delays by the page's timer id. */
  readonly timers = new Map<number, number>();
  /** Those that the input itself set for later than an action waits. */
  readonly distantTimers = new Map<number, number>();
  frames = 0;
  /** How many real input events have come. */
  inputs = 0;
  /** Counts all the timers and frames that the page asks for, routine ones too. */
  scheduled = 0;
  /** A script has asked for a scroll, which shows only with the next frames. */
  askedToScroll = false;
  /** The page has had a scroll event during the action. */
  hasScrolled = false;

  #watching = false;
  #inInput = false;
  /** Those of `timers` that the input itself set. */
  readonly #inputTimers = new Set<number>();
  #onTimerEnd?: () => void;
  readonly #routine = new Map<string, number>();
  readonly #repeats = new Map<string, number>();

  /** `document.open()` drops listeners, so this is called again for each action. */
  listen(): void {
    addEventListener(TIMER_EVENT, this.#onTimer, true);
    addEventListener('scroll', this.#onScroll, { capture: true, passive: true });
    for (const type of INPUT_EVENTS) addEventListener(type, this.#onInput, true);
  }

  watch(watching: boolean): void {
    this.#watching = watching;
    this.timers.clear();
    this.distantTimers.clear();
    this.#inputTimers.clear();
    this.#repeats.clear();
    this.askedToScroll = this.hasScrolled = false;
  }

  /** Waits for the timers, up to this long, that the input has set so far. Resolves to whether there were any. */
  async inputTimersEnded(longest: number): Promise<boolean> {
    const awaited = [...this.#inputTimers].filter((id) => (this.timers.get(id) ?? Infinity) <= longest);
    while (awaited.some((id) => this.timers.has(id)))
      await new Promise<void>((resolve) => (this.#onTimerEnd = resolve));
    return awaited.length > 0;
  }

  readonly #onScroll = (): void => {
    this.lastMotion = performance.now();
    this.hasScrolled = true;
  };

  readonly #onInput = ({ isTrusted }: Event): void => {
    if (isTrusted) this.inputs++;
    if (!this.#watching || this.#inInput) return;
    this.#inInput = true;
    void nextTask().then(() => (this.#inInput = false));
  };

  readonly #onTimer = (event: Event): void => {
    const [kind, id = '', delay = '', size] = String((event as CustomEvent).detail).split(' ');
    if (kind === 'clear') return this.#finish(Number(id));
    if (kind === 'scroll') this.askedToScroll = true;
    if (kind !== 'timer' && kind !== 'frame') return;
    this.scheduled++;
    const now = performance.now();
    if (kind === 'frame') this.lastMotion = now;
    if (!this.#isCaused(`${kind} ${delay} ${size}`, MOST_REPEATS[kind], now)) return;
    if (Number(delay) > LONGEST_TIMER) {
      if (this.#inInput && Number(delay) <= LONGEST_NAMED_TIMER) this.distantTimers.set(Number(id), Number(delay));
      return;
    }
    if (kind === 'frame') {
      this.frames++;
      void nextFrame().then(() => this.#finishFrame());
    } else {
      this.timers.set(Number(id), Number(delay));
      if (this.#inInput) this.#inputTimers.add(Number(id));
      // Set just after the page's, so it fires just after it.
      setTimeout(() => this.#finish(Number(id)), Number(delay));
    }
    this.onProgress();
  };

  #isCaused(key: string, mostRepeats: number, now: number): boolean {
    if (this.#watching && this.#inInput && !key.startsWith('frame')) return true;
    const repeats = (this.#repeats.get(key) ?? 0) + 1;
    const routine = now - (this.#routine.get(key) ?? -Infinity) < (key.startsWith('frame') ? 100 : ROUTINE_FOR);
    if (this.#watching && !routine && repeats <= mostRepeats) return Boolean(this.#repeats.set(key, repeats));
    if (this.#routine.size > 500) this.#routine.clear();
    // One call is no routine: the page may have set it once as it loaded.
    if (routine || this.#routine.has(`once ${key}`) || this.#watching) this.#routine.set(key, now);
    else this.#routine.set(`once ${key}`, now);
    return false;
  }

  #finish(id: number): void {
    this.distantTimers.delete(id);
    if (this.timers.delete(id)) this.onProgress();
    this.#onTimerEnd?.();
  }

  #finishFrame(): void {
    this.frames--;
    this.onProgress();
  }
}

export const work = new Work();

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

const MOVING =
  /^(transform|translate|scale|rotate|(max|min)?-?(width|height)|top|left|right|bottom|inset.*|margin.*|grid.*|flex.*)$/i;
const SHOWING = /^(opacity|visibility|display)$/;

/** Animations that will end, of the kind that move things or also of the kind that show and hide them. */
export function runningAnimations(
  kind: 'moving' | 'showing',
  scope: DocumentOrShadowRoot[],
): { animation: Animation; target: Element }[] {
  return scope
    .flatMap((root) => root.getAnimations())
    .flatMap((animation) => {
      const { effect } = animation;
      if (
        animation.playState !== 'running' ||
        !(effect instanceof KeyframeEffect) ||
        !effect.target ||
        effect.pseudoElement
      )
        return [];
      if (animation.timeline !== document.timeline || effect.getComputedTiming().endTime === Infinity) return [];
      const properties = effect.getKeyframes().flatMap((frame) => Object.keys(frame));
      const counts = properties.some(
        (property) => MOVING.test(property) || (kind === 'showing' && SHOWING.test(property)),
      );
      return counts ? [{ animation, target: effect.target }] : [];
    });
}
