/**
 * Whether a person could see an element, by scrolling if need be: it is rendered, it is not transparent, and some of its
 * box is left after overflow clipping. Every command asks here. Rarer ways to hide are for `why` to explain.
 */
import type { Rect } from '../../protocol/page-api.ts';
import { covers, hasArea, intersect } from '../../protocol/rect.ts';
import { runningAnimations } from '../dom/animations.ts';
import { memoize, perCall } from '../dom/cache.ts';
import { builtIn, childrenOf, closest, matches, parentOf } from '../dom/tree.ts';
import { boxesOf, clipsOverflow, containingBlock, imageOf, textBoxes } from './boxes.ts';

export type HiddenReason =
  /** By `display`, `visibility` or a closed `<details>`. */
  | 'unrendered'
  /** It has no size, or is inside something that has none. */
  | 'collapsed'
  /** It is past the edge of an `overflow: hidden` pane, as a carousel's next slide is. */
  | 'clipped'
  | 'off-page'
  /** It is a pixel large, or a live region that is off the page. */
  | 'screen-reader-only'
  | 'transparent';

export interface Hidden {
  reason: HiddenReason;
  /** The element, or the ancestor at fault. */
  culprit: Element;
}

export const LIVE_REGION = '[role=alert],[role=status],[role=log],[role=timer],[aria-live],output';
const NATIVE_FIELD = 'input,select,textarea';
const OPAQUE = { visibilityProperty: true, opacityProperty: true };
const RENDERED = { visibilityProperty: true };
/** How many levels below a hidden box to look for a part that sticks out, such as a drawer's handle. */
const MAX_OVERHANG_DEPTH = 2;
const FAR = 1e9;
const EVERYWHERE: Rect = { x: -FAR, y: -FAR, width: 2 * FAR, height: 2 * FAR };
const NOWHERE: Rect = { x: 0, y: 0, width: 0, height: 0 };
const { checkVisibility, getBoundingClientRect } = Element.prototype;

/** Panes that we scrolled up or down to reach something, though a person cannot. What that moved out of sight is still to be had. */
export const displacedPanes = new WeakSet<Element>();

/** Why the element cannot be seen, if it cannot. */
export function hiddenState(element: Element, style?: CSSStyleDeclaration): Hidden | undefined {
  const opaque = isOpaque(element);
  if (!opaque && !isRendered(element)) return { reason: 'unrendered', culprit: element };
  const hidden = hiddenByLayout(element, 0, style) ?? (opaque ? undefined : hiddenByOpacity(element));
  // What fades or slides in is there from its first frame.
  return hidden && !closest(element, (each) => animatedElements().has(each)) ? hidden : undefined;
}

export function isVisible(element: Element): boolean {
  return !hiddenState(element);
}

/** As `hiddenState`, for the pointer, which reaches what is transparent. */
export function hiddenFromPointer(element: Element): Hidden | undefined {
  const hidden = hiddenState(element);
  return hidden?.reason === 'transparent' ? undefined : hidden;
}

/** The browser's own quick answer: the element is rendered, and neither it nor an ancestor is transparent. */
export function isOpaque(element: Element): boolean {
  return checkVisibility.call(element, OPAQUE);
}

/** Whether the element is anything but `unrendered`. */
export function isRendered(element: Element): boolean {
  if (checkVisibility.call(element, RENDERED)) return true;
  const image = imageOf(element);
  if (image) return isRendered(image);
  // These have no box of their own and are drawn with their parent.
  const parent = element.isConnected && parentOf(element);
  if (!parent) return false;
  const { display, visibility } = getComputedStyle(element);
  const boxless = display === 'contents' || (display !== 'none' && /^(option|optgroup)$/.test(element.localName));
  return boxless && visibility === 'visible' && isRendered(parent);
}

export const animatedElements = perCall(
  () => new Set(runningAnimations('showing', [document]).map(({ target }) => target)),
);

/** A native field is often transparent, over the styled drawing that shows its state. */
function hiddenByOpacity(element: Element): Hidden | undefined {
  const isStyledField = (each: Element): boolean => matches(element, NATIVE_FIELD) && wrapsOnly(each, element);
  const culprit = closest(element, (each) => getComputedStyle(each).opacity === '0' && !isStyledField(each));
  return culprit && { reason: 'transparent', culprit };
}

/** Whether `wrapper` is the element, or its parent with nothing else in it. */
export function wrapsOnly(wrapper: Element, element: Element): boolean {
  if (wrapper === element) return true;
  const isOnlyChild = builtIn.parentElement(element) === wrapper && builtIn.children(wrapper).length === 1;
  return isOnlyChild && builtIn.textContent(wrapper)?.trim() === element.textContent.trim();
}

