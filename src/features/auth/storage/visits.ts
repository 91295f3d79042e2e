import type { Tab } from '../../../browser/tabs/tab.ts';
import type { CdpSession, Protocol } from '../../../cdp/session.ts';
import type { Item } from '../../../protocol/features/storage-api.ts';
import type { FeatureHost } from '../../../session/feature.ts';

/** Where storage is kept: an origin, or that origin inside frames on another site. */
export interface Place {
  origin: string;
  topLevelSite?: string;
}

/** Chrome's storage key for a place. */
export function keyOf({ origin, topLevelSite }: Place): string {
  return `${origin}/${topLevelSite ? `^0${topLevelSite}` : ''}`;
}

/** Nothing for a key that no later page could have, such as that of a file or a sandboxed frame. */
export function placeOf(key: string): Place | undefined {
  const [, origin, topLevelSite] = /^(https?:\/\/[^/]+)\/(?:\^0(https?:\/\/[^/^]+))?$/.exec(key) ?? [];
  return origin ? { origin, topLevelSite } : undefined;
}

/** The places that each context has been to, and each tab's session storage, which Chrome shows only while a page is open. */
export class Visits {
  readonly #keys = new Map<string | undefined, Set<string>>();
  readonly #sessionItems = new WeakMap<Tab, Map<string, Map<string, string>>>();

  constructor({ browser }: FeatureHost) {
    browser.eachTarget(({ cdp, kind, tab }) => {
      if (!tab || (kind !== 'page' && kind !== 'iframe')) return;
      this.#followWrites(cdp, tab);
      if (kind === 'iframe') return;
      // The frames on a tab's own session are of its site, so their storage is not partitioned.
      cdp.on('Page.frameNavigated', ({ frame: { securityOrigin: origin } }) => {
        if (/^https?:/.test(origin)) this.keysIn(tab.contextId).add(keyOf({ origin }));
      });
    });
  }

  keysIn(contextId: string | undefined): Set<string> {
    return this.#keys.getOrInsertComputed(contextId, () => new Set());
  }

  /** Leaves out what frames on other sites hold. */
  sessionItemsByOrigin(tab: Tab): Map<string, Item[]> {
    const byOrigin = new Map<string, Item[]>();
    for (const [key, items] of this.#sessionItems.get(tab) ?? []) {
      const place = placeOf(key);
      if (place && !place.topLevelSite && items.size > 0)
        byOrigin.set(
          place.origin,
          [...items].map(([name, value]) => ({ name, value })),
        );
    }
    return byOrigin;
  }

  sessionItems(tab: Tab, key: string): Map<string, string> {
    const areas = this.#sessionItems.getOrInsertComputed(tab, () => new Map());
    return areas.getOrInsertComputed(key, () => new Map());
  }

  #followWrites(cdp: CdpSession, tab: Tab): void {
    const written = ({ storageKey = '', isLocalStorage }: Protocol.DOMStorage.StorageId) => {
      this.keysIn(tab.contextId).add(storageKey);
      return isLocalStorage ? undefined : this.sessionItems(tab, storageKey);
    };
    for (const event of ['DOMStorage.domStorageItemAdded', 'DOMStorage.domStorageItemUpdated'] as const)
      cdp.on(event, ({ storageId, key, newValue }) => written(storageId)?.set(key, newValue));
    cdp.on('DOMStorage.domStorageItemRemoved', ({ storageId, key }) => written(storageId)?.delete(key));
    cdp.on('DOMStorage.domStorageItemsCleared', ({ storageId }) => written(storageId)?.clear());
    cdp.post('DOMStorage.enable', {});
  }
}
