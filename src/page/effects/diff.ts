/** Sums up the tree's differences as the `+`, `-` and `~` lines of a reply. */
import type { Change, Changes, InPage } from '../../protocol/page-api.ts';
import { plural, truncate } from '../../base/text.ts';
import { contextOf, nodeFor } from '../refs/fingerprint.ts';
import { hasRef, lastIdOf, reviewRefs } from '../refs/refs.ts';
import { linesOf, nodesOn, type Line } from '../snapshot/lines.ts';
import { ancestry, type PageNode } from '../snapshot/nodes.ts';
import { lineText, renderLine, type RenderOptions } from '../snapshot/render.ts';
import { isRendered } from '../visibility/visibility.ts';

const MAX_LINES = 40;
const MAX_REMOVED = 6;
const MAX_GONE = 5;
const MAX_REORDERED = 8;
const STYLE: RenderOptions = { maxValueLength: 120 };
const URGENT_ROLE = /^(alert|status|dialog|alertdialog)$/;

interface Keyed extends Line {
  text: string;
  /** Lines with one key say the same. */
  key: string;
  /** For a control, the text before it, which tells it from its duplicates. */
  after: string;
}

interface Entry {
  sign: Change['sign'];
  line: Line;
  gone?: true;
  emptied?: boolean;
  /** It only gives the ref that took an earlier one's place. */
  successor?: boolean;
}

/** Lines by their keys, in the order in which they came. */
class Bag {
  readonly lines = new Set<Keyed>();
  readonly #byKey = new Map<string, Keyed[]>();

  add(line: Keyed): void {
    this.lines.add(line);
    this.#byKey.getOrInsertComputed(line.key, () => []).push(line);
  }

