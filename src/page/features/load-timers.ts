/** Runs only in documents that load under a trace, so that the trace can last until their late content has come. */
import { LOAD_TIMERS } from '../../protocol/features/screenshot-api.ts';
import { HOOK_EVENT } from '../main-world/events.ts';

/** Longer timers hide toasts and end sessions. */
const MAX_TIMER_MS = 4000;
/** A callback that is scheduled again after it has run this often is a loop. */
const MAX_REPEATS = 2;

const pending = new Set<string>();
const runs = new Map<string, number>();
let onIdle: (() => void) | undefined;

function finish(id: string): void {
  if (pending.delete(id) && pending.size === 0) onIdle?.();
}

addEventListener(
  HOOK_EVENT,
  (event) => {
    const [kind, id = '', delay, size] = String((event as CustomEvent).detail).split(' ');
    const key = `${delay} ${size}`;
    if (kind === 'clear') finish(id);
    if (kind !== 'timer' || Number(delay) > MAX_TIMER_MS || (runs.get(key) ?? 0) >= MAX_REPEATS) return;
    pending.add(id);
    // Set just after the page's, so it fires just after it.
    setTimeout(() => {
      if (pending.has(id)) runs.set(key, (runs.get(key) ?? 0) + 1);
      finish(id);
    }, Number(delay));
  },
  true,
);

/** Resolves to whether there was anything to wait for. */
Reflect.set(
  globalThis,
  LOAD_TIMERS,
  () => pending.size > 0 && new Promise((resolve) => (onIdle = () => resolve(true))),
);
