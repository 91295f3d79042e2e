/** The lists of a page: a table's rows, or records of one kind. */
import type { ListShape } from '../../protocol/extract-api.ts';
import { MASK, oneLine } from '../../base/text.ts';
import { isSecret } from '../aria/secret-fields.ts';
import { checkedState, valueOf } from '../aria/state.ts';
import { TOGGLE_ROLES } from '../aria/roles.ts';
import { attributeOf, contains, matches } from '../dom/tree.ts';
import { buildSubtree, type BuildOptions } from '../snapshot/builder.ts';
import { ARIA_HIDDEN, isOrnament } from '../snapshot/hidden-nodes.ts';
import { ancestry, isNode, type Child, type PageNode } from '../snapshot/nodes.ts';
import { asRecord, classOf, contentOf, isDeclared } from '../snapshot/records.ts';

const TABLE_ROLE = /^(table|grid|treegrid)$/;
const SURROUNDING_ROLE = /^(navigation|banner|contentinfo|complementary|menu|menubar|tablist)$/;
/** With no cap, a page's few large sections would outweigh the list in one of them. */
const MAX_TEXTS_COUNTED = 6;
/** Records with this many texts are one list even when they are laid out in several groups. */
const MIN_CARD_TEXTS = 3;

export interface Row {
  node: PageNode;
  /** The node itself, or in a list with no element for its rows, all that stands in the row. */
  parts: Child[];
}

export interface List {
  root: PageNode;
  rows: Row[];
  isTable: boolean;
  size: number;
}

export const nodesIn = ({ children }: PageNode): PageNode[] => children.filter(isShown);
const isShown = (child: Child): child is PageNode =>
  isNode(child) && child.kind !== 'absent' && (child.readable || child.hidden === 'transparent');

/** The tree that text is read from, with what fields hold and pictures say as their text. */
export function treeOf(element: Element, reveal?: boolean, reuse?: BuildOptions['reuse']): PageNode {
  const onNode = (node: PageNode): void => {
    const { element: own, tag, kind, role } = node;
    if (kind === 'absent') return;
    if (TOGGLE_ROLES.has(role)) node.children.unshift(checkedState(own) ? '[x] ' : '[ ] ');
    else if (/^(input|select|textarea|progress|meter)$/.test(tag)) {
      const value = valueOf(own) ?? '';
      node.children = [value && !reveal && isSecret(own) ? MASK : value];
    } else if (!node.block && !/\d|\p{Lu}/u.test(own.textContent) && matches(own, ARIA_HIDDEN) && isOrnament(own))
      node.children = node.children.filter((child) => isNode(child) || !/^\s*[a-z_]{3,}\s*$/.test(child));
    // Records are told apart by their controls' names, and the words on them are enough for that.
    if (kind === 'control') node.name = oneLine(own.textContent.slice(0, 200));
  };
  return buildSubtree(element, { prose: true, onNode, reuse }).children.find(isNode) as PageNode;
}

/** Largest first. */
export function listsIn(top: PageNode): List[] {
  const lists: List[] = [];
  const groups = new Map<unknown, Row[]>();
  const visit = (node: PageNode, path: string): void => {
    const isTable = TABLE_ROLE.test(node.role);
    if (isTable) lists.push(listOf(node, tableRows(node), true));
    for (const child of nodesIn(node)) {
      const record =
        child.kind === 'row' && ancestry(node).some(({ role }) => TABLE_ROLE.test(role)) ? undefined : asRecord(child);
      const row = record && { node: child, parts: record.children };
      if (row && (isDeclared(child) || textsIn(row) > 1 || record.isListed || classOf(child))) {
        const isCard = node.role !== 'list' && textsIn(record.list.records[0]?.children ?? []) >= MIN_CARD_TEXTS;
        groups.getOrInsert(isCard ? `${path}>${child.tag}` : record.list, []).push(row);
      }
      visit(child, `${path}>${child.tag}.${classOf(child)}`);
    }
  };
  visit(top, '');
  for (const rows of groups.values()) lists.push(listOf(commonParent(rows), rows, false));
  return lists.filter(({ size }) => size > 0).toSorted((a, b) => b.size - a.size);
}

function textsIn(row: Row | Child[]): number {
  const parts = Array.isArray(row) ? row : row.parts;
  // A card that is one link has its texts inside.
  const inner = parts.flatMap((part) => (isNode(part) && parts.length === 1 ? part.children : part));
  return Math.min(contentOf(inner, undefined, MAX_TEXTS_COUNTED).inOrder.length, MAX_TEXTS_COUNTED);
}