  take({ key, node }: Keyed): Keyed | undefined {
    const lines = this.#byKey.get(key) ?? [];
    const [line] = lines.splice(
      Math.max(
        lines.findIndex((each) => each.node.element === node.element),
        0,
      ),
      1,
    );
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

  readonly #added = new Bag();
  readonly #removed = new Bag();
  /** What came and went again. */
  readonly #gone = new Map<string, Keyed>();
  #reordered: Line[] = [];
  /** What another element showed before, as when rows are sorted by writing into them. */
  readonly #moved = new Map<Element, Line>();
  /** The nodes of the lines that have changed since refs were last reviewed. */
  #changed: PageNode[] = [];
  /** Controls that stand where one with a ref stood. */
  readonly #successors = new Set<Element>();
  readonly #textBefore = new WeakMap<Element, string>();

  get isEmpty(): boolean {
    return (
      this.#added.lines.size +
        this.#removed.lines.size +
        this.#gone.size +
        this.#moved.size +
        this.#reordered.length ===
      0
    );
  }

  get added(): Line[] {
    return [...this.#added.lines].filter(({ node }) => !this.expected || node.target !== this.expected);
  }

  record(oldLines: Line[], newLines: Line[]): void {
    const [before, after] = withoutCommonEnds(oldLines, newLines).map((lines) => this.#keyed(lines)) as [
      Keyed[],
      Keyed[],
    ];
    const left = new Bag();
    for (const line of before) if (line.form !== 'reused') left.add(line);
    const arrived = after.filter((line) => {
      const match = line.form !== 'reused' && left.take(line);
      if (match && this.#added.take(match)) this.#added.add(line);
      else if (match) this.#noteRedrawn(match, line);
      return match === undefined;
    });
    this.#checkOrder(before, after, arrived.length + left.lines.size === 0);

    for (const line of left.lines) {
      this.noteChanged(line.node);
      this.#moved.delete(line.node.element);
      const shortLived = this.#added.take(line);
      if (!shortLived) this.#removed.add(line);
      else if (isElsewhere(shortLived, line)) this.#moved.set(shortLived.node.element, shortLived);
      else if (line.form !== 'node' && this.#gone.size < MAX_LINES) this.#gone.set(line.key, shortLived);
    }
    for (const line of arrived) {
      this.noteChanged(line.node);
      const match = this.#removed.take(line);
      if (!match) this.#added.add(line);
      else if (isElsewhere(match, line)) this.#moved.set(line.node.element, line);
      else this.#noteRedrawn(match, line);
    }
  }

  noteChanged(node: PageNode): void {
    this.#changed.push(node);
  }

  reviewRefs(): void {
    for (const element of reviewRefs(this.#changed.splice(0))) this.#successors.add(element);
  }

  /** `keep` can veto a changed line, such as a clock's. */
  report(keep: (element: Element) => boolean): InPage<Changes> {
    this.reviewRefs();
    const removed = new Set(this.#removed.lines);
    const entries = this.#arrivals(removed, keep);
    const listed = new Set(
      entries.flatMap(({ line }) => [line.node, ...nodesOn(line)].map(({ target, element }) => target ?? element)),
    );
    // The copy that follows the pointer in a drag has gone by now.
    const reordered = this.#reordered.filter(({ node }) => node.element.isConnected);
    for (const { target } of reordered.flatMap(nodesOn)) if (target) listed.add(target);
    for (const element of this.#successors) {
      const node = element.isConnected && !listed.has(element) && nodeFor(element);
      if (node && node.readable && node.kind === 'control' && node.target === element && !hasRef(element))
        entries.push({ sign: '~', line: { form: 'node', depth: 0, node, parts: [] }, successor: true });
    }
    const gone = [...this.#gone.values()].filter(
      (line) => !this.#added.has(line) && (line.form === 'alert' || !listed.has(line.node.target ?? line.node.element)),
    );
    entries.unshift(...gone.slice(-MAX_GONE).map((line): Entry => ({ sign: '+', line, gone: true })));

    // What arrived matters more than what left, and alerts most.
    const urgency = ({ line }: Entry): number => Number(URGENT_ROLE.test(line.node.role));
    const shown =
      entries.length > MAX_LINES ? entries.toSorted((a, b) => urgency(b) - urgency(a)).slice(0, MAX_LINES) : entries;
    const left = foldGroups([...removed]);
    const lines: InPage<Change>[] = [
      ...left.slice(0, MAX_REMOVED).map((line) => ({ sign: '-' as const, line })),
      ...shown.map(changeOf),
    ];
    const more = entries.length + left.length - lines.length;
    if (reordered.length > 0)
      lines.push(
        { sign: '~', line: '(the order changed, from here on:)' },
        ...reordered.map((line) => changeOf({ sign: '~', line })),
      );
    return { lines, more };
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
    const entries: Entry[] = [];
    for (const line of this.#added.lines) {
      const { form, node } = line;
      const same =
        form === 'node' &&
        node.target &&
        names.has(node.name) &&
        hasRef(node.target) &&
        byRef.get(lastIdOf(node.target));
      if (same && same.text === line.text && removed.delete(same)) continue;
      const old =
        takeFirst(byElement.get(node.element)) ?? (form === 'row' ? undefined : takeFirst(byShape.get(shapeOf(line))));
      if (old && (!keep(node.element) || this.#isExpected(old, line))) continue;
      entries.push({
        sign: old ? '~' : '+',
        line,
        emptied: form === 'node' && Boolean(old?.node.value) && !node.value,
      });
    }
    for (const line of this.#moved.values()) if (keep(line.node.element)) entries.push({ sign: '~', line });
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
      return { ...line, text: own, key: after ? `${own}\n${after}` : own, after };
    });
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
    this.#reordered = lines
      .slice(from, from + MAX_REORDERED)
      .flatMap((line) => (line.form === 'reused' ? linesOf([line.node], line.node.parent as PageNode) : line))
      .slice(0, MAX_REORDERED);
  }

  #isExpected(old: Line, { form, node }: Line): boolean {
    const { target } = node;
    if (!target || !this.expected) return false;
    if (target instanceof HTMLOptionElement) return target.closest('select') === this.expected;
    return form === 'node' && target === this.expected && old.node.states?.join() === node.states?.join();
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

/** A dialog, a menu or a list that has left is one line, not one for each thing in it. */
function foldGroups(removed: Line[]): string[] {
  const heads = new Set(removed.filter(({ form }) => form === 'node').map(({ node }) => node));
  const inside = Map.groupBy(removed, ({ form, node }) =>
    ancestry(form === 'node' ? node.parent : node).findLast((each) => heads.has(each)),
  );
  return (inside.get(undefined) ?? []).map((line) => {
    const held = line.form === 'node' ? inside.get(line.node) : undefined;
    if (!held) return lineText(line, STYLE);
    const first = line.node.name ? '' : `: ${truncate(lineText(held[0] as Line, STYLE), 60)}`;
    return `${lineText(line, STYLE)} (${plural(held.length, 'line')}${first})`;
  });
}

/** A control that changed is shown without its record, so it carries the record's text. */
function changeOf({ sign, line, gone, emptied, successor }: Entry): InPage<Change> {
  const context = ({ target }: PageNode): string =>
    sign === '~' && target ? contextOf(target, successor ? 2 : 0) : '';
  const segments = renderLine(line, gone ? STYLE : { ...STYLE, refs: true, emptied, contextOf: context });
  return { sign, line: { segments }, gone };
}
