/** The styles by which a box that is laid out paints nothing. */
import type { Rect } from '../core/page-api.ts';
import { matches } from './tree.ts';

/** Nobody sees what is fainter. */
const FAINTEST = 0.02;
const CLEAR = /^rgba\(.*, 0\)$|\/ 0\)$/;
const COLOURS = /(?:rgba?|color|okl\w+|lab|lch)\([^)]*\)/g;

export const isFaint = (opacity: string): boolean => opacity !== '1' && parseFloat(opacity) < FAINTEST;

/** The property that makes all of a box transparent. */
export function clearedBy({ opacity, filter, maskImage }: CSSStyleDeclaration): string | undefined {
  if (isFaint(opacity)) return 'opacity';
  if (filter !== 'none' && isFaint(/opacity\(([^)]+)\)/.exec(filter)?.[1] ?? '')) return 'filter';
  const isGradient = maskImage.includes('gradient(') && !maskImage.includes('url(');
  return isGradient && maskImage.match(COLOURS)?.every((colour) => CLEAR.test(colour)) ? 'mask-image' : undefined;
}

/** The property that leaves no ink in an element that is only text. */
export function blankedBy(element: Element, style: CSSStyleDeclaration): string | undefined {
  if (element.childElementCount > 0) return undefined;
  const property = style.fontSize === '0px' ? 'font-size' : CLEAR.test(style.webkitTextFillColor) ? 'color' : undefined;
  if (!property || !(element instanceof HTMLElement) || !element.textContent.trim()) return undefined;
  // A control may show an icon instead, and a viewer lays clear text over the picture of a page.
  if (
    matches(element, 'a,button,textarea,option,[role]') ||
    style.cursor === 'pointer' ||
    style.position === 'absolute'
  )
    return undefined;
  if (style.textShadow !== 'none' || style.webkitTextStrokeWidth !== '0px') return undefined;
  for (let each: Element | null = element; each; each = each.parentElement)
    if (getComputedStyle(each).backgroundClip.includes('text')) return undefined;
  return property;
}

/** The bounds on the screen of what `clip-path` or `clip` leaves of an element, where they can be told. */
export function clipOf(element: Element, { clipPath, clip, position }: CSSStyleDeclaration): Rect | undefined {
  const clipped = clip.startsWith('rect') && /absolute|fixed/.test(position);
  if (!clipped && !/^(inset|circle|ellipse|polygon)\(.*\)$/.test(clipPath)) return undefined;
  const box = element.getBoundingClientRect();
  const { offsetWidth: width = box.width, offsetHeight: height = box.height } = element as Partial<HTMLElement>;
  const edges = clipped ? rectEdges(clip, width, height) : shapeEdges(clipPath, width, height);
  if (edges.some(Number.isNaN)) return undefined;
  const [top, right, bottom, left] = edges;
  const [x, y] = [box.width / (width || 1) || 1, box.height / (height || 1) || 1];
  return { x: box.x + left * x, y: box.y + top * y, width: (right - left) * x, height: (bottom - top) * y };
}

type Edges = [top: number, right: number, bottom: number, left: number];

function rectEdges(clip: string, width: number, height: number): Edges {
  const given = clip.slice(5, -1).split(/,? /);
  return [0, width, height, 0].map((auto, at) => (given[at] === 'auto' ? auto : parseFloat(given[at] ?? ''))) as Edges;
}

const lengthsIn = (text: string): string[] => text.match(/calc\([^)]*\)|[^\s,]+/g) ?? [];

/** A computed length is in px, in % or a sum of the two. */
function pixels(length: string | undefined, whole: number): number {
  const terms = length?.replace(/^calc\(|\)$|(?<=[-+]) /g, '').split(' ') ?? [''];
  return terms.reduce(
    (sum, term) => sum + (term.endsWith('%') ? (parseFloat(term) * whole) / 100 : parseFloat(term)),
    0,
  );
}

function shapeEdges(shape: string, width: number, height: number): Edges {
  const inner = shape.slice(shape.indexOf('(') + 1, -1);
  if (shape.startsWith('inset')) {
    const [top, right = top, bottom = top, left = right] = lengthsIn(inner.split(' round ')[0] as string);
    return [pixels(top, height), width - pixels(right, width), height - pixels(bottom, height), pixels(left, width)];
  }
  if (shape.startsWith('polygon')) {
    const lengths = lengthsIn(inner.replace(/^(evenodd|nonzero),/, ''));
    const [xs = [], ys = []] = [width, height].map((whole, axis) =>
      lengths.filter((_, at) => at % 2 === axis).map((length) => pixels(length, whole)),
    );
    return [Math.min(...ys), Math.max(...xs), Math.max(...ys), Math.min(...xs)];
  }
  const [radii = '', centre = '50% 50%'] = inner.split(/ ?\bat /);
  const [first, second] = lengthsIn(radii);
  const across = pixels(first, second ? width : Math.hypot(width, height) / Math.SQRT2);
  const down = second ? pixels(second, height) : across;
  const [x = 0, y = 0] = lengthsIn(centre).map((length, axis) => pixels(length, axis ? height : width));
  return [y - down, x + across, y + down, x - across];
}
