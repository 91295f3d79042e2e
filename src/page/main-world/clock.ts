/** Runs in the page's own world and in workers under `set clock`. Timers and `performance.now()` stay real. */
import { withGlobal } from '@sinonjs/fake-timers';

/** Declared by the function that this script is pasted into. With no offset, the real date comes back. */
declare let entry: (offset?: number) => void;

/** Where a later run of this script finds the clock. */
const STATE = Symbol.for('pagehand.clock');

entry = (offset) => {
  const state = Reflect.get(globalThis, STATE) as { offset: number } | undefined;
  // The page may have kept our `Date`, so it stays and is set right.
  if (state) return void (state.offset = offset ?? 0);
  if (offset === undefined) return;
  const shift = { offset };
  const { now } = Date;
  const clock = withGlobal(globalThis).install({ toFake: ['Date', 'Intl', 'Temporal'], ignoreMissingTimers: true });
  // The library's own way to advance is an interval, which falls behind in a busy page and never ends a busy wait.
  Reflect.defineProperty(clock, 'now', { get: () => now() + shift.offset });
  Reflect.defineProperty(globalThis, STATE, { value: shift });
};

export type Entry = typeof entry;
