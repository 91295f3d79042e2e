/** Copies and compares an app's values. No getter is called, and a large value is cut short. */
import type { Handle, Packed } from '../../../protocol/features/component-api.ts';

const MAX_DEPTH = 4;
const MAX_ITEMS = 20;
const MAX_FIELDS = 40;
/** Long enough for the daemon to recognise a secret before it shortens the text. */
const MAX_TEXT_LENGTH = 4000;
const MAX_COPIED = 200;
const MAX_COMPARED = 500;

export type Fields = Record<string, unknown>;

export const isObject = (value: unknown): value is Fields => typeof value === 'object' && value !== null;

/** The objects that an answer names. */
export class Handles {
  readonly #objects = new Map<object, Handle>();

  of(object: object): Handle {
    if (!this.#objects.has(object)) this.#objects.set(object, this.#objects.size);
    return this.#objects.get(object) as Handle;
  }

  ofFunctions(...values: unknown[]): Handle[] {
    return values.flatMap((value) => (typeof value === 'function' ? this.of(value) : []));
  }

  pack(answer: unknown): Packed {
    return [JSON.stringify(answer), ...this.#objects.keys()];
  }
}

/** Without Vue's proxy or ref around it. To read through those would subscribe whoever is rendering. */
export function unwrapped(value: unknown): unknown {
  if (!isObject(value) || value instanceof Node || Object.is(value, window)) return value;
  const inner = value.__v_raw ?? (value.__v_isRef && '_value' in value ? value._value : value);
  return inner === value ? value : unwrapped(inner);
}

export function copy(value: unknown): unknown {
  let left = MAX_COPIED;

  function some<T>(all: T[], most: number, each: (item: T) => unknown): unknown[] {
    const copied: unknown[] = [];
    for (const item of all) if (copied.length < most && left > 0) copied.push(each(item));
    return copied;
  }

  function fields(entries: [string, () => unknown][]): Fields {
    const copied = some(entries, MAX_FIELDS, ([key, read]) => [key, read()]) as [string, unknown][];
    const rest = entries.length - copied.length;
    return Object.fromEntries(rest > 0 ? [...copied, ['…', `[… ${rest} more]`]] : copied);
  }

  function visit(given: unknown, ancestors: unknown[]): unknown {
    left--;
    const each = unwrapped(given);
    if (typeof each === 'string') return each.length > MAX_TEXT_LENGTH ? `${each.slice(0, MAX_TEXT_LENGTH)}…` : each;
    if (typeof each === 'function') return `[${`function ${each.name}`.trim()}]`;
    if (typeof each === 'bigint') return `[${each}n]`;
    if (typeof each === 'symbol') return '[symbol]';
    if (each === undefined) return '[undefined]';
    if (typeof each === 'number' && !Number.isFinite(each)) return `[${each}]`;
    if (!isObject(each)) return each;
    if (each instanceof Date) return each.toJSON();
    if (each instanceof Error || each instanceof RegExp || each instanceof URL) return each.toString();
    if (each instanceof Node) return `[<${each.nodeName.toLowerCase()}>]`;
    if (each instanceof Promise) return '[<promise>]';
    if (each.$$typeof || each.__v_isVNode) return `[<${typeName(each.type) || 'element'}>]`;
    if (ancestors.includes(each)) return '[circular]';
    if (ancestors.length >= MAX_DEPTH || Object.is(each, window) || ArrayBuffer.isView(each)) return '[…]';

    const inner = (child: unknown): unknown => visit(child, [...ancestors, each]);
    if (each instanceof Map) return fields([...each].map(([key, child]) => [String(key), () => inner(child)]));
    if (Array.isArray(each) || each instanceof Set) {
      const all: unknown[] = [...each];
      const items = some(all, MAX_ITEMS, inner);
      return items.length < all.length ? [...items, `[… ${all.length - items.length} more]`] : items;
    }
    const read = (key: string): unknown => {
      const field = Object.getOwnPropertyDescriptor(each, key);
      return field?.get ? '[accessor]' : inner(field?.value);
    };
    return fields(Object.keys(each).map((key) => [key, () => read(key)]));
  }

  try {
    return visit(value, []);
  } catch {
    // A window of another origin, or a proxy that refuses to be read.
    return '[…]';
  }
}

export function copyFields(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, copy(value)]));
}

/** Of a tag or a component, through `memo` and `forwardRef`. */
export function typeName(type: unknown): string {
  if (typeof type === 'string') return type;
  if (typeof type !== 'function' && !isObject(type)) return '';
  const { displayName, name, __name, type: inner, render } = type as Fields;
  const own = [displayName, name, __name].find((each) => typeof each === 'string' && each);
  return (own as string | undefined) ?? typeName(inner ?? render);
}

/** Whether two values have the same content, or the same code. In doubt, they do not. */
export function isAlike(first: unknown, second: unknown): boolean {
  let left = MAX_COMPARED;
  const compare = (a: unknown, b: unknown): boolean => {
    if (Object.is(a, b)) return true;
    if (typeof a === 'function' && typeof b === 'function') return a.toString() === b.toString();
    if (!isObject(a) || !isObject(b) || --left < 0) return false;
    if (a.$$typeof) return a.type === b.type && a.key === b.key && compare(a.props, b.props);
    const isPlain = (each: object): boolean => Array.isArray(each) || Object.getPrototypeOf(each) === Object.prototype;
    if (!isPlain(a) || !isPlain(b)) return false;
    const keys = Object.keys(a);
    return keys.length === Object.keys(b).length && keys.every((key) => key in b && compare(a[key], b[key]));
  };
  return compare(unwrapped(first), unwrapped(second));
}
