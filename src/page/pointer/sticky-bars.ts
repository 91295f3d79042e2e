/** Scrolls an element into the gap between bars that stay put, such as a header and a footer, or frozen columns. */
import { closest, contains, elementAt, parentOf } from '../dom/tree.ts';

/** On each side. */
const MAX_BARS = 3;
const CLEARANCE = 2;
const AXES = [
  { start: 'top', end: 'bottom', overflow: 'overflowY', size: 'innerHeight' },
  { start: 'left', end: 'right', overflow: 'overflowX', size: 'innerWidth' },
] as const;

type Axis = (typeof AXES)[number];

/** Moves the element past one bar after another, in each direction from the middle, and yields at each place. */
export function* placesClearOfBars(element: Element): Generator<void> {
  for (const axis of AXES) for (const side of ['after', 'before'] as const) yield* placesBeside(element, axis, side);
}

function* placesBeside(element: Element, axis: Axis, side: 'after' | 'before'): Generator<void> {
  element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  for (let bars = 0; bars < MAX_BARS; bars++) {
    const box = element.getBoundingClientRect();
    const hit = elementAt(box.x + box.width / 2, box.y + box.height / 2);
    const bar = closest(hit, (each) => /fixed|sticky/.test(getComputedStyle(each).position));
    if (!bar || contains(bar, element)) return;
    const { [axis.start]: start, [axis.end]: end } = bar.getBoundingClientRect();
    if (side === 'after' ? end >= window[axis.size] : start <= 0) return;
    move(element, axis, side === 'after' ? end + CLEARANCE - box[axis.start] : start - CLEARANCE - box[axis.end]);
    yield;
  }
}

/** For what cannot scroll itself into view, as an area of a large image. */
export function centre(box: DOMRect, holder: Element): void {
  for (const axis of AXES) move(holder, axis, (window[axis.size] - box[axis.start] - box[axis.end]) / 2);
}

/** By the nearest pane that can scroll so far, else by the next. */
function move(element: Element, { start, overflow }: Axis, distance: number): void {
  const wanted = element.getBoundingClientRect()[start] + distance;
  for (let pane = parentOf(element); pane; pane = parentOf(pane)) {
    if (pane !== document.scrollingElement && !/auto|scroll/.test(getComputedStyle(pane)[overflow])) continue;
    pane.scrollBy({ [start]: element.getBoundingClientRect()[start] - wanted, behavior: 'instant' });
  }
}
