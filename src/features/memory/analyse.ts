import type { Task } from '../../base/task.ts';
import { Child } from '../shared/child-process.ts';
import type { HeapJob, HeapTasks } from './jobs.ts';

/** Has `analyser.ts` do one of its tasks. */
export async function analyse<Name extends keyof HeapTasks>(
  name: Name,
  args: Parameters<HeapTasks[Name]>,
  task: Task,
): Promise<Awaited<ReturnType<HeapTasks[Name]>>> {
  task.waitingFor = 'the heap snapshot to be read';
  task.remedy = 'allow longer with --timeout';
  using child = new Child<HeapJob>(`${import.meta.dir}/analyser.ts`, task);
  return (await child.run({ task: name, args })) as Awaited<ReturnType<HeapTasks[Name]>>;
}
