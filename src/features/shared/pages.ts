import type { Tab } from '../../browser/tabs/tab.ts';
import { Signal } from '../../base/signal.ts';
import type { FeatureHost } from '../../session/feature.ts';

const KEPT_BY_DEFAULT = 3;

/** One document's stay in a tab. Requests and console messages belong to one. */
export interface PageLoad {
  tab: Tab;
  /** Counts up within the tab. */
  number: number;
  url: string;
  loaderId?: string;
  /** It is the answer to a form that was posted, so its address alone does not load it. */
  isPostResult?: boolean;
  /** When each hot update came, after which an address may stand for other code. */
  updates?: number[];
  /** By `performance.now()`. */
  startedAt: number;
}

/** The action that is running is the one that loads it. */
export function isLoading(page: PageLoad | undefined): boolean {
  return page !== undefined && page.startedAt >= (page.tab.action.runningSince ?? Infinity);
}

export interface PageScope {
  /** Earlier pages too, and the popups and side tabs that have closed. */
  preserved?: boolean;
}

/** Without a page, it comes from a worker that serves many tabs. */
export interface OnPage {
  page?: PageLoad;
  /** By `performance.now()`. */
  at: number;
}

/** Which page each tab is on, and so what is current and what is too old to keep. */
export class Pages {
  readonly committed = new Signal<PageLoad>();
  /** For each side tab, the user's tab whose page it measures. */
  readonly originals = new WeakMap<Tab, Tab>();
  /** The current page comes last. */
  readonly #recent = new WeakMap<Tab, PageLoad[]>();
  /** How many earlier pages of a tab are kept. */
  readonly kept: number;

  constructor({ browser, settings }: FeatureHost) {
    this.kept = settings.keepNavigations ?? KEPT_BY_DEFAULT;
    browser.eachTarget(({ cdp, kind, tab }) => {
      if (kind !== 'page' || !tab) return;
      cdp.on('Page.frameNavigated', ({ frame: { parentId, url, unreachableUrl, loaderId } }) => {
        if (parentId) return;
        const number = this.of(tab).number + 1;
        const recent = this.#recent.get(tab) ?? [];
        // A page that comes back from the back-forward cache brings its requests and messages with it.
        const restored = recent.find((each) => each.loaderId === loaderId);
        const page = restored ?? { tab, number, url: unreachableUrl ?? url, loaderId, startedAt: performance.now() };
        page.number = number;
        this.#recent.set(tab, [...recent.filter((each) => each !== page).slice(-this.kept), page]);
        this.committed.emit(page);
      });
    });
  }

  of(tab: Tab): PageLoad {
    const recent = this.#recent.getOrInsertComputed(tab, () => [{ tab, number: 0, url: tab.url, startedAt: 0 }]);
    return recent.at(-1) as PageLoad;
  }

  /** The tab itself, or once it has closed the one that it came from. */
  successorOf(tab: Tab): Tab {
    return (tab.closed && (this.originals.get(tab) ?? tab.opener)) || tab;
  }

  isExpired({ page }: OnPage): boolean {
    return page !== undefined && page.number < this.of(page.tab).number - this.kept;
  }

  /** The test for what a list of this tab shows. */
  within(tab: Tab, { preserved }: PageScope = {}): (entry: OnPage) => boolean {
    const current = this.of(tab);
    if (!preserved) return ({ page, at }) => (page ? page === current : at >= current.startedAt);
    return ({ page }) => !page || page.tab === tab || this.successorOf(page.tab) === tab;
  }
}
