import { formatDuration } from './duration.ts';
import { PagehandError } from './errors.ts';

/** One request's deadline, its abort signal and what it is waiting for. Every wait goes through it. */
export class Task implements Disposable {
  /** Completes "timed out waiting for …". */
  waitingFor = 'the browser';
  /** What to do about a time-out of that. */
  remedy = 'pagehand status, or allow longer with --timeout';
  /** Shows a line of progress where the caller has a terminal. */
  progress: (text: string) => void = () => {};

  readonly #controller = new AbortController();
  readonly #rejecters = new Set<(reason: unknown) => void>();
  #deadline = 0;
  #timer?: Timer;

  constructor(timeout: number) {
    this.restart(timeout);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get remaining(): number {
    return Math.max(0, this.#deadline - performance.now());
  }

  /** Sets the deadline to `timeout` from now. */
  restart(timeout: number): void {
    clearTimeout(this.#timer);
    this.#deadline = performance.now() + timeout;
    this.#timer = setTimeout(() => {
      const cause = `timed out after ${formatDuration(timeout)} waiting for ${this.waitingFor}`;
      this.abort(new PagehandError('timeout', cause, this.remedy));
    }, timeout);
  }

  abort(reason: PagehandError): void {
    if (this.signal.aborted) return;
    this.#controller.abort(reason);
    for (const reject of this.#rejecters) reject(reason);
  }

  /** `work`'s result, unless the task ends first. */
  race<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.signal.aborted) reject(this.signal.reason);
      this.#rejecters.add(reject);
      work.then(resolve, reject).finally(() => this.#rejecters.delete(reject));
    });
  }

  /** `work`'s result, or `undefined` when it takes longer than `ms`. */
  async within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
    const { promise: expiry, resolve } = Promise.withResolvers<undefined>();
    const timer = setTimeout(resolve, ms);
    try {
      return await this.race(Promise.race([work, expiry]));
    } finally {
      clearTimeout(timer);
    }
  }

  async sleep(ms: number): Promise<void> {
    await this.within(ms, new Promise(() => {}));
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#timer);
  }
}
