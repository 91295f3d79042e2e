/** What is laid out and still cannot be seen, since it is faded out or slid off the screen. */
import { hasArea, intersect } from '../core/rect.ts';
import { isConcealed } from './concealed.ts';
import { fillsItsFrame, holdsOnly, NATIVE_FIELD } from './faded.ts';
import { Rare, rareStylesOf } from './sheets.ts';
import { attributeOf, childrenOf, matches } from './tree.ts';
import { hiddenBy } from './visibility.ts';

const MESSAGE = '[role=alert],[role=status],[role=dialog],[role=tooltip],[aria-live],output,dialog';
const CONTENT = 'h1,h2,h3,h4,p,li,img,a,button,table';
const REVEALED_CLASS = /reveal|fade|anim|wow|aos|scroll/i;
/** In px. A hint or a badge is lower. */
const LOWEST_SECTION = 80;
const MOST_LOOKED_AT = 30;
const FAR_LEFT = -900;

/** `passing` is shown for now, and may go with no change of the DOM. */
export type Veil = 'unseen' | 'passing' | undefined;

export function veilOf(element: Element, style: CSSStyleDeclaration, block: boolean): Veil {
  const rare = rareStylesOf(element);
  if (!rare) return undefined;
  const faded = isConcealed(element, style, block, rare);
  const position = block && rare & Rare.placed ? style.position : 'static';
  const floats = position === 'fixed' || position === 'absolute';
  if (faded ? isStandIn(element, style) || (!floats && waitsForScroll(element, style)) : !floats) return undefined;
  if (!faded && !isSlidAway(element, style)) return position === 'fixed' ? 'passing' : undefined;
  return isAnimated(element) ? 'passing' : 'unseen';
}

/** Whether a box that clips its content has no room for it. What is placed outside its flow may show all the same. */
export function isFolded(element: Element): boolean {
  const [flat, thin] = [element.clientHeight === 0, element.clientWidth === 0];
  if (!flat && !thin) return false;
  if ((flat && element.scrollHeight > 0) || (thin && element.scrollWidth > 0)) return true;
  const parts = [element];
  for (const part of parts) {
    if (part !== element && !hiddenBy(part)) return false;
    const inner = childrenOf(part).filter((child) => child instanceof Element);
    parts.push(...inner.slice(0, MOST_LOOKED_AT - parts.length));
  }
  return true;
}

function isAnimated(element: Element): boolean {
  return element.getAnimations().some(({ playState }) => playState === 'running');
}

/** A transparent field, or an empty link or box, lies over the drawing that stands in for it. */
function isStandIn(element: Element, style: CSSStyleDeclaration): boolean {
  if (matches(element, 'a[href]:empty')) return true;
  if (matches(element, ':empty')) return style.pointerEvents !== 'none' && fillsItsFrame(element);
  const only = element.childNodes.length <= 3 ? element.firstElementChild : null;
  return only !== null && matches(only, NATIVE_FIELD) && holdsOnly(element, only);
}

/** Many pages fade each section in as it comes into view. It is the page's content all the same. */
function waitsForScroll(element: Element, style: CSSStyleDeclaration): boolean {
  if (matches(element, MESSAGE)) return false;
  const { top, bottom } = element.getBoundingClientRect();
  // Such pages wait until it is well inside.
  if (top < innerHeight * 0.75 && bottom > 0) return false;
  return (
    bottom - top >= LOWEST_SECTION ||
    (style.transform !== 'none' && bottom > top) ||
    style.translate !== 'none' ||
    REVEALED_CLASS.test(attributeOf(element, 'class') ?? '') ||
    matches(element, 'h1,h2,h3,h4,section,article,[data-aos]') ||
    element.querySelector(CONTENT) !== null
  );
}

function isSlidAway(element: Element, style: CSSStyleDeclaration): boolean {
  const rect = element.getBoundingClientRect();
  // A menu may be scaled to nothing.
  if (!hasArea(rect)) return element.clientHeight * element.clientWidth > 1;
  if (rect.width <= 1 || rect.height <= 1) return false;
  // A drawer rests under the scroll bar, and may stick out by a part of a pixel.
  const width = (document.scrollingElement?.clientWidth ?? innerWidth) - 2;
  const view = { x: 1, y: 1, width, height: innerHeight - 2 };
  const onScreen = (part: Element): boolean => hasArea(intersect(part.getBoundingClientRect(), view));
  // Under a transformed ancestor, what is fixed scrolls with the page.
  if (style.position === 'fixed' && !(element as HTMLElement).offsetParent)
    return !hasArea(intersect(rect, view)) && ![...element.children].some(onScreen);
  // What a page announces to screen readers is news for an agent too.
  if (rect.right < FAR_LEFT && matches(element, MESSAGE)) return false;
  const aside = rect.right <= 0 || rect.left >= view.width || rect.bottom + scrollY <= 0;
  if (!aside && style.transform === 'none' && style.translate === 'none') return false;
  if (hiddenBy(element)) return [...element.children].every(hiddenBy);
  return rect.left >= view.width && (element as HTMLElement).offsetParent === document.body && !scrollsSideways();
}

function scrollsSideways(): boolean {
  return ![document.documentElement, document.body].some((top) => /hidden|clip/.test(getComputedStyle(top).overflowX));
}
