/** The row that a control stands in: what tells it from its namesakes, and whether it still shows the same data. */
import { oneLine, truncate } from '../core/text.ts';
import { hasDrifted, isPassing, withoutNumbers } from './drift.ts';
import { dataOf, holdsData, neighboursOf, type RowData } from './row-data.ts';
import { isTicker } from './tickers.ts';
import { attributeOf, builtIn, matches, parentOf, rootsIn, shadowOf } from './tree.ts';
import { INITIALS, isState } from './wording.ts';

const ROW_TAG = /^(tr|li|article)$/;
const ROW_ROLE = /^(row|listitem|option|treeitem|article)$/;
/** A control's own words say nothing about which row it is in. */
const NOT_DATA = 'button,select,textarea,script,style,[role=button],[contenteditable]';
const ROW_PART = 'input,select,textarea,button,a,img,[role],[onclick],[contenteditable]';
const MOST_TEXTS = 6;
/** For a table's rows, whose first cells may all be alike. */
const MOST_CELLS = 30;
const MOST_VISITS = 80;
const LONGEST_TOOLBAR = 12;
const FEWEST_ROWS = 3;
const MOST_PANELS = 30;
export const BUTTON = 'button,[role=button]';
const SECTION_TAG = /^(aside|section|form|fieldset|main|header|footer)$/;
const MOST_LEVELS = 7;
const LINK_LEVELS = 3;
const STATE_CLASS = /^(odd|even|alt|active|selected|current|done|completed|unread)$/;
const LETTER = /\p{L}/u;

export interface Row {
  element: Element;
  /** Its first texts, up to the one that sets it apart from its neighbour. */
  key: string[];
  /** The key, and the texts that follow it. */
  texts: string[];
  /** The page's own id for the row. */
  id: string;
  /** Its neighbours and position. While these stay, nothing was re-sorted or recycled. */
  place: string;
  /** The texts of the rows before and after, and how many rows there are. */
  beside: string[][];
  count: number;
  /** It has no words but the control's. */
  bare: boolean;
  /** What the first button of a bare row says, which may be the record's name. */
  lead?: string;
  /** The row, this one or one within it, that only its fields and images tell apart. */
  holder?: Element;
  data?: RowData;
}

interface Memo {
  texts: Map<Element, string[]>;
  rows: Map<Element, Row>;
  byControl: Map<Element, Row | undefined>;
  counts: Map<Element, number>;
}
let memo: Memo | undefined;

/** The page cannot change while we run, so answers hold until we return to it. */
function remembered(): Memo {
  if (!memo) queueMicrotask(() => (memo = undefined));
  return (memo ??= { texts: new Map(), rows: new Map(), byControl: new Map(), counts: new Map() });
}

export function textsOf(row: Element): string[] {
  const { texts } = remembered();
  let found = texts.get(row);
  if (!found) texts.set(row, (found = collectTexts(row, [], budgetFor(row))));
  return found;
}

interface Budget {
  texts: number;
  visits: number;
  nodes?: Text[];
}

function budgetFor(row: Element): Budget {
  const isWide = row.childElementCount > MOST_TEXTS || matches(row, 'tr,[role=row]');
  return isWide ? { texts: MOST_CELLS, visits: MOST_VISITS * 3 } : { texts: MOST_TEXTS, visits: MOST_VISITS };
}

function collectTexts(parent: ParentNode, found: string[], budget: Budget): string[] {
  const root = parent instanceof Element && shadowOf(parent);
  if (root) collectTexts(root, found, budget);
  for (
    let node = builtIn.firstChild(parent);
    node && found.length < budget.texts && budget.visits-- > 0;
    node = builtIn.nextSibling(node)
  ) {
    if (node instanceof Text) {
      const text = oneLine(node.data.slice(0, 300));
      if (!text) continue;
      found.push(text);
      budget.nodes?.push(node);
    } else if (node instanceof Element && !matches(node, NOT_DATA)) collectTexts(node, found, budget);
  }
  return found;
}

export function isAlike(element: Element, other: Element | null): other is Element {
  if (other?.localName !== element.localName) return false;
  const kindOf = ({ classList }: Element): string | undefined =>
    classList[STATE_CLASS.test(classList[0] ?? '') ? 1 : 0];
  return other.classList[0] === element.classList[0] || kindOf(other) === kindOf(element);
}

function twinOf(element: Element): Element | undefined {
  return [element.previousElementSibling, element.nextElementSibling].find((other) => isAlike(element, other));
}

/** Whether the next row has the same link, which then leads to a script and not to a record. */
export function isInEveryRow(link: Element, href: string): boolean {
  let element = parentOf(link);
  for (let level = 0; element && level < LINK_LEVELS; level++, element = parentOf(element)) {
    const links = twinOf(element)?.getElementsByTagName('a');
    for (let at = 0, other = links?.[0]; other && at < MOST_TEXTS; other = links?.[++at])
      if (other.getAttribute('href') === href && other.textContent === link.textContent) return true;
  }
  return false;
}

