/** One page of a list: scrolls through it, and waits for what the scrolling loads. */
import type { PageDocument } from '../../browser/frames/document.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import type { ListProgress } from '../../protocol/extract-api.ts';

import { PATIENCE_MS, type Loading } from './loading.ts';

const POLL_MS = 25;
/** So many of the last records may be yet to fill. */
const MAX_PLACEHOLDERS = 100;
/** How long a page must do nothing before its list counts as ended. */
const QUIET_MS = { first: 300, later: 60, grown: 1000 };

/** Kept back from the deadline, to hand over what has been read. */
const RESERVE_MS = 2000;

/** Why a list was left before its end. */
export type Stop = 'limit' | 'time' | 'busy';

export class Sweep {
  #progress!: ListProgress;
  /** The longest that new records have taken to come. */
  #slowest = 0;
  /** Records change after they are first drawn. Unknown until one scroll has been watched to its end. */
  #fillsLate?: boolean;

  constructor(
    private readonly page: TabScope,
    private readonly document: PageDocument,
    private readonly loading: Loading,
    private readonly isFirstPage: boolean,
    private readonly reserveMs = Math.min(RESERVE_MS, page.remainingMs / 4),
  ) {}

  get #isOutOfTime(): boolean {
    return this.page.remainingMs < this.reserveMs;
  }

  /** Reads on until the list ends or has more than `limit` records. */
  async run(limit: number): Promise<Stop | undefined> {
    const { document, page } = this;
    const { task } = page;
    // A log may load its earlier records each time that its start is reached.
    while (await document.call('rewindList', [], task)) {
      if (this.#isOutOfTime) return 'time';
      await this.#wait(
        () => false,
        () => QUIET_MS.later,
      );
    }
    this.#progress = await document.call('readList', [], task);
    for (let isQuiet = false; ;) {
      const before = this.#progress;
      task.progress(`${before.count} records`);
      if (before.count > limit + (before.hasPlaceholders ? MAX_PLACEHOLDERS : 0)) return 'limit';
      if (this.#isOutOfTime) return 'time';
      const began = performance.now();
      const { moved, ...drawn } = await document.call('scrollList', [], task);
      this.#progress = drawn;
      const hasGrown = (): boolean => this.#progress.additions > before.additions;
      if (!moved && isQuiet && !hasGrown()) return drawn.count > limit ? 'limit' : undefined;

      const isReady = (): boolean =>
        hasGrown() && this.#fillsLate === false && !this.#progress.hasPlaceholders && !this.loading.isPending;
      const quietMs = (): number => {
        if (hasGrown()) return QUIET_MS.later;
        if (this.#slowest > 0) return Math.max(QUIET_MS.grown, this.#slowest * 2);
        return this.isFirstPage && !isQuiet ? QUIET_MS.first : QUIET_MS.later;
      };
      let grewAt = hasGrown() ? began : undefined;
      const outcome = await this.#wait(() => {
        if (hasGrown()) grewAt ??= performance.now();
        return isReady();
      }, quietMs);
      if (outcome === 'time' || (outcome === 'busy' && !hasGrown())) return outcome;
      if (grewAt !== undefined) {
        this.#slowest = Math.max(this.#slowest, grewAt - began);
        this.#fillsLate ??= grewAt === began && this.#progress.changes > drawn.changes;

        this.loading.succeeded(began);
        if (outcome === 'busy') this.loading.ignorePending();
      }
      isQuiet = outcome === 'quiet' && grewAt === undefined;
    }
  }

  async #wait(isReady: () => boolean, quietMs: () => number): Promise<'ready' | 'quiet' | 'busy' | 'time'> {
    const { document, page } = this;
    const began = performance.now();
    for (let busyAt = began; ;) {
      if (isReady()) return 'ready';
      if (this.#isOutOfTime) return 'time';
      const wasLoading = this.loading.isPending;
      await page.task.sleep(POLL_MS);
      const now = performance.now();
      this.#progress = await document.call('readList', [], page.task);
      const { hasTimers, showsBusy } = this.#progress;
      if (hasTimers || showsBusy || wasLoading || this.loading.isPending) {
        if (now - began > PATIENCE_MS) return 'busy';
        busyAt = performance.now();
      } else if (now - busyAt >= quietMs()) return isReady() ? 'ready' : 'quiet';
    }
  }
}
