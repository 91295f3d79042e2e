/** The pointer reaches what is transparent, but a person does not aim at what they cannot see. */
import { intersect } from '../core/rect.ts';
import { builtIn, matches, parentOf } from './tree.ts';
import { transparentBy, type Obstacle } from './visibility.ts';

export const NATIVE_FIELD = 'input,select,textarea';

/** What makes the element transparent, unless it lies over a drawing that stands in for it, or is fading in. */
export function fadedBy(element: Element): Obstacle | undefined {
  let obstacle = transparentBy(element);
  while (obstacle && (liesOverStandIn(element, obstacle.culprit) || isFadingIn(obstacle.culprit))) {
    const outer = parentOf(obstacle.culprit);
    obstacle = outer ? transparentBy(outer) : undefined;
  }
  return obstacle;
}

function liesOverStandIn(element: Element, culprit: Element): boolean {
  if (matches(element, NATIVE_FIELD) && (culprit === element || holdsOnly(culprit, element))) return true;
  if (culprit !== element) return liesOver(element, culprit) && fillsItsFrame(culprit);
  // A wide target along a thin line, a vendor's frame over the site's own button, or a link spread over a card.
  if (!(element instanceof HTMLElement) || element instanceof HTMLIFrameElement) return true;
  const isBare = element.childElementCount === 0 && !element.textContent.trim();
  if (fillsItsFrame(element) || (isBare && frameOf(element))) return true;
  return [element.previousElementSibling, element.nextElementSibling].some(
    (drawing) => drawing && liesOver(element, drawing) && liesOver(drawing, element) && !transparentBy(drawing),
  );
}

/** The box within which the element is placed. */
function frameOf(element: Element): Element | undefined {
  const frame = getComputedStyle(element).position === 'absolute' && (element as HTMLElement).offsetParent;
  return frame && frame !== document.body ? frame : undefined;
}

export function fillsItsFrame(element: Element): boolean {
  const frame = frameOf(element);
  return frame !== undefined && liesOver(element, frame);
}

/** Over at least half of it. */
function liesOver(element: Element, other: Element): boolean {
  const whole = other.getBoundingClientRect();
  const { width, height } = intersect(element.getBoundingClientRect(), whole);
  return width > 0 && height > 0 && width * height >= (whole.width * whole.height) / 2;
}

export function holdsOnly(wrapper: Element, field: Element): boolean {
  return builtIn.children(wrapper).length === 1 && builtIn.textContent(wrapper)?.trim() === field.textContent.trim();
}

function isFadingIn(element: Element): boolean {
  return element.getAnimations().some(({ playState, effect }) => {
    const last = effect instanceof KeyframeEffect ? effect.getKeyframes().at(-1) : undefined;
    return playState === 'running' && Number(last?.opacity) > 0;
  });
}
