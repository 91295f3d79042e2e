/** The entry point of the code that reads and writes an origin's storage. */
import type { Implementation } from '../../protocol/page-api.ts';
import { STORAGE_API, type Area, type Item, type StorageApi } from '../../protocol/features/storage-api.ts';
import { expose } from '../rpc/expose.ts';
import { readDatabase, restoreDatabase } from './databases.ts';

function items(area: Area): Item[] {
  const storage = window[area];
  // Not Object.keys, which misses an item named like a method.
  const names = Array.from({ length: storage.length }, (_, index) => storage.key(index) as string);
  return names.toSorted().map((name) => ({ name, value: storage.getItem(name) as string }));
}

/** Returns how many held another value. */
function put(area: Area, given: Item[]): number {
  const overwritten = given.filter(({ name, value }) => (window[area].getItem(name) ?? value) !== value);
  for (const { name, value } of given) window[area].setItem(name, value);
  return overwritten.length;
}

function requireOrigin(origin: string): void {
  if (self.origin !== origin) throw new Error(`the browser went to ${location.href} in its place`);
}

const api: Implementation<StorageApi> = {
  items,

  setItem: (area, name, value) => void put(area, [{ name, value }]),

  clear(area, name) {
    const storage = window[area];
    const before = storage.length;
    if (typeof name === 'string') storage.removeItem(name);
    else storage.clear();
    return before - storage.length;
  },

  async collect(origin) {
    requireOrigin(origin);
    const omitted: string[] = [];
    const databases = [];
    for (const { name = '' } of await indexedDB.databases()) databases.push(await readDatabase(name, omitted));
    if (isSecureContext) {
      // A page may be denied these and still have the rest.
      if ((await caches.keys().catch(() => [])).length > 0) omitted.push('the Cache Storage');
      const folder = await navigator.storage.getDirectory().catch(() => undefined);
      if (folder && !(await folder.keys().next()).done) omitted.push('the private files');
    }
    return {
      origin,
      localStorage: items('localStorage'),
      sessionStorage: items('sessionStorage'),
      indexedDB: databases,
      omitted,
    };
  },

  async restore({ origin, localStorage: local, sessionStorage: session = [], indexedDB: databases = [] }) {
    requireOrigin(origin);
    const existing = (await indexedDB.databases()).filter(({ name }) => databases.some((each) => each.name === name));
    for (const database of databases) await restoreDatabase(database);
    return existing.length + put('localStorage', local) + put('sessionStorage', session);
  },

  seed(sessionItems) {
    // An earlier document of this origin has had the items, and may have changed them since.
    const isFirst = !location.ancestorOrigins.contains(self.origin) && !window.navigation?.activation?.from;
    if (isFirst) put('sessionStorage', sessionItems[self.origin] ?? []);
  },

  postTo(action) {
    const form = Object.assign(document.createElement('form'), { method: 'post', action });
    document.documentElement.appendChild(form).submit();
  },

  embed: (src) =>
    new Promise((resolve) => {
      document.documentElement.append(
        Object.assign(document.createElement('iframe'), { src, onload: () => resolve() }),
      );
    }),
};

expose<StorageApi>(STORAGE_API, api);
