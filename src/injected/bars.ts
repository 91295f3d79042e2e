/** Scrolls an element into the gap between bars that stay put, such as a header and a footer. */
import { closest, contains, elementAt, parentOf } from './tree.ts';

/** On each side. */
const MOST_BARS = 3;
const CLEARANCE = 2;

/** Moves the element past one bar after another, downwards from the middle and then upwards, and yields at each place. */
export function* placesClearOfBars(element: Element): Generator<void> {
  for (const side of ['below', 'above']) {
    element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
    for (let bars = 0; bars < MOST_BARS; bars++) {
      const box = element.getBoundingClientRect();
      const hit = elementAt(box.x + box.width / 2, box.y + box.height / 2);
      const bar = closest(hit, (each) => /fixed|sticky/.test(getComputedStyle(each).position));
      if (!bar || contains(bar, element)) break;
      const { top, bottom } = bar.getBoundingClientRect();
      if (side === 'below' ? bottom >= innerHeight : top <= 0) break;
      moveDown(element, side === 'below' ? bottom + CLEARANCE - box.top : top - CLEARANCE - box.bottom);
      yield;
    }
  }
}

/** By the nearest pane that can scroll so far, else by the next. */
function moveDown(element: Element, distance: number): void {
  const wanted = element.getBoundingClientRect().top + distance;
  for (let pane = parentOf(element); pane; pane = parentOf(pane)) {
    if (pane !== document.scrollingElement && !/auto|scroll/.test(getComputedStyle(pane).overflowY)) continue;
    pane.scrollBy({ top: element.getBoundingClientRect().top - wanted, behavior: 'instant' });
  }
}
