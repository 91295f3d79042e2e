/** What Chrome before 145 lacks. This is our own world, so the page sees none of it. */
for (const { prototype } of [Map, WeakMap] as { prototype: object }[]) {
  if ('getOrInsert' in prototype) continue;
  Object.assign(prototype, {
    getOrInsert<K, V>(this: Map<K, V>, key: K, value: V): V {
      return this.getOrInsertComputed(key, () => value);
    },
    getOrInsertComputed<K, V>(this: Map<K, V>, key: K, compute: (key: K) => V): V {
      if (!this.has(key)) this.set(key, compute(key));
      return this.get(key) as V;
    },
  });
}
