/** Puts into words why one element cannot be seen, for errors and for `why`. */
import { closest, matches, parentOf } from '../dom/tree.ts';
import { ownTransform } from './boxes.ts';
import type { Hidden } from './visibility.ts';

export interface Explanation {
  /** The element, or the ancestor, at fault. */
  culprit: Element;
  /** The CSS properties that could be the cause. */
  properties: string[];
  /** Completes "it …". */
  clause: string;
}

const OVERFLOW = ['overflow', 'overflow-x', 'overflow-y', 'max-height', 'height'];
const SIZE = ['width', 'height', 'max-width', 'max-height', 'font-size'];
const PLACEMENT = ['transform', 'translate', 'left', 'top', 'right', 'bottom', 'position', 'margin-left', 'margin-top'];
const CLEAR_COLOUR = /^rgba\(.*, 0\)$|\/ 0\)$/;
const COLOURS = /(?:rgba?|color|okl\w+|lab|lch)\([^)]*\)/g;
const MIN_OPACITY = 0.02;

export function explainHidden(element: Element, { reason, culprit }: Hidden): Explanation {
  if (reason === 'unrendered') return whyUnrendered(element);
  if (reason === 'transparent') return { culprit, properties: ['opacity'], clause: 'has opacity: 0' };
  if (reason === 'screen-reader-only') return { culprit, properties: SIZE, clause: 'is only for screen readers' };
  if (reason === 'off-page')
    return { culprit: closest(culprit, isMoved) ?? culprit, properties: PLACEMENT, clause: 'is placed off the page' };
  const shrunk = closest(culprit, isScaledToNothing);
  if (shrunk) return { culprit: shrunk, properties: ['transform', 'scale'], clause: 'is scaled to nothing' };
  return culprit === element
    ? { culprit, properties: SIZE, clause: 'has no size' }
    : { culprit, properties: OVERFLOW, clause: 'clips it away' };
}

function whyUnrendered(element: Element): Explanation {
  let invisible: Element | undefined;
  for (let culprit: Element | null = element; culprit; culprit = parentOf(culprit)) {
    const { display, visibility, contentVisibility } = getComputedStyle(culprit);
    if (display === 'none') return { culprit, properties: ['display'], clause: 'has display: none' };
    if (visibility !== 'visible' && (culprit === element || invisible)) invisible = culprit;
    if (culprit === element) continue;
    if (contentVisibility === 'hidden')
      return { culprit, properties: ['content-visibility'], clause: 'has content-visibility: hidden' };
    if (culprit instanceof HTMLDetailsElement && !culprit.open) return { culprit, properties: [], clause: 'is closed' };
  }
  return invisible
    ? { culprit: invisible, properties: ['visibility'], clause: 'has visibility: hidden' }
    : { culprit: element, properties: [], clause: 'is not rendered' };
}

function isScaledToNothing(element: Element): boolean {
  const { a, b, c, d } = ownTransform(getComputedStyle(element));
  return Math.abs(a * d - b * c) < 1e-6;
}

function isMoved(element: Element): boolean {
  const { left, top, transform, translate, marginLeft, marginTop, position } = getComputedStyle(element);
  const offset = [left, top, marginLeft, marginTop].some((length) => parseFloat(length) < 0);
  return offset || transform !== 'none' || translate !== 'none' || position === 'fixed';
}

/**
 * A style that leaves a visible box with nothing painted. It takes too many looks at styles to ask of every element, so
 * only `why` does. `reached` says whether the pointer finds the element, which it does not where a clip has cut it away.
 */
export function unpaintedBy(element: Element, reached: boolean): Explanation | undefined {
  for (let culprit: Element | null = element; culprit; culprit = parentOf(culprit)) {
    const style = getComputedStyle(culprit);
    if (style.backfaceVisibility === 'hidden' && facesAway(culprit))
      return { culprit, properties: ['backface-visibility', 'transform', 'rotate'], clause: 'is turned away' };
    const property = clearingProperty(style) ?? (culprit === element ? inklessProperty(element, style) : undefined);
    if (property)
      return { culprit, properties: [property], clause: `has ${property}: ${style.getPropertyValue(property)}` };
    if (!reached && (style.clipPath !== 'none' || (style.clip !== 'auto' && style.position !== 'static')))
      return {
        culprit,
        properties: ['clip-path', 'clip'],
        clause: culprit === element ? 'is clipped' : 'clips it away',
      };
  }
  return undefined;
}

function clearingProperty({ opacity, filter, maskImage }: CSSStyleDeclaration): string | undefined {
  if (parseFloat(opacity) > 0 && parseFloat(opacity) < MIN_OPACITY) return 'opacity';
  if (parseFloat(/opacity\(([^)]+)\)/.exec(filter)?.[1] ?? '1') < MIN_OPACITY) return 'filter';
  const isGradient = maskImage.includes('gradient(') && !maskImage.includes('url(');
  return isGradient && maskImage.match(COLOURS)?.every((colour) => CLEAR_COLOUR.test(colour))
    ? 'mask-image'
    : undefined;
}

function inklessProperty(element: Element, style: CSSStyleDeclaration): string | undefined {
  // A control may show an icon in place of its text.
  if (element.childElementCount > 0 || !element.textContent.trim() || matches(element, 'a,button,[role]'))
    return undefined;
  const isFilled = closest(element, (each) => getComputedStyle(each).backgroundClip.includes('text'));
  return CLEAR_COLOUR.test(style.webkitTextFillColor) && style.textShadow === 'none' && !isFilled ? 'color' : undefined;
}

function facesAway(face: Element): boolean {
  let matrix = new DOMMatrix();
  for (let each: Element | null = face; each; each = parentOf(each)) {
    const style = getComputedStyle(each);
    if (each !== face && style.transformStyle !== 'preserve-3d') break;
    matrix = ownTransform(style).multiply(matrix);
  }
  return matrix.inverse().m33 < 0;
}
