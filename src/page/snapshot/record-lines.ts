/** Puts a record on one line, and names once the controls that all the records of a long list have. */
import { attributeOf } from '../dom/tree.ts';
import { CELL_BREAK, fieldsAmong, type LayoutOptions, type Line, linesOf, nodesOn, type Part } from './lines.ts';
import { listMarks } from './marks.ts';
import { ancestry, type Child, holdsControl, isNode, type PageNode } from './nodes.ts';
import {
  asRecord,
  type DataRecord,
  isDeclared,
  loneRecord,
  MAX_RECORD_LEVELS,
  MIN_LONG_LIST,
  type RecordList,
  recordsAround,
} from './records.ts';
import { lineText } from './render.ts';

/** A record with more than this is laid out in full. */
const MAX_TEXT_LENGTH = 500;
const MAX_FIELDS = 2;
const SEPARATOR = /^[\s·•|]*$/;
/** A label with its value. */
const MAX_PAIR_LENGTH = 80;
const MAX_INNER_RECORDS = 2;
const MAX_NODES = 200;

/** The one line for a node's `lines`, if it is a record that fits on one. */
export function joinRecord(node: PageNode, lines: Line[]): Line | undefined {
  const [first] = lines;
  if (!first || node.kind === 'control') return undefined;
  if (first.form === 'row' && first.node === node) return { ...first, record: asRecord(node) };
  if (lines.length < 2 || !lines.every(fitsInRecord)) return undefined;
  // A clickable part that the record begins with stands for all of it.
  const opener =
    first.form === 'node' && first.node.role === 'clickable' && !first.node.name && !node.target ? first : undefined;
  const parts = lines.flatMap((line) => (line === opener ? [] : cellOf(line, node)));
  const length = parts.reduce((sum: number, part) => sum + (typeof part === 'string' ? part.trim().length : 0), 0);
  if (length > MAX_TEXT_LENGTH || fieldsAmong(parts) > MAX_FIELDS || isSection(node, lines, length)) return undefined;
  const record = listedRecord(node, length);
  return record && { form: 'row', depth: first.depth, node, parts, record, refTo: opener?.node.target };
}

/** It only groups other records. */
function isSection({ children }: PageNode, lines: Line[], length: number): boolean {
  const inner = lines.filter((line) => line.record ?? (length === 0 && line.node.role === 'clickable'));
  const withControls = inner.filter((line) => line.record && nodesOn(line).some(({ target }) => target));
  const hasHeading = lines.some(({ form }) => form === 'heading');
  const isRow = (child: Child): boolean =>
    isNode(child) && holdsControl(child) && (asRecord(child)?.list.records.length ?? 0) > MAX_INNER_RECORDS;
  if (hasHeading && children.filter(isRow).length > 1) return true;
  return inner.length > MAX_INNER_RECORDS || withControls.length > 1 || (hasHeading && inner.length > 0);
}

function listedRecord(node: PageNode, length: number): DataRecord | undefined {
  const record = asRecord(node);
  if (!record)
    return node.parent?.children.slice(0, MAX_NODES).some((other) => isListedTwin(node, other))
      ? loneRecord(node)
      : undefined;
  const count = record.list.records.length;
  const isPair = count > 2 && length <= MAX_PAIR_LENGTH && !record.content.hasControl;
  const isListed = record.isListed || isPair || (node.target !== undefined && count > 1);
  const hasListedPeer = (): boolean =>
    record.list.records.slice(0, MAX_NODES).some((other) => other.isListed && isListedTwin(node, other.node));
  return record.children.length === 1 && (isListed || hasListedPeer()) ? record : undefined;
}

/** One row of a list may hold another kind of control, and so have another shape. */
function isListedTwin(node: PageNode, other: Child): boolean {
  const kind = node.element.classList[0];
  return (
    isNode(other) && kind !== undefined && other.element.classList[0] === kind && (asRecord(other)?.isListed ?? false)
  );
}

function fitsInRecord({ form, node, record, note }: Line): boolean {
  if (note) return false;
  if (form === 'row') return record !== undefined && node.kind !== 'row';
  if (form === 'heading') return Number(attributeOf(node.element, 'aria-level') ?? node.tag[1]) !== 1;
  if (form !== 'node') return form === 'text';
  return node.kind !== 'frame' && node.role !== 'listbox' && (node.kind !== 'group' || !/dialog|menu/.test(node.role));
}

function cellOf({ form, node, parts }: Line, record: PageNode): Part[] {
  if (form === 'text' && parts.every((part) => typeof part === 'string' && SEPARATOR.test(part))) return [];
  if (form === 'row') return node.target ? [CELL_BREAK, node, ...parts] : parts;
  if (form !== 'node') return [CELL_BREAK, ...(form === 'heading' && node.target ? [node] : []), ...parts];
  if (node.kind !== 'group' || (node.target && node !== record)) return [CELL_BREAK, node];
  const isEcho = (name: string): boolean => asRecord(record)?.texts.includes(name) ?? false;
  return node.name && !isEcho(node.name) ? [CELL_BREAK, node.name] : [];
}

