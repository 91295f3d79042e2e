/** A list's rows as cells, and the names of its columns. */
import type { Cell } from '../../protocol/extract-api.ts';
import { slotsOf } from '../../base/spans.ts';
import { oneLine } from '../../base/text.ts';
import { attributeOf, enclosing, matches } from '../dom/tree.ts';
import { createNode, isNode, type Child, type PageNode } from '../snapshot/nodes.ts';
import { plainText } from '../text/plain-text.ts';
import { classOf } from '../snapshot/records.ts';
import { nodesIn, numberIn, type Row } from './lists.ts';

export interface Field extends Cell {
  element: Element;
}

export interface ReadRow extends Row {
  fields: Field[];
  isHeader?: boolean;
}

/** Where columns come and go with scrolling and have no index, their place names them. */
export type PlaceOf = (element: Element) => number;

function* nodesUnder(node: PageNode): Generator<PageNode> {
  yield node;
  for (const child of nodesIn(node)) if (child.readable) yield* nodesUnder(child);
}

function withoutAsides(node: PageNode): PageNode {
  const children = node.children.flatMap((child): Child[] => {
    if (!isNode(child)) return [child];
    return child.hidden === 'screen-reader-only' ? [] : [withoutAsides(child)];
  });
  return { ...node, children };
}

function textOf(node: PageNode): string {
  const pieces = plainText(node).filter((piece) => typeof piece === 'string');
  return pieces
    .join('')
    .replace(/\s*\n\s*/g, '\n')
    .trim();
}

