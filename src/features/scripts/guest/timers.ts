/** Timers, which QuickJS lacks. The worker keeps the time. */
import type { Timed } from './api.ts';
import { post, state, StepError } from './host.ts';

const POLL_INTERVAL_MS = 50;
const POLL_TIMEOUT_MS = 30_000;
const MAX_DELAY_MS = 2 ** 31 - 1;

const callbacks = new Map<number, () => unknown>();
let lastId = 0;

function schedule(callback: () => unknown, delay: unknown, repeats: boolean): number {
  const timer = ++lastId;
  const ms = Math.min(Number(delay) || 0, MAX_DELAY_MS);
  callbacks.set(timer, () => {
    if (repeats) post({ timer, ms });
    else callbacks.delete(timer);
    return callback();
  });
  post({ timer, ms });
  return timer;
}

function clear(timer: number): void {
  if (callbacks.delete(timer)) post({ clearTimer: timer });
}

export const fire = (timer: number): unknown => callbacks.get(timer)?.();

type Callback = (...args: unknown[]) => unknown;

export const timers = {
  setTimeout: (callback: Callback, ms?: number, ...args: unknown[]) => schedule(() => callback(...args), ms, false),
  setInterval: (callback: Callback, ms?: number, ...args: unknown[]) => schedule(() => callback(...args), ms, true),
  clearTimeout: clear,
  clearInterval: clear,
};

export const sleep = (ms: number): Promise<unknown> => new Promise((resolve) => timers.setTimeout(resolve, ms));

/** For a condition that only the script can judge. */
export async function poll(what: string, holds: () => Promise<unknown>, { timeout }: Timed = {}): Promise<void> {
  const deadline = Date.now() + ((timeout ?? state.timeout ?? POLL_TIMEOUT_MS) || Infinity);
  while (!(await holds())) {
    if (Date.now() >= deadline) throw new StepError({ code: 'timeout', message: `timed out waiting for ${what}` });
    await sleep(POLL_INTERVAL_MS);
  }
}
