/** Sums up the tree's differences as the lines that came, went, changed and moved. `report.ts` words them. */
import { MAX_RECORD_LEVELS, recordsAround } from '../snapshot/records.ts';
import { currentAction } from './action.ts';
import type { Change } from '../../protocol/page-api.ts';
import type { Moment } from './late-work.ts';
import { nodeFor } from '../refs/fingerprint.ts';
import { hasRef, lastIdOf, reviewRefs } from '../refs/refs.ts';
import { type Line, linesOf, MAX_RECORD_LINES, nodesOn } from '../snapshot/lines.ts';
import { ancestry, isNode, type PageNode } from '../snapshot/nodes.ts';
import { lineText } from '../snapshot/render.ts';
import { isRendered } from '../visibility/visibility.ts';

const MAX_GONE = 40;
const MAX_REORDERED = 200;
const MAX_BREAKS_OF_MOVE = 3;
const MAX_AFTER_MOVE = 8;
const MAX_HISTORY_LINES = 20_000;

interface Keyed extends Line {
  text: string;
  /** Lines with one key say the same. */
  key: string;
  /** For a control, the text before it, which tells it from its duplicates. */
  after: string;
  /** The nearest named element around it. */
  list?: Element;
  /** The key of a line that is there only once, and tells which row this one is in. */
  anchor?: string;
}

export interface Entry {
  sign: Change['sign'];
  line: Line;
  gone?: true;
  emptied?: boolean;
  /** It only gives the ref that took an earlier one's place. */
  successor?: boolean;
  /** The list that it is in now. */
  movedTo?: Element;
}

export interface Differences {
  entries: Entry[];
  removed: Line[];
  /** What came and went again. */
  gone: Entry[];
  /** The lines from the first that is out of its place. */
  reordered: Line[];
}

/** Lines by their keys, in the order in which they came. */
class Bag {
  readonly lines = new Set<Keyed>();
  readonly #byKey = new Map<string, Keyed[]>();

  add(line: Keyed): void {
    this.lines.add(line);
    this.#byKey.getOrInsertComputed(line.key, () => []).push(line);
  }

  /** With `inPlace`, only a line of the same element, or under the same anchor. */
  take({ key, node, anchor }: Keyed, inPlace = false): Keyed | undefined {
    const lines = this.#byKey.get(key) ?? [];
    const own = lines.findIndex((each) => each.node.element === node.element);
    const at = own >= 0 ? own : inPlace ? lines.findIndex((each) => each.anchor === anchor) : 0;
    const [line] = at < 0 ? [] : lines.splice(at, 1);
    if (line) this.lines.delete(line);
    return line;
  }

  has({ key }: Keyed): boolean {
    return Boolean(this.#byKey.get(key)?.length);
  }
}

export class ChangeLog {
  /** The element whose new value the reply states anyway. */
  expected?: Element;
  /** Those of the brief actions that it has outlasted. */
  readonly stated = new Set<Element | undefined>();

  readonly #added = new Bag();
  readonly #removed = new Bag();
  /** What came and went again. */
  readonly #gone = new Map<string, Keyed>();
  #reordered: Line[] = [];
  /** What another element showed before, as when rows are sorted by writing into them. */
  readonly #moved = new Map<Element, Line>();
  /** The same element, in another list. */
  readonly #transferred = new Map<Element, Keyed>();
  /** The nodes of the lines that have changed since refs were last reviewed. */
  #changed: PageNode[] = [];
  /** Controls that stand where one with a ref stood. */
  readonly #successors = new Set<Element>();
  readonly #textBefore = new WeakMap<Element, string>();
  /** All that it has recorded, unless that grew too long. */
  #history?: { moment: Moment; before: Keyed[]; after: Keyed[] }[] = [];
  #historyLines = 0;

  get isEmpty(): boolean {
    return (
      this.#added.lines.size +
        this.#removed.lines.size +
        this.#gone.size +
        this.#moved.size +
        this.#transferred.size +
        this.#reordered.length ===
      0
    );
  }

