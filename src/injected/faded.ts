/** The pointer reaches what is transparent, but a person does not aim at what they cannot see. */
import { builtIn, matches, parentOf } from './tree.ts';
import { transparentBy, type Obstacle } from './visibility.ts';

const NATIVE_FIELD = 'input,select,textarea';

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
  if (matches(element, NATIVE_FIELD)) return culprit === element || holdsOnly(culprit, element);
  if (culprit !== element) return false;
  // A wide target along a thin line, a vendor's frame over the site's own button, or a link spread over a card.
  if (!(element instanceof HTMLElement) || element instanceof HTMLIFrameElement) return true;
  const under = getComputedStyle(element).position === 'absolute' && element.offsetParent;
  if (!under || under === document.body) return false;
  const isBare = element.childElementCount === 0 && !element.textContent.trim();
  return isBare || element.offsetWidth * element.offsetHeight >= (under.clientWidth * under.clientHeight) / 2;
}

function holdsOnly(wrapper: Element, field: Element): boolean {
  return builtIn.children(wrapper).length === 1 && builtIn.textContent(wrapper)?.trim() === field.textContent.trim();
}

function isFadingIn(element: Element): boolean {
  return element.getAnimations().some(({ playState, effect }) => {
    const last = effect instanceof KeyframeEffect ? effect.getKeyframes().at(-1) : undefined;
    return playState === 'running' && Number(last?.opacity) > 0;
  });
}
