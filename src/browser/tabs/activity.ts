import type { Effect } from '../../base/effect.ts';
import { Signal } from '../../base/signal.ts';
import type { Task } from '../../base/task.ts';
import type { Resumption } from '../../protocol/page-api.ts';
import { plural } from '../../base/text.ts';

const MAX_UNREPORTED = 500;
const MAX_EVENTS = 200;

/** Passed to a report when a reply renders it. */
export interface ReportOptions {
  task: Task;

  /** No action is being reported: this heads the reply to a later command. */
  late: boolean;
}

/** An effect, or the way to word it once a reply needs it. Nothing is reported for `undefined`. */
export type Report = Effect | ((reportOptions: ReportOptions) => Promise<Effect | undefined> | Effect | undefined);

/** All that is needed of a tab here. */
interface Tab {
  id: string;
  action: { runningSince?: number };
}

export interface Work {
  tab: Tab;
  startedAt: number;
  /** Of the request or socket that it waits for. */
  id?: string;
  describe(): string;
  /** When it has let the page go on so far, by the browser's clock. */
  answers?(): Resumption[];
}

export interface LoggedEvent {
  /** Milliseconds since the epoch. */
  time: number;
  kind: 'lifecycle' | 'navigation' | 'dialog' | 'tab' | 'download';
  tab?: string;
  text: string;
}

/** What has happened and has not been reported yet, and the work that actions wait for. Features feed it; it knows none. */
export class Activity {
  /** Raised whenever anything that a wait could depend on has changed. */
  readonly changed = new Signal();
  /** The recent ones, oldest first. */
  readonly events: LoggedEvent[] = [];
  readonly logged = new Signal<LoggedEvent>();
  readonly begun = new Signal<Work>();
  /** Counts the work of actions that has ended. */
  finished = 0;
  /** When any work last ended in each tab. */
  readonly lastEndedAt = new WeakMap<Tab, number>();

  readonly #unreported = new Map<Tab | undefined, { reports: Report[]; dropped: number }>();
  readonly #work = new Set<Work>();
  readonly #expectedUntil = new WeakMap<Tab, number>();

  /** Reported once, by the next reply about `tab`, or by any reply when there is none. */
  report(tab: Tab | undefined, report: Report): void {
    let queue = this.#unreported.get(tab);
    if (!queue) this.#unreported.set(tab, (queue = { reports: [], dropped: 0 }));
    if (queue.reports.length < MAX_UNREPORTED) queue.reports.push(report);
    else queue.dropped++;
    this.changed.emit();
  }

  take(tab: Tab | undefined): Report[] {
    return [...new Set([tab, undefined])].flatMap((owner) => {
      const { reports = [], dropped = 0 } = this.#unreported.get(owner) ?? {};
      this.#unreported.delete(owner);
      const note = `${plural(dropped, 'more event')} came than a reply can hold; see: network list, console list`;
      return dropped > 0 ? [...reports, { kind: 'note' as const, text: note }] : reports;
    });
  }

  log(kind: LoggedEvent['kind'], tab: Tab | undefined, text: string): void {
    const event = { time: Date.now(), kind, tab: tab?.id, text };
    if (this.events.push(event) > MAX_EVENTS) this.events.shift();
    this.logged.emit(event);
    this.changed.emit();
  }

  /** Marks work that an action in `tab` should wait for. Call the result when it is over. */
  begin(tab: Tab, describe: () => string, id?: string, answers?: Work['answers']): () => void {
    const work = { tab, describe, id, answers, startedAt: performance.now() };
    this.#work.add(work);
    this.begun.emit(work);
    this.changed.emit();
    return () => {
      if (!this.#work.delete(work)) return;
      this.lastEndedAt.set(tab, performance.now());
      if (work.startedAt >= (tab.action.runningSince ?? Infinity)) this.finished++;
      this.changed.emit();
    };
  }

  /** Something may yet reach `tab` within this time. No action waits for that, but a missing element does. */
  expect(tab: Tab, withinMs: number): void {
    this.#expectedUntil.set(tab, performance.now() + withinMs);
  }

  isExpecting(tab: Tab): boolean {
    return performance.now() < (this.#expectedUntil.get(tab) ?? 0) || this.pending(tab, 0).length > 0;
  }

  pending(tab: Tab, since: number): Work[] {
    return [...this.#work].filter((work) => work.tab === tab && work.startedAt >= since);
  }

  forget(tab: Tab): void {
    this.#unreported.delete(tab);
    for (const work of this.#work) if (work.tab === tab) this.#work.delete(work);
  }
}
