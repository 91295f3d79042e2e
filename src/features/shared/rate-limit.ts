/** Keeps a flood of one kind from costing a reply its time, or its other reports. */
import type { Activity, Report } from '../../browser/tabs/activity.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import type { Task } from '../../base/task.ts';
import { plural } from '../../base/text.ts';

const MAX_DETAILED = 10;
const MAX_REPORTED = 100;
const detailed = new WeakMap<Task, Record<string, number>>();

/** Source lines and bodies cost round trips, and a reply shows only its first few failures of each kind. */
export function mayDetail(task: Task, kind: 'request' | 'error'): boolean {
  const count = detailed.getOrInsert(task, {});
  count[kind] = (count[kind] ?? 0) + 1;
  return count[kind] <= MAX_DETAILED;
}

/** Reports of one kind, of which each reply gets only so many, and a count of the rest. */
export class RateLimit {
  readonly #waiting = new WeakMap<object, { count: number }>();

  constructor(
    private readonly activity: Activity,
    private readonly noun: string,
    private readonly listedBy: string,
  ) {}

  /** Returns whether it will be reported. */
  report(tab: Tab | undefined, report: Report): boolean {
    const batch = this.#waiting.getOrInsert(tab ?? this, { count: 0 });
    if (batch.count++ === 0) {
      this.activity.report(tab, () => {
        this.#waiting.delete(tab ?? this);
        const rest = batch.count - MAX_REPORTED;
        const text = `${plural(rest, `further ${this.noun}`)} not counted below; see: ${this.listedBy}`;
        return rest > 0 ? { kind: 'note', text } : undefined;
      });
    }
    if (batch.count <= MAX_REPORTED) this.activity.report(tab, report);
    return batch.count <= MAX_REPORTED;
  }
}
