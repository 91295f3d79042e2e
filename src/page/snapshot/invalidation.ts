/** Finds the nodes that are out of date where no mutation says so: CSS may show or hide them, and scripts set values. */
import { statesOf, valueOf } from '../aria/state.ts';
import { matches } from '../dom/tree.ts';
import { animatedElements, hiddenState, isOpaque, isRendered, type HiddenReason } from '../visibility/visibility.ts';
import { isNode, type PageNode } from './nodes.ts';

/** A page may undo a field's change for so long after it, when a slow request fails. */
const FOLLOW_MS = 30_000;
const FOLLOW_INTERVAL_MS = 100;
const MAX_FOLLOWED = 20;
/** A restyled subtree with more nodes is not built again whole: its top nodes are asked whether they still show. */
const MAX_REBUILT = 400;
const MAX_ASKED = 1500;
/** Below these, only a change of style is looked for, and not one of place. */
const MAX_TOP_NODES = 30;
const MAX_RESTYLED_SIBLINGS = 5;

export class SilentChanges {
  /** Elements that are hidden or have been, each with its last state. */
  #watched = new Map<Element, HiddenReason | undefined>();
  #animated = new Set<Element>();
  #fields = new Map<Element, { shownBy: Element; state: string }>();
  /** The fields that changed last. */
  #followed: Element[] = [];
  #followUntil = 0;
  #timer?: number;

  constructor(private readonly onLateChange: () => void) {}

  /** Keeps only what shows now and did not always, since a new walk cannot tell that. */
  reset(): void {
    this.#watched = new Map([...this.#watched].filter(([element, reason]) => !reason && element.isConnected));
    this.#fields = new Map();
  }

  note({ element, kind, hidden, parent, target, children }: PageNode): void {
    if (kind === 'absent' || kind === 'invisible')
      this.#watched.set(element, isRendered(element) ? hiddenState(element)?.reason : 'unrendered');
    else if (hidden && !parent?.hidden) {
      if (target || children.some((child) => isNode(child) || child.trim())) this.#watched.set(element, hidden);
    } else if (!hidden && this.#watched.has(element)) this.#watched.set(element, undefined);
    if (kind === 'control' && target && matches(target, 'input,select,textarea'))
      this.#fields.set(target, { shownBy: element, state: fieldState(target) });
  }

  /** The elements that have changed since they were last noted or taken. */
  take(): Element[] {
    const changed = [...this.#animated.difference(animatedElements())];
    this.#animated = animatedElements();
    this.#watched.forEach((was, element) => {
      if (!element.isConnected) return void this.#watched.delete(element);
      // Each of many rows may have hidden buttons, so these are spared the full question.
      if (was === 'unrendered' && !element.checkVisibility({ visibilityProperty: true })) return;
      if (was === 'transparent' && this.#animated.size === 0 && !isOpaque(element)) return;
      const now = hiddenState(element)?.reason;
      if (now === was) return;
      this.#watched.set(element, now);
      changed.push(element);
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
    this.#followed = [...this.#followed.slice(1 - MAX_FOLLOWED), field];
    this.#followUntil = performance.now() + FOLLOW_MS;
    const isUndone = (each: Element): boolean =>
      (this.#fields.get(each)?.state ?? fieldState(each)) !== fieldState(each);
    this.#timer ??= window.setInterval(() => {
      if (this.#followed.some(isUndone)) this.onLateChange();
      if (performance.now() < this.#followUntil) return;
      clearInterval(this.#timer);
      this.#timer = undefined;
      this.#followed = [];
    }, FOLLOW_INTERVAL_MS);
  }
}

function fieldState(field: Element): string {
  const { checked, indeterminate, value } = field as HTMLInputElement;
  if (field instanceof HTMLSelectElement) return `${valueOf(field)}`;
  return checked || indeterminate ? statesOf(field, 'input').join() : value;
}

/** An attribute may restyle all that is below its element, and its later siblings. `deep` rules out reusing children. */
export function restyledBy(
  node: PageNode,
  nodeOf: (element: Element) => PageNode | undefined,
): [PageNode, deep: boolean][] {
  const below = [node];
  for (const each of below)
    if (below.length < MAX_ASKED) below.push(...each.children.slice(0, MAX_ASKED).filter(isNode));
  const small = below.length < MAX_REBUILT;
  const asked = small
    ? []
    : below.filter((each, at) => at < MAX_TOP_NODES || (at < MAX_ASKED && !isOpaque(each.element)));
  let next = node.element.nextElementSibling;
  for (let count = 0; next && count < MAX_RESTYLED_SIBLINGS; count++, next = next.nextElementSibling)
    asked.push(...[nodeOf(next)].filter(isNode));
  const hasGone = ({ kind, hidden, element }: PageNode): boolean =>
    kind !== 'absent' && kind !== 'invisible' && kind !== 'break' && !hidden && hiddenState(element) !== undefined;
  const gone = asked.filter(hasGone).map((each): [PageNode, boolean] => [each, true]);
  return small || node.kind !== 'generic' ? [[node, small], ...gone] : gone;
}
