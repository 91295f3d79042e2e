/** Carries points from a frame's viewport into ours, and from ours onto the screen. */
import type { Point, Rect } from '../../protocol/page-api.ts';
import { parentOf } from './tree.ts';
import { ownTransform, viewportRect } from '../visibility/boxes.ts';

const REFINEMENTS = 6;
/** In pixels, for measuring a slope. */
const NUDGE = 4;

/** The part of the viewport that is on the screen. On a phone, a page that is too wide is panned within it. */
export function screenRect(): Rect {
  if (window !== top || !visualViewport) return viewportRect();
  const { offsetLeft: x, offsetTop: y, width, height } = visualViewport;
  return { x, y, width, height };
}

/** As input counts it. */
export function onScreen({ x, y }: Point): Point {
  const screen = screenRect();
  return { x: x - screen.x, y: y - screen.y };
}

/** A point of the frame's viewport in ours, through its border, padding, zoom and every transform above it. */
export function outerPoint(frame: HTMLElement, { x, y }: Point): Point {
  let matrix = new DOMMatrix().scale(frame.currentCSSZoom);
  for (let element: Element | null = frame; element; element = parentOf(element))
    matrix = ownTransform(getComputedStyle(element)).multiply(matrix);
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const offset = { x: x + parseFloat(paddingLeft), y: y + parseFloat(paddingTop) };
  // Measured from the centre, which a flat transform keeps at the centre of the bounding box.
  const across = offset.x + frame.clientLeft - frame.offsetWidth / 2;
  const down = offset.y + frame.clientTop - frame.offsetHeight / 2;
  const box = frame.getBoundingClientRect();
  const flat = {
    x: box.x + box.width / 2 + matrix.a * across + matrix.c * down,
    y: box.y + box.height / 2 + matrix.b * across + matrix.d * down,
  };
  return matrix.m13 === 0 && matrix.m23 === 0 && matrix.m43 === 0 ? flat : inPerspective(frame, offset, flat);
}

/** The browser maps points only into an element, so the way out is found by Newton's method. */
function inPerspective(frame: Element, wanted: Point, guess: Point): Point {
  const inFrame = (clientX: number, clientY: number): Point => {
    const probe = new PointerEvent('pagehand-probe', { clientX, clientY, view: window });
    frame.dispatchEvent(probe);
    return { x: probe.offsetX, y: probe.offsetY };
  };
  let { x, y } = guess;
  for (let round = 0; round < REFINEMENTS; round++) {
    const [at, right, below] = [inFrame(x, y), inFrame(x + NUDGE, y), inFrame(x, y + NUDGE)];
    const slope = new DOMMatrix([right.x - at.x, right.y - at.y, below.x - at.x, below.y - at.y, 0, 0]);
    const step = slope.inverse().transformPoint({ x: wanted.x - at.x, y: wanted.y - at.y });
    x += step.x * NUDGE;
    y += step.y * NUDGE;
  }
  return Number.isFinite(x + y) ? { x, y } : guess;
}
