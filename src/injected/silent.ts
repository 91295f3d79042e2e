/** Finds the changes that no mutation tells of: what CSS alone shows or hides, and the values that scripts set. */
import type { Box } from './box.ts';
import { statesOf, valueOf } from './state.ts';
import { matches } from './tree.ts';
import { veilOf } from './veils.ts';
import { isRendered } from './visibility.ts';

/** A page may undo a field's change for so long after it, when a slow request fails. */
const FOLLOW_FOR = 30_000;
const FOLLOW_EVERY = 100;
const MOST_FOLLOWED = 20;

export class SilentChanges {
  /** With whether each was rendered. */
  #hidden = new Map<Element, boolean>();
  /** With whether each was faded out or slid away. */
  #veiled = new Map<Element, boolean>();
  #fields = new Map<Element, { shownBy: Element; state: string }>();
  /** The fields that changed last. */
  #followed: Element[] = [];
  #followUntil = 0;
  #timer?: number;

  constructor(private readonly onLateChange: () => void) {}

  /** Keeps only what is shown now and was not always, since the next walk cannot tell that. */
  forget(): void {
    this.#hidden = new Map([...this.#hidden].filter(([element, shown]) => shown && element.isConnected));
    this.#veiled = new Map([...this.#veiled].filter(([element, unseen]) => !unseen && element.isConnected));
    this.#fields = new Map();
  }

  note({ element, kind }: Box): void {
    if (kind === 'hidden' || kind === 'invisible')
      this.#hidden.set(element, isShutAway(element) && isRendered(element));
    const field = kind === 'control' && (element instanceof HTMLLabelElement ? element.control : element);
    if (field instanceof HTMLInputElement || field instanceof HTMLSelectElement || field instanceof HTMLTextAreaElement)
      this.#fields.set(field, { shownBy: element, state: fieldState(field) });
  }

  noteVeil({ element, unseen = false }: Box): void {
    this.#veiled.set(element, unseen);
  }

  /** The elements that have changed since they were last noted or taken. */
  take(): Element[] {
    const changed: Element[] = [];
    this.#hidden.forEach((shown, element) => {
      if (!element.isConnected) this.#hidden.delete(element);
      else if (element.checkVisibility({ visibilityProperty: true }) !== shown && isRendered(element) !== shown) {
        this.#hidden.set(element, !shown);
        changed.push(element);
      }
    });
    this.#veiled.forEach((unseen, element) => {
      if (!element.isConnected) this.#veiled.delete(element);
      else if (isVeiled(element, unseen) !== unseen) {
        this.#veiled.set(element, !unseen);
        changed.push(element);
      }
    });
    this.#fields.forEach((known, field) => {
      if (!field.isConnected) return void this.#fields.delete(field);
      const state = fieldState(field);
      if (state === known.state) return;
      known.state = state;
      changed.push(known.shownBy);
      this.#follow(field);
    });
    return changed;
  }

  #follow(field: Element): void {
    this.#followed = [...this.#followed.slice(1 - MOST_FOLLOWED), field];
    this.#followUntil = performance.now() + FOLLOW_FOR;
    this.#timer ??= window.setInterval(() => {
      const undone = this.#followed.some((each) => {
        const known = this.#fields.get(each);
        return known && known.state !== fieldState(each);
      });
      if (undone) this.onLateChange();
      if (performance.now() < this.#followUntil) return;
      clearInterval(this.#timer);
      this.#timer = undefined;
      this.#followed = [];
    }, FOLLOW_EVERY);
  }
}

/** The walk leaves out nothing else that is rendered. */
const isShutAway = (element: Element): boolean => matches(element, '[aria-hidden],[inert]');

function isVeiled(element: Element, was: boolean): boolean {
  const style = getComputedStyle(element);
  // Many rows may each have faded buttons, and a closer look at all of them would be slow.
  if (was && style.opacity === '0' && !matches(element, ':hover,:focus-within')) return true;
  return veilOf(element, style, true) === 'unseen';
}

function fieldState(field: Element): string {
  const { checked, indeterminate, value } = field as HTMLInputElement;
  if (field instanceof HTMLSelectElement) return `${valueOf(field)}`;
  return checked || indeterminate ? statesOf(field, 'input').join() : value;
}
