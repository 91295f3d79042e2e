/** What scripts take for granted, and the language itself does not have. */
import { exposed } from './api.ts';
import { post } from './host.ts';
import { timers } from './timers.ts';

/** Declared by the function that this script is pasted into. Gives the parts of an address as JSON, or `null`. */
declare const parseUrl: (address: string, base?: string) => string;

/** As JSON, with what JSON would drop or choke on. */
export function plain(value: unknown): unknown {
  const json = JSON.stringify(value, (_, each: unknown) => {
    if (each instanceof Set) return [...each];
    if (each instanceof Map) return Object.fromEntries(each);
    if (each instanceof Promise) return '[a promise, not awaited]';
    const isText = each instanceof Error || each instanceof RegExp || typeof each === 'bigint';
    return isText || (typeof each === 'number' && !Number.isFinite(each)) ? String(each) : each;
  });
  return json === undefined ? undefined : JSON.parse(json);
}

function log(...values: unknown[]): void {
  const texts = values.map((value) => {
    const shown = plain(value);
    return typeof shown === 'object' ? JSON.stringify(shown) : String((shown ?? value) as string);
  });
  post({ log: texts.join(' ') });
}

/** It can be read and not changed. */
function Url(address: unknown, base?: unknown): object {
  const json = parseUrl(String(address), base === undefined ? undefined : String(base as string));
  const parts = JSON.parse(json) as { href: string; query: [string, string][] } | null;
  if (!parts) throw new TypeError(`${String(address)} is not a URL`);
  const { query, ...fields } = parts;
  const getAll = (name: string): string[] => query.flatMap(([key, value]) => (key === name ? value : []));
  const searchParams = exposed('searchParams', {
    get: (name: string) => getAll(name)[0] ?? null,
    has: (name: string) => getAll(name).length > 0,
    getAll,
    entries: () => query.values(),
    [Symbol.iterator]: () => query.values(),
  });
  const url = { ...fields, searchParams, toString: () => fields.href, toJSON: () => fields.href };
  return new Proxy(url, {
    set(_, key) {
      throw new TypeError(`a URL's ${String(key)} cannot be set here; build the address as a string`);
    },
  });
}

const startedAt = Date.now();

export const globals = {
  ...timers,
  console: exposed('console', { log, info: log, warn: log, error: log, debug: log, table: log, dir: log }),
  URL: Url,
  performance: { now: () => Date.now() - startedAt },
  queueMicrotask: (callback: () => void) => void Promise.resolve().then(callback),
};
