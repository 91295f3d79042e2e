/** Sums up the model's differences as the `+`, `-` and `~` lines of a report. */
import type { Change, Changes } from '../core/page-api.ts';
import { plural, truncate } from '../core/text.ts';
import { linesOf, type Line } from './lines.ts';
import type { Box } from './box.ts';
import { printLine, type Style } from './print.ts';
import { hasRef } from './refs.ts';
import { enclosing } from './tree.ts';
import { isRendered } from './visibility.ts';

const MOST_LINES = 40;
const MOST_REMOVED = 6;
const MOST_GONE = 5;
const MOST_REORDERED = 8;
const STYLE: Style = { longestValue: 120 };

/** Lines by what they say, in the order in which they came. */
class Bag {
  readonly lines = new Map<Line, string>();
  readonly #byKey = new Map<string, Line[]>();

  add(line: Line, key: string): void {
    this.lines.set(line, key);
    const twins = this.#byKey.get(key);
    if (twins) twins.push(line);
    else this.#byKey.set(key, [line]);
  }

  take(key: string): Line | undefined {
    const line = this.#byKey.get(key)?.pop();
    if (line) this.lines.delete(line);
    return line;
  }

  has(key: string): boolean {
    return Boolean(this.#byKey.get(key)?.length);
  }
}

export class ChangeLog {
  readonly #added = new Bag();
  readonly #removed = new Bag();
  readonly #gone = new Map<string, Line>();
  #reordered: Line[] = [];
  /** What another element showed before, as when rows are sorted by writing into them. */
  readonly #moved = new Map<Element, Line>();
  #replacedControls = 0;
  /** The element whose new value the reply states anyway. */
  expected?: Element;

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
    return [...this.#added.lines.keys()].filter((line) => line.owner.subject !== this.expected || !this.expected);
  }

  record(before: Line[], after: Line[]): void {
    const [oldKeys, newKeys] = [before.map(keyOf), after.map(keyOf)];
    const left = new Bag();
    for (const [index, line] of before.entries()) if (line.form !== 'kept') left.add(line, oldKeys[index] as string);
    const arrived: [Line, string][] = [];
    // Namesakes are paired in any order, so a control that is still on such a line has not been replaced.
    const stayed = new Map(after.flatMap((line, index) => controlsOn(line).map((each) => [each, newKeys[index]])));
    for (const [index, line] of after.entries()) {
      if (line.form === 'kept') continue;
      const key = newKeys[index] as string;
      const twin = left.take(key);
      if (!twin) arrived.push([line, key]);
      else if (this.#added.take(key)) this.#added.add(line, key);
      else this.#countReplaced(twin, line, (element) => stayed.get(element) === key);
    }
    if (arrived.length === 0 && left.lines.size === 0) return this.#checkOrder(before, after, oldKeys, newKeys);
    this.#checkOrderOfRest(before, after, oldKeys, newKeys);

    for (const [line, key] of left.lines) {
      this.#moved.delete(line.owner.element);
      const shortLived = this.#added.take(key);
      if (!shortLived) this.#removed.add(line, key);
      else if (isElsewhere(shortLived, line)) this.#moved.set(shortLived.owner.element, shortLived);
      else if (line.form !== 'box' && this.#gone.size < MOST_LINES) this.#gone.set(key, shortLived);
    }
    for (const [line, key] of arrived) {
      const twin = this.#removed.take(key);
      if (!twin) this.#added.add(line, key);
      else if (isElsewhere(twin, line)) this.#moved.set(line.owner.element, line);
      else this.#countReplaced(twin, line);
    }
  }

  #countReplaced(old: Line, line: Line, stayed?: (element: Element) => boolean): void {
    const now = controlsOn(line);
    this.#replacedControls += controlsOn(old).filter(
      (element, index) => element !== now[index] && hasRef(element) && !stayed?.(element),
    ).length;
  }

  #checkOrder(before: Line[], after: Line[], oldKeys: string[], newKeys: string[]): void {
    const moved = after.findIndex(
      (line, index) =>
        newKeys[index] !== oldKeys[index] || (line.form === 'kept' && line.owner !== before[index]?.owner),
    );
    if (moved >= 0) this.#showOrder(after.slice(moved));
  }

