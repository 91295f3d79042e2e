/** A modal with no role shows itself by its backdrop: a see-through sheet fixed over the whole viewport. */
import { viewportRect } from '../visibility/boxes.ts';

const MIN_COVER = 0.9;
const SEE_THROUGH = /(?:rgba\(.*,|\/) ?0?\.\d+\)$/;

/** The elements that the tree's builder took for modals. */
export const guessedModals = new Set<Element>();

function isBackdrop(element: Element, style = getComputedStyle(element)): boolean {
  if (!SEE_THROUGH.test(style.backgroundColor) || style.pointerEvents === 'none') return false;
  const [own, viewport] = [element.getBoundingClientRect(), viewportRect()];
  return own.width >= viewport.width * MIN_COVER && own.height >= viewport.height * MIN_COVER;
}

/** The backdrop is the element itself, its first child, or an empty element just before it. */
export function looksModal(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.position !== 'fixed' || element.querySelector('dialog,[role=dialog],[role=alertdialog]')) return false;
  const isEmptyBackdrop = (other: Element | null): boolean => other?.childElementCount === 0 && isBackdrop(other);
  const isModal =
    isBackdrop(element, style) || [element.firstElementChild, element.previousElementSibling].some(isEmptyBackdrop);
  for (const known of guessedModals) if (!known.isConnected) guessedModals.delete(known);
  if (isModal) guessedModals.add(element);
  else guessedModals.delete(element);
  return isModal;
}
