/** Words the changes that a log holds: a few as `+`, `-` and `~` lines, and many as a view. */
import { MAX_RECORD_LEVELS, recordsAround } from '../snapshot/records.ts';
import { plural, truncate } from '../../base/text.ts';
import type { Change, Changes, InPage } from '../../protocol/page-api.ts';
import { label } from '../aria/identify.ts';
import { ALERT_ROLES } from '../aria/roles.ts';
import { memoize } from '../dom/cache.ts';
import { contextOf, nodeFor } from '../refs/fingerprint.ts';
import { shorten } from '../snapshot/fold.ts';
import type { Line } from '../snapshot/lines.ts';
import { ancestry, type PageNode } from '../snapshot/nodes.ts';
import { pageTree } from '../snapshot/page-tree.ts';
import { recordLineAround } from '../snapshot/record-lines.ts';
import { lineText, renderLine, type RenderOptions } from '../snapshot/render.ts';
import type { Differences, Entry } from './diff.ts';
import { asWholeRecords, isDialog, isInView, placeOf, type View, viewOf } from './view.ts';

/** More than this is a view, where the changes lie close together. */
export const MAX_DIFF_LINES = 10;
const MAX_LINES = 40;
const MAX_REMOVED = 6;
const MAX_GONE = 5;
/** When several have gone, those that are left say more. */
const REMOVED_RECORD_WEIGHT = 3;
const MIN_FOLDED_PART = 4;
const MAX_REORDERED = 8;
/** So many lines are never a small change, so their records are not looked for. */
const MAX_JOINED = 250;
const MAX_TEXT_LENGTH = 300;
const STYLE: RenderOptions = { maxValueLength: 120, hints: true };
const URGENT_ROLE = /^(alert|status|dialog|alertdialog)$/;

let pendingView: View | undefined;

/** The view that the last report announced. The daemon asks for it as a snapshot, which enters frames. */
export function takeView(): View | undefined {
  const view = pendingView;
  pendingView = undefined;
  return view;
}

export function reportAlerts({ entries, gone }: Differences): InPage<Changes> {
  const isAlert = ({ line }: Entry): boolean => ancestry(line.node).some(({ role }) => ALERT_ROLES.has(role));
  const alerts = [...gone, ...entries].filter(isAlert).filter(({ line }) => line.form !== 'node');
  return { lines: alerts.slice(-MAX_GONE).map(changeOf), more: 0 };
}

export function reportChanges(all: Differences, mayShowView: boolean): InPage<Changes> {
  const view = mayShowView ? chooseView(all) : undefined;
  if (view) pendingView = view;
  const outside = (node: PageNode | undefined): boolean => !view || !node || !isInView(node, view);
  const entries = withRecords(all.entries.filter(({ line }) => outside(liveNode(line))));
  // What a view or a record's new line replaces is not listed.
  const shownAgain = new Set(entries.flatMap(({ line }) => line.record?.key.join() ?? []));
  const isReplaced = (line: Line): boolean =>
    (view !== undefined && !outside(placeOfRemoved(line))) ||
    (shownAgain.size > 0 &&
      recordsAround(line.node)
        .take(MAX_RECORD_LEVELS)
        .some(({ key }) => shownAgain.has(key.join())));
  const left = foldRemoved(all.removed.filter((line) => !isReplaced(line)));
  const reordered = withRecords(all.reordered.filter((line) => outside(liveNode(line))).map(asChanged), true);
  const gone = all.gone.filter(({ line }) => !view || line.form === 'alert').slice(-MAX_GONE);

  // What arrived matters more than what left, and alerts most.
  const urgency = ({ line }: Entry): number => Number(URGENT_ROLE.test(line.node.role));
  const shown =
    entries.length > MAX_LINES ? entries.toSorted((a, b) => urgency(b) - urgency(a)).slice(0, MAX_LINES) : entries;
  const lines: InPage<Change>[] = [
    ...left.slice(0, MAX_REMOVED).map(({ text }) => ({ sign: '-' as const, line: text })),
    ...[...gone, ...shown].map(changeOf),
  ];
  const more = gone.length + entries.length + left.length - lines.length;
  if (reordered.length > 0)
    lines.push(
      { sign: '~', line: '(the order changed, from here on:)' },
      ...reordered.slice(0, MAX_REORDERED).map(changeOf),
    );
  return { lines, more, view: view && true };
}

const asChanged = (line: Line): Entry => ({ sign: '~', line });

/** Asked for the choice of a view, and again for the lines. */
const recordAround = memoize(recordLineAround);

const liveNode = ({ node }: Line): PageNode | undefined => pageTree.nodeOf(node.element) ?? nodeFor(node.element);

/** Nothing for what was in a dialog or lay over the whole page, since what that uncovers is not new. */
function placeOfRemoved({ node }: Line): PageNode | undefined {
  const place = ancestry(node).some(isDialog) ? undefined : placeOf(node);
  return place?.tag === 'body' || place?.tag === 'html' ? undefined : place;
}