function listOf(root: PageNode, rows: Row[], isTable: boolean): List {
  const above = ancestry(root);
  const drawn = rows.reduce((sum, row) => sum + textsIn(row), 0);
  const weights = [
    Math.max(1, (declaredCount(root, rows) ?? 0) / (rows.length || 1)),
    isTable ? 2 : 1,
    // Two of a kind are as often the halves of a layout.
    rows.length > 2 || rows.some(({ node }) => isDeclared(node)) ? 1 : 0.2,
    above.some(({ role }) => SURROUNDING_ROLE.test(role)) ? 0.05 : 1,
    above.some(({ element }) => matches(element, ':modal,[aria-modal=true]')) ? 1000 : 1,
  ];
  return { root, rows, isTable, size: weights.reduce((size, weight) => size * weight, drawn) };
}

export function numberIn(element: Element, attribute: string): number | undefined {
  const value = Number(attributeOf(element, attribute));
  return value > 0 ? value : undefined;
}

/** With a table's header rows. */
export function declaredCount(root: PageNode, rows: Row[]): number | undefined {
  const last = rows.at(-1)?.node.element;
  return numberIn(root.element, 'aria-rowcount') ?? (last && numberIn(last, 'aria-setsize'));
}

function commonParent(rows: Row[]): PageNode {
  const aboveLast = new Set(ancestry(rows.at(-1)?.node.parent));
  return ancestry(rows[0]?.node.parent).find((node) => aboveLast.has(node)) as PageNode;
}

function tableRows(node: PageNode): Row[] {
  return nodesIn(node).flatMap((child) => {
    if (child.kind === 'row') return { node: child, parts: [child] };
    return TABLE_ROLE.test(child.role) ? [] : tableRows(child);
  });
}

/** The largest list within the element, else the nearest one around it. */
export function listFor(lists: List[], element: Element): List | undefined {
  const around = lists.filter(({ rows }) => rows.some(({ node }) => contains(node.element, element)));
  const own = around.find(({ rows }) => rows.length > 2 && rows.some(({ node }) => node.element === element));
  const within = lists.filter(({ root, rows }) =>
    [root, rows.at(-1)?.node].some((node) => node && node.element !== element && contains(element, node.element)),
  );
  const held = lists.find(({ root }) => root.element === element);
  const inner = held && held.size >= (within[0]?.size ?? 0) ? held : within[0];
  return own && (!inner || inner.rows.length < own.rows.length) ? own : (inner ?? around[0]);
}

/** Classes above a list often tell a state, so only its own counts. */
function pathTo(node: PageNode, top?: PageNode): string {
  const above = ancestry(node);
  const tags = above.slice(0, top ? above.indexOf(top) : -1).map(({ tag }) => tag);
  return tags.toReversed().join('>');
}

function nodesAt(top: PageNode, path: string): PageNode[] {
  const step = (nodes: PageNode[], tag: string): PageNode[] =>
    nodes.flatMap(nodesIn).filter((node) => node.tag === tag);
  return path.split('>').filter(Boolean).reduce(step, [top]);
}

const recordPath = (node: PageNode, root: PageNode): string =>
  `${pathTo(node, root)} ${node.parent === root ? '' : classOf(node.parent as PageNode)}`;

function rootsAt(top: PageNode, path: string): PageNode[] {
  const [tags = '', className] = path.split(' ');
  return nodesAt(top, tags).filter((node) => node === top || classOf(node) === className);
}

export function shapeOf({ root, rows, isTable }: List, body: PageNode): ListShape {
  const path = `${pathTo(root, body)} ${classOf(root)}`;
  const [common] = [...Map.groupBy(rows, ({ node }) => classOf(node)).values()].toSorted((a, b) => b.length - a.length);
  const sample = common?.[0]?.node as PageNode;
  const records = isTable ? undefined : { path: recordPath(sample, root), className: classOf(sample) };
  return { path, nth: rootsAt(body, path).indexOf(root), records };
}

export function rootOf({ path, nth }: ListShape, body: PageNode): PageNode | undefined {
  return rootsAt(body, path)[nth];
}

/** A record that is alone on its page, or unlike its neighbours, is known by its class. */
export function rowsOf({ records }: ListShape, root: PageNode): Row[] {
  if (!records) return tableRows(root);
  const [tags = ''] = records.path.split(' ');
  const nodes = nodesAt(root, tags).filter((node) => recordPath(node, root) === records.path);
  const rows = nodes.flatMap((node) => {
    const parts = asRecord(node)?.children;
    const isKin = classOf(node) === records.className && (records.className !== '' || nodes.length === 1);
    return parts || isKin ? { node, parts: parts ?? [node] } : [];
  });
  // Where rows have no element, each of their controls makes a list of the same rows.
  const flat = rows.find(({ parts }) => parts.length > 1)?.node;
  return flat ? rows.filter(({ node }) => node.name === flat.name) : rows;
}
