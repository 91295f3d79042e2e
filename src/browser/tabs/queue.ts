import type { Tab } from './tab.ts';
import type { Task } from '../../base/task.ts';

const lastInLine = new WeakMap<Tab, Promise<unknown>>();

/** Waits until the tab's earlier commands are done. Dispose of the result to let the next one go. */
export async function takeTurn(tab: Tab, task: Task): Promise<Disposable> {
  const ahead = lastInLine.get(tab) ?? Promise.resolve();
  const { promise, resolve } = Promise.withResolvers<void>();
  lastInLine.set(
    tab,
    ahead.then(() => promise),
  );
  task.waitingFor = `an earlier command in ${tab.id} to finish`;
  try {
    await task.race(ahead);
  } catch (error) {
    resolve();
    throw error;
  }
  task.waitingFor = 'the browser';
  return { [Symbol.dispose]: resolve };
}
