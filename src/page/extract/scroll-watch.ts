/** What a page does about a scroll. An action would tell too, but it keeps a diff of every row that comes and goes. */
import { nextFrame, nextTask } from '../effects/work.ts';
import { HOOK_EVENT } from '../main-world/events.ts';
import { isVisible } from '../visibility/visibility.ts';

const MAX_FRAMES = 12;
const MAX_TIMER_MS = 5000;
/** A timer that is set this soon after a scroll, or after one of its timers, is taken for its answer. */
const ANSWER_MS = 100;
/** Longer chains are loops. */
const MAX_CHAIN = 3;

export class ScrollWatch {
  readonly #ended = new AbortController();
  readonly #observer: MutationObserver;
  #hasMutated = false;
  /** When each is due, and how many timers led to it. The scroll itself is the first. */
  readonly #timers = new Map<string, { due: number; depth: number }>();
  readonly #animationsBefore = new Set(document.getAnimations());

  constructor(onMutation: (node: Node) => void) {
    this.#observer = new MutationObserver((records) => {
      this.#hasMutated = true;
      for (const { target } of records) onMutation(target);
    });
    addEventListener(HOOK_EVENT, (event) => this.#onTimer(event), { capture: true, signal: this.#ended.signal });
  }

  observe(root: Element): void {
    this.#observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
  }

  #onTimer(event: Event): void {
    const [kind, id = '', delay] = String((event as CustomEvent).detail).split(' ');
    if (kind === 'clear') this.#timers.delete(id);
    if (kind !== 'timer' || Number(delay) > MAX_TIMER_MS) return;
    const now = performance.now();
    const causes = this.#timers.values().filter(({ due }) => due <= now + 2 && now - due < ANSWER_MS);
    const depth = Math.min(...causes.map((cause) => cause.depth)) + 1;
    if (depth <= MAX_CHAIN) this.#timers.set(id, { due: now + Number(delay), depth });
  }

  /** After a scroll: waits for a frame in which the list stays as it is. */
  async drawn(): Promise<void> {
    const now = performance.now();
    for (const [id, { due }] of this.#timers) if (due < now) this.#timers.delete(id);
    for (let frames = 0; frames < MAX_FRAMES && (frames < 2 || this.#hasMutated); frames++) {
      this.#hasMutated = false;
      // However long the frame takes, what its listeners set is the scroll's.
      const scroll = {
        depth: 0,
        get due() {
          return performance.now();
        },
      };
      this.#timers.set('scroll', scroll);
      await nextFrame();
      await nextTask();
    }
    this.#timers.set('scroll', { depth: 0, due: performance.now() });
  }

  get hasTimers(): boolean {
    const now = performance.now();
    return this.#timers.values().some(({ due }) => due > now);
  }

  /** The list says that it is loading, or a spinner has started since it was opened. */
  showsBusy(root: Element): boolean {
    const isSpinner = (animation: Animation): boolean => {
      const effect = animation.effect as KeyframeEffect | null;
      if (this.#animationsBefore.has(animation) || effect?.getComputedTiming().endTime !== Infinity) return false;
      // One in a record tells that record's state.
      return Boolean(
        effect.target &&
        !effect.target.parentElement?.parentElement?.closest('tr,li,article,[role=row]') &&
        isVisible(effect.target),
      );
    };
    return root.closest('[aria-busy=true]') !== null || document.getAnimations().some(isSpinner);
  }

  stop(): void {
    this.#ended.abort();
    this.#observer.disconnect();
  }
}
