/** What becomes of a node that cannot be seen, or that the page hides from screen readers. */
import { labelsOf } from '../aria/names.ts';
import { isControl, MAYBE_CONTROL } from '../aria/roles.ts';
import { matches, shadowOf } from '../dom/tree.ts';
import { isVisible, LIVE_REGION, type Hidden } from '../visibility/visibility.ts';
import type { PageNode } from './nodes.ts';

export const ARIA_HIDDEN = '[aria-hidden=true],[inert]';
/** In px. A hint or a badge is lower. */
const MIN_SECTION_HEIGHT = 80;

export function markHidden(node: PageNode, { reason, culprit }: Hidden, style: CSSStyleDeclaration): void {
  const { element } = node;
  // The fallback of a canvas, and a field that is drawn by its label or by an editor, have no box to speak of.
  const isField = node.kind === 'control' && matches(element, 'input,select,textarea');
  if (reason === 'unrendered' || (isField && (reason === 'collapsed' || labelsOf(element).some(isVisible)))) return;
  node.hidden = reason;
  node.readable =
    reason === 'screen-reader-only' ||
    reason === 'clipped' ||
    (reason === 'transparent' && culprit === element && isHeldBack(node, style));
}

/** Many pages fade each image or section in as it comes into view. Its place in the flow is kept for it meanwhile. */
function isHeldBack({ element, block, kind }: PageNode, style: CSSStyleDeclaration): boolean {
  if (/absolute|fixed/.test(style.position) || matches(element, `${LIVE_REGION},${ARIA_HIDDEN}`)) return false;
  if (kind === 'image' || kind === 'heading') return true;
  const isDisplaced = style.transform !== 'none' || style.translate !== 'none';
  return (
    block &&
    (isDisplaced || element.clientHeight >= MIN_SECTION_HEIGHT || element.querySelector('h1,h2,h3,h4') !== null)
  );
}

/** Pages mark with `aria-hidden` both ornaments and the page behind a modal. An icon font draws one word as one glyph. */
export function isOrnament(element: Element): boolean {
  if (shadowOf(element) || element.querySelector(MAYBE_CONTROL) || isControl(element)) return false;
  const text = element.textContent.trim();
  return text.length <= 2 || (/^[a-z_]+$/.test(text) && !matches(element, 'div,p,h1,h2,h3,h4,h5,h6,li,td'));
}