function isRowLike(element: Element): boolean {
  return ROW_TAG.test(element.localName) || ROW_ROLE.test(attributeOf(element, 'role') ?? '');
}

export function rowOf(control: Element): Row | undefined {
  const { byControl } = remembered();
  if (!byControl.has(control)) byControl.set(control, findRow(control));
  return byControl.get(control);
}

function findRow(control: Element): Row | undefined {
  let holder: Element | undefined;
  const described = (element: Element, isBare: boolean): Row => {
    const row = describeRow(element, isBare);
    return holder ? { ...row, holder, data: rowData(holder) } : row;
  };
  let bare = isRowLike(control) || twinOf(control) ? control : undefined;
  const ownWords = matches(control, NOT_DATA) ? 0 : textsOf(control).length;
  let element = parentOf(control);
  for (
    let level = 0;
    element && element !== document.body && level < MOST_LEVELS;
    level++, element = parentOf(element)
  ) {
    const tag = element.localName;
    if (tag === 'td' || tag === 'th' || attributeOf(element, 'role')?.endsWith('cell')) continue;
    if (!isRowLike(element) && !repeats(element, control)) continue;
    // An item with words of its own is not known by those of the pane that lists it.
    if (
      ownWords > 0 &&
      bare === control &&
      !isRowLike(element) &&
      buildOf(element) !== buildOf(twinOf(element) ?? element)
    )
      break;
    if (!holder && isToldByData(element)) holder = element;
    if (textsOf(element).length > ownWords) return described(element, false);
    bare = element;
    if (isRowLike(element) && !matches(element, ':is(tr,[role=row]) *')) break;
  }
  return bare && described(bare, true);
}

export function rowData(holder: Element): RowData {
  return dataOf(holder, countAround(holder));
}

function countAround(row: Element): number {
  const { counts } = remembered();
  const parent = row.parentElement ?? row;
  if (!counts.has(parent)) counts.set(parent, parent.childElementCount);
  return counts.get(parent) as number;
}

/** Whether the row's words are a neighbour's too, but for a number that only counts the rows. */
function isToldByData(row: Element): boolean {
  const own = textsOf(row);
  const uncounted = (text: string): string =>
    text.replace(/\d+/g, (number) => (Number(number) <= countAround(row) ? '' : number));
  const alike = (other: Element): boolean => {
    const texts = textsOf(other);
    return (
      texts.length === own.length &&
      own.every((text, at) => text === texts[at] || uncounted(text) === uncounted(texts[at] as string))
    );
  };
  if (own.some((text) => LETTER.test(text)) && !neighboursOf(row).some(alike)) return false;
  // A wrapper around one field is a part of a form.
  return (isRowLike(row) || row.querySelectorAll(ROW_PART).length > 1 || shadowOf(row) !== null) && holdsData(row);
}

/** Plain wrappers look alike too, so the twin must hold a control of the same kind. */
function repeats(element: Element, control: Element): boolean {
  const twin = twinOf(element);
  if (!twin) return false;
  const kind = CSS.escape(control.localName);
  if (twin.querySelector(kind)) return true;
  const shadowed = shadowOf(twin) !== null || control.getRootNode() !== element.getRootNode();
  return shadowed && rootsIn(twin).some((root) => root.querySelector(kind));
}

export const isName = (text: string): boolean =>
  LETTER.test(text) && !INITIALS.test(text) && !isPassing(text) && !isState(text);

function describeRow(element: Element, bare: boolean): Row {
  const { rows } = remembered();
  let row = rows.get(element);
  if (row?.bare === bare) return row;
  const texts = bare ? [] : textsOf(element);
  const twin = twinOf(element);
  const others = twin && !bare ? textsOf(twin) : [];
  const telling = texts.findIndex((text, index) => text !== others[index] && isName(text));
  const beside = [element.previousElementSibling, element.nextElementSibling].map((other) =>
    other ? textsOf(other) : [],
  );
  row = {
    element,
    key: telling < 0 ? texts : texts.slice(0, telling + 1),
    texts,
    id: attributeOf(element, 'data-id') ?? attributeOf(element, 'data-key') ?? '',
    place: twin ? `${countAround(element)}|${attributeOf(element, 'style')}|${beside.join('|')}` : '',
    beside,
    count: countAround(element),
    bare,
    lead: bare && twin ? leadOf(element) : undefined,
  };
  rows.set(element, row);
  return row;
}

export function leadOf(row: Element): string | undefined {
  return row.querySelector(BUTTON)?.textContent;
}

export function showsKey(row: Element, key: string[], compare: (a: string, b: string) => boolean): boolean {
  const texts = textsOf(row);
  return key.every((text, index) => compare(text, texts[index] ?? ''));
}

