/** Refs, tabs, requests and console messages. They count on through a `restart`, so an old id never means a new thing. */
type Prefix = 'e' | 't' | 'r' | 'c';

const last: Record<Prefix, number> = { e: 0, t: 0, r: 0, c: 0 };

export function nextId(prefix: Prefix): number {
  return ++last[prefix];
}

export function lastId(prefix: Prefix): number {
  return last[prefix];
}
