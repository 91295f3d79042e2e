/** Column names that no markup ties to a list: a row of `div`s, or a table of its own, drawn above the records. */
import { attributeOf } from '../dom/tree.ts';
import { ancestry, type PageNode } from '../snapshot/nodes.ts';
import { recordFields, type Field, type ReadRow } from './cells.ts';
import { nodesIn } from './lists.ts';

const MAX_LEVELS_UP = 6;
const MAX_NAME_LENGTH = 60;
/** In px. */
const MAX_DISTANCE = 80;
const MAX_MISALIGNMENT = 24;

const boxOf = ({ element }: { element: Element }): DOMRect => element.getBoundingClientRect();
const filled = (fields: Field[]): Field[] => fields.filter(({ text }) => text);
const hasDigit = ({ text }: Field): boolean => /\d/.test(text);

/** The heading that the field stands under. */
export function headingOver(field: Field, headings: Field[]): Field | undefined {
  const box = boxOf(field);
  const offBy = (heading: Field): number => {
    const { left, right } = boxOf(heading);
    const isApart = left >= box.right || right <= box.left;
    const edges = [left - box.left, right - box.right, (left + right - box.left - box.right) / 2];
    return isApart ? Infinity : Math.min(...edges.map(Math.abs));
  };
  return headings.filter((each) => offBy(each) <= MAX_MISALIGNMENT).toSorted((a, b) => offBy(a) - offBy(b))[0];
}

function standsOver(headings: Field[], row: ReadRow): boolean {
  const [first] = headings.map(boxOf);
  if (!first || headings.length < 2 || headings.some(({ text }) => text.length > MAX_NAME_LENGTH)) return false;
  const isOneLine = headings.map(boxOf).every(({ top, bottom }) => top < first.bottom && bottom > first.top);
  const used = new Set(row.fields.flatMap((field) => headingOver(field, headings) ?? []));
  return isOneLine && used.size >= Math.max(2, headings.length * 0.75);
}

/** A record is lost if it is taken for the header, so a look of its own is not enough: unread mail has that too. */
export function isHeaderRecord([first, ...rest]: ReadRow[]): boolean {
  if (!first || !rest[0] || !standsOver(filled(first.fields), rest[0])) return false;
  const classes = ({ node }: ReadRow): string => attributeOf(node.element, 'class') ?? '';
  const isNamedSo = (row: ReadRow): boolean => /(^|[\s_-])t?head|[a-z]Head/.test(classes(row));
  if (isNamedSo(first) && !rest.some(isNamedSo)) return true;
  const weight = ({ fields }: ReadRow): string => getComputedStyle((fields[0] ?? first.node).element).fontWeight;
  const looksApart = rest.every((row) => weight(row) !== weight(first));
  const isWords = !first.fields.some((field) => hasDigit(field) || field.links);
  return looksApart && isWords && rest.length > 1 && rest.every(({ fields }) => fields.some(hasDigit));
}

export function headingsAbove(row: ReadRow, root: PageNode): Field[] {
  const above = ancestry(row.node);
  const top = Math.max(boxOf(row.node).top, boxOf(root).top);
  for (const node of above.slice(0, above.indexOf(root) + MAX_LEVELS_UP)) {
    const siblings = node.parent ? nodesIn(node.parent) : [];
    const before = siblings.slice(0, siblings.indexOf(node)).findLast(({ element }) => element.textContent.trim());
    if (!before) continue;
    const headings = filled(recordFields({ node: before, parts: [before] }));
    const isNear = Math.min(top, boxOf(node).top) - boxOf(before).bottom <= MAX_DISTANCE;
    return isNear && standsOver(headings, row) ? headings : [];
  }
  return [];
}