/** Whether the row's key differs only by what ticks in it, such as its age or a price. */
export function hasOnlyTicked(seen: Pick<Row, 'key' | 'beside' | 'count'>, now: Row): boolean {
  const nodes: Text[] = [];
  const texts = collectTexts(now.element, [], { ...budgetFor(now.element), nodes });
  const isNamed = seen.key.some((text, at) => isName(text) && seen.beside.every((other) => other[at] !== text));
  return seen.key.every((was, at) => {
    const [text = '', node] = [texts[at], nodes[at]];
    if (text === was) return true;
    const passing = isPassing(was) && isPassing(text);
    const live = node !== undefined && isTicker(node) && withoutNumbers(was) === withoutNumbers(text);
    const namedByRest = isNamed && at < seen.key.length - 1;
    if (namedByRest && passing) return true;
    const beside = (row: Pick<Row, 'beside'>): (string | undefined)[] => row.beside.map((other) => other[at]);
    const [before, after] = [
      { own: was, beside: beside(seen) },
      { own: text, beside: beside(now) },
    ];
    return (passing || live) && seen.count === now.count && hasDrifted(before, after, live);
  });
}

/** A part of the page that only has the same tag as its neighbour. Its words are free to change. */
export function isPanel({ element, bare, count }: Row, control: Element): boolean {
  const twin = bare || count > MOST_PANELS || isRowLike(element) ? undefined : twinOf(element);
  if (!twin) return false;
  const isUnlike = SECTION_TAG.test(element.localName) || buildOf(twin) !== buildOf(element);
  if (!matches(control, BUTTON)) return isUnlike && count <= FEWEST_ROWS && matches(control, 'input,textarea,select');
  if (!isUnlike && count > FEWEST_ROWS) return false;
  const others = [...(element.parentElement?.children ?? [])].filter((other) => other !== element);
  const words = control.textContent;
  return !others.some((other) => [...other.querySelectorAll(BUTTON)].some((button) => button.textContent === words));
}

function buildOf(element: Element): string {
  return [...builtIn.children(element)].map((child) => builtIn.localName(child)).join();
}

/** One of a list's rows, and not a panel that happens to have a twin. */
export function isListed({ element, bare, place, count }: Row): boolean {
  if (bare && SECTION_TAG.test(element.localName)) return false;
  if (bare || element.localName === 'article') return place !== '' && count > (bare ? LONGEST_TOOLBAR : 2);
  if (element.localName === 'label') return false;
  if (isRowLike(element) || count > MOST_PANELS) return true;
  return [...(element.parentElement?.children ?? [])].filter((other) => isAlike(element, other)).length > FEWEST_ROWS;
}

export function rowText(row: Row | undefined): string {
  const text = row && !row.bare ? textsOf(row.element).slice(0, Math.max(3, row.key.length)).join(' ') : '';
  return /[\p{L}\p{N}]/u.test(text) ? truncate(text, 60) : '';
}

/** What a person would call the row. */
export function rowContext(row: Row | undefined): string {
  return truncate(`${rowText(row)} ${row?.data?.words ?? ''}`.trim(), 60);
}

/** The same for controls of one row, for as long as it shows the same data. */
export function keyOfRow(row: Row | undefined): string | undefined {
  return row?.data ? [...row.key, ...row.data.values.filter(Boolean)].join() : row?.key.join();
}

/** A status with its value, a sentence or one of a line of tags is no field's label. */
function isStatement(node: Node, text: string): boolean {
  if (/: [\p{L}\p{N}]|\p{Ll}{4}[.!]$/u.test(text)) return true;
  if (!(node instanceof Element)) return false;
  const isTag = (tag: Element | null): boolean => Boolean(tag?.classList[0] && twinOf(tag)?.textContent.trim());
  return (
    matches(node, 'ul,ol,table,output,[role=alert],[role=status]') ||
    isTag(node.firstElementChild) ||
    (node.localName === 'span' && isTag(node))
  );
}

/** The words next to a field that the page never tied to it. */
export function nearbyText(field: Element, side: 'before' | 'after'): string {
  let from: Element | null = field;
  for (let level = 0; from && level < 2; level++, from = from.parentElement) {
    const step = side === 'before' ? builtIn.previousSibling : builtIn.nextSibling;
    for (let node = step(from); node; node = step(node)) {
      if (
        node instanceof Element &&
        (matches(node, `input,${NOT_DATA}`) || node.querySelector('input,select,textarea,button'))
      )
        return '';
      if (node instanceof Element && (node.ariaHidden === 'true' || !node.checkVisibility())) continue;
      const text = node instanceof Element ? textsOf(node).join(' ') : node instanceof Text ? oneLine(node.data) : '';
      if (text) return text.length > 80 || (side === 'before' && isStatement(node, text)) ? '' : text;
    }
  }
  return '';
}
