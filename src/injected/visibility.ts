import type { Rect } from '../core/page-api.ts';
import { hasArea, intersect } from '../core/rect.ts';
import { blankedBy, clearedBy, clipOf } from './paint.ts';
import { eachChild, parentOf } from './tree.ts';

/** Whether CSS lets the element be drawn. */
export function isRendered(element: Element): boolean {
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  const image = imageOf(element);
  if (image) return isRendered(image);
  // These have no box of their own and are drawn with their parent.
  const parent = element.isConnected && parentOf(element);
  if (!parent) return false;
  const { display, visibility } = getComputedStyle(element);
  const boxless = display === 'contents' || (display !== 'none' && /^(option|optgroup)$/.test(element.localName));
  return boxless && visibility === 'visible' && isRendered(parent);
}

/** The boxes that the element fills: one per line when it wraps, its content's when it has none of its own. */
export function boxesOf(element: Element, depth = 0): DOMRect[] {
  if (element instanceof HTMLAreaElement) return areaBoxes(element);
  const own = [...element.getClientRects()].filter(hasArea);
  if (own.length === 0 && element instanceof SVGGeometryElement) return strokeBoxes(element);
  if (own.length > 0 || depth > 8 || getComputedStyle(element).overflow !== 'visible') return own;
  eachChild(element, (child) => {
    if (child instanceof Element) return void own.push(...boxesOf(child, depth + 1));
    const range = new Range();
    range.selectNode(child);
    own.push(...[...range.getClientRects()].filter(hasArea));
  });
  return own;
}

/** A level or upright line has no area but that of its stroke. */
function strokeBoxes(shape: SVGGeometryElement): DOMRect[] {
  const { stroke, strokeWidth } = getComputedStyle(shape);
  const { x, y, width, height } = shape.getBoundingClientRect();
  const { a = 1, b = 0 } = shape.getScreenCTM() ?? {};
  const half = (parseFloat(strokeWidth) * Math.hypot(a, b)) / 2;
  if (stroke === 'none' || !(half > 0) || width + height === 0) return [];
  return [width > 0 ? new DOMRect(x, y - half, width, half * 2) : new DOMRect(x - half, y, half * 2, height)];
}

/** The image that an area of a map lies on. */
export function imageOf(area: Element): Element | null {
  const map = area.localName === 'area' && area.closest('map');
  return map ? document.querySelector(`img[usemap="#${CSS.escape(map.name || map.id)}"]`) : null;
}

