/** For code in the page's own world: wraps a built-in so that the isolated world hears of its use. */
import { LISTENER_EVENT, HOOK_EVENT } from './events.ts';

const { apply } = Reflect;
const { then } = Promise.prototype;
const Announcement = CustomEvent;
const ElementAnnouncement = FocusEvent;
const { dispatchEvent: dispatch } = EventTarget.prototype;

export function announce(detail: string): void {
  apply(dispatch, window, [new Announcement(HOOK_EVENT, { detail })]);
}

/** A `detail` cannot carry a node to another world. `relatedTarget` can, and an event at the window does not retarget it. */
export function announceElement(relatedTarget: EventTarget): void {
  apply(dispatch, window, [new ElementAnnouncement(LISTENER_EVENT, { relatedTarget })]);
}

type After = (args: unknown[], result: unknown, self: unknown) => void;

/** An older Chrome lacks some methods, such as a blob's `bytes`. Those are passed over, here and in `hookPromise`. */
export function hook<T extends object>(owner: T, name: keyof T, after: After): void {
  if (!owner[name]) return;
  const announcing = new Proxy(owner[name] as (...args: unknown[]) => unknown, {
    apply(target, self, args: unknown[]) {
      const result: unknown = apply(target, self, args);
      after(args, result, self);
      return result;
    },
  });
  Reflect.set(owner, name, announcing);
}

/** The page gets a promise that follows the real one, so that a rejection which it does not handle still shows. */
export function hookPromise<T extends object>(
  owner: T,
  name: keyof T,
  begin: (args: unknown[], self: unknown) => ((value?: unknown) => void) | false,
): void {
  if (!owner[name]) return;
  const announcing = new Proxy(owner[name] as (...args: unknown[]) => Promise<unknown>, {
    apply(target, self, args: unknown[]) {
      const result = apply(target, self, args) as Promise<unknown>;
      const ended = begin(args, self);
      if (!ended) return result;
      const rethrow = (error: unknown): never => {
        ended();
        throw error;
      };
      return apply(then, result, [(value: unknown) => (ended(value), value), rethrow]);
    },
  });
  Reflect.set(owner, name, announcing);
}

export function hookAccessor<T extends object>(owner: T, name: keyof T, way: 'get' | 'set', after: After): void {
  const accessors = Reflect.getOwnPropertyDescriptor(owner, name) as PropertyDescriptor;
  hook(accessors, way, after);
  Reflect.defineProperty(owner, name, accessors);
}
