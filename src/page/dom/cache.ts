/** The page cannot change while our code runs, so what we work out about it holds until we return to it. */

let generation = 0;
let clearScheduled = false;

/** A value that is made on first use and kept for the rest of the call. */
export function perCall<T>(create: () => T): () => T {
  let value: T | undefined;
  let madeIn = -1;
  return () => {
    if (madeIn === generation) return value as T;
    if (!clearScheduled) queueMicrotask(endCall);
    clearScheduled = true;
    value = create();
    madeIn = generation;
    releases.push(() => (value = undefined));
    return value;
  };
}

/** Cached values hold elements, which must not outlive their removal from the page. */
const releases: (() => void)[] = [];

function endCall(): void {
  clearScheduled = false;
  clearCaches();
}

/** For code that scrolls or changes the page, and then looks at it again. */
export function clearCaches(): void {
  generation++;
  for (const release of releases.splice(0)) release();
}

/** `compute`, remembered for each key for the rest of the call. */
export function memoize<Key, T>(compute: (key: Key) => T): (key: Key) => T {
  const results = perCall(() => new Map<Key, T>());
  return (key) => {
    const known = results().get(key);
    if (known !== undefined) return known;
    const result = compute(key);
    results().set(key, result);
    return result;
  };
}
