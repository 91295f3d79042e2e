/** Knows the parts of a page that keep changing with no action behind it, such as a clock. */

import { MAYBE_CONTROL } from '../aria/roles.ts';
import { matches } from '../dom/tree.ts';

const MIN_TICKS = 3;
const MAX_PAUSE_MS = 2500;
/** A larger batch is the page being drawn. */
const MAX_RECORDS = 50;

const ticks = new WeakMap<Node, { count: number; last: number }>();

const holderOf = (node: Node): Node => (node instanceof Text ? (node.parentNode ?? node) : node);

/** What the page does with no action behind it. */
export const unprompted = {
  /** Since when its changes are known to have been followed. */
  observedSince: Infinity,
  /** When one last may have added, shown or renamed a control. */
  lastControlAt: -Infinity,
};

const holdsControl = (node: Node): boolean =>
  node instanceof Element && (node.localName.includes('-') || matches(node, `${MAYBE_CONTROL},:has(${MAYBE_CONTROL})`));

function mayBringControl({ type, target, addedNodes }: MutationRecord): boolean {
  const holder = holderOf(target);
  if (type === 'attributes') return holdsControl(target);
  // New text in a control gives it a new name.
  return (
    [...addedNodes].some(holdsControl) ||
    (holder instanceof Element && matches(holder, ':is(a[href],button),:is(a[href],button) *'))
  );
}

export function noteTicks(records: MutationRecord[]): void {
  unprompted.observedSince = Math.min(unprompted.observedSince, performance.now());
  if (records.length > MAX_RECORDS || records.some(mayBringControl)) unprompted.lastControlAt = performance.now();
  if (records.length > MAX_RECORDS) return;
  const last = performance.now();
  for (const node of new Set(records.map(({ target }) => holderOf(target))))
    ticks.set(node, { count: recentTicks(node) + 1, last });
}

export function isTicker(node: Node): boolean {
  return recentTicks(holderOf(node)) >= MIN_TICKS;
}

function recentTicks(node: Node): number {
  const known = ticks.get(node);
  return known && performance.now() - known.last < MAX_PAUSE_MS ? known.count : 0;
}
