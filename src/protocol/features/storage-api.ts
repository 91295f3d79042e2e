/** The contract between the daemon and the in-page code for storage. The shapes are those of Playwright's `storageState`. */

/** The global that holds the API. */
export const STORAGE_API = 'pagehandStorage';

export type Area = 'localStorage' | 'sessionStorage';

export interface Item {
  name: string;
  value: string;
}

export interface KeyPath {
  keyPath?: string;
  keyPathArray?: string[];
}

/** What JSON can hold stands as it is, and anything else is encoded. */
export interface StoredRecord {
  key?: unknown;
  keyEncoded?: unknown;
  value?: unknown;
  valueEncoded?: unknown;
}

export interface Store extends KeyPath {
  name: string;
  autoIncrement: boolean;
  records: StoredRecord[];
  indexes: (KeyPath & { name: string; multiEntry: boolean; unique: boolean })[];
}

export interface Database {
  name: string;
  version: number;
  stores: Store[];
}

export interface OriginStorage {
  origin: string;
  localStorage: Item[];
  sessionStorage?: Item[];
  indexedDB?: Database[];
}

export interface StorageApi {
  items(area: Area): Item[];
  setItem(area: Area, name: string, value: string): void;
  /** Removes one item or all, and returns how many went. */
  clear(area: Area, name?: string): number;
  /** `omitted` describes the records that cannot be taken out of the browser. */
  collect(origin: string): Required<OriginStorage> & { omitted: string[] };
  /** Returns how many databases it replaced, and items that held other values. */
  restore(storage: OriginStorage): number;
  /** Runs before a new document's first script. */
  seed(sessionItems: Record<string, Item[]>): void;
  /** Leaves the page by sending an empty form. */
  postTo(url: string): void;
  /** Loads a frame. */
  embed(url: string): void;
}
