/** What scrolls a list, along one axis. */
import { closest, parentOf } from '../dom/tree.ts';

const AXES = {
  x: { edge: 'left', scroll: 'scrollLeft', size: 'clientWidth', whole: 'scrollWidth', overflow: 'overflowX' },
  y: { edge: 'top', scroll: 'scrollTop', size: 'clientHeight', whole: 'scrollHeight', overflow: 'overflowY' },
} as const;
/** In px. A box that only clips may have a little to spare. */
const MIN_CLIPPED = 100;

export class Pane {
  readonly #names;
  readonly #element: Element;
  readonly #start: number;

  constructor(row: Element, axis: 'x' | 'y') {
    const names = (this.#names = AXES[axis]);
    const scrolls = (element: Element): boolean => {
      const room = element[names.whole] - element[names.size];
      if (room < 2 || element === document.documentElement) return false;
      if (element === document.body && getComputedStyle(document.documentElement).overflow === 'visible') return false;
      const overflow = getComputedStyle(element)[names.overflow];
      return /auto|scroll/.test(overflow) || (overflow === 'hidden' && room >= MIN_CLIPPED);
    };
    this.#element = closest(parentOf(row), scrolls) ?? document.scrollingElement ?? document.documentElement;
    this.#start = this.position;
  }

  get element(): Element {
    return this.#element;
  }

  get position(): number {
    return this.#element[this.#names.scroll];
  }

  get size(): number {
    return this.#element[this.#names.size];
  }

  get length(): number {
    return this.#element[this.#names.whole];
  }

  /** Turns a place in the viewport into the position that would scroll it to the pane's edge. */
  get origin(): number {
    const isPage = this.#element === document.scrollingElement;
    return this.position - (isPage ? 0 : this.#element.getBoundingClientRect()[this.#names.edge]);
  }

  /** Returns whether it moved. */
  scrollTo(position: number): boolean {
    const before = this.position;
    this.#element.scrollTo({ [this.#names.edge]: position, behavior: 'instant' });
    return Math.abs(this.position - before) >= 1;
  }

  restore(): void {
    this.scrollTo(this.#start);
  }
}
