/** What a list draws, where its ARIA says otherwise or nothing: its rows, its tags, and the stand-in of a hidden one. */
import { isLarge } from '../aria/identify.ts';
import { wordsOf } from '../aria/names.ts';
import { valueOf } from '../aria/state.ts';
import { closest, contains, matches, parentOf } from '../dom/tree.ts';
import { hiddenFromPointer, isRendered, isVisible } from '../visibility/visibility.ts';

const FIELDS = 'input:not([type=hidden],[aria-hidden=true]),select,textarea,[role=combobox]';
const ICONS = 'button,[role=button],[role=img],svg,i';
/** These have a use of their own, whatever they look like. */
const NO_TAG = 'a,button,label,[aria-haspopup],[aria-expanded]';
const MAX_LEVELS = 4;

/** A listbox of no size is there for screen readers, and has only the options near the active one. */
export function isMirror(popup: Element): boolean {
  const { offsetWidth, offsetHeight } = popup as HTMLElement;
  return offsetWidth <= 1 && offsetHeight <= 1 && isRendered(popup) && getComputedStyle(popup).overflow === 'hidden';
}

/** The elements that hold a text of their own. */
export function textHolders(scope: Element): Element[] {
  const hasText = (each: Element): boolean =>
    [...each.childNodes].some((node) => node instanceof Text && node.data.trim());
  return [scope, ...scope.querySelectorAll('*')].filter((each) => hasText(each) && isRendered(each));
}

/** Each is the block around a text, so that a highlighted part of a label is no row of its own. */
export function rowsBeside(mirror: Element): Element[] {
  const popup = mirror.parentElement;
  if (!popup || popup === document.body) return [];
  const isBlock = (each: Element): boolean => !getComputedStyle(each).display.startsWith('inline');
  const rows = textHolders(popup).flatMap((each) => (contains(mirror, each) ? [] : (closest(each, isBlock) ?? [])));
  return [...new Set(rows)];
}

/** The list and the wrappers around it that are its own. */
export function wrappersOf(list: Element): Element[] {
  const levels: Element[] = [];
  for (let each: Element | null = list; each && levels.length < MAX_LEVELS; each = parentOf(each)) {
    const isShared = [...each.querySelectorAll('[role=combobox]')].some(
      (other) => !contains(other, list) && !contains(list, other),
    );
    if (each === document.body || isLarge(each) || isShared) break;
    levels.push(each);
  }
  return levels;
}

/** A tag is a painted box before the input, with a text and then the icon that removes it. */
export function tagsBefore(list: Element): { label: string; remover: Element }[] {
  const widget = wrappersOf(list).at(-1);
  const tags = new Map<Element, Element>();
  for (const text of widget ? textHolders(widget) : []) {
    const tag = closest(text, (each) => contains(each, list) || isPainted(each));
    if (!tag || contains(tag, list) || matches(tag, NO_TAG) || tag.querySelector(FIELDS)) continue;
    const last = tag.lastElementChild;
    const removes = last && !contains(last, text) && (matches(last, ICONS) || last.querySelector(ICONS));
    if (removes && isVisible(tag) && list.compareDocumentPosition(tag) & Node.DOCUMENT_POSITION_PRECEDING)
      tags.set(tag, last);
  }
  return [...tags].map(([tag, remover]) => ({
    label: [...tag.childNodes]
      .map((node) => (node === remover || node instanceof Comment ? '' : node.textContent))
      .join('')
      .trim(),
    remover,
  }));
}

function isPainted(element: Element): boolean {
  const { backgroundColor, borderTopWidth } = getComputedStyle(element);
  return backgroundColor !== 'rgba(0, 0, 0, 0)' || borderTopWidth !== '0px';
}

/** Libraries hide a native list, and put beside it a combobox of their own or just its value. */
export function standInFor(select: HTMLSelectElement): Element | undefined {
  const hidden = hiddenFromPointer(select);
  if (!hidden) return undefined;
  const next = select.nextElementSibling;
  const [own, ...others] = next?.matches('[role=combobox]')
    ? [next]
    : (next?.querySelectorAll('[role=combobox]') ?? []);
  if (own && others.length === 0) return own;
  const place = hidden.culprit.childElementCount === 1 && hidden.culprit !== select ? hidden.culprit : select;
  return [place.nextElementSibling, place.previousElementSibling].find(
    (each): each is Element =>
      each !== null && isVisible(each) && wordsOf(each) !== '' && wordsOf(each) === valueOf(select),
  );
}
