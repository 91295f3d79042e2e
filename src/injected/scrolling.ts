import type { Locator, Point, Scrolled } from '../core/page-api.ts';
import { locate } from './query.ts';
import { labelWithRef } from './refs.ts';
import { closest, elementAt, rootsIn } from './tree.ts';
import { hasArea, intersect, viewportRect } from './visibility.ts';
import { arm } from './watch.ts';
import { nextFrame } from './work.ts';

/** A screen's worth keeps a little of the last one in sight. */
const SCREEN_SHARE = 0.9;

export async function scroll(locator: Locator | undefined, by: Point, unit: 'px' | 'screens'): Promise<Scrolled> {
  const page = document.scrollingElement ?? document.documentElement;
  const vertical = Math.abs(by.y) >= Math.abs(by.x);
  const scrolls = (element: Element): boolean => {
    const room = vertical ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
    if (room < 2) return false;
    const overflow = getComputedStyle(element)[vertical ? 'overflowY' : 'overflowX'];
    if (element === page) return overflow !== 'hidden';
    const passedToPage = element === document.body && getComputedStyle(document.documentElement).overflow === 'visible';
    return /auto|scroll/.test(overflow) && !passedToPage;
  };
  const scroller = (locator ? closest(locate(locator), scrolls) : mainScroller(page, scrolls)) ?? page;
  const size =
    unit === 'px'
      ? { x: 1, y: 1 }
      : { x: scroller.clientWidth * SCREEN_SHARE, y: scroller.clientHeight * SCREEN_SHARE };
  const before = { x: scroller.scrollLeft, y: scroller.scrollTop };
  arm();
  scroller.scrollBy({ left: by.x * size.x, top: by.y * size.y, behavior: 'instant' });
  // Scroll listeners run with the next frame, and intersection observers after it.
  await nextFrame();
  await nextFrame();
  const at = { x: Math.round(scroller.scrollLeft), y: Math.round(scroller.scrollTop) };
  return {
    moved: { x: Math.round(at.x - before.x), y: Math.round(at.y - before.y) },
    at,
    max: { x: scroller.scrollWidth - scroller.clientWidth, y: scroller.scrollHeight - scroller.clientHeight },
    within: scroller === page ? undefined : labelWithRef(scroller),
  };
}

/** An open modal, else the page, else the largest pane: many apps scroll a pane and not the page. */
function mainScroller(page: Element, scrolls: (element: Element) => boolean): Element | undefined {
  const middle = elementAt(innerWidth / 2, innerHeight / 2);
  const inModal = closest(middle, (element) => element.matches(':modal,[aria-modal=true]'));
  if (inModal) return closest(middle, scrolls);
  if (scrolls(page)) return page;
  const area = (element: Element): number => {
    const seen = intersect(element.getBoundingClientRect(), viewportRect());
    return hasArea(seen) ? seen.width * seen.height : 0;
  };
  const panes = rootsIn().flatMap((root) => [...root.querySelectorAll('*')].filter(scrolls));
  return panes.filter(area).toSorted((a, b) => area(b) - area(a))[0];
}
