/** The records met while a list scrolls. A record is known by its place, never by its text alone: two may be alike. */
import type { Cell, Digest } from '../../protocol/extract-api.ts';

export interface Sighting {
  element: Element;
  cells: Cell[];
  /** Its `aria-rowindex` or the like. */
  index?: number;
  /** Within all that scrolls. */
  top: number;
  height: number;
}

interface Seen extends Sighting {
  text: string;
  at: number;
}

export const textOf = (cells: Cell[]): string =>
  cells.map(({ text, links }) => `${text}\0${links?.join() ?? ''}`).join('\0');

export function digestOf(rows: Cell[][]): Digest {
  let hash = 0;
  for (const cells of rows) {
    const text = `${textOf(cells)}\n`;
    for (let at = 0; at < text.length; at++) hash = (hash * 131 + text.charCodeAt(at)) % 35_184_372_088_777;
  }
  return { count: rows.length, hash };
}

export class Collected {
  additions = 0;
  changes = 0;
  /** Two views in a row had no record in common, so some may lie between them. */
  lostTrack = false;
  /** By index, or by order. */
  readonly #rows = new Map<number, Cell[]>();
  #last: Seen[] = [];

  /** In a `wide` list each view has only some of a row's cells. */
  constructor(private readonly wide: boolean) {}

  get count(): number {
    return this.#rows.size;
  }

  get entries(): [number, Cell[]][] {
    return [...this.#rows].toSorted(([a], [b]) => a - b);
  }

  /** `view` is in the order in which it is drawn. */
  add(view: Sighting[]): void {
    if (view.length === 0) return;
    const seen = view.map((each) => ({ ...each, text: textOf(each.cells), at: each.index ?? 0 }));
    const placed = view.every(({ index }) => index !== undefined) ? this.#checked(seen) : this.#aligned(seen);
    for (const { at, cells } of placed) this.#put(at, cells);
    this.#last = placed;
  }

  #put(at: number, cells: Cell[]): void {
    const known = this.#rows.get(at);
    const merged =
      known && this.wide ? [...new Map([...known, ...cells].map((cell) => [cell.key, cell])).values()] : cells;
    if (!known || (this.wide && merged.length > known.length)) this.additions++;
    else if (textOf(known) !== textOf(merged)) this.changes++;
    this.#rows.set(at, merged);
  }

  /** Some lists count from the first row that is drawn, which makes their indexes useless. */
  #checked(view: Seen[]): Seen[] {
    const before = new Map(this.#last.map((each) => [each.at, each]));
    const isAnother = (row: Seen, old = before.get(row.at)): boolean =>
      old !== undefined && old.text !== row.text && !isLevel(old, row);
    this.lostTrack ||= !this.wide && view.filter((row) => isAnother(row)).length > view.length / 2;
    return view;
  }

  /** Lays the view over the last one where most of their records agree, and takes all from there on anew. */
  #aligned(view: Seen[]): Seen[] {
    const byElement = new Map(this.#last.map((each) => [each.element, each]));
    const byText = Map.groupBy(this.#last, ({ text }) => text);
    const inPlace = (row: Seen): Seen | undefined =>
      [byElement.get(row.element), ...(this.wide ? this.#last : (byText.get(row.text) ?? []))].find(
        (old) => old && isLevel(old, row),
      );
    // What is above may have changed its height.
    const shifted = (row: Seen): Seen | undefined => {
      const alike = byText.get(row.text) ?? [];
      return alike.length === 1 ? alike[0] : alike.find(({ element }) => element === row.element);
    };
    const [run] = [inPlace, shifted].flatMap((match) => {
      const pairs = view.flatMap((row, place) => {
        const old = match(row);
        return old ? { place, at: old.at } : [];
      });
      const runs = [...Map.groupBy(pairs, ({ place, at }) => at - place).values()];
      return runs.toSorted((a, b) => b.length - a.length).slice(0, 1);
    });
    this.lostTrack ||= !run && this.count > 0;
    const { place = 0, at = this.count } = run?.[0] ?? {};
    // Where the view begins earlier than the records, some have been put before them.
    const start = at === 0 ? 0 : place;
    const placed = view.slice(start).map((row, offset) => ({ ...row, at: at + offset }));
    // A row that said "loading" has gone.
    const bottom = view.at(-1) as Seen;
    for (const old of this.#last)
      if (
        old.at >= at + placed.length &&
        old.at >= this.count - 1 &&
        !old.element.isConnected &&
        old.top <= bottom.top + bottom.height * 1.5 &&
        !this.wide
      )
        this.#rows.delete(old.at);
    return placed;
  }
}

const isLevel = (a: Sighting, b: Sighting): boolean => Math.abs(a.top - b.top) <= Math.min(a.height, b.height) / 2;
