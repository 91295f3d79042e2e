/** Finding the element that a flow describes. Describing one tests its candidates by the same rules. */
import { MAX_NAME_LENGTH, type Description } from '../../protocol/flow-api.ts';
import { oneLine, truncate } from '../../base/text.ts';
import { steady } from '../../protocol/volatile-text.ts';
import { controlName, isLarge, labelOver } from '../aria/identify.ts';
import { selectAll } from '../locators/css.ts';
import { memoize } from '../dom/cache.ts';
import { labelsOf, nameOf, wordsOf } from '../aria/names.ts';
import { failForNow } from '../rpc/problem.ts';
import { CONTROL_ROLES, MAYBE_CONTROL, roleOf, selectorFor } from '../aria/roles.ts';
import { pageTree } from '../snapshot/page-tree.ts';
import { attributeOf, closest, contains, matches, parentOf, shadowOf } from '../dom/tree.ts';
import { isRendered } from '../visibility/visibility.ts';
import { scopesOf } from './fingerprint.ts';

const MAX_ROW_TEXTS = 60;
const NAMING = '[aria-label],[aria-labelledby],[title],[alt]';

const steadyText = (text: string): string => steady(text, document.documentElement.lang);

export function isShown(element: Element): boolean {
  return isRendered(element) || labelsOf(element).some(isRendered);
}

/** Unlike the name in a snapshot, it does not depend on whether the element is known to be clickable. */
export function lastingName(element: Element, role = roleOf(element)): string {
  if (CONTROL_ROLES.has(role)) return truncate(controlName(element, role), MAX_NAME_LENGTH);
  const name = nameOf(element, '') || labelOver(element) || (isLarge(element) ? '' : wordsOf(element));
  return name.length > MAX_NAME_LENGTH ? '' : name;
}

/** The DOM's own texts within the element, which is what other tools can find a record by. */
export const domTexts = memoize((element: Element): string[] => {
  const texts: string[] = [];
  const collect = (parent: Node): void => {
    // A walker stops with the texts, where a list of children would be made whole first.
    const walker = document.createTreeWalker(parent, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
    for (let node; texts.length < MAX_ROW_TEXTS && (node = walker.nextNode());) {
      if (node instanceof Text && node.data.trim()) texts.push(steadyText(oneLine(node.data.slice(0, 300))));
      else if (node instanceof Element && shadowOf(node)) collect(shadowOf(node) as ShadowRoot);
    }
  };
  for (const root of [shadowOf(element), element]) if (root) collect(root);
  return texts;
});

/** A row that is hidden, or the last of its list, is no record, and is known by its tag. */
function isInRow(element: Element, { tag, texts }: NonNullable<Description['row']>, all: Element[]): boolean {
  const shows = (shown: string[]): boolean => texts.every((text) => shown.includes(steadyText(text)));
  const holdsOther = (outer: Element): boolean => all.some((other) => other !== element && contains(outer, other));
  if (
    scopesOf(element).some(
      ({ element: scope, record }) =>
        scope.localName === tag && shows(domTexts(scope)) && (record || !holdsOther(scope)),
    )
  )
    return true;
  const row = closest(
    parentOf(element),
    (outer) => outer.localName === tag && domTexts(outer).length > domTexts(element).length,
  );
  return row !== undefined && shows(domTexts(row)) && !holdsOther(row);
}

export function isWithin(element: Element, { role, name = '' }: NonNullable<Description['within']>): boolean {
  const fits = (outer: Element): boolean =>
    roleOf(outer) === role && steadyText(nameOf(outer, '')) === steadyText(name);
  return closest(parentOf(element), fits) !== undefined;
}

/** The elements of this role or tag and this name, wherever they stand. With neither, the controls of the name. */
export function duplicates({ role, tag, name }: Description, roots: ParentNode[]): Element[] {
  const selector = role ? selectorFor(role) : tag ? CSS.escape(tag) : MAYBE_CONTROL;
  const all = roots
    .flatMap((root) => [...root.querySelectorAll(selector)])
    .filter((element) => !role || roleOf(element) === role);
  if (!name) return all;
  const wanted = steadyText(name);
  const byWords = role ? !CONTROL_ROLES.has(role) : tag !== undefined;
  const word = wanted.split(/[\s*]/).reduce((a, b) => (b.length > a.length ? b : a));
  const named = all.filter(
    (element) => (!byWords || mayShow(element, word)) && steadyText(lastingName(element)) === wanted,
  );
  // Wrappers have the words of what they wrap.
  return byWords ? named.filter((element, index) => !contains(element, named[index + 1] ?? null)) : named;
}

/** Spares most elements the cost of being named. */
export function mayShow(element: Element, word: string): boolean {
  const holder = (element instanceof SVGGeometryElement && element.parentElement) || element;
  return holder.textContent.includes(word) || matches(element, NAMING) || shadowOf(element) !== null;
}

export function findDescribed(description: Description, roots: ParentNode[]): Element[] {
  const found = narrowed(duplicates(description, roots), description, roots);
  const { role, name = '', href } = description;
  if (found.length > 0 || href === undefined) return found;
  // "Issues" becomes "Issues 6" as the flow itself adds them.
  const recounted = duplicates({ role }, roots).filter(
    (link) => attributeOf(link, 'href') === href && uncounted(lastingName(link)) === uncounted(name),
  );
  return narrowed(recounted, description, roots);
}

const uncounted = (name: string): string => oneLine(name.replace(/\(?\d[\d.,]*[kK+]?\)?/g, ''));

function narrowed(named: Element[], { row, within, selector, nth, of }: Description, roots: ParentNode[]): Element[] {
  const selected = selector === undefined ? undefined : new Set(selectAll(selector, roots));
  if (row) pageTree.update();
  const all = named.filter(
    (element) =>
      selected?.has(element) !== false &&
      (!within || isWithin(element, within)) &&
      (!row || isInRow(element, row, named)),
  );
  const matches = all.some(isShown) ? all.filter(isShown) : all;
  if (nth === undefined || matches.length === 0) return matches;
  if (matches.length !== of)
    failForNow('no-such-match', `${of} elements were alike when this was recorded, and now ${matches.length} are`);
  return matches.slice(nth, nth + 1);
}
