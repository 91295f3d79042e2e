import type { Task } from './task.ts';

export type Subscription = Disposable & (() => void);

export function subscription(cancel: () => void): Subscription {
  return Object.assign(cancel, { [Symbol.dispose]: cancel });
}

/** A typed event that one object raises and others listen to. */
export class Signal<T = void> {
  readonly #listeners = new Set<(value: T) => void>();

  on(listener: (value: T) => void): Subscription {
    this.#listeners.add(listener);
    return subscription(() => void this.#listeners.delete(listener));
  }

  emit(value: T): void {
    for (const listener of this.#listeners) listener(value);
  }

  /** The first truthy `check()`, tried now and at each emit; `undefined` once `ms` have passed. */
  until<R>(check: () => R | undefined | false, task: Task): Promise<R>;
  until<R>(check: () => R | undefined | false, task: Task, ms: number): Promise<R | undefined>;
  async until<R>(check: () => R | undefined | false, task: Task, ms?: number): Promise<R | undefined> {
    const already = check();
    if (already) return already;
    const { promise, resolve, reject } = Promise.withResolvers<R>();
    using _ = this.on(() => {
      try {
        const result = check();
        if (result) resolve(result);
      } catch (error) {
        reject(error);
      }
    });
    return await (ms === undefined ? task.race(promise) : task.within(ms, promise));
  }
}
