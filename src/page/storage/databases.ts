/** IndexedDB databases as JSON, and back. */
import type { Database, KeyPath, Store, StoredRecord } from '../../protocol/features/storage-api.ts';
import { decode, encode, isPlainJson, Unsaveable } from './values.ts';

/** How long a page has to close its connection once it is asked to. */
const CLOSE_TIMEOUT_MS = 1000;

function outcome<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function withDatabase<T>(opening: IDBOpenDBRequest, work: (database: IDBDatabase) => T | Promise<T>): Promise<T> {
  const database = await outcome(opening);
  try {
    return await work(database);
  } finally {
    database.close();
  }
}

/** Adds a line to `omitted` for each store with records that cannot be saved. */
export function readDatabase(name: string, omitted: string[]): Promise<Database> {
  return withDatabase(indexedDB.open(name), async (database) => {
    const stores = await Promise.all(storesOf(database, 'readonly').map((store) => readStore(store, name, omitted)));
    return { name, version: database.version, stores };
  });
}

function storesOf(database: IDBDatabase, mode: IDBTransactionMode): IDBObjectStore[] {
  const names = [...database.objectStoreNames];
  if (names.length === 0) return [];
  const transaction = database.transaction(names, mode);
  return names.map((name) => transaction.objectStore(name));
}

function pathOf({ keyPath }: IDBObjectStore | IDBIndex): KeyPath {
  return Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined };
}

function layoutOf(store: IDBObjectStore): Omit<Store, 'records'> {
  const indexes = [...store.indexNames].map((name) => {
    const index = store.index(name);
    return { name, ...pathOf(index), multiEntry: index.multiEntry, unique: index.unique };
  });
  return { name: store.name, autoIncrement: store.autoIncrement, ...pathOf(store), indexes };
}

async function readStore(store: IDBObjectStore, database: string, omitted: string[]): Promise<Store> {
  const layout = layoutOf(store);
  const [keys, values] = await Promise.all([outcome(store.getAllKeys()), outcome(store.getAll())]);
  const records: StoredRecord[] = [];
  let reason: string | undefined;
  for (const [index, value] of values.entries()) {
    try {
      const key = store.keyPath === null ? await field('key', keys[index]) : {};
      records.push({ ...key, ...(await field('value', value)) });
    } catch (error) {
      if (!(error instanceof Unsaveable)) throw error;
      reason = error.message;
    }
  }
  if (reason) omitted.push(`${values.length - records.length} of the records in ${database}/${store.name} (${reason})`);
  return { ...layout, records };
}

async function field(name: 'key' | 'value', value: unknown): Promise<StoredRecord> {
  return isPlainJson(value) ? { [name]: value } : { [`${name}Encoded`]: await encode(value) };
}

/** Replaces the database of that name. One that has the same layout is refilled, so a page may keep it open. */
export async function restoreDatabase(saved: Database): Promise<void> {
  const { name, version, stores } = saved;
  const contents = new Map<string, [value: unknown, key: unknown][]>();
  for (const store of stores) contents.set(store.name, await Promise.all(store.records.map(decodeRecord)));

  const existing = (await indexedDB.databases()).find((each) => each.name === name);
  if (existing && !(await withDatabase(indexedDB.open(name), (database) => hasLayout(database, saved)))) {
    await requireClosed(name, existing.version ?? 1);
    await outcome(indexedDB.deleteDatabase(name));
  }
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = () => stores.forEach((store) => createStore(opening.result, store));
  await withDatabase(opening, (database) => refill(storesOf(database, 'readwrite'), contents));
}

async function decodeRecord(record: StoredRecord): Promise<[value: unknown, key: unknown]> {
  const value = 'value' in record ? record.value : await decode(record.valueEncoded);
  return [value, 'key' in record ? record.key : await decode(record.keyEncoded)];
}

function hasLayout(database: IDBDatabase, { version, stores }: Database): boolean {
  const path = ({ keyPath, keyPathArray }: KeyPath) => keyPathArray ?? keyPath;
  const outline = (all: Omit<Store, 'records'>[]): string =>
    all
      .flatMap((store) => [
        JSON.stringify([store.name, store.autoIncrement, path(store)]),
        ...store.indexes.map((index) => JSON.stringify([store.name, index.name, path(index), index.unique])),
      ])
      .toSorted()
      .join();
  return database.version === version && outline(storesOf(database, 'readonly').map(layoutOf)) === outline(stores);
}

/** A blocked deletion cannot be called off and would strike later, so this first tries an upgrade that it abandons. */
function requireClosed(name: string, version: number): Promise<void> {
  return new Promise((resolve, reject) => {
    const probe = indexedDB.open(name, version + 1);
    probe.onupgradeneeded = () => probe.transaction?.abort();
    probe.onerror = () => resolve();
    const held = new Error(`a page holds the database ${name} open with another layout; leave that page first`);
    probe.onblocked = () => setTimeout(reject, CLOSE_TIMEOUT_MS, held);
  });
}

function createStore(database: IDBDatabase, { name, autoIncrement, keyPath, keyPathArray, indexes }: Store): void {
  const store = database.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
  for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
}

/** In one transaction, so a record that is refused leaves the old ones as they were. */
function refill(stores: IDBObjectStore[], contents: Map<string, [unknown, unknown][]>): Promise<void> {
  return new Promise((resolve, reject) => {
    const transaction = stores[0]?.transaction;
    if (!transaction) return resolve();
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error);
    try {
      for (const store of stores) {
        store.clear();
        for (const [value, key] of contents.get(store.name) ?? []) store.put(value, key as IDBValidKey | undefined);
      }
    } catch (error) {
      reject(error);
      transaction.abort();
    }
  });
}
