/** Places on a drop zone: a point in it, or its side in a list. */
import type { Point } from '../../protocol/page-api.ts';
import type { Place, Side } from '../../protocol/pointer-api.ts';
import { label } from '../aria/identify.ts';
import { onScreen } from '../dom/projection.ts';
import { closest } from '../dom/tree.ts';
import { follow, peek } from '../refs/refs.ts';
import { fail } from '../rpc/problem.ts';
import { middleOf } from './hit-test.ts';

/** Trees take the middle half of a row to mean into it. */
const EDGE_SHARE = 0.15;

/** The target may be only the text of its row. */
function rowOf(target: Element): Element {
  const text = target.textContent.trim();
  if (!text) return target;
  return closest(target, (each) => each.parentElement?.textContent.trim() !== text) ?? target;
}

/** The way in which the list goes on from the row. */
function flowAt(row: Element): Point {
  const box = row.getBoundingClientRect();
  const isBeside = [row.previousElementSibling, row.nextElementSibling].some((other) => {
    if (!other || (!other.clientWidth && !other.getClientRects().length)) return false;
    const { x, y } = middleOf(other);
    return y > box.top && y < box.bottom && (x < box.left || x > box.right);
  });
  return isBeside ? { x: getComputedStyle(row).direction === 'rtl' ? -1 : 1, y: 0 } : { x: 0, y: 1 };
}

export function pointAt(id: number, place: Place): Point {
  const target = peek(id) ?? fail('stale', 'is no longer in the page');
  if (typeof place === 'object') {
    const { x, y, width, height } = target.getBoundingClientRect();
    if (place.x > width || place.y > height)
      fail(
        'invalid-value',
        `${label(target)} is ${Math.round(width)} by ${Math.round(height)}, so ${place.x},${place.y} is not on it`,
      );
    return onScreen({ x: x + place.x, y: y + place.y });
  }
  const row = rowOf(target);
  const [flow, { width, height }, { x, y }] = [flowAt(row), row.getBoundingClientRect(), middleOf(row)];
  const share = (place === 'before' ? -1 : 1) * (0.5 - EDGE_SHARE);
  const middle = middleOf(target);
  return onScreen(flow.x ? { x: x + flow.x * share * width, y: middle.y } : { x: middle.x, y: y + share * height });
}

export function sideOf(itemId: number, targetId: number): Side | undefined {
  const [item, target] = [itemId, targetId].map((id) => follow(id) ?? peek(id));
  if (!item?.isConnected || !target?.isConnected) return undefined;
  const row = rowOf(target);
  const other = closest(item, (each) => each.parentElement === row.parentElement);
  if (!other || other === row || other.localName !== row.localName) return undefined;
  // Rows that are placed by style need not be in order in the DOM.
  const isEarlier =
    getComputedStyle(row).position === 'absolute' && !flowAt(row).x
      ? middleOf(other).y < middleOf(row).y
      : row.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_PRECEDING;
  return isEarlier ? 'before' : 'after';
}
