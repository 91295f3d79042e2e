import type { Implementation, InPage, Locator, Point } from '../../protocol/page-api.ts';
import type { Scrolled, ScrollApi, ScrollStep } from '../../protocol/pointer-api.ts';
import { hasArea, intersect } from '../../protocol/rect.ts';
import { label } from '../aria/identify.ts';
import { currentAction } from '../effects/action.ts';
import { arm } from '../effects/settle.ts';
import { nextFrame, nextTask } from '../effects/work.ts';
import { failForNow } from '../rpc/problem.ts';
import { locate, locateAll } from '../locators/query.ts';
import { failHidden, failUnreachable } from './hit-test.ts';
import { found, idOf, labelWithRef } from '../refs/refs.ts';
import { allRoots } from '../dom/roots.ts';
import { closest, elementAt, isFrame, matches } from '../dom/tree.ts';
import { boxesOf, viewportRect } from '../visibility/boxes.ts';
import { hiddenState, isRendered } from '../visibility/visibility.ts';

/** The page hears within this many frames of what the wheel has scrolled. */
const WHEEL_FRAMES = 2;
/** A turn of the wheel that moves nothing. */
const HAIR_PX = 0.001;

export const scrollApi: Implementation<ScrollApi> = {
  scroll,

  async afterWheel() {
    for (let frames = 0; frames < WHEEL_FRAMES && !currentAction()?.work.hasScrolled; frames++) await nextFrame();
    await afterScrolling(false);
  },

  async scrollTo(locator) {
    const element = locate(locator);
    if (!isRendered(element)) failHidden(element);
    const target = found(element);
    arm();
    const before = element.getBoundingClientRect();
    element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
    const point = middleInSight(element) ?? failUnreachable(element, undefined);
    const { x, y } = element.getBoundingClientRect();
    await afterScrolling(x !== before.x || y !== before.y);
    // A slide that a transform has moved out is where no scrolling leads.
    const hidden = element.isConnected ? hiddenState(element) : undefined;
    if (hidden && hidden.culprit !== element && (hidden.reason === 'clipped' || hidden.reason === 'collapsed'))
      failForNow(
        'hidden',
        `${label(element)} cannot be scrolled into view: ${label(hidden.culprit)} clips it away`,
        "bring it in with the page's own control",
      );
    return { ...target, point };
  },
};

function middleInSight(element: Element): Point | undefined {
  const { x, y, width, height } = intersect(boxesOf(element)[0] ?? element.getBoundingClientRect(), viewportRect());
  return width < 0 || height < 0 ? undefined : { x: x + width / 2, y: y + height / 2 };
}

/** Scroll listeners run with the next frame, and intersection observers in a task after it. */
async function afterScrolling(awaitsFrame: boolean): Promise<void> {
  if (awaitsFrame) await nextFrame();
  await nextTask();
  await nextTask();
}

