/** Reads one list from its start to its end, a scroll at a time. */
import type { Cell, Digest, ListContent, ListProgress, ListShape } from '../../protocol/extract-api.ts';
import type { InPage } from '../../protocol/page-api.ts';
import { oneLine, plural } from '../../base/text.ts';
import { clearCaches } from '../dom/cache.ts';
import { closest, hasAttribute } from '../dom/tree.ts';
import { createNode, type PageNode } from '../snapshot/nodes.ts';
import { recordFields, spansRows, tableFields, type Field, type PlaceOf, type ReadRow } from './cells.ts';
import { Collected, digestOf, textOf, type Sighting } from './collected.ts';
import { headingOver, headingsAbove } from './header.ts';
import { declaredCount, numberIn, rootOf, rowsOf, treeOf } from './lists.ts';
import { pagersOf } from './pagers.ts';
import { Pane } from './pane.ts';
import { ScrollWatch } from './scroll-watch.ts';

/** The rows that two views share at least, where so many fit. */
const OVERLAP = 3;
/** Of a list that keeps all its rows, only the last are read again. */
const MAX_REREAD = 60;
const SIDEWAYS_SHARE = 0.75;
const PROBE_MS = 120;

export const bodyTree = (reveal?: boolean): PageNode => treeOf(document.body ?? document.documentElement, reveal);

export function readRows(shape: ListShape, root: PageNode, placeOf?: PlaceOf): ReadRow[] {
  const rows = rowsOf(shape, root);
  return shape.records
    ? rows.map((row) => ({ ...row, fields: recordFields(row, placeOf) }))
    : tableFields(rows, placeOf);
}

const isBlank = ({ cells }: Sighting): boolean => cells.every(({ text, links }) => !text && !links);

export class ListReader {
  #root: Element;
  #down: Pane;
  readonly #across: Pane;
  readonly #watch: ScrollWatch;
  readonly #headings: Field[];
  readonly #headerRecord?: string;
  readonly #names = new Map<Cell['key'], string>();
  readonly #passed = new WeakSet<Element>();
  #collected?: Collected;
  #view: Sighting[] = [];
  #hasPlaceholders = false;
  #total?: number;
  /** Columns are drawn only while they are in sight. They are swept to and fro. */
  #isWide?: boolean;
  #direction = 1;
  #wholeRows = 0;

