/** What every object of the script's API has in common: errors that know their line, and no silent gaps. */
import { suggest } from '../../../base/suggest.ts';
import { placeIn } from '../messages.ts';
import { misuse, state, StepError } from './host.ts';

/** What the language itself looks for on any object. */
const PROBED = new Set(['then', 'toJSON']);

const SETTLES = 'every action waits for the requests and the navigation that it starts';
const TABS = 'await pagehand("tab list"), then "tab switch t2": page is always the selected tab';
/** For Playwright's methods whose job is done in another way here. */
const INSTEAD: Record<string, string> = {
  waitForNavigation: `${SETTLES}; for a later one, page.waitForURL`,
  waitForResponse: `${SETTLES}; for a later one, await pagehand("wait network <pattern>")`,
  waitForRequest: `${SETTLES}; for a later one, await pagehand("wait network <pattern>")`,
  waitForEvent: 'after the action, await pagehand("wait download"), "wait dialog" or "tab list"',
  context: TABS,
  bringToFront: TABS,
  route: 'await pagehand("intercept mock <pattern> <body>")',
  frames: 'page.frameLocator("iframe")',
  frame: 'page.frameLocator("iframe")',
};

/** The calls that failed and whose promise the script never looked at. */
export const unheeded = new Map<Promise<unknown>, unknown>();

/** `await` calls `then` on a promise of a subclass, which shows whether anyone waits for it. */
class Call<T> extends Promise<T> {
  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  isHeeded = false;

  // oxlint-disable-next-line unicorn/no-thenable
  override then<A = T, B = never>(
    fulfilled?: ((value: T) => A | PromiseLike<A>) | null,
    rejected?: ((reason: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.isHeeded = true;
    unheeded.delete(this);
    return super.then(fulfilled, rejected);
  }
}

/** Calls a function of the API for the script. After an `await` the stack no longer has the script's line. */
export function traced(call: () => unknown): unknown {
  const place = placeIn(new Error().stack) ?? state.place;
  state.place = place;
  const result = call();
  if (!(result instanceof Promise)) return result;
  const promise: Call<unknown> = new Call((resolve, reject) => {
    result.then(resolve, (error: unknown) => {
      if (error instanceof StepError) error.place = place ?? error.place;
      if (!promise.isHeeded) unheeded.set(promise, error);
      reject(error);
    });
  });
  return promise;
}

function membersOf(object: object | null): string[] {
  if (!object || object === Object.prototype) return [];
  return [...Object.getOwnPropertyNames(object), ...membersOf(Object.getPrototypeOf(object) as object | null)];
}

/** The object as the script sees it. */
export function exposed<T extends object>(label: string, object: T): T {
  return new Proxy(object, {
    get(target, key) {
      const member: unknown = Reflect.get(target, key);
      if (typeof member === 'function' && key !== 'constructor')
        return (...args: unknown[]) => traced(() => member.apply(target, args));
      if (key in target || typeof key === 'symbol' || PROBED.has(key)) return member;
      const known = membersOf(target).filter((name) => name !== 'constructor' && !PROBED.has(name));
      const near = suggest(key, known, 3);
      const nearest = near.length > 0 ? `the nearest: ${near.join(', ')}` : `it has: ${known.join(', ')}`;
      throw misuse(`${label}.${key} does not exist here`, Object.hasOwn(INSTEAD, key) ? INSTEAD[key] : nearest);
    },
  });
}

/** Those of Playwright's options that change nothing here, since every action is checked and settled. */
const NEEDLESS = ['delay', 'noWaitAfter', 'strict', 'waitUntil', 'polling', 'steps'];

export interface Timed {
  timeout?: number;
}

/** An option that would be passed over is refused, since the step would not be the one that was asked for. */
export function requireOptions(options: object, ...known: string[]): void {
  if (typeof options !== 'object') throw misuse(`options are an object, not ${JSON.stringify(options)}`);
  for (const [name, value] of Object.entries(options))
    if (value !== undefined && name !== 'timeout' && !NEEDLESS.includes(name) && !known.includes(name))
      throw misuse(`the option ${name} does not exist here`, `this call takes: ${[...known, 'timeout'].join(', ')}`);
}

/** The value for `--wait` or `--timeout`, once the options are checked. Playwright's 0 is no limit. */
export function timeoutOf(options: Timed = {}, ...known: string[]): string | undefined {
  requireOptions(options, ...known);
  const ms = options.timeout ?? state.timeout;
  return ms === undefined ? undefined : ms === 0 ? '1h' : `${Math.ceil(ms)}ms`;
}

/** `undefined` must not be typed into a page as a word. */
export function textOf(value: unknown, what: string): string {
  if (typeof value === 'string' || typeof value === 'number') return String(value);
  const got = value instanceof Promise ? 'a promise; await it' : value === null ? 'null' : typeof value;
  throw misuse(`${what} must be a string, and it is ${got}`);
}
