/** Finding the element that a flow describes. Describing one tests its rivals by the same rules. */
import { LONGEST_NAME, type Description } from '../core/flow-api.ts';
import { truncate } from '../core/text.ts';
import { steady } from '../core/volatile.ts';
import { selectAll } from './css.ts';
import { controlName, isLarge } from './identity.ts';
import { labelsOf, nameOf, wordsOf } from './names.ts';
import { failForNow } from './problem.ts';
import { CONTROL_ROLES, MAYBE_CONTROL, roleOf, selectorFor } from './roles.ts';
import { rowOf, textsOf } from './rows.ts';
import { closest, contains, matches, parentOf, shadowOf } from './tree.ts';
import { isRendered } from './visibility.ts';

const NAMING = '[aria-label],[aria-labelledby],[title],[alt]';

export function isShown(element: Element): boolean {
  return isRendered(element) || labelsOf(element).some(isRendered);
}

/** Unlike the name in a snapshot, it does not depend on whether the element is known to be clickable. */
export function lastingName(element: Element, role = roleOf(element)): string {
  if (CONTROL_ROLES.has(role)) return truncate(controlName(element, role), LONGEST_NAME);
  const name = nameOf(element, '') || (isLarge(element) ? '' : wordsOf(element));
  return name.length > LONGEST_NAME ? '' : name;
}

export function rowTexts(element: Element): string[] {
  const row = rowOf(element);
  return row && !row.bare ? textsOf(row.element).map(steady) : [];
}

export function isWithin(element: Element, { role, name = '' }: NonNullable<Description['within']>): boolean {
  const fits = (outer: Element): boolean => roleOf(outer) === role && steady(nameOf(outer, '')) === steady(name);
  return closest(parentOf(element), fits) !== undefined;
}

/** The elements of this role or tag and this name, wherever they stand. With neither, the controls of the name. */
export function namesakes({ role, tag, name }: Description, roots: ParentNode[]): Element[] {
  const selector = role ? selectorFor(role) : tag ? CSS.escape(tag) : MAYBE_CONTROL;
  const all = roots
    .flatMap((root) => [...root.querySelectorAll(selector)])
    .filter((element) => !role || roleOf(element) === role);
  if (!name) return all;
  const wanted = steady(name);
  const byWords = role ? !CONTROL_ROLES.has(role) : tag !== undefined;
  const word = wanted.split(/[\s*]/).reduce((a, b) => (b.length > a.length ? b : a));
  const named = all.filter(
    (element) => (!byWords || mayShow(element, word)) && steady(lastingName(element)) === wanted,
  );
  // Wrappers have the words of what they wrap.
  return byWords ? named.filter((element, index) => !contains(element, named[index + 1] ?? null)) : named;
}

/** Spares most elements the cost of being named. */
export function mayShow(element: Element, word: string): boolean {
  return element.textContent.includes(word) || matches(element, NAMING) || shadowOf(element) !== null;
}

export function findDescribed(description: Description, roots: ParentNode[]): Element[] {
  const { row, within, selector, nth, of } = description;
  const selected = selector === undefined ? undefined : new Set(selectAll(selector, roots));
  const wanted = row?.texts.map(steady) ?? [];
  const all = namesakes(description, roots).filter(
    (element) =>
      selected?.has(element) !== false &&
      (!within || isWithin(element, within)) &&
      wanted.every((text) => rowTexts(element).includes(text)),
  );
  const matches = all.some(isShown) ? all.filter(isShown) : all;
  if (nth === undefined || matches.length === 0) return matches;
  if (matches.length !== of)
    failForNow('no-such-match', `${of} elements were alike when this was recorded, and now ${matches.length} are`);
  return matches.slice(nth, nth + 1);
}
