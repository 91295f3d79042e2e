/**
 * Runs in the page's own world, on a script's result: plain data for the values that JSON would drop or choke on.
 * Pages replace built-in methods, so it gets by on syntax wherever it can.
 */

/** Declared by the function that this script is pasted into. */
declare let entry: (value: unknown) => unknown;

const MAX_DEPTH = 100;

interface Ancestor {
  value: object;
  depth: number;
  parent?: Ancestor;
}

function plain(value: unknown, parent?: Ancestor): unknown {
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'number') return value - value === 0 ? value : `${value}`;
  if (typeof value === 'function') return `[function ${value.name}]`;
  if (typeof value === 'symbol' || value instanceof RegExp || value instanceof Error) return value.toString();
  if (typeof value !== 'object' || value === null) return value;
  for (let outer = parent; outer; outer = outer.parent) if (outer.value === value) return '[circular]';
  const here = { value, depth: (parent?.depth ?? 0) + 1, parent };
  if (here.depth > MAX_DEPTH) return `[nested over ${MAX_DEPTH} deep]`;
  if (value === window) return '[window]';
  if (value instanceof Element)
    return `<${value.localName}${value.id && ` id="${value.id}"`}${value.classList[0] ? ` class="${value.classList.value}"` : ''}>`;
  if (value instanceof Node) return value.nodeValue ?? `[${value.nodeName}]`;

  const isList = Symbol.iterator in value && !(value instanceof Map);
  if (!Array.isArray(value) && 'toJSON' in value && typeof value.toJSON === 'function')
    return plain(value.toJSON(), here);
  if (isList) {
    const items: unknown[] = [];
    for (const item of value as Iterable<unknown>) items[items.length] = plain(item, here);
    return items;
  }
  const fields: Record<string, unknown> = { __proto__: null };
  if (value instanceof Map) for (const [key, each] of value) fields[`${key}`] = plain(each, here);
  // The fields of the browser's own objects are getters on their prototypes.
  for (const key in value) {
    const each = (value as Record<string, unknown>)[key];
    if (typeof each !== 'function' || Object.hasOwn(value, key)) fields[key] = plain(each, here);
  }
  return fields;
}

entry = (value) => plain(value);

export type Entry = typeof entry;