function chooseView({ entries, removed, reordered }: Differences): View | undefined {
  const opensDialog = entries.some(({ sign, line }) => sign === '+' && line.form === 'node' && isDialog(line.node));
  const count = (): number =>
    withRecords(entries).length +
    foldRemoved(removed).reduce((sum, { lines }) => sum + lines, 0) +
    withRecords(reordered.map(asChanged), true).length;
  const total = entries.length + removed.length + reordered.length;
  if (!opensDialog && (total <= MAX_DIFF_LINES || (total <= MAX_JOINED && count() <= MAX_DIFF_LINES))) return undefined;

  const arrived = [...entries.map(({ line }) => line), ...reordered].flatMap((line) => liveNode(line) ?? []);
  const view = viewOf([...asWholeRecords(arrived), ...removed.flatMap((line) => placeOfRemoved(line) ?? [])], true);
  const scattered = arrived.filter((node) => !isInView(node, view));
  if (scattered.length > MAX_LINES) view.roots.push(...viewOf(scattered, false).roots);
  return view.roots.length > 0 ? view : undefined;
}

/** The lines of a record become the record. A control that changed alone stays, and carries the record's text. */
function withRecords(entries: Entry[], always = false): Entry[] {
  const selects = new Set(entries.flatMap(({ line }) => (line.node.tag === 'select' ? line.node.element : [])));
  const listed = entries.filter(
    ({ line: { node } }) =>
      node.tag || node.parent?.role === 'listbox' || !selects.has(node.parent?.element as Element),
  );
  if (listed.length > MAX_JOINED) return listed;
  const records = new Map(
    listed.map((entry) => {
      const node = liveNode(entry.line);
      return [entry, node && recordAround(node)];
    }),
  );
  return [...Map.groupBy(listed, (entry) => records.get(entry)?.node ?? entry).values()].map((group): Entry => {
    const [first] = group as [Entry];
    const line = records.get(first);
    if (
      !line ||
      (group.length === 1 &&
        first.line.form === 'node' &&
        first.sign === '~' &&
        !always &&
        first.line.node !== line.node)
    )
      return first;
    const isNew = group.every(({ sign }) => sign === '+') && group.some((each) => holdsKey(each.line, line));
    return { ...first, sign: isNew ? '+' : '~', line, emptied: false };
  });
}

function holdsKey(line: Line, { record }: Line): boolean {
  const text = lineText(line);
  return line.form === 'row' || (record?.key.some((key) => text.includes(key)) ?? false);
}

interface Removed extends Pick<Line, 'record'> {
  text: string;
  /** How much it weighs in the choice of a view. */
  lines: number;
}

/** A record, a dialog, a menu or a pane that has left is one line, not one for each thing in it. */
function foldRemoved(removed: Line[]): Removed[] {
  // A line that had changed before it left has other nodes above it, of the same elements.
  const heads = new Map(removed.filter(({ form }) => form === 'node').map(({ node }) => [node.element, node]));
  const records = new Map(removed.length > MAX_JOINED ? [] : removed.map((line) => [line, recordAround(line.node)]));
  const headOf = (line: Line): PageNode | undefined =>
    ancestry(line.node)
      .map((each) => heads.get(each.element) ?? each)
      .findLast((each) => heads.has(each.element) || each === records.get(line)?.node);
  const folded = [...Map.groupBy(removed, (line) => headOf(line) ?? line)].flatMap(([head, lines]): Removed[] => {
    const [first, second] = lines.toSorted((a, b) => Number(b.node === head) - Number(a.node === head)) as [
      Line,
      Line?,
    ];
    const record = records.get(first);
    if (record?.node === head && lines.some((line) => holdsKey(line, record)))
      return [{ text: textOf(record), record: record.record, lines: REMOVED_RECORD_WEIGHT }];
    // A nameless container says nothing by itself.
    if (!second && first.form === 'node' && first.node.kind === 'group' && !first.node.name && !isDialog(first.node))
      return [];
    if (!second || first.node !== head) return lines.map((line) => ({ text: textOf(line), lines: 1 }));
    return [
      {
        text: summary(first, first.node.name ? undefined : second, lines.length - 1),
        lines: isDialog(head) ? 1 : lines.length,
      },
    ];
  });
  const [first, second] = removed;
  const partOf = ({ node }: Line): unknown =>
    ancestry(node).findLast(({ element }) => !pageTree.nodeOf(element)?.children.length);
  if (
    folded.length < MIN_FOLDED_PART ||
    folded.some(({ record }) => record) ||
    !first ||
    !removed.every((line) => partOf(line) === partOf(first))
  )
    return folded;
  return [
    { text: summary(first, second, removed.length - 1), lines: folded.reduce((sum, { lines }) => sum + lines, 0) },
  ];
}

const textOf = (line: Line): string => lineText(shorten(line, MAX_TEXT_LENGTH), { ...STYLE, hints: false });

function summary(head: Line, first: Line | undefined, count: number): string {
  return `${truncate(textOf(head), 100)} (${plural(count, 'line')}${first ? `: ${truncate(textOf(first), 60)}` : ''})`;
}

/** A control that changed is shown without its record, so it carries the record's text. */
function changeOf({ sign, line, gone, emptied, successor, movedTo }: Entry): InPage<Change> {
  const context = ({ target }: PageNode): string =>
    sign === '~' && target ? contextOf(target, successor ? 2 : 0) : '';
  const style = gone ? STYLE : { ...STYLE, hints: sign === '+', refs: true, emptied, contextOf: context };
  const note = movedTo && `moved to ${label(movedTo)}`;
  return { sign, line: { segments: renderLine({ ...shorten(line, MAX_TEXT_LENGTH), note }, style) }, gone };
}
