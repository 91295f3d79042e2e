import { FRAME_TIMEOUT_MS } from '../../../browser/frames/tab-scope.ts';
import type { Tab } from '../../../browser/tabs/tab.ts';
import { ignore } from '../../../base/errors.ts';
import type { Item } from '../../../protocol/features/storage-api.ts';
import type { Task } from '../../../base/task.ts';
import type { FeatureHost } from '../../../session/feature.ts';
import { Pages } from '../../shared/pages.ts';
import { storageScript } from './script.ts';

const SEED_WORLD = 'pagehand-storage';

/** Loaded session storage. It belongs to a tab, so each origin's waits for the first tab of the context that goes there. */
export class SessionSeeds {
  /** By context, then by origin. */
  readonly #waiting = new Map<string | undefined, Map<string, Item[]>>();
  readonly #installed = new WeakMap<Tab, Promise<string | undefined>>();

  constructor(private readonly host: FeatureHost) {
    host.browser.eachTarget(({ cdp, kind, tab }) => {
      if (kind !== 'page' || !tab) return;
      void this.#install(tab);
      cdp.on('Page.frameNavigated', ({ frame, type }) => {
        const ranSeed = type !== 'BackForwardCacheRestore';
        // A side tab is about to close, so the items go on waiting for the user's.
        if (host.use(Pages).originals.has(tab)) return;
        if (ranSeed && this.waitingIn(tab.contextId).delete(frame.securityOrigin)) void this.#refresh(tab.contextId);
      });
    });
  }

  waitingIn(contextId: string | undefined): Map<string, Item[]> {
    return this.#waiting.getOrInsertComputed(contextId, () => new Map());
  }

  /** An origin given with no items no longer waits for any. */
  async plant(contextId: string | undefined, seeds: Map<string, Item[]>, task: Task): Promise<void> {
    await storageScript.prepare();
    const waiting = this.waitingIn(contextId);
    for (const [origin, items] of seeds) {
      if (items.length > 0) waiting.set(origin, items);
      else waiting.delete(origin);
    }
    await task.within(FRAME_TIMEOUT_MS, this.#refresh(contextId));
  }

  #refresh(contextId: string | undefined): Promise<unknown> {
    const tabs = this.host.browser.tabs.filter((tab) => tab.contextId === contextId);
    return Promise.all(tabs.map((tab) => this.#install(tab)));
  }

  /** Sends the new script at once, since a new tab resumes without waiting for anyone. */
  #install(tab: Tab): Promise<unknown> {
    const { cdp, contextId } = tab;
    const waiting = this.waitingIn(contextId);
    void this.#installed.get(tab)?.then((identifier) => {
      if (identifier) cdp.post('Page.removeScriptToEvaluateOnNewDocument', { identifier });
    });
    this.#installed.delete(tab);
    if (waiting.size === 0) return Promise.resolve();
    const installing = seedTab(tab, waiting).catch(ignore);
    this.#installed.set(tab, installing);
    return installing;
  }
}

/** Gives each origin its items before its first script in the tab. Returns the id of the script that does so. */
export async function seedTab({ cdp }: Tab, items: Map<string, Item[]>): Promise<string> {
  const source = storageScript.source('seed', [Object.fromEntries(items)]);
  return (await cdp.request('Page.addScriptToEvaluateOnNewDocument', { source, worldName: SEED_WORLD })).identifier;
}