  /** A table is sorted while its header changes too. Only lines that are there once, before and after, can tell. */
  #checkOrderOfRest(before: Line[], after: Line[], oldKeys: string[], newKeys: string[]): void {
    const places = (lines: Line[], keys: string[]) =>
      Map.groupBy(lines.keys(), (index) => keys[index] || lines[index]?.owner);
    const [old, now] = [places(before, oldKeys), places(after, newKeys)];
    const stayed = [...now].filter(([key, at]) => at.length === 1 && old.get(key)?.length === 1);
    const wasAt = stayed.map(([key]) => old.get(key)?.[0] as number);
    const sorted = wasAt.toSorted((a, b) => a - b);
    const moved = wasAt.findIndex((at, index) => at !== sorted[index]);
    if (moved >= 0) this.#showOrder(stayed.slice(moved).map(([, [at]]) => after[at as number] as Line));
  }

  #showOrder(lines: Line[]): void {
    this.#reordered = lines
      .slice(0, MOST_REORDERED)
      .flatMap((line) => (line.form === 'kept' ? linesOf([line.owner], line.owner, {}) : line))
      .slice(0, MOST_REORDERED);
  }

  /** `keep` can veto a changed line, such as a clock's. */
  report(keep: (element: Element) => boolean = () => true): Changes {
    const removed = new Set(this.#removed.lines.keys());
    const byOwner = Map.groupBy(removed, (line) => line.owner.element);
    const byShape = Map.groupBy(removed, (line) => shapeOf(this.#removed.lines.get(line) as string));
    const predecessor = (lines: Line[] | undefined): Line | undefined => {
      for (let line = lines?.shift(); line; line = lines?.shift()) if (removed.delete(line)) return line;
      return undefined;
    };

    const entries: { sign: Change['sign']; line: Line; gone?: true; emptied?: boolean }[] = [];
    for (const [line, key] of this.#added.lines) {
      const old =
        predecessor(byOwner.get(line.owner.element)) ??
        (line.form === 'row' ? undefined : predecessor(byShape.get(shapeOf(key))));
      if (old && (!keep(line.owner.element) || this.#isExpected(old, line))) continue;
      const emptied = line.form === 'box' && Boolean(old?.owner.value) && !line.owner.value;
      entries.push({ sign: old ? '~' : '+', line, emptied });
    }
    for (const line of this.#moved.values()) if (keep(line.owner.element)) entries.push({ sign: '~', line });
    const owners = new Set(entries.map(({ line }) => line.owner.element));
    const gone = [...this.#gone].filter(
      ([key, line]) => !this.#added.has(key) && (line.form === 'alert' || !owners.has(line.owner.element)),
    );
    entries.unshift(...gone.slice(-MOST_GONE).map(([, line]) => ({ sign: '+' as const, line, gone: true as const })));

    // What arrived matters more than what left, and alerts most.
    const urgent = ({ line }: (typeof entries)[number]): number => Number(/alert|status|dialog/.test(line.owner.role));
    const shown =
      entries.length > MOST_LINES ? entries.toSorted((a, b) => urgent(b) - urgent(a)).slice(0, MOST_LINES) : entries;
    const left = foldGroups([...removed]);
    const lines: Change[] = [
      ...left.slice(0, MOST_REMOVED).map((line) => ({ sign: '-' as const, line })),
      ...shown.map(({ sign, line, gone: isGone, emptied }) => ({
        sign,
        line: printLine(line, isGone ? STYLE : { ...liveStyle(sign), emptied }),
        gone: isGone,
      })),
    ];
    const more = entries.length + left.length - lines.length;
    // The copy that follows the pointer in a drag has gone by now.
    const reordered = this.#reordered.filter((line) => line.owner.element.isConnected || !this.#gone.has(keyOf(line)));
    if (reordered.length > 0) {
      lines.push({ sign: '~', line: '(the order changed, from here on:)' });
      lines.push(...reordered.map((line) => ({ sign: '~' as const, line: printLine(line, liveStyle('+')) })));
    }
    if (this.#replacedControls > 0)
      lines.push({ sign: '~', line: `(${plural(this.#replacedControls, 'control')} redrawn: new refs)` });
    return { lines, more };
  }

  #isExpected(old: Line, line: Line): boolean {
    const subject = line.owner.subject;
    if (!subject || !this.expected) return false;
    if (subject instanceof HTMLOptionElement) return subject.closest('select') === this.expected;
    return line.form === 'box' && subject === this.expected && old.owner.states?.join() === line.owner.states?.join();
  }
}

/** The same words stand in another element, which is in sight. */
function isElsewhere({ owner: { element } }: Line, other: Line): boolean {
  return element !== other.owner.element && element.isConnected && isRendered(element);
}

/** A dialog, a menu or a list that has left is one line, not one for each thing in it. */
function foldGroups(removed: Line[]): string[] {
  const heads = new Set(removed.filter(({ form }) => form === 'box').map(({ owner }) => owner));
  const inside = Map.groupBy(removed, ({ form, owner }) => {
    let outermost: Box | undefined;
    for (let box = form === 'box' ? owner.parent : owner; box; box = box.parent) if (heads.has(box)) outermost = box;
    return outermost;
  });
  return (inside.get(undefined) ?? []).map((line) => {
    const held = line.form === 'box' ? inside.get(line.owner) : undefined;
    if (!held) return printLine(line, STYLE);
    const first = line.owner.name ? '' : `: ${truncate(printLine(held[0] as Line, STYLE), 60)}`;
    return `${printLine(line, STYLE)} (${plural(held.length, 'line')}${first})`;
  });
}

/** A control that changed is shown without its row, so it carries the row's text. */
function liveStyle(sign: Change['sign']): Style {
  return {
    ...STYLE,
    refs: true,
    needsContext: (box) => sign === '~' && enclosing(box.element, 'tr,li,[role=row]') !== null,
  };
}

function keyOf(line: Line): string {
  if (line.form === 'kept') return '';
  return `${printLine(line, { reveal: true })}${line.form === 'box' ? `\n${line.owner.rowKey ?? ''}` : ''}`;
}

/** The same line but for its numbers and states: `1 item left` and `2 items left`. */
function shapeOf(key: string): string {
  const [text = '', row = ''] = key.split('\n');
  return `${text.replace(/ \[[a-z, -]+\]|: ".*|[\d.,]+|s\b/g, '')}\n${row}`;
}

function controlsOn({ form, owner, parts }: Line): Element[] {
  const boxes = form === 'box' ? [owner] : parts.filter((part): part is Box => typeof part !== 'string');
  return boxes.flatMap((box) => box.subject ?? []);
}
