/** A change among thousands of siblings concerns only the stretch between the nearest blocks. */
import type { Box, Piece } from './box.ts';
import { builtIn, shadowOf } from './tree.ts';

/** With fewer children, all are walked again. */
const WIDE = 200;

/** The blocks on either side, which belong to the stretch no more than what is beyond them. */
export interface Bounds {
  after?: Box;
  before?: Box;
}

/** Whether the box only passes its children's lines on. */
export function flows({ kind }: Box): boolean {
  return kind === 'block' || kind === 'item' || kind === 'group';
}

/** The row, heading, alert or code that the box's content is written as a part of. */
function lineAround(box: Box | undefined): Box | undefined {
  for (let outer = box, level = 0; outer && outer.kind !== 'group' && level < 8; outer = outer.parent, level++)
    if (outer.kind === 'row' || outer.kind === 'heading' || outer.kind === 'alert' || outer.kind === 'pre')
      return outer;
  return undefined;
}

export function isWide(box: Box): boolean {
  if (box.children.length < WIDE || !box.block || !flows(box) || lineAround(box)) return false;
  return !shadowOf(box.element) && !/^(slot|details|label)$/.test(builtIn.localName(box.element));
}

/** The children of `parent` at or beside which the mutation took place. */
export function touchedBy(record: MutationRecord, parent: Element): Node[] {
  if (record.target === parent)
    return [record.previousSibling, ...record.addedNodes, record.nextSibling].filter((node) => node !== null);
  let node: Node | null = record.target;
  while (node && builtIn.parentNode(node) !== parent) node = builtIn.parentNode(node);
  return node ? [node] : [];
}

export function nodesAround(node: Node, blockOf: (node: Node) => Box | undefined): Bounds & { nodes: Node[] } {
  const reach = (step: (from: Node) => Node | null): [Node[], Box | undefined] => {
    const passed: Node[] = [];
    for (let next = step(node); next; next = step(next)) {
      const block = blockOf(next);
      if (block) return [passed, block];
      passed.push(next);
    }
    return [passed, undefined];
  };
  const [[earlier, after], [later, before]] = [reach(builtIn.previousSibling), reach(builtIn.nextSibling)];
  return { nodes: [...earlier.toReversed(), node, ...later], after, before };
}

/** `inner` is any box below `outer`. */
export function boundsAround(inner: Box, outer: Box): Bounds {
  let child = inner;
  while (child.parent && child.parent !== outer) child = child.parent;
  const { children } = outer;
  const at = children.indexOf(child);
  const nearest = (step: number): Box | undefined => {
    for (let index = at + step; index >= 0 && index < children.length; index += step) {
      const piece = children[index] as Piece;
      if (typeof piece !== 'string' && piece.block) return piece;
    }
    return undefined;
  };
  return { after: nearest(-1), before: nearest(1) };
}

export function rangeOf({ children }: Box, { after, before }: Bounds): [start: number, end: number] {
  const start = after ? children.indexOf(after) + 1 : 0;
  return [start, before ? children.indexOf(before, start) : children.length];
}

/** What `fill` adds to a stand-in for `parent`, ready to be put among its children. */
export function piecesFor(parent: Box, fill: (holder: Box) => unknown): Piece[] {
  const holder: Box = { ...parent, children: [] };
  fill(holder);
  for (const piece of holder.children) if (typeof piece !== 'string') piece.parent = parent;
  return holder.children;
}

/** The box whose lines must be written again, when the changed piece has none to itself. */
export function lineHolder(old: Box, fresh: Piece[]): Box | undefined {
  const all = (test: (box: Box) => boolean): boolean =>
    [old, ...fresh].every((piece) => typeof piece !== 'string' && test(piece));
  if (all(({ kind, unseen }) => kind === 'control' && unseen === old.unseen)) return undefined;
  const line = lineAround(old.parent);
  if (line || all(({ block, kind }) => block || kind === 'hidden' || kind === 'alert')) return line;
  let outer = old.parent;
  while (outer?.parent && !outer.block) outer = outer.parent;
  return outer;
}
