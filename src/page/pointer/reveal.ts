/** What a person does first, for a control that shows only with the focus on it, or the pointer on its row or elsewhere. */
import type { Locator } from '../../protocol/page-api.ts';
import type { RevealStep } from '../../protocol/pointer-api.ts';
import { isLarge } from '../aria/identify.ts';
import { arm } from '../effects/settle.ts';
import { nextTask } from '../effects/work.ts';
import { onScreen, screenRect } from '../dom/projection.ts';
import { locate } from '../locators/query.ts';
import { reach } from './hit-test.ts';
import { idOf } from '../refs/refs.ts';
import { controlAround } from '../aria/roles.ts';
import { closest, contains, elementAt, focusedElement, isFrame, matches, parentOf } from '../dom/tree.ts';
import { explainHidden } from '../visibility/explain.ts';
import { hiddenState, isRendered } from '../visibility/visibility.ts';

/** A list of skip links has no more elements than this, and a shut drawer has. */
const MAX_IN_HOLDER = 12;
/** Of the viewport's area. Something larger is a part of the page, and not a row or a card. */
const MAX_ROW_SHARE = 0.5;

const culpritOf = (element: Element): Element | undefined => {
  const hidden = hiddenState(element);
  return hidden && explainHidden(element, hidden).culprit;
};

export async function reveal(locator: Locator, tried: number[], canHover: boolean): Promise<RevealStep | undefined> {
  const element = locate(locator);
  const culprit = culpritOf(element);
  if (!culprit) return canHover ? awayFromCover(element, tried) : undefined;
  const id = idOf(element);
  if (!tried.includes(id) && hasSlidUp(culprit)) {
    arm();
    scrollBy({ top: -innerHeight / 2, behavior: 'instant' });
    return { id };
  }
  if (!tried.includes(id) && mayShowOnFocus(element, culprit)) {
    await tryFocus(element, culprit);
    return { id };
  }
  const row = canHover ? closest(parentOf(culprit), (each) => !culpritOf(each)) : undefined;
  if (!row || !isRow(row) || tried.includes(idOf(row))) return undefined;
  const { point } = reach(row, [row]);
  if (point) arm();
  return point && { id: idOf(row), hover: onScreen(point) };
}

/** A tooltip or a menu that the pointer's last place holds open goes once the pointer leaves. */
function awayFromCover(element: Element, tried: number[]): RevealStep | undefined {
  const { cover } = reach(element, [element]);
  const held = closest(cover ?? null, (each) => matches(each, ':hover,[role=tooltip]'));
  if (!held || contains(held, element) || tried.includes(idOf(held))) return undefined;
  const { x, y, width, height } = screenRect();
  const corners = [y + height - 1, y].flatMap((down) => [x + width - 1, x].map((across) => ({ x: across, y: down })));
  const clear = corners.find((corner) => {
    const hit = elementAt(corner.x, corner.y);
    return hit && !contains(held, hit) && !controlAround(hit) && !isFrame(hit);
  });
  if (clear) arm();
  return clear && { id: idOf(held), hover: onScreen(clear) };
}

/** A header that leaves as the page scrolls down comes back as it scrolls up. */
function hasSlidUp(bar: Element): boolean {
  const { bottom, width } = bar.getBoundingClientRect();
  return scrollY > 0 && bottom <= 1 && width > innerWidth / 2 && /fixed|sticky/.test(getComputedStyle(bar).position);
}

function isRow(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return (
    !element.contains(document.body) && width * height <= innerWidth * innerHeight * MAX_ROW_SHARE && !isLarge(element)
  );
}

function mayShowOnFocus(element: Element, culprit: Element): element is HTMLElement {
  if (!(element instanceof HTMLElement) || !matches(element, 'a[href],button') || element.tabIndex < 0) return false;
  if (!isRendered(element) || culprit.getElementsByTagName('*').length > MAX_IN_HOLDER) return false;
  // A field that loses the focus may close the very list that is fading in.
  const focused = focusedElement();
  const isHeld = focused && matches(focused, 'input,textarea,[contenteditable],[aria-expanded=true]');
  return !isHeld || matches(element, '[href^="#"]:not([href="#"])');
}

/** Gives the focus back, unless the element shows or has begun to. */
async function tryFocus(element: HTMLElement, culprit: Element): Promise<void> {
  const before = focusedElement();
  arm();
  element.focus({ preventScroll: true, focusVisible: true });
  await nextTask();
  if (!culpritOf(element) || closest(element, (each) => contains(culprit, each) && each.getAnimations().length > 0))
    return;
  element.blur();
  if (before instanceof HTMLElement) before.focus({ preventScroll: true });
}
