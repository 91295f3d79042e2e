import type { Tab } from '../../browser/tabs/tab.ts';
import { noteGarbage } from './garbage.ts';
import type { OnPage, PageLoad, Pages, PageScope } from './pages.ts';

/** Roughly, the size of the protocol's events for one entry. */
const EVENT_BYTES = 2000;

export interface Bounds {
  count: number;
  bytes: number;
}

/** A session's requests or messages, oldest first, bounded by count and by bytes. It counts what it drops. */
export class History<Entry extends OnPage & { id: string }> {
  readonly #entries = new Map<string, Entry>();
  readonly #weights = new Map<Entry, number>();
  readonly #dropped = new Map<PageLoad | undefined, OnPage & { count: number }>();
  /** How many went with each tab's old pages. */
  readonly #expired = new WeakMap<Tab, number>();
  #bytes = 0;

  constructor(
    private readonly pages: Pages,
    private readonly bounds: Bounds,
    private readonly weigh: (entry: Entry) => number,
  ) {
    pages.committed.on(({ tab }) => {
      const count = this.#remove((entry) => pages.isExpired(entry));
      this.#expired.set(tab, this.expired(tab) + count);
    });
  }

  get all(): Entry[] {
    return [...this.#entries.values()];
  }

  get(id: string): Entry | undefined {
    return this.#entries.get(id);
  }

  add(entry: Entry): void {
    this.#entries.set(entry.id, entry);
    noteGarbage(EVENT_BYTES);
    this.reweigh(entry);
  }

  /** For an entry that has grown. */
  reweigh(entry: Entry): void {
    if (!this.#entries.has(entry.id)) return;
    const weight = this.weigh(entry);
    this.#bytes += weight - (this.#weights.get(entry) ?? 0);
    this.#weights.set(entry, weight);
    while (this.#entries.size > this.bounds.count || this.#bytes > this.bounds.bytes) {
      const oldest = this.#entries.values().next().value as Entry;
      const { page, at } = oldest;
      this.#delete(oldest);
      this.#dropped.set(page, { page, at, count: (this.#dropped.get(page)?.count ?? 0) + 1 });
    }
  }

  list(tab: Tab, scope?: PageScope): Entry[] {
    return this.all.filter(this.pages.within(tab, scope));
  }

  /** How many more `list` would have, but for the bounds. */
  dropped(tab: Tab, scope?: PageScope): number {
    return [...this.#dropped.values()].filter(this.pages.within(tab, scope)).reduce((sum, { count }) => sum + count, 0);
  }

  /** How many belonged to pages that are too old to keep. */
  expired(tab: Tab): number {
    return this.#expired.get(tab) ?? 0;
  }

  /** Forgets the tab's entries on all its pages, or only some of them. Returns how many. */
  clear(tab: Tab, only?: (entry: Entry) => boolean): number {
    const within = this.pages.within(tab, { preserved: true });
    const { size } = this.#entries;
    if (only) for (const entry of this.all.filter(within).filter(only)) this.#delete(entry);
    else {
      this.#remove(within);
      this.#expired.delete(tab);
    }
    return size - this.#entries.size;
  }

  /** Returns how many there were, dropped ones included. */
  #remove(test: (entry: OnPage) => boolean): number {
    let count = this.#entries.size;
    for (const entry of this.#entries.values()) if (test(entry)) this.#delete(entry);
    for (const [page, dropped] of this.#dropped)
      if (test(dropped) && this.#dropped.delete(page)) count += dropped.count;
    return count - this.#entries.size;
  }

  #delete(entry: Entry): void {
    this.#bytes -= this.#weights.get(entry) ?? 0;
    this.#weights.delete(entry);
    this.#entries.delete(entry.id);
  }
}
