/** Whether the focus can be seen: something on or around the element must look different while it has it. */
import { isTextField } from '../aria/state.ts';
import { childrenOf, parentOf, shadowOf } from '../dom/tree.ts';
import { isOpaque, isVisible } from '../visibility/visibility.ts';

const MAX_ANCESTORS = 3;
const MAX_PARTS = 12;
const PROPERTIES = `box-shadow border-top border-right border-bottom border-left background color text-decoration
  font-weight opacity visibility transform scale filter fill stroke content`.split(/\s+/);
const TRANSPARENT = /^rgba\(.*, 0\)$/;

export const isEditable = (element: Element): boolean => element instanceof HTMLElement && element.isContentEditable;

const canBeSeen = (element: Element): boolean => isOpaque(element) && isVisible(element);

function partsOf(element: Element, parts: Element[] = []): Element[] {
  for (const child of childrenOf(element))
    if (child instanceof Element && parts.length < MAX_PARTS) partsOf(child, (parts.push(child), parts));
  return parts;
}

/** A hidden checkbox shows its focus on its label or its neighbour, and a field may show it on its frame. */
export function surroundings(element: Element, holdsOthers: (ancestor: Element) => boolean): Element[] {
  const ancestors: Element[] = [];
  for (let up = parentOf(element); up && ancestors.length < MAX_ANCESTORS && !holdsOthers(up); up = parentOf(up))
    ancestors.push(up);
  const labels = element instanceof HTMLInputElement ? [...(element.labels ?? [])] : [];
  const beside = [...labels, ...(element.nextElementSibling ? [element.nextElementSibling] : [])];
  return [element, ...beside.filter((each) => !holdsOthers(each)), ...ancestors.slice(-1), ...ancestors.slice(0, -1)];
}

const withParts = (around: Element[]): Element[] => [...new Set(around.flatMap((each) => [each, ...partsOf(each)]))];

function outlineOf({ outlineStyle, outlineWidth, outlineColor }: CSSStyleDeclaration): string {
  const isDrawn = outlineStyle !== 'none' && outlineWidth !== '0px' && !TRANSPARENT.test(outlineColor);
  return isDrawn ? `${outlineStyle} ${outlineWidth} ${outlineColor}` : '';
}

export function lookOf(around: Element[]): string {
  const styles = withParts(around)
    .filter(canBeSeen)
    .flatMap((each) => [undefined, '::before', '::after'].map((pseudo) => getComputedStyle(each, pseudo)));
  return styles.map((style) => [outlineOf(style), ...PROPERTIES.map((name) => style.getPropertyValue(name))]).join();
}

/** True where no comparison is needed or possible: the browser's ring, a caret, or a look that is still changing. */
export function showsFocusAnyway(element: Element, around: Element[]): boolean {
  if (isTextField(element) || isEditable(element) || shadowOf(element)?.delegatesFocus) return true;
  if (getComputedStyle(element).outlineStyle === 'auto' && canBeSeen(element)) return true;
  return around.some((each) => each.getAnimations({ subtree: true }).some((run) => run instanceof CSSTransition));
}
