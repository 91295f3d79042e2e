/** Finds the parts of the page that have changed so much that they are better shown than compared. */
import { kindOf } from '../refs/fingerprint.ts';
import { MAX_RECORD_LINES } from '../snapshot/lines.ts';
import { DIALOG_ROLES } from '../aria/roles.ts';
import { ancestry, isNode, type PageNode } from '../snapshot/nodes.ts';
import { pageTree } from '../snapshot/page-tree.ts';
import { asRecord, MAX_RECORD_LEVELS, recordsAround } from '../snapshot/records.ts';

export interface View {
  roots: PageNode[];
  /** The parts within them that stayed. */
  skip: Set<PageNode>;
}

/** A part is new if it has this many changes for each of its lines. */
const MIN_DENSITY = 0.4;
const MIN_CHANGES = 6;
/** A smaller part is shown with what is around it. */
const MIN_SKIPPED_LINES = 4;

/** `changed` has a live node for each line that came or went. Without `dense`, the view is just those. */
export function viewOf(changed: PageNode[], dense: boolean): View {
  const weights = new Map<PageNode, number>();
  for (const node of changed.flatMap(ancestry)) weights.set(node, (weights.get(node) ?? 0) + 1);
  const view: View = { roots: [], skip: new Set() };
  const visit = (node: PageNode, shown: boolean): void => {
    const weight = weights.get(node) ?? 0;
    if (!node.readable || (!shown && weight === 0)) return;
    const lines = countLines(node, Math.max(MIN_SKIPPED_LINES, weight / MIN_DENSITY + 1));
    const isNew = weight >= lines * MIN_DENSITY && lines > 0;
    if (shown && (lines < MIN_SKIPPED_LINES || asRecord(node)?.isListed)) return;
    const inner = node.children.filter(isNode);
    const onlyHolds = !isDialog(node) && inner.some((child) => weights.get(child) === weight && child.block);
    const shows = isNew && (shown || (!onlyHolds && (!dense || weight >= MIN_CHANGES || isDialog(node))));
    if (shows && !shown) view.roots.push(node);
    if (!shows && shown) view.skip.add(node);
    if (!shows || !isDialog(node)) for (const child of inner) visit(child, shows);
  };
  const root = changed[0] && ancestry(changed[0]).at(-1);
  for (const child of root?.children.filter(isNode) ?? []) visit(child, false);
  return view;
}

/** A record in which a line has changed counts with all of its lines. */
export function asWholeRecords(nodes: PageNode[]): PageNode[] {
  const recordOf = (node: PageNode): PageNode | undefined =>
    recordsAround(node)
      .take(MAX_RECORD_LEVELS)
      .find((each) => each.node.kind !== 'control' && each.isListed)?.node;
  return [...Map.groupBy(nodes, (node) => recordOf(node) ?? node)].flatMap(([record, changed]) => {
    const lines = countLines(record, MAX_RECORD_LINES);
    return lines < MAX_RECORD_LINES && lines > changed.length ? Array.from({ length: lines }, () => record) : changed;
  });
}

export const isDialog = ({ role, kind }: PageNode): boolean => kind === 'group' && DIALOG_ROLES.has(role);

export function isInView(node: PageNode, { roots, skip }: View): boolean {
  const nearest = ancestry(node).find((each) => roots.includes(each) || skip.has(each));
  return nearest !== undefined && roots.includes(nearest);
}

/** The live node in the place where one that has gone stood, as near as tags and classes tell. */
export function placeOf(old: PageNode): PageNode | undefined {
  const chain = ancestry(old);
  const at = chain.findIndex(({ element }) => element.isConnected && pageTree.nodeOf(element));
  let place = chain[at] && pageTree.nodeOf(chain[at].element);
  for (const gone of chain.slice(0, Math.max(at, 0)).toReversed()) {
    const [match, other] = place?.children.filter(isNode).filter((child) => kindOf(child) === kindOf(gone)) ?? [];
    if (!match || other || asRecord(gone)?.isListed) break;
    place = match;
  }
  return place;
}

/** About how many lines the node takes. It stops at `limit`. */
function countLines(node: PageNode, limit: number): number {
  if (!node.readable) return 0;
  if (node.kind === 'row' || node.kind === 'heading' || node.kind === 'control' || node.kind === 'frame') return 1;
  let count = Number(node.block && node.children.some((child) => !isNode(child) && child.trim()));
  for (const child of node.children) {
    if (count >= limit) break;
    if (isNode(child)) count += countLines(child, limit - count);
  }
  return count;
}
