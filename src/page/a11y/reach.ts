/** What Tab should reach, and which of the things that can be clicked it need not. */
import { clickables } from '../aria/identify.ts';
import { isControl, roleOf } from '../aria/roles.ts';
import { isDisabled } from '../aria/state.ts';
import { closest, contains, enclosing, isFrame, matches, parentOf, referenced } from '../dom/tree.ts';
import { isRendered, isVisible } from '../visibility/visibility.ts';
import { isEditable } from './focus-look.ts';

/** Arrow keys move within these, so Tab stops at one of their items. */
const COMPOSITE = /^(tablist|menu|menubar|listbox|radiogroup|tree|treegrid|grid|toolbar|application)$/;

export function tabIndexOf(element: Element): number {
  if (!(element instanceof HTMLElement || element instanceof SVGElement)) return -1;
  if (element.hasAttribute('tabindex')) return element.tabIndex;
  if (isEditable(element)) return isEditable(parentOf(element) ?? element) ? -1 : 0;
  return matches(element, 'a:not([href])') ? -1 : element.tabIndex;
}

const isInert = (element: Element): boolean => getComputedStyle(element).getPropertyValue('interactivity') === 'inert';

export const isTabbable = (element: Element): boolean =>
  tabIndexOf(element) >= 0 && !matches(element, ':disabled') && isRendered(element) && !isInert(element);

export function canBeClicked(element: Element): boolean {
  if ((!clickables.has(element) && !isControl(element)) || matches(element, 'option')) return false;
  return isVisible(element) && !isDisabled(element) && !isInert(element) && !isFrame(element);
}

/** Returns the test of whether the keyboard gets at an element's job through one of `reached`. */
export function reachableThrough(reached: Element[]): (element: Element) => boolean {
  const own = new Set(reached);
  const holders = new Set<Element>();
  for (const each of reached) closest(each, (up) => holders.size === holders.add(up).size);
  const controlled = reached.flatMap((each) => ['aria-controls', 'aria-owns'].flatMap((by) => referenced(each, by)));
  const jobs = new Set(reached.map(jobOf));
  return (element) => {
    if (holders.has(element) || closest(parentOf(element), (up) => own.has(up) && isControl(up))) return true;
    const widget = closest(element, (up) => COMPOSITE.test(roleOf(up)));
    if (widget && (holders.has(widget) || controlled.some((each) => contains(each, element)))) return true;
    const labelled = enclosing<HTMLLabelElement>(element, 'label')?.control;
    if (labelled && (own.has(labelled) || jobs.has(jobOf(labelled) ?? ''))) return true;
    return jobs.has(jobOf(element) ?? '');
  };
}

/** The same for links to one address, and for the radio buttons of one group. */
function jobOf(element: Element): string | undefined {
  if (element instanceof HTMLAnchorElement && /^[^#]/.test(element.getAttribute('href') ?? '')) return element.href;
  return element instanceof HTMLInputElement && element.type === 'radio' && element.name
    ? `radio ${element.name}`
    : undefined;
}