/** The line of the record that the node is or is in. */
export function recordLineAround(start: PageNode, options: LayoutOptions = {}): Line | undefined {
  let found: Line | undefined;
  for (const { node } of recordsAround(start).take(MAX_RECORD_LEVELS)) {
    if (!isSmall(node)) break;
    const [line, more] = linesOf([node], node.parent as PageNode, { ...options, joinRecord });
    if (line?.record && !more) found = line;
    if (isDeclared(node)) break;
  }
  const marks = found?.record && listMarks(found.record.list).get(found.node);
  return found && { ...found, marks };
}

function isSmall(root: PageNode): boolean {
  const nodes = [root];
  for (const { children } of nodes)
    if (nodes.push(...children.slice(0, MAX_NODES).filter(isNode)) > MAX_NODES) return false;
  return true;
}

/** Marks each record, and unless `whole`, moves what those of a long list have in common to a line before them. */
export function withLists(lines: Line[], whole: boolean): Line[] {
  const lists = Map.groupBy(lines, (line) => (isHeaderRow(line) ? undefined : line.record?.list));
  lists.delete(undefined);
  const notes = new Map<Line, string>();
  for (const [list, rows] of lists as Map<RecordList, Line[]>) {
    const marks = listMarks(list);
    for (const row of rows) row.marks = marks.get(row.node);
    const common = whole || rows.length < MIN_LONG_LIST ? [] : takeCommonControls(rows);
    if (common.length > 0) notes.set(rows[0] as Line, `${rows.length} records; each has ${common.join(', ')}`);
  }
  if (notes.size === 0) return lines;
  const headed: Line[] = [];
  for (const line of lines) {
    const note = notes.get(line);
    const above = note && headed.findLast(({ depth, form }) => depth < line.depth || form !== 'row');
    const holds = above && above.form === 'node' && !above.note && ancestry(line.node).slice(1, 4).includes(above.node);
    if (holds) above.note = note;
    else if (note)
      headed.push({ form: 'list', depth: line.depth, node: line.node.parent as PageNode, parts: [], note });
    headed.push(line);
  }
  return headed;
}

function isHeaderRow({ record, node }: Line): boolean {
  return record !== undefined && node.children.some((child) => isNode(child) && child.role === 'columnheader');
}

/** A control that most rows have is taken out of them. A row that has nothing in its place says so. */
function takeCommonControls(rows: Line[]): string[] {
  const controlsOf = new Map(
    rows.map((row) => {
      const controls = row.parts.filter(isNode);
      return [row, new Map(controls.filter(({ target }) => target).map((node) => [node, signatureOf(node, row)]))];
    }),
  );
  const holders = Map.groupBy(
    [...controlsOf.values()].flatMap((controls) => [...controls].filter(([, text]) => isOnly(text, controls))),
    ([, text]) => text,
  );
  const common = new Map(
    [...holders].flatMap(([text, all]) =>
      text && all.length > rows.length / 2 ? [[text, all[0]?.[0] as PageNode]] : [],
    ),
  );
  for (const [row, controls] of common.size > 0 ? controlsOf : []) {
    const taken = new Set(
      [...controls].filter(([, text]) => common.has(text) && isOnly(text, controls)).map(([node]) => node),
    );
    const [texts, rest] = [new Set(controls.values()), [...controls.keys()].filter((node) => !taken.has(node))];
    const lacking = [...common].filter(
      ([text, like]) => !texts.has(text) && !rest.some((node) => isSameKind(node, like)),
    );
    row.parts = withoutParts(row, taken);
    row.note = lacking.map(([text]) => `no ${text}`).join(', ');
    row.refTo ??= row.node.element;
  }
  return [...common.keys()];
}

const isOnly = (text: string, controls: Map<PageNode, string>): boolean =>
  controls
    .values()
    .filter((each) => each === text)
    .toArray().length === 1;

const isSameKind = (a: PageNode, b: PageNode): boolean =>
  a.role === b.role && a.element.classList[0] === b.element.classList[0];

/** Nothing for a link that is one of the record's data, as an author's name is. */
function signatureOf(node: PageNode, row: Line): string {
  const isData =
    node.role === 'link' && !node.guessed && row.record?.list.countOf(node.name) !== row.record?.list.records.length;
  return isData ? '' : lineText({ form: 'node', depth: 0, node, parts: [], record: row.record }, { hints: true });
}

/** A table keeps its empty cells, so that columns still line up with their headers. */
function withoutParts({ parts, node }: Line, taken: Set<PageNode>): Part[] {
  const left = parts.filter((part) => !isNode(part) || !taken.has(part));
  const isBlank = (part: Part | undefined): boolean =>
    part === CELL_BREAK || (typeof part === 'string' && !part.trim());
  while (isBlank(left.at(-1))) left.pop();
  if (node.kind === 'row') return left;
  const filled = left.filter((part) => typeof part !== 'string' || part !== '');
  return filled.filter((part, at) => part !== CELL_BREAK || filled[at + 1] !== CELL_BREAK);
}
