import type { Task } from '../core/task.ts';

const MOST_DETAILED = 10;
const counts = new WeakMap<Task, Record<string, number>>();

/** Source lines and bodies cost round trips, and a reply shows only its first few failures of each kind. */
export function mayDetail(task: Task, kind: 'request' | 'error'): boolean {
  const count = counts.getOrInsert(task, {});
  count[kind] = (count[kind] ?? 0) + 1;
  return count[kind] <= MOST_DETAILED;
}