  get added(): Line[] {
    return [...this.#added.lines].filter(({ node }) => !this.expected || node.target !== this.expected);
  }

  record(oldLines: Line[], newLines: Line[], moment: Moment): void {
    const [before, after] = withoutCommonEnds(oldLines, newLines).map((lines) =>
      this.#keyed(currentAction()?.hovering ? lines : lines.filter((line) => !showsOnHover(line))),
    ) as [Keyed[], Keyed[]];
    if ((this.#historyLines += before.length + after.length) > MAX_HISTORY_LINES) this.#history = undefined;
    if (before.length + after.length > 0) this.#history?.push({ moment, before, after });
    this.#apply(before, after);
  }

  /** The changes of its late moments apart from the rest, if it has any. */
  split(): { own: ChangeLog; late: ChangeLog } | undefined {
    if (!this.#history?.some(({ moment }) => moment.isLate)) return undefined;
    const [own, late] = [new ChangeLog(), new ChangeLog()];
    for (const element of [this.expected, ...this.stated]) own.stated.add(element);
    const drawnLate = new Set<Element | undefined>();
    for (const { moment, before, after } of this.#history) {
      (moment.isLate ? late : own).#apply(before, after);
      if (!moment.isLate) continue;
      for (const { target } of after.flatMap(nodesOn)) drawnLate.add(target);
      own.#supersede(before, after);
    }
    for (const element of this.#successors) (drawnLate.has(element) ? late : own).#successors.add(element);
    return { own, late };
  }

  /** What it added and other work has since replaced is no longer in the page. */
  #supersede(before: Keyed[], after: Keyed[]): void {
    const stayed = new Set(after.map(({ key }) => key));
    for (const line of before) {
      const replaced = !stayed.has(line.key) && this.#added.take(line);
      if (replaced && line.form !== 'node') this.#gone.set(line.key, replaced);
    }
  }

  #apply(before: Keyed[], after: Keyed[]): void {
    const left = new Bag();
    for (const line of before) if (line.form !== 'reused') left.add(line);
    // In a list that was drawn anew, a line that many rows have is first looked for in its own row.
    setAnchors(before, after);
    const inPlace = new Map(after.map((line) => [line, line.form !== 'reused' && left.take(line, true)]));
    const arrived = after.filter((line) => {
      const match = inPlace.get(line) ?? left.take(line);
      if (match && this.#added.take(match)) this.#added.add(line);
      else if (match && !this.#noteTransfer(match, line)) this.#noteRedrawn(match, line);
      return match === undefined;
    });
    this.#checkOrder(before, after, arrived.length + left.lines.size === 0);

    for (const line of left.lines) {
      this.noteChanged(line.node);
      this.#moved.delete(line.node.element);
      const shortLived = this.#added.take(line);
      if (!shortLived) this.#removed.add(line);
      else if (isElsewhere(shortLived, line)) this.#moved.set(shortLived.node.element, shortLived);
      else if (line.form !== 'node' && this.#gone.size < MAX_GONE) this.#gone.set(line.key, shortLived);
    }
    // A list may be emptied first, and drawn anew a moment later.
    const returned = new Map(arrived.map((line) => [line, this.#removed.take(line, true)]));
    for (const line of arrived) {
      this.noteChanged(line.node);
      const match = returned.get(line) ?? this.#removed.take(line);
      if (!match) this.#added.add(line);
      else if (isElsewhere(match, line)) this.#moved.set(line.node.element, line);
      else if (!this.#noteTransfer(match, line)) this.#noteRedrawn(match, line);
    }
  }

  noteChanged(node: PageNode): void {
    this.#changed.push(node);
  }

  /** A ref is found to have ended only once, so the `longer` log that covers the same time is told too. */
  reviewRefs(longer?: ChangeLog): void {
    for (const element of reviewRefs(this.#changed.splice(0))) this.#successors.add(element);
    if (!longer) return;
    longer.#changed = [];
    for (const element of this.#successors) longer.#successors.add(element);
  }

  /** `keep` can veto a changed line, such as a clock's. */
  differences(keep: (element: Element) => boolean): Differences {
    this.reviewRefs();
    const removed = new Set(this.#removed.lines);
    const entries = this.#arrivals(removed, keep);
    const listed = new Set(
      entries.flatMap(({ line }) => [line.node, ...nodesOn(line)].map(({ target, element }) => target ?? element)),
    );
    // The copy that follows the pointer in a drag has gone by now.
    const reordered = this.#reordered.filter(
      ({ node }) => node.element.isConnected && !listed.has(node.target ?? node.element),
    );
    for (const { target } of reordered.flatMap(nodesOn)) if (target) listed.add(target);
    for (const element of this.#successors) {
      const node = element.isConnected && !listed.has(element) && nodeFor(element);
      if (node && node.readable && node.kind === 'control' && node.target === element && !hasRef(element))
        entries.push({ sign: '~', line: { form: 'node', depth: 0, node, parts: [] }, successor: true });
    }
    const gone = [...this.#gone.values()].filter(
      (line) => !this.#added.has(line) && (line.form === 'alert' || !listed.has(line.node.target ?? line.node.element)),
    );
    return { entries, removed: [...removed], reordered, gone: gone.map((line) => ({ sign: '+', line, gone: true })) };
  }

  /** The added lines, each as a change where one of `removed` is its earlier state. That one is taken out. */
  #arrivals(removed: Set<Keyed>, keep: (element: Element) => boolean): Entry[] {
    const [byElement, byShape] = [Map.groupBy(removed, ({ node }) => node.element), Map.groupBy(removed, shapeOf)];
    const takeFirst = (lines: Keyed[] | undefined): Keyed | undefined => {
      for (let line = lines?.shift(); line; line = lines?.shift()) if (removed.delete(line)) return line;
      return undefined;
    };
    // A control that was drawn anew after other text is not reported if it has kept its ref.
    const byRef = new Map([...removed].map((line) => [line.form === 'node' && lastIdOf(line.node.target), line]));
    const names = new Set([...byRef].flatMap(([id, { node }]) => (id ? node.name : [])));
    const sameRef = ({ form, node }: Keyed): Keyed[] => {
      const isKept = form === 'node' && node.target && names.has(node.name) && hasRef(node.target);
      const old = isKept && byRef.get(lastIdOf(node.target));
      return old ? [old] : [];
    };
    // A line that only looks like an earlier one must not take it from the line of its own element.
    const own = new Map(
      this.#added.lines.values().map((line) => {
        const kept = takeFirst(sameRef(line));
        return [line, { isKept: kept?.text === line.text, old: kept ?? takeFirst(byElement.get(line.node.element)) }];
      }),
    );
    const entries: Entry[] = [];
    for (const [line, pair] of own) {
      if (pair.isKept) continue;
      const { form, node } = line;
      const old = pair.old ?? (form === 'row' ? undefined : takeFirst(byShape.get(shapeOf(line))));
      if (old && (!keep(node.element) || this.#isExpected(old, line))) continue;
      entries.push({
        sign: old ? '~' : '+',
        line,
        emptied: form === 'node' && Boolean(old?.node.value) && !node.value,
      });
    }
    for (const line of this.#moved.values()) if (keep(line.node.element)) entries.push({ sign: '~', line });
    for (const line of this.#transferred.values())
      if (line.node.element.isConnected) entries.push({ sign: '~', line, movedTo: line.list });
    return entries;
  }

  #keyed(lines: Line[]): Keyed[] {
    let text = '';
    return lines.map((line) => {
      const own = line.form === 'reused' ? '' : lineText(line, { reveal: true });
      if (line.form !== 'node') text = own;
      // A control that stays is the same control, whatever comes to stand before it.
      const after =
        line.form === 'node' && line.node.target ? this.#textBefore.getOrInsert(line.node.element, text) : '';
      return { ...line, text: own, key: after ? `${own}\n${after}` : own, after, list: listAround(line.node) };
    });
  }

  #noteTransfer(old: Keyed, line: Keyed): boolean {
    const [from, to] = [old.list, line.list];
    const isTransfer = from && to && from !== to && from.isConnected && old.node.element === line.node.element;
    if (isTransfer) this.#transferred.set(line.node.element, line);
    return Boolean(isTransfer);
  }

  #noteRedrawn(old: Line, line: Line): void {
    const now = nodesOn(line);
    for (const [index, { target }] of nodesOn(old).entries()) {
      const other = now[index]?.target;
      if (target && other && other !== target && (lastIdOf(target) || this.#successors.delete(target)))
        this.#successors.add(other);
    }
  }

  /** When lines also came or went, as a table's header does in a sort, only those that are there once can tell. */
  #checkOrder(before: Keyed[], after: Keyed[], sameLines: boolean): void {
    const idOf = ({ key, node }: Keyed): unknown => key || node;
    const [old, now] = [before, after].map((lines) => Map.groupBy(lines, idOf));
    const stayed = (line: Keyed): boolean =>
      sameLines || (old?.get(idOf(line))?.length === 1 && now?.get(idOf(line))?.length === 1);
    const [was, lines] = [before.filter(stayed).map(idOf), after.filter(stayed)];
    const from = lines.findIndex((line, index) => idOf(line) !== was[index]);
    if (from < 0) return;
    // One line that has moved shows in the first few. A sort needs them all.
    const next = new Map(was.map((id, index) => [id, was[index + 1]]));
    const breaks = lines.filter((line, index) => index > 0 && next.get(idOf(lines[index - 1] as Keyed)) !== idOf(line));
    const most = breaks.length > MAX_BREAKS_OF_MOVE ? MAX_REORDERED : MAX_AFTER_MOVE;
    this.#reordered = lines
      .slice(from, from + most)
      .flatMap((line) => (line.form === 'reused' ? linesOf([line.node], line.node.parent as PageNode) : line))
      .slice(0, most);
  }

  #isExpected(old: Line, { form, node }: Line): boolean {
    const { target } = node;
    if (!target) return false;
    const isStated = (element: Element | null): boolean =>
      element !== null && (element === this.expected || this.stated.has(element));
    if (target instanceof HTMLOptionElement) return isStated(target.closest('select'));
    return form === 'node' && isStated(target) && old.node.states?.join() === node.states?.join();
  }
}

/** A change among thousands of siblings concerns only the stretch where they differ. */
function withoutCommonEnds(before: Line[], after: Line[]): Line[][] {
  const isSame = (a?: Line, b?: Line): boolean => a?.form === 'reused' && b?.form === 'reused' && a.node === b.node;
  let [start, end] = [0, 0];
  while (isSame(before[start], after[start])) start++;
  while (start + end < Math.min(before.length, after.length) && isSame(before.at(-1 - end), after.at(-1 - end))) end++;
  return [before, after].map((lines) => lines.slice(start, lines.length - end));
}

/** A row's buttons come and go as the pointer happens to rest on it. */
function showsOnHover({ form, node }: Line): boolean {
  const hides = ({ kind, name, hidden, children }: PageNode): boolean =>
    kind === 'control'
      ? name === node.name && hidden === 'transparent'
      : children.length <= MAX_RECORD_LINES && children.some((child) => isNode(child) && hides(child));
  if (form !== 'node' || node.kind !== 'control' || node.states?.length || node.marks?.length) return false;
  const records = recordsAround(node).take(MAX_RECORD_LEVELS);
  return records.some(({ neighbours }) => neighbours.some((other) => hides(other.node)));
}

/** The anchor comes from the smallest part around a line that has any: the last before it that stayed, else its first. */
function setAnchors(before: Keyed[], after: Keyed[]): void {
  const counts = [before, after].map((lines) => Map.groupBy(lines, ({ key }) => key));
  const stayed = ({ key }: Keyed): boolean => counts.every((count) => count.get(key)?.length === 1);
  for (const [side, lines] of [before, after].entries()) {
    const unique = new Set(
      lines.filter(({ form, key }) => form !== 'node' && key && counts[side]?.get(key)?.length === 1),
    );
    const anchors = new Map<Element, string>();
    for (const { node, key } of [...unique.values().filter(stayed), ...unique])
      for (let each: PageNode | undefined = node; each && !anchors.has(each.element); each = each.parent)
        anchors.set(each.element, key);
    for (const line of lines) {
      if (line.form === 'reused') continue;
      const around = ancestry(line.node);
      if (unique.has(line) && stayed(line)) for (const { element } of around) anchors.set(element, line.key);
      line.anchor = anchors.get(around.find(({ element }) => anchors.has(element))?.element as Element);
    }
  }
}

/** The same text stands in another element, which is in sight. */
function isElsewhere({ node: { element } }: Line, other: Line): boolean {
  return element !== other.node.element && element.isConnected && isRendered(element);
}

/** The same for a line that differs only in its numbers, its states or its value. */
function shapeOf({ form, node, parts, after }: Keyed): string {
  const text =
    form === 'node'
      ? `${node.role} ${node.name}\n${after}`
      : parts.map((part) => (typeof part === 'object' ? part.name : String(part))).join('');
  return `${form} ${text.replace(/[\d.,\s]+/g, '')}`;
}

function listAround({ parent }: PageNode): Element | undefined {
  for (let node = parent; node; node = node.parent) if (node.name) return node.element;
  return undefined;
}
