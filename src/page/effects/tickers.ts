/** Knows the parts of a page that keep changing with no action behind it, such as a clock. */

const MIN_TICKS = 3;
const MAX_PAUSE_MS = 2500;
/** A larger batch is the page being drawn. */
const MAX_RECORDS = 50;

const ticks = new WeakMap<Node, { count: number; last: number }>();

const holderOf = (node: Node): Node => (node instanceof Text ? (node.parentNode ?? node) : node);

export function noteTicks(records: MutationRecord[]): void {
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
