/** Runs in the page's own world, on a script's result: JSON for the values that JSON would drop or choke on. */

/** Declared by the function that this script is pasted into. */
declare let serialize: (value: unknown) => string | undefined;

const DEEPEST = 200;

function plain(value: unknown, ancestors: unknown[]): unknown {
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (typeof value === 'function') return `[function ${value.name}]`;
  if (typeof value === 'symbol' || value instanceof RegExp) return String(value);
  if (typeof value !== 'object' || value === null) return value;
  if (ancestors.includes(value)) return '[circular]';
  if (ancestors.length > DEEPEST) return `[nested over ${DEEPEST} deep]`;
  if (value === window) return '[window]';
  if (value instanceof Element)
    return `<${value.localName}${value.id && ` id="${value.id}"`}${value.classList[0] ? ` class="${value.classList.value}"` : ''}>`;
  if (value instanceof Node) return value.nodeValue ?? `[${value.nodeName}]`;
  if (value instanceof Error) return String(value);

  const inner = (each: unknown): unknown => plain(each, [...ancestors, value]);
  if (Array.isArray(value)) return value.map(inner);
  if ('toJSON' in value && typeof value.toJSON === 'function') return inner(value.toJSON());
  if (Symbol.iterator in value && !(value instanceof Map)) return [...(value as Iterable<unknown>)].map(inner);
  const entries: [unknown, unknown][] = value instanceof Map ? [...value] : [];
  // The fields of the browser's own objects are getters on their prototypes.
  if (!(value instanceof Map)) for (const key in value) entries.push([key, Reflect.get(value, key)]);
  return Object.fromEntries(
    entries
      .filter(([key, each]) => typeof each !== 'function' || Object.hasOwn(value, String(key)))
      .map(([key, each]) => [key, inner(each)]),
  );
}

serialize = (value) => JSON.stringify(plain(value, []));

export type Serializer = typeof serialize;