  constructor(
    private readonly shape: ListShape,
    root: PageNode,
    private readonly reveal?: boolean,
  ) {
    this.#root = root.element;
    const rows = readRows(shape, root);
    const [first] = rows;
    const body = rows.filter(({ isHeader }) => !isHeader);
    // Pinned columns may have rows of their own, which do not scroll sideways.
    const panes = [body[0], body[body.length >> 1], body.at(-1)].map(
      (row) => new Pane((row?.node ?? root).element, 'x'),
    );
    this.#across = panes.toSorted((a, b) => b.length - b.size - (a.length - a.size))[0] as Pane;
    this.#down = new Pane((body[body.length >> 1]?.node ?? root).element, 'y');
    if (shape.hasHeaderRecord && first) this.#headerRecord = textOf(first.fields);
    this.#headings =
      !first || first.isHeader
        ? []
        : shape.hasHeaderRecord
          ? first.fields.filter(({ text }) => text)
          : headingsAbove(first, root);
    this.#watch = new ScrollWatch((node) => {
      const row = closest(node instanceof Element ? node : node.parentElement, (each) => this.#passed.has(each));
      if (row) this.#passed.delete(row);
    });
    this.#watch.observe(this.#root);
  }

  async rewind(): Promise<boolean> {
    // A chat's log and a right-to-left page count backwards from their far end.
    if (await this.#scroll(this.#down, -this.#down.length)) return true;
    this.#isWide = await this.#probeWidth();
    this.#collected = new Collected(this.#isWide);
    return false;
  }

  async #probeWidth(): Promise<boolean> {
    const across = this.#across;
    const textAt = async (position: number): Promise<string> => {
      if (await this.#scroll(across, position)) await new Promise((resolve) => setTimeout(resolve, PROBE_MS));
      return this.#root.textContent;
    };
    return (await textAt(across.length)) !== (await textAt(-across.length));
  }

  async #scroll(pane: Pane, position: number): Promise<boolean> {
    if (!pane.scrollTo(position)) return false;
    await this.#watch.drawn();
    return true;
  }

  async step(): Promise<boolean> {
    const across = this.#across;
    if (this.#isWide) {
      if (await this.#scroll(across, across.position + this.#direction * across.size * SIDEWAYS_SHARE)) return true;
      this.#direction *= -1;
      this.#wholeRows = this.#collected?.count ?? 0;
    }
    const filled = this.#view.filter((row) => !isBlank(row));
    const last = filled.at(-1);
    if (!last) return false;
    // A short list may have grown to fill its pane.
    const nearest = last.element.isConnected ? new Pane(last.element, 'y') : this.#down;
    if (nearest.element !== this.#down.element && this.#down.position === 0 && !this.#isWide) this.#down = nearest;
    const down = this.#down;
    const unfilled = this.#view.find(
      (row) => isBlank(row) && row.top > down.position + down.size && row.top < last.top,
    );
    const onward = Math.max(filled.at(-OVERLAP)?.top ?? -Infinity, last.top + last.height - down.size / 2);
    const goal = unfilled ? unfilled.top - down.size / 4 : onward;
    // Some feeds load more only at the very end of the page.
    return (goal > down.position && (await this.#scroll(down, goal))) || this.#scroll(down, down.length);
  }

  read(): ListProgress {
    clearCaches();
    const root = this.#tree();
    const { origin } = this.#across;
    const placeOf: PlaceOf = (element) => Math.round((element.getBoundingClientRect().left + origin) / 4);
    const rows = root ? readRows(this.shape, root, this.#isWide ? placeOf : undefined) : [];
    const body = rows.filter(
      ({ isHeader, fields }) => !isHeader && (!this.#headerRecord || textOf(fields) !== this.#headerRecord),
    );
    this.#name(rows);
    this.#view = this.#sightings(body);
    const filled = this.#view.filter((row) => !isBlank(row));
    this.#collected?.add(filled);
    const declared = root && declaredCount(root, body);
    const headers = new Set(
      rows.filter(({ isHeader }) => isHeader).map(({ node }) => numberIn(node.element, 'aria-rowindex') ?? node),
    );
    this.#total = declared && declared - headers.size;
    const { position, size } = this.#down;
    const isInSight = ({ top, height }: Sighting): boolean =>
      height > 0 && height < size / 2 && top < position + size && top + height > position;
    const texts = filled.map(({ cells }) => textOf(cells));
    this.#hasPlaceholders =
      this.#view.some((row) => isBlank(row) && isInSight(row)) || (texts.length > 1 && texts.at(-1) === texts.at(-2));
    if (this.#collected && filled.length === this.#view.length && filled.length > MAX_REREAD && !body.some(spansRows))
      for (const { element, top } of filled.slice(0, -MAX_REREAD)) if (top < position) this.#passed.add(element);
    const { count = 0, additions = 0, changes = 0 } = this.#collected ?? {};
    return {
      count: this.#isWide ? this.#wholeRows : count,
      additions,
      changes,
      hasPlaceholders: this.#hasPlaceholders,
      hasTimers: this.#watch.hasTimers,
      showsBusy: this.#watch.showsBusy(this.#root),
    };
  }

  #tree(): PageNode | undefined {
    if (!this.#root.isConnected) {
      const again = rootOf(this.shape, bodyTree(this.reveal));
      if (again) this.#watch.observe((this.#root = again.element));
      return again;
    }
    const skipped = createNode('absent', this.#root);
    return treeOf(this.#root, this.reveal, (element) => (this.#passed.has(element) ? skipped : undefined));
  }

  #name(rows: ReadRow[]): void {
    const heads = rows
      .filter(({ isHeader, node }) => isHeader && node.parent?.tag !== 'tfoot')
      .flatMap(({ fields }) => fields);
    for (const [key, fields] of Map.groupBy(heads, (field) => field.key)) {
      const name = [
        ...new Set(
          fields.filter(({ control, text }) => !control || !text.includes('[')).map(({ text }) => oneLine(text)),
        ),
      ]
        .filter(Boolean)
        .join(' / ');
      if (name.length >= (this.#names.get(key)?.length ?? 0)) this.#names.set(key, name);
    }
    if (this.#headings.length === 0) return;
    for (const { fields } of rows.filter((row) => textOf(row.fields) !== this.#headerRecord))
      for (const field of fields)
        if (field.text)
          this.#names.getOrInsertComputed(field.key, () => oneLine(headingOver(field, this.#headings)?.text ?? ''));
  }

  #sightings(rows: ReadRow[]): Sighting[] {
    const { origin } = this.#down;
    const all = rows.map(({ node: { element }, fields }): Sighting => {
      // A row may leave the layout to its cells.
      const own = element.getBoundingClientRect();
      const { top, height } = own.height > 0 ? own : (fields[0]?.element.getBoundingClientRect() ?? own);
      const position = hasAttribute(element, 'aria-level') ? undefined : numberIn(element, 'aria-posinset');
      const cells = fields.map(({ key, text, links, control }) => ({ key, text, links, control }));
      return { element, cells, index: numberIn(element, 'aria-rowindex') ?? position, top: top + origin, height };
    });
    const isIndexed = all.every((row) => row.index !== undefined || isBlank(row));
    // Pinned columns make several elements of one row, but groups that each count from 1 are drawn apart.
    const parts = [...Map.groupBy(all, ({ index, element }) => index ?? element).values()];
    if (isIndexed && parts.every((each) => each.every(({ top }) => Math.abs(top - (each[0] as Sighting).top) < 2)))
      return parts
        .map((each) => ({ ...(each[0] as Sighting), cells: each.flatMap(({ cells }) => cells) }))
        .toSorted((a, b) => a.top - b.top);
    const unindexed = all.map((row) => ({ ...row, index: undefined }));
    // Rows that are recycled are placed by style, in any order.
    const isPlaced = ({ element }: Sighting): boolean => getComputedStyle(element).position === 'absolute';
    return unindexed.slice(0, 2).some(isPlaced) ? unindexed.toSorted((a, b) => a.top - b.top) : unindexed;
  }

  close(known?: Digest): InPage<ListContent> {
    const all = this.#collected?.entries.map(([, cells]) => cells) ?? [];
    const isContinued = known && known.count <= all.length && digestOf(all.slice(0, known.count)).hash === known.hash;
    const root = this.#root.isConnected ? treeOf(this.#root) : undefined;
    const content = {
      rows: isContinued ? all.slice(known.count) : all,
      names: [...this.#names],
      digest: digestOf(all),
      total: this.#total,
      gap: this.#gap(all),
      ...pagersOf(
        this.#root,
        root
          ? rowsOf(this.shape, root)
              .filter(({ parts }) => parts.length > 1 || this.#isRecord(parts))
              .map(({ node }) => node.element)
          : [],
      ),
    };
    this.stop();
    return content;
  }

  stop(): void {
    this.#watch.stop();
    this.#across.restore();
    this.#down.restore();
  }

  #isRecord([part]: ReadRow['parts']): boolean {
    return typeof part === 'object' && part.parent?.tag !== 'tfoot';
  }

  #gap(rows: Cell[][]): string | undefined {
    if (this.#collected?.lostTrack) return 'the list changed or jumped while it was read';
    const indexes = this.#collected?.entries.map(([index]) => index) ?? [];
    const skipped = (indexes.at(-1) ?? -1) - (indexes[0] ?? 0) + 1 - indexes.length;
    if (skipped > 0) return `${plural(skipped, 'row')} between them stayed blank`;
    const columns = new Set(rows.flat().map(({ key }) => key)).size;
    const declared = numberIn(this.#root, 'aria-colcount') ?? 0;
    if (columns < declared) return `the list has ${declared} columns`;
    if (this.#isWide && rows.some(({ length }) => length > 1 && length < columns)) return 'some cells were never drawn';
    const end = this.#root.getBoundingClientRect().bottom + this.#down.origin;
    const last = this.#view.findLast((row) => !isBlank(row));
    return last && end - last.top - last.height > this.#down.size * 1.5
      ? 'the list keeps room for records that it never drew'
      : undefined;
  }
}