function addressOf({ element, role }: PageNode): string[] {
  const isLink = role === 'link' && element instanceof HTMLAnchorElement;
  return isLink && !/^\s*(#?$|javascript:)/i.test(element.getAttribute('href') ?? '') ? [element.href] : [];
}

function labelOf({ element }: PageNode): string {
  return attributeOf(element, 'alt') ?? attributeOf(element, 'aria-label') ?? attributeOf(element, 'title') ?? '';
}

/** What is drawn; where that is only a picture or an icon, what stands for it. */
function fieldOf(node: PageNode, key: Cell['key']): Field {
  const { element } = node;
  if (!node.readable) return { key, text: '', element };
  const nodes = [...nodesUnder(node)];
  const hasAsides = nodes.some(({ hidden }) => hidden === 'screen-reader-only');
  const text =
    (hasAsides && textOf(withoutAsides(node))) ||
    textOf(node) ||
    oneLine(
      nodes
        .filter(({ kind }) => kind !== 'cell')
        .map(labelOf)
        .find(Boolean) ?? '',
    );
  const links = [...new Set(nodes.flatMap(addressOf))];
  const control = nodes.find(({ role }) => /^(button|checkbox)$/.test(role));
  const isControl = control && [text, ''].includes(textOf(control));
  return { key, text, element, links: links.length > 0 ? links : undefined, control: isControl || undefined };
}

const hasOwnText = ({ children }: PageNode): boolean => children.some((child) => !isNode(child) && child.trim());

/** A record with no cells has a field for each piece of text that stands by itself. */
export function recordFields({ node, parts }: Row, placeOf?: PlaceOf): Field[] {
  if (placeOf)
    return nodesIn(node).map((child) =>
      fieldOf(child, numberIn(child.element, 'aria-colindex') ?? placeOf(child.element)),
    );
  const fields: Field[] = [];
  const counts = new Map<string, number>();
  const add = (own: PageNode, place: string, links: string[]): void => {
    const count = (counts.get(place) ?? 0) + 1;
    counts.set(place, count);
    const field = fieldOf(own, `${place} ${count}`);
    // A link around several fields goes to the first that has words.
    if (field.text && links.length > 0 && own.kind !== 'image') field.links = links.splice(0);
    fields.push(field);
  };
  const visit = (own: PageNode, path: string, outerLinks: string[]): void => {
    const inner = nodesIn(own).filter(({ kind, hidden }) => kind !== 'break' && hidden !== 'screen-reader-only');
    const place = `${path} ${path && classOf(own)}`;
    const isWhole = inner.length === 0 || own.kind === 'cell' || /^(button|svg|select|p|h\d|[uo]l)$/.test(own.tag);
    if (isWhole || (hasOwnText(own) && !inner.some(({ block }) => block))) return add(own, place, outerLinks);
    const links = own.role === 'link' ? addressOf(own) : outerLinks;
    if (hasOwnText(own)) {
      const children = own.children.filter((child) => !isNode(child) || !child.block);
      add({ ...own, role: '', children }, place, links);
    }
    for (const child of inner) if (child.block || !hasOwnText(own)) visit(child, `${path}>${child.tag}`, links);
  };
  const holder = (): PageNode => ({ ...createNode('generic', node.element, node.parent), children: parts });
  visit(parts.length > 1 ? holder() : node, '', []);
  return fields;
}

function cellsIn(node: PageNode): PageNode[] {
  return node.children.filter(isNode).flatMap((child) => {
    if (child.kind === 'cell' || /^t[dh]$/.test(child.tag)) return child;
    return child.kind === 'row' ? [] : cellsIn(child);
  });
}

export function spanOf({ element }: PageNode): [number, number] {
  if (element instanceof HTMLTableCellElement) return [element.colSpan, element.rowSpan || Infinity];
  return [numberIn(element, 'aria-colspan') ?? 1, numberIn(element, 'aria-rowspan') ?? 1];
}

export const spansRows = ({ node }: Row): boolean => cellsIn(node).some((cell) => spanOf(cell)[1] > 1);

/** A cell that spans rows is repeated in each, and a heading that spans columns too. */
export function tableFields(rows: Row[], placeOf?: PlaceOf): ReadRow[] {
  const cells = rows.map(({ node }) => cellsIn(node));
  const slots = slotsOf(cells, spanOf);
  let isPastHeader = false;
  return rows.map((row, at) => {
    const own = cells[at] as PageNode[];
    const heads = own.filter(({ role, tag, element }) =>
      tag === 'th' ? !matches(element, '[scope=row],[role=rowheader]') : role === 'columnheader',
    );
    const group = row.node.parent?.tag;
    const namesAll = heads.length > 0 && own.every((cell) => heads.includes(cell) || !textOf(cell));
    const isHeader =
      group === 'thead' ||
      heads.some(({ tag }) => tag !== 'th') ||
      (group === 'tfoot'
        ? heads.length > 1 && heads.length >= own.length - 1 && repeatsHeader(heads)
        : namesAll && !isPastHeader && (own.length > 1 || at === 0));
    isPastHeader ||= !isHeader || group === 'thead';
    if (own.length === 0) return { ...row, fields: recordFields(row, placeOf) };
    const isIndexed = own.some(({ element }) => numberIn(element, 'aria-colindex'));
    const placed = (cell: PageNode): Field[] => {
      const index = numberIn(cell.element, 'aria-colindex');
      if (index === undefined) return isIndexed || !placeOf ? [] : [fieldOf(cell, placeOf(cell.element))];
      return Array.from({ length: Math.min(spanOf(cell)[0], 50) }, (_, offset) =>
        inSlot(cell, index + offset, offset === 0),
      );
    };
    const inSlot = (cell: PageNode, key: number, isFirst: boolean): Field =>
      isFirst || isHeader ? fieldOf(cell, key) : { key, text: '', element: cell.element };
    const fields =
      isIndexed || placeOf
        ? own.flatMap(placed)
        : (slots[at] ?? []).flatMap(({ cell, isFirst }, column) => inSlot(cell, column + 1, isFirst));
    return { ...row, fields, isHeader };
  });
}

/** Unlike a footer of totals. */
function repeatsHeader(cells: PageNode[]): boolean {
  const words = (element: Element | null | undefined): string => element?.textContent.replace(/\s+/g, '') ?? '';
  const header = words(enclosing<HTMLTableElement>((cells[0] as PageNode).element, 'table')?.tHead);
  return cells.every(({ element }) => header.includes(words(element)));
}
