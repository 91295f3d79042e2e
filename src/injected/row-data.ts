/** Tells rows apart by their fields and images where their words do not, and allows for the agent's own edits. */
import { isSecret } from './secret-fields.ts';
import { oneLine } from '../core/text.ts';
import {
  doubtTicks,
  hasDrifted,
  isLive,
  isNextFrame,
  isPassing,
  lastingSource,
  sample,
  withoutNumbers,
  type Reading,
} from './drift.ts';
import { valueOf } from './state.ts';
import { attributeOf, builtIn, enclosing, matches, shadowOf } from './tree.ts';

const HOLDER =
  'input:not([type=hidden],[type=checkbox],[type=radio],[type=button],[type=submit],[type=reset],[type=image]),select,textarea,img,[contenteditable]';
const BUTTON = 'button,[role=button]';
/** What is chosen here goes into the field that opened it. */
const POPUP = '[role=listbox],[role=option],[role=menu],[role=dialog],dialog';
const MOST_VALUES = 8;
const MOST_VISITS = 80;
const LETTER = /\p{L}/u;

interface Contents {
  /** What the fields are called. It is the same in each row of a list, and differs between the parts of a form. */
  shape: string;
  values: string[];
  /** The field or image of each value. */
  holders: Element[];
  /** The values that a person reads. */
  words: string[];
}

export interface RowData {
  values: string[];
  /** The one value that sets the row apart, or -1 when it takes them all. */
  telling: number;
  /** The values of the rows before and after. */
  neighbours: string[][];
  count: number;
  words: string;
}

/** A row that the agent has changed is still the row that it was. */
interface Edit {
  row: Element;
  was: string[];
  before: string[];
  /** A field may get any value, while a button only steps or clears one. */
  free: boolean;
  neighbours: [Element, string][];
}

let editing: Edit | undefined;
const edited = new WeakMap<Element, { was: string[]; now: string }>();
let memo: Map<Element, Contents> | undefined;

function contentsOf(row: Element): Contents {
  if (!memo) queueMicrotask(() => (memo = undefined));
  let contents = (memo ??= new Map()).get(row);
  if (contents) return contents;
  memo.set(row, (contents = { shape: '', values: [], holders: [], words: [] }));
  collect(row, contents, { visits: MOST_VISITS });
  return contents;
}

function collect(parent: ParentNode, contents: Contents, budget: { visits: number }): void {
  const root = parent instanceof Element && shadowOf(parent);
  if (root) collect(root, contents, budget);
  for (let node = builtIn.firstChild(parent); node; node = builtIn.nextSibling(node)) {
    if (contents.values.length >= MOST_VALUES || budget.visits-- <= 0) return;
    if (!(node instanceof Element) || matches(node, BUTTON)) continue;
    if (matches(node, HOLDER)) add(node, contents);
    else collect(node, contents, budget);
  }
}

function add(holder: Element, contents: Contents): void {
  if (isSecret(holder)) return;
  const image = holder instanceof HTMLImageElement;
  const shown = oneLine((image ? holder.alt : (valueOf(holder) ?? '')).slice(0, 300));
  contents.values.push(shown);
  contents.holders.push(holder);
  contents.words.push(shown);
  if (image) {
    // An image that loads late stays the same image.
    const source = attributeOf(holder, 'data-src') ?? attributeOf(holder, 'src') ?? '';
    contents.values.push(lastingSource(source));
    contents.holders.push(holder);
  }
  const name = image ? '' : (attributeOf(holder, 'placeholder') ?? holder.ariaLabel ?? attributeOf(holder, 'name'));
  contents.shape += `${holder.localName} ${withoutNumbers(name ?? '')}\n`;
}

const joined = (row: Element): string => contentsOf(row).values.join('\n');

export function neighboursOf(row: Element): Element[] {
  return [row.previousElementSibling, row.nextElementSibling].filter((other) => other !== null);
}

/** The row's values, with the agent's own edits undone. */
function lastingValues(row: Element): string[] {
  if (editing?.row === row && isOwnDoing(editing)) return editing.was;
  const edit = edited.get(row);
  return edit?.now === joined(row) ? edit.was : contentsOf(row).values;
}

/** When data moves from row to row, a neighbour changes or leaves too. */
function isOwnDoing({ row, before, free, neighbours }: Edit): boolean {
  if (!neighbours.every(([other, values]) => other.isConnected && joined(other) === values)) return false;
  return (
    free || contentsOf(row).values.every((now, at) => !now || withoutNumbers(now) === withoutNumbers(before[at] ?? ''))
  );
}

/** An action on `element` begins, so the one before it is over. */
export function beginEdit(element: Element, row: Element | undefined): void {
  doubtTicks();
  if (editing && enclosing(element, POPUP)?.contains(editing.row) === false) {
    editing.free = true;
    return;
  }
  if (editing && isOwnDoing(editing)) edited.set(editing.row, { was: editing.was, now: joined(editing.row) });
  editing = undefined;
  if (!row) return;
  editing = {
    row,
    was: lastingValues(row),
    before: contentsOf(row).values,
    free: matches(element, HOLDER) || (element as HTMLElement).isContentEditable,
    neighbours: neighboursOf(row).map((other) => [other, joined(other)]),
  };
}

/** Whether the row has fields or images, and the same ones as a neighbour, if it has any. */
export function holdsData(row: Element): boolean {
  const { shape } = contentsOf(row);
  if (!shape) return false;
  const others = neighboursOf(row).filter((other) => contentsOf(other).shape);
  return others.length === 0 || others.some((other) => contentsOf(other).shape === shape);
}

export function dataOf(row: Element, count: number): RowData {
  const values = lastingValues(row);
  const others = neighboursOf(row).map(lastingValues);
  const tells = (value: string, at: number): boolean =>
    LETTER.test(value) && !isPassing(value) && others.every((other) => other[at] !== value);
  return {
    values,
    telling: values.findIndex(tells),
    neighbours: others,
    count,
    words: contentsOf(row).words.filter(Boolean).slice(0, 3).join(' '),
  };
}

/** Begins to look whether the row's values tick. */
export function sampleData(row: Element): void {
  const { holders, values } = contentsOf(row);
  for (const [at, holder] of holders.entries()) if (/\d/.test(values[at] as string)) sample(holder);
}

export function showsSameData(seen: RowData, now: RowData, row: Element): boolean {
  const sameList = now.count === seen.count;
  return seen.values.every((was, at) => {
    const value = now.values[at] ?? '';
    if (value === was || (seen.telling >= 0 && at !== seen.telling)) return true;
    // A form that is reset, or filled in by the page.
    if (!value || !was) return value ? now.count >= seen.count : sameList;
    if (sameList && hasTicked(seen, now, at, contentsOf(row).holders[at])) return true;
    const sameNeighbours = now.neighbours.join('\n') === seen.neighbours.join('\n');
    return seen.telling < 0 && sameList && sameNeighbours && !LETTER.test(was + value);
  });
}

function hasTicked(seen: RowData, now: RowData, at: number, holder: Element | undefined): boolean {
  const reading = ({ values, neighbours }: RowData): Reading => ({
    own: values[at] ?? '',
    beside: neighbours.map((other) => other[at]),
  });
  const [before, after] = [reading(seen), reading(now)];
  const live = isLive(holder);
  // Each frame of a stream has an address of its own.
  if (holder instanceof HTMLImageElement)
    return live && !before.beside.includes(after.own) && isNextFrame(before.own, after.own);
  const isDisplay = holder !== undefined && (matches(holder, ':read-only') || isPassing(before.own));
  return (live || isDisplay) && hasDrifted(before, after, live);
}
