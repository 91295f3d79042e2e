/** For code in the page's own world: wraps a built-in so that the isolated world hears of its use. */
import { TIMER_EVENT } from './timer-event.ts';

const { apply } = Reflect;
const Announcement = CustomEvent;
const { dispatchEvent: dispatch } = EventTarget.prototype;

export function announce(detail: string): void {
  apply(dispatch, window, [new Announcement(TIMER_EVENT, { detail })]);
}

export function hook<T extends object>(
  owner: T,
  name: keyof T,
  after: (args: unknown[], result: unknown, self: unknown) => void,
): void {
  const announcing = new Proxy(owner[name] as (...args: unknown[]) => unknown, {
    apply(target, self, args: unknown[]) {
      const result: unknown = apply(target, self, args);
      after(args, result, self);
      return result;
    },
  });
  Reflect.set(owner, name, announcing);
}

export function hookAccessor<T extends object>(owner: T, name: keyof T, way: 'get' | 'set', news: string): void {
  const accessors = Reflect.getOwnPropertyDescriptor(owner, name) as PropertyDescriptor;
  hook(accessors, way, () => announce(news));
  Reflect.defineProperty(owner, name, accessors);
}