function areaBoxes(area: HTMLAreaElement): DOMRect[] {
  const whole = imageOf(area)?.getBoundingClientRect();
  if (!whole || area.shape === 'default') return whole ? [whole] : [];
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  const corners = area.shape === 'circle' ? numbers.slice(0, 2) : numbers;
  const [xs = [], ys = []] = [0, 1].map((axis) => corners.filter((_, index) => index % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [new DOMRect(whole.x + left, whole.y + top, Math.max(...xs) - left || 1, Math.max(...ys) - top || 1)];
}

export function viewportRect(): Rect {
  return { x: 0, y: 0, width: innerWidth, height: innerHeight };
}

/** The ancestors whose overflow applies to the element, nearest first. */
export function* clippersOf(element: Element): Generator<[Element, CSSStyleDeclaration]> {
  let { position } = getComputedStyle(element);
  for (let parent = parentOf(element); parent && parent !== document.body; parent = parentOf(parent)) {
    if (parent === document.documentElement) return;
    const style = getComputedStyle(parent);
    const escapes = position === 'fixed' || (position === 'absolute' && style.position === 'static');
    if (escapes && style.transform === 'none') continue;
    position = style.position;
    if (style.overflow !== 'visible' && style.display !== 'contents' && style.display !== 'inline')
      yield [parent, style];
  }
}

export const OFF_THE_PAGE = 'is placed off the page';

export interface Obstacle {
  /** The element, or the ancestor, at fault. */
  culprit: Element;
  /** The CSS properties that could be the cause. */
  properties: string[];
  reason: string;
}

/** Why no scrolling would let a person see the element, if that is so. */
export function hiddenBy(element: Element): Obstacle | undefined {
  if (!isRendered(element)) return whyNotRendered(element);
  const boxes = boxesOf(element);
  if (boxes.length === 0) {
    return element instanceof HTMLOptionElement
      ? undefined
      : { culprit: element, properties: ['width', 'height'], reason: 'has no size' };
  }
  let inScroller = false;
  for (const [culprit, style] of clippersOf(element)) {
    const clip = culprit.getBoundingClientRect();
    inScroller ||= /auto|scroll/.test(style.overflow);
    if (!hasArea(clip) || (!inScroller && !boxes.some((box) => hasArea(intersect(box, clip))))) {
      return {
        culprit,
        properties: ['overflow', 'overflow-x', 'overflow-y', 'max-height', 'height'],
        reason: 'clips it away',
      };
    }
  }
  let moves = false;
  let inner: CSSStyleDeclaration | undefined;
  for (let culprit: Element | null = element; culprit; culprit = parentOf(culprit)) {
    const style = getComputedStyle(culprit);
    const { position, backfaceVisibility, transformStyle } = style;
    moves ||= inner !== undefined && movesUnderClip(inner, style);
    inner = style;
    // The parts of a solid each have a back of their own.
    if (backfaceVisibility === 'hidden' && (culprit === element || transformStyle === 'flat') && facesAway(culprit))
      return { culprit, properties: ['backface-visibility', 'transform', 'rotate'], reason: 'is turned away' };
    const clip = clipOf(culprit, style);
    if (clip && (!hasArea(clip) || (!moves && !boxes.some((box) => hasArea(intersect(box, clip)))))) {
      const reason = hasArea(clip) && culprit !== element ? 'clips it away' : 'is clipped to nothing';
      return { culprit, properties: ['clip-path', 'clip'], reason };
    }
    const fixed = position === 'fixed';
    const unreachable = (box: DOMRect): boolean =>
      fixed
        ? !hasArea(intersect(box, viewportRect()))
        : box.bottom + scrollY <= 0 || (document.dir !== 'rtl' && box.right + scrollX <= 0);
    if (!inScroller && (fixed || culprit === element) && boxes.every(unreachable)) {
      return {
        culprit,
        properties: ['transform', 'translate', 'left', 'top', 'right', 'bottom'],
        reason: OFF_THE_PAGE,
      };
    }
  }
  return undefined;
}

/** Whether scrolling may bring an element into a clip that is on its parent or above. */
export function movesUnderClip(own: CSSStyleDeclaration, parent: CSSStyleDeclaration): boolean {
  return own.position === 'fixed' || /auto|scroll/.test(parent.overflow);
}

export function facesAway(face: Element): boolean {
  let matrix = new DOMMatrix();
  for (let each: Element | null = face; each; each = parentOf(each)) {
    const { transform, rotate, transformStyle, display } = getComputedStyle(each);
    if (display === 'contents') continue;
    if (each !== face && transformStyle !== 'preserve-3d') break;
    matrix = ownTransform({ transform, rotate, scale: 'none' }).multiply(matrix);
  }
  return matrix.inverse().m33 < 0;
}

/** How an element turns and scales what it holds. */
export function ownTransform({
  transform,
  rotate,
  scale,
}: Record<'transform' | 'rotate' | 'scale', string>): DOMMatrix {
  const turn = rotate.split(' ');
  const steps = [
    rotate !== 'none' && (turn.length > 2 ? `rotate3d(${turn.join()})` : `rotate${turn.at(-2) ?? ''}(${turn.at(-1)})`),
    scale !== 'none' && `scale(${scale.split(' ', 2).join()})`,
    transform !== 'none' && transform,
  ];
  return new DOMMatrix(steps.filter(Boolean).join(' '));
}

function whyNotRendered(element: Element): Obstacle {
  let invisible: Element | undefined;
  for (let culprit: Element | null = element; culprit; culprit = parentOf(culprit)) {
    const { display, visibility, contentVisibility } = getComputedStyle(culprit);
    if (display === 'none') return { culprit, properties: ['display'], reason: 'has display: none' };
    if (visibility !== 'visible' && (culprit === element || invisible)) invisible = culprit;
    if (culprit === element) continue;
    if (contentVisibility === 'hidden')
      return { culprit, properties: ['content-visibility'], reason: 'has content-visibility: hidden' };
    if (culprit instanceof HTMLDetailsElement && !culprit.open) return { culprit, properties: [], reason: 'is closed' };
  }
  return invisible
    ? { culprit: invisible, properties: ['visibility'], reason: 'has visibility: hidden' }
    : { culprit: element, properties: [], reason: 'is not rendered' };
}

/** A transparent element can be clicked, and custom checkboxes rely on that, but it cannot be seen. */
export function transparentBy(element: Element): Obstacle | undefined {
  for (let culprit: Element | null = element; culprit; culprit = parentOf(culprit)) {
    const style = getComputedStyle(culprit);
    const property = clearedBy(style) ?? (culprit === element ? blankedBy(element, style) : undefined);
    if (property)
      return { culprit, properties: [property], reason: `has ${property}: ${style.getPropertyValue(property)}` };
  }
  return undefined;
}

export function isVisible(element: Element): boolean {
  return !hiddenBy(element) && !transparentBy(element);
}
