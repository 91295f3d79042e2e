/** Where an element is drawn, and which of its ancestors can clip it. */
import type { Rect } from '../../protocol/page-api.ts';
import { hasArea } from '../../protocol/rect.ts';
import { childrenOf, parentOf } from '../dom/tree.ts';

/** The boxes that the element fills: one per line when it wraps, its content's when it has none of its own. */
export function boxesOf(element: Element, depth = 0): DOMRect[] {
  if (element instanceof HTMLAreaElement) return areaBoxes(element);
  const own = [...element.getClientRects()].filter(hasArea);
  if (own.length === 0 && element instanceof SVGGeometryElement) return strokeBoxes(element);
  if (own.length > 0 || depth > 8 || getComputedStyle(element).overflow !== 'visible') return own;
  return childrenOf(element).flatMap((child) =>
    child instanceof Element ? boxesOf(child, depth + 1) : textBoxes(child),
  );
}

/** The browser updates each range at every change of the DOM, so there is only one. */
const range = new Range();

export function textBoxes(text: Node, start = 0, end = text.nodeValue?.length ?? 0): DOMRect[] {
  range.setStart(text, start);
  range.setEnd(text, end);
  return [...range.getClientRects()].filter(hasArea);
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

/** The ancestor that the element is laid out in. None for the page itself, and for what is fixed to the viewport. */
export function containingBlock(element: Element, position = getComputedStyle(element).position): Element | null {
  const outOfFlow = (position === 'absolute' || position === 'fixed') && element instanceof HTMLElement;
  const container = outOfFlow ? element.offsetParent : parentOf(element);
  return container === document.body || container === document.documentElement ? null : container;
}

export function clipsOverflow(style: CSSStyleDeclaration): boolean {
  return style.overflow !== 'visible' && style.display !== 'contents' && style.display !== 'inline';
}

/** The ancestors whose overflow applies to the element, nearest first. */
export function* clippersOf(element: Element): Generator<Element> {
  for (let outer = containingBlock(element); outer; outer = containingBlock(outer))
    if (clipsOverflow(getComputedStyle(outer))) yield outer;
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
