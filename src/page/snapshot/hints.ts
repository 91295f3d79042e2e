/** What a line adds about content that is not drawn: a closed list's options, and a virtual list's length. */
import { oneLine, plural, truncate } from '../../base/text.ts';
import { attributeOf, hasAttribute, referenced } from '../dom/tree.ts';
import { isRendered } from '../visibility/visibility.ts';
import type { Line } from './lines.ts';
import { ancestry, isNode, type PageNode } from './nodes.ts';

export const MAX_OPTIONS = 12;
const MAX_OPTION_LENGTH = 50;
const MAX_WRAPPERS = 3;
const MIN_DRAWN_ROWS = 4;
const OPENS_LIST = /^(combobox|button|clickable)$/;

const count = (number: number): string => number.toLocaleString('en-US');

/** What a control is for, where its name is only an icon or a count. */
export function iconHint({ element, name, kind }: PageNode): string {
  if (kind !== 'control' || !name || /\p{L}.*\p{L}.*\p{L}/u.test(name) || /^\p{Lo}/u.test(name)) return '';
  const hint = oneLine(attributeOf(element, 'title') ?? '');
  return hint === name ? '' : truncate(hint, MAX_OPTION_LENGTH);
}

/** `0 to 255`, for a slider. */
export function rangeOf({ element, role }: PageNode): string {
  if (role !== 'slider') return '';
  const [min, max] = ['min', 'max'].map((end) => attributeOf(element, `aria-value${end}`) ?? attributeOf(element, end));
  return min && max && Number.isFinite(Number(min) + Number(max)) ? `${Number(min)} to ${Number(max)}` : '';
}

/** The options that a click on the control would show, if they are few and in the DOM. */
export function closedOptions(node: PageNode): string {
  const { element, role, parent } = node;
  if (element instanceof HTMLSelectElement) {
    const options = element.length > MAX_OPTIONS ? [] : [...element.options].filter(({ hidden }) => !hidden);
    const labels = options.map(({ label, disabled }) => `${textOf(label)}${disabled ? ' [disabled]' : ''}`);
    return role === 'listbox' ? '' : labels.join(', ') || plural(element.length, 'option');
  }
  if (!OPENS_LIST.test(role) || !parent) return '';
  const [controlled] = attributeOf(element, 'aria-controls') ? referenced(element, 'aria-controls') : [];
  const inner = node.children.findLast(isNode);
  const list = controlled ?? element.nextElementSibling ?? (inner?.kind === 'absent' ? inner.element : undefined);
  return list?.firstElementChild && !isRendered(list) ? optionsIn(list).join(', ') : '';
}

function optionsIn(list: Element): string[] {
  let holder = list;
  for (let level = 0; level < MAX_WRAPPERS && holder.childElementCount === 1; level++)
    holder = holder.firstElementChild as Element;
  if (holder.childElementCount > MAX_OPTIONS * 2) return [];
  const items = [...holder.children].filter((item) => item.textContent.trim());
  const kindOf = (item: Element): string => `${item.localName}.${item.classList[0]}`;
  const isOption = (item: Element): boolean =>
    item.localName !== 'p' &&
    kindOf(item) === kindOf(items[0] as Element) &&
    oneLine(item.textContent).length <= MAX_OPTION_LENGTH &&
    !item.querySelector('input:not([type=checkbox],[type=radio]),textarea,select');
  const isList = items.length >= 2 && items.length <= MAX_OPTIONS && items.every(isOption);
  return isList
    ? items.map((item) => textOf([...item.childNodes].map(({ textContent }) => textContent).join(' ')))
    : [];
}

const textOf = (text: string): string => truncate(oneLine(text), MAX_OPTION_LENGTH) || '""';

/** `rows 1-21 of 2,000`, for a group that draws only some of its rows. `lines` are those within it. */
export function drawnPart(group: PageNode, lines: Line[]): string {
  const { element, role } = group;
  if (hasAttribute(element, 'aria-rowcount')) return declaredRows(element);
  const scrolls = role === 'scrollable' || group.states?.includes('scrollable');
  if (
    !scrolls ||
    lines.length < MIN_DRAWN_ROWS ||
    lines.some(({ node, note }) => note && hasAttribute(node.element, 'aria-rowcount'))
  )
    return '';
  // The empty part of a drawing is no rows.
  if (lines.at(-1)?.node.element instanceof SVGElement) return '';
  const size = Number(attributeOf(lines.at(-1)?.node.element ?? element, 'aria-setsize'));
  const [first, last] = [lines[0], lines.at(-1)].map((line) => rowOf(line as Line, group).getBoundingClientRect());
  const drawn = Math.max(first?.bottom ?? 0, last?.bottom ?? 0) - Math.min(first?.top ?? 0, last?.top ?? 0);
  if (element.scrollHeight < 3 * Math.max(drawn, element.clientHeight)) return '';
  const rows = lines.filter(({ depth }) => depth === lines[0]?.depth).length;
  const estimate = Number(((rows * element.scrollHeight) / Math.max(drawn, 1)).toPrecision(2));
  return `${rows} lines drawn, of ${size > 0 ? count(size) : `about ${count(estimate)}`}`;
}

/** A line's own element may be the scroller itself, where it is bare text. */
function rowOf({ node }: Line, group: PageNode): Element {
  return (ancestry(node).includes(group) ? node : group).element;
}

/** For a grid that says how many rows it has, and draws fewer. */
export function declaredRows(grid: Element): string {
  const total = Number(attributeOf(grid, 'aria-rowcount'));
  if (!total) return '';
  const rows = [...grid.querySelectorAll('[aria-rowindex]:is(tr,[role=row])')];
  const isHeader = (row: Element): boolean => row.querySelector('[role=columnheader],thead th') !== null;
  const indexesOf = (some: Element[]): Set<number> => new Set(some.map((row) => Number(row.ariaRowIndex)));
  const [headers, drawn] = [indexesOf(rows.filter(isHeader)).size, indexesOf(rows.filter((row) => !isHeader(row)))];
  if (drawn.size === 0 || (total > 0 && drawn.size + headers >= total)) return '';
  const [from, to] = [Math.min(...drawn), Math.max(...drawn)].map((index) => count(index - headers));
  return `rows ${from}-${to} of ${total > 0 ? count(total - headers) : 'more'}`;
}
