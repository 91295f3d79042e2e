/** Runs in the world that logged, on the logged objects. It calls no getter, and stops early in a large object. */

/** Declared by the function that this script is pasted into. */
declare let entry: (...values: unknown[]) => string[];

const MAX_DEPTH = 8;
const MAX_ITEMS = 100;
const MAX_TEXT_LENGTH = 1000;
const BUDGET = 8000;

function describeAll(value: unknown): string {
  let left = BUDGET;
  const spend = (text: string): string => ((left -= text.length + 2), text);

  function listed<T>(items: Iterable<T>, describeItem: (item: T) => string): string {
    const parts: string[] = [];
    for (const item of items) {
      if (parts.length >= MAX_ITEMS || left <= 0) return [...parts, '…'].join(', ');
      parts.push(describeItem(item));
    }
    return parts.join(', ');
  }

  function describe(each: unknown, ancestors: unknown[]): string {
    if (typeof each === 'string')
      return spend(JSON.stringify(each.length > MAX_TEXT_LENGTH ? `${each.slice(0, MAX_TEXT_LENGTH)}…` : each));
    if (typeof each === 'function') return spend('[function]');
    if (typeof each !== 'object' || each === null) return spend(typeof each === 'bigint' ? `${each}n` : String(each));
    if (each instanceof Error || each instanceof RegExp) return spend(String(each));
    if (each instanceof Date) return spend(each.toJSON() ?? 'Invalid Date');
    if (typeof Element === 'function' && each instanceof Element) return spend(`<${each.localName}>`);
    if (each === globalThis || ArrayBuffer.isView(each)) return spend(each.constructor.name);
    if (ancestors.includes(each)) return spend('[circular]');
    if (ancestors.length >= MAX_DEPTH) return spend('{…}');

    const inner = (child: unknown): string => describe(child, [...ancestors, each]);
    if (Array.isArray(each)) return `[${listed(each, inner)}]`;
    if (each instanceof Set) return `Set {${listed(each, inner)}}`;
    if (each instanceof Map) return `Map {${listed(each, ([key, child]) => `${inner(key)} => ${inner(child)}`)}}`;
    const fields = listed(Object.keys(each), (key) => {
      const field = Object.getOwnPropertyDescriptor(each, key);
      return `${spend(key)}: ${field?.get ? '[accessor]' : inner(field?.value)}`;
    });
    const kind: unknown = Object.getPrototypeOf(each)?.constructor?.name;
    return `${typeof kind === 'string' && kind !== 'Object' ? `${kind} ` : ''}{${fields}}`;
  }
  return describe(value, []);
}

entry = (...values) => values.map(describeAll);

export type Entry = typeof entry;
