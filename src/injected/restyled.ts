/** Finds the boxes that a changed attribute may have restyled. */
import type { Box } from './box.ts';
import { isRendered } from './visibility.ts';

/** A restyled part with more boxes than this is sampled for changes of visibility, not walked whole. */
const LARGE_PART = 400;
const MOST_SAMPLED = 1500;

/** An attribute may restyle all that is below its element, and its later siblings. */
export function checkStyles(
  box: Box,
  boxes: WeakMap<Element, Box>,
  markStale: (box: Box, deep: boolean) => void,
): void {
  const queue = [box];
  for (let index = 0; index < queue.length && queue.length < MOST_SAMPLED; index++) {
    for (const child of (queue[index] as Box).children)
      if (typeof child !== 'string' && queue.push(child) >= MOST_SAMPLED) break;
  }
  const small = queue.length < LARGE_PART;
  const ownChange = box.kind !== 'block' || !isShowing(box.element) || box.unseen;
  if (small || ownChange) markStale(box, small);
  const siblings: Box[] = [];
  for (let next = box.element.nextElementSibling; next && siblings.length < 5; next = next.nextElementSibling) {
    const sibling = boxes.get(next);
    if (!sibling) break;
    siblings.push(sibling);
  }
  for (const each of small ? siblings : [...queue, ...siblings]) {
    if (each.kind !== 'hidden' && each.kind !== 'invisible' && (each.unseen || !isShowing(each.element)))
      markStale(each, true);
  }
}

function isShowing(element: Element): boolean {
  if (element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return true;
  return isRendered(element) && getComputedStyle(element).opacity !== '0';
}