async function scroll(locator: Locator | undefined, { by, unit, until }: ScrollStep): Promise<InPage<Scrolled>> {
  const page = document.scrollingElement ?? document.documentElement;
  const vertical = Math.abs(by.y) >= Math.abs(by.x);
  /** Nothing if all of it fits. */
  const overflowOf = (element: Element): string | undefined => {
    const room = vertical ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
    return room < 2 ? undefined : getComputedStyle(element)[vertical ? 'overflowY' : 'overflowX'];
  };
  const scrolls = (element: Element): boolean => {
    const overflow = overflowOf(element);
    if (!overflow) return false;
    if (element === page) return overflow !== 'hidden';
    const passedToPage = element === document.body && getComputedStyle(document.documentElement).overflow === 'visible';
    return /auto|scroll/.test(overflow) && !passedToPage;
  };
  const given = locator && locate(locator);
  arm();
  const isWheeled = (element: Element): boolean =>
    element !== page && element !== document.body && overflowOf(element) === 'hidden' && takesWheel(element, by);
  const pane = given
    ? closest(given, (each) => isFrame(each) || scrolls(each) || isWheeled(each))
    : mainScroller(page, scrolls);
  const scroller = pane ?? page;
  const size = unit === 'px' ? { x: 1, y: 1 } : { x: scroller.clientWidth, y: scroller.clientHeight };
  const before = { x: scroller.scrollLeft, y: scroller.scrollTop };
  const distance = { x: by.x * size.x, y: by.y * size.y };
  const unmoved = { moved: { x: 0, y: 0 }, at: before, max: before };
  if (isFrame(scroller)) return { ...unmoved, frame: idOf(scroller) };
  const within: Locator | undefined = scroller === page ? undefined : { by: 'id', id: idOf(scroller) };
  const match = until && locateAll({ ...until, within }).find(isRendered);
  if (!pane && !match) {
    const middle = (given && middleInSight(given)) ?? { x: innerWidth / 2, y: innerHeight / 2 };
    return {
      ...unmoved,
      wheel: { at: locator?.by === 'point' ? { x: locator.x, y: locator.y } : middle, by: distance },
    };
  }
  const named = match && labelWithRef(match);
  if (match) match.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  else if (scrolls(scroller)) scroller.scrollBy({ left: distance.x, top: distance.y, behavior: 'instant' });
  else {
    turnWheel(scroller, distance);
    for (let frames = 0; frames < WHEEL_FRAMES; frames++) await nextFrame();
  }
  await afterScrolling(scroller.scrollLeft !== before.x || scroller.scrollTop !== before.y);
  const at = { x: Math.round(scroller.scrollLeft), y: Math.round(scroller.scrollTop) };
  const max = { x: scroller.scrollWidth - scroller.clientWidth, y: scroller.scrollHeight - scroller.clientHeight };
  // A chat's log and a right-to-left page count backwards from their far end.
  const { direction, flexDirection } = getComputedStyle(scroller === page ? (document.body ?? page) : scroller);
  const backwards = {
    x: Math.min(at.x, before.x) < 0 || (at.x === 0 && direction === 'rtl'),
    y: Math.min(at.y, before.y) < 0 || (at.y === 0 && scroller !== page && flexDirection === 'column-reverse'),
  };
  return {
    moved: { x: Math.round(at.x - before.x), y: Math.round(at.y - before.y) },
    at: { x: at.x + (backwards.x ? max.x : 0), y: at.y + (backwards.y ? max.y : 0) },
    max,
    within: scroller === page ? undefined : labelWithRef(scroller),
    pane: idOf(scroller),
    found: named,
  };
}

/** Returns whether the page took it. */
function turnWheel(pane: Element, { x, y }: Point): boolean {
  const init = { deltaX: x, deltaY: y, bubbles: true, cancelable: true, composed: true };
  return !pane.dispatchEvent(new WheelEvent('wheel', init));
}

/** A list with a scroll bar of its own hides its overflow, and moves itself when the wheel turns. */
function takesWheel(pane: Element, { x, y }: Point): boolean {
  const hair = { x: Math.sign(x) * HAIR_PX, y: Math.sign(y) * HAIR_PX };
  // At its end it leaves the wheel to the page.
  return turnWheel(pane, hair) || turnWheel(pane, { x: -hair.x, y: -hair.y });
}

/** An open modal, else the page, else the largest pane: many apps scroll a pane and not the page. */
function mainScroller(page: Element, scrolls: (element: Element) => boolean): Element | undefined {
  const middle = elementAt(innerWidth / 2, innerHeight / 2);
  const inModal = closest(middle, (element) => matches(element, ':modal,[aria-modal=true]'));
  if (inModal) return closest(middle, scrolls);
  if (scrolls(page)) return page;
  const area = (element: Element): number => {
    const seen = intersect(element.getBoundingClientRect(), viewportRect());
    return hasArea(seen) ? seen.width * seen.height : 0;
  };
  const panes = allRoots().flatMap((root) =>
    [...root.querySelectorAll('*')].filter((each) => isFrame(each) || scrolls(each)),
  );
  return panes.filter(area).toSorted((a, b) => area(b) - area(a))[0];
}