function hiddenByLayout(element: Element, depth: number, style?: CSSStyleDeclaration): Hidden | undefined {
  const box = getBoundingClientRect.call(element);
  const sized = hasArea(box);
  const bounds = boundsOf(element, style);
  if (sized && hasArea(intersect(box, bounds.rect)) && (box.width > 1 || box.height > 1)) return undefined;
  if (matches(element, 'html,body')) return undefined;
  if (matches(element, 'option,optgroup,area,line,path,polyline') && !sized)
    return matches(element, 'option,optgroup') || boxesOf(element).length > 0 ? undefined : collapsed(element);

  const clips = clipsOverflow(style ?? getComputedStyle(element));
  const shows = (child: Node): boolean =>
    child instanceof Element
      ? isRendered(child) && !hiddenByLayout(child, depth + Number(sized))
      : !clips && textBoxes(child).some((each) => hasArea(intersect(each, bounds.rect)));
  if (depth < MAX_OVERHANG_DEPTH && !matches(element, NATIVE_FIELD) && childrenOf(element).some(shows))
    return undefined;
  if (!sized) return collapsed(element);
  const announced = bounds.reason === 'off-page' && box.right < 0 && matches(element, LIVE_REGION);
  if (announced || (box.width <= 1 && box.height <= 1)) return { reason: 'screen-reader-only', culprit: element };
  return { reason: bounds.reason, culprit: bounds.culprit ?? element };
}

/** Whether all that it holds in its own flow can be seen: it cuts nothing off, and is wholly on the page. */
export function showsAllOfItself(element: Element): boolean {
  const { rect, reason } = boundsInside(element);
  const box = getBoundingClientRect.call(element);
  return reason === 'off-page' && box.width > 1 && box.height > 1 && covers(rect, box);
}

const collapsed = (culprit: Element): Hidden => ({ reason: 'collapsed', culprit });

/** The part of the plane in which a box can show, and what is to blame for one that is outside it. */
interface Bounds {
  rect: Rect;
  reason: HiddenReason;
  culprit?: Element;
}

function boundsOf(element: Element, { position }: CSSStyleDeclaration = getComputedStyle(element)): Bounds {
  const container = containingBlock(element, position);
  if (container) return boundsInside(container);
  const { viewport, page, unscrollablePage } = pageBounds();
  const rect = position === 'fixed' ? viewport : position === 'absolute' ? unscrollablePage : page;
  return { rect, reason: 'off-page' };
}

const boundsInside = memoize((container: Element): Bounds => {
  const style = getComputedStyle(container);
  const outer = boundsOf(container, style);
  if (!clipsOverflow(style)) return outer;
  const box = getBoundingClientRect.call(container);
  if (!hasArea(box)) return { rect: NOWHERE, ...collapsed(container) };
  if (box.width <= 1 && box.height <= 1) return { rect: NOWHERE, reason: 'screen-reader-only', culprit: container };
  if (!hasArea(intersect(box, outer.rect))) return { ...outer, rect: NOWHERE };
  const { overflow, overflowX, overflowY } = style;
  if (/auto|scroll/.test(overflow)) return { ...outer, rect: EVERYWHERE };
  const { x, width } = overflowX === 'visible' ? EVERYWHERE : box;
  const { y, height } = overflowY === 'visible' || displacedPanes.has(container) ? EVERYWHERE : box;
  return { rect: intersect({ x, y, width, height }, outer.rect), reason: 'clipped', culprit: container };
});

const pageBounds = perCall(() => {
  const tops = [document.documentElement, document.body ?? document.documentElement];
  const [root, body] = tops.map((each) => getComputedStyle(each)) as [CSSStyleDeclaration, CSSStyleDeclaration];
  // A drawer rests under the scroll bar, and may stick out by a part of a pixel.
  const width = (document.scrollingElement?.clientWidth ?? innerWidth) - 2;
  const x = body.direction === 'rtl' ? -FAR : -scrollX - (tops[1]?.scrollLeft ?? 0);
  // A modal may lock the page by moving the body up, and some pages scroll the body itself.
  const y = Math.min(-scrollY, ...tops.map((each) => each.getBoundingClientRect().top - each.scrollTop));
  const page = { x, y, width: 2 * FAR, height: 2 * FAR };
  const scrollsSideways = ![root, body].some(({ overflowX }) => /hidden|clip/.test(overflowX));
  return {
    viewport: { x: 1, y: 1, width, height: innerHeight - 2 },
    page,
    unscrollablePage: scrollsSideways ? page : { ...page, width: width - x },
  };
});
