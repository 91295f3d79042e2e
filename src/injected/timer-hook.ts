/**
 * The only code that runs in the page's own world. No protocol event tells of a timer, and a debounce is work that an
 * action started, so this announces each one to the isolated world. The page's calls pass through unchanged.
 */
import { TIMER_EVENT } from './timer-event.ts';

const { apply } = Reflect;
const Announcement = CustomEvent;
const [dispatch, source] = [EventTarget.prototype.dispatchEvent, Function.prototype.toString];

function hook(name: keyof Window, describe: (args: unknown[], id: unknown) => string): void {
  const native = window[name] as (...args: unknown[]) => unknown;
  const announcing = new Proxy(native, {
    apply(target, self, args: unknown[]) {
      const id: unknown = apply(target, self, args);
      apply(dispatch, window, [new Announcement(TIMER_EVENT, { detail: describe(args, id) })]);
      return id;
    },
  });
  Reflect.set(window, name, announcing);
}

/** Tells one callback from another well enough to know a loop. */
const sizeOf = (callback: unknown): number => (typeof callback === 'function' ? apply(source, callback, []).length : 0);
const numeric = (value: unknown): number => (typeof value === 'number' || typeof value === 'string' ? +value || 0 : 0);

hook('setTimeout', (args, id) => `timer ${numeric(id)} ${numeric(args[1])} ${sizeOf(args[0])}`);
hook('clearTimeout', (args) => `clear ${numeric(args[0])}`);
hook('requestAnimationFrame', (args) => `frame 0 0 ${sizeOf(args[0])}`);
