import type { Protocol } from '../../cdp/session.ts';
import { hasCode, ignore, ignoring, PagehandError } from '../../base/errors.ts';
import { nextId } from '../../base/ids.ts';
import type { Task } from '../../base/task.ts';
import type { Sharing } from '../../launch/endpoint.ts';
import { shortUrl } from '../navigation/navigation.ts';
import type { Tab, TabOwner } from './tab.ts';

type TargetInfo = Protocol.Target.TargetInfo;

/** A tab of the user's, known from the browser's list alone. */
export interface OtherTab {
  id: string;
  targetId: string;
  url: string;
  /** The other session that is working in it. */
  heldBy?: string;
}

const PAGES = [{ type: 'page' }, { type: 'webview' }];
/** A tab that is asleep or stuck never answers. It is selected all the same, and commands then say so. */
const ANSWER_TIMEOUT_MS = 3000;

/** The tabs of a browser that is someone else's. We attach only to those that a command names or that ours open. */
export class AttachedTabs {
  readonly #others = new Map<string, OtherTab>();
  readonly #wanted = new Set<string>();
  readonly #made: Tab[] = [];
  #holding: 'no' | 'beginning' | 'yes' = 'no';

  constructor(
    private readonly browser: TabOwner,
    private readonly sharing: Sharing,
  ) {}

  get others(): OtherTab[] {
    const holders = this.sharing.claims.holders([...this.#others.keys()]);
    return [...this.#others.values()].map((tab) => ({ ...tab, heldBy: holders.get(tab.targetId) }));
  }

  /** Returns the tab to work in: the one in front, unless another session has it. */
  async start(task: Task): Promise<Tab> {
    const { root, activity, tabClosed } = this.browser;
    const [{ targetInfos }, recent] = await Promise.all([
      root.send('Target.getTargets', { filter: [...PAGES, { type: 'tab' }] }, task),
      this.sharing.recentTargets(),
    ]);
    const pages = frontFirst(targetInfos, recent);
    for (const page of pages) this.#list(page);
    root.on('Target.targetCreated', ({ targetInfo }) => this.#created(targetInfo));
    root.on('Target.targetInfoChanged', ({ targetInfo: { targetId, url } }) => {
      const other = this.#others.get(targetId);
      if (other) other.url = url;
    });
    root.on('Target.targetDestroyed', ({ targetId }) => this.#others.delete(targetId));
    root.post('Target.setDiscoverTargets', { discover: true, filter: PAGES });
    tabClosed.on(({ targetId }) => this.release(targetId));

    const front = pages[0] && (await this.take(pages[0].targetId, task).catch(ignoring('tab-in-use', 'target-closed')));
    const tab = front ?? (await this.#anotherTab(task));
    const which = front ? 'the tab in front' : pages[0] ? 'as another session has the tab in front' : 'a new tab';
    activity.report(undefined, { kind: 'note', text: `attached; working in ${tab.id} ${shortUrl(tab.url)}, ${which}` });
    return tab;
  }

  async #anotherTab(task: Task): Promise<Tab> {
    try {
      return await this.browser.newTab({}, task);
    } catch (error) {
      const free = this.others.find(({ heldBy }) => heldBy === undefined);
      if (free && hasCode(error, 'unsupported')) return this.take(free.targetId, task);
      throw error;
    }
  }

  /** Begins to work in a tab that exists. */
  async take(targetId: string, task: Task): Promise<Tab> {
    const { browser } = this;
    if (!this.#wanted.has(targetId)) {
      const holder = this.sharing.claims.take(targetId);
      if (holder !== undefined) {
        const cause = `${this.#others.get(targetId)?.id} is in use by the session ${holder}`;
        throw new PagehandError('tab-in-use', cause, `pagehand tab new <url>, or pagehand close --session ${holder}`);
      }
      this.#wanted.add(targetId);
      await browser.root.send('Target.attachToTarget', { targetId, flatten: true }, task).catch((error: unknown) => {
        this.release(targetId);
        throw error;
      });
    }
    const tab = await browser.tabOpened.until(() => browser.tabs.find((each) => each.targetId === targetId), task);
    tab.requested = true;
    const answered = tab.dialogs.orOpened(tab.setUp).then(() => true);
    if (!(await task.within(Math.min(ANSWER_TIMEOUT_MS, task.remaining / 2), answered))) {
      const text = `${tab.id} does not answer: it may be asleep, busy, or showing a dialog that only its user can close; open <url> replaces its page`;
      browser.activity.report(undefined, { kind: 'note', text });
    }
    return tab;
  }

  release(targetId: string): void {
    this.#wanted.delete(targetId);
    this.sharing.claims.drop(targetId);
  }

  async takeNew(targetId: string, task: Task): Promise<Tab> {
    const tab = await this.take(targetId, task);
    this.#made.push(tab);
    return tab;
  }

  /** What to do with a session that the browser has announced: set it up, end it, or leave it to whoever asked. */
  judge({ targetInfo, waitingForDebugger }: Protocol.Target.AttachedToTargetEvent): 'ours' | 'unwanted' | 'asked for' {
    const { targetId, type, url } = targetInfo;
    if (this.#wanted.has(targetId)) return 'ours';
    if (!waitingForDebugger && this.#holding !== 'beginning') return 'asked for';
    if (type === 'shared_worker') {
      const origin = URL.parse(url)?.origin;
      const used = this.browser.tabs.some(({ frames }) =>
        frames.all.some((frame) => URL.parse(frame.url)?.origin === origin),
      );
      return used ? 'ours' : 'unwanted';
    }
    return waitingForDebugger && this.#claimPopup(targetInfo) ? 'ours' : 'unwanted';
  }

  /** Notes that a listed tab is ours now, and returns the id that it was listed under. */
  adopt(tab: TargetInfo): string | undefined {
    const id = this.#others.get(tab.targetId)?.id;
    this.#others.delete(tab.targetId);
    return id;
  }

  /** From now on each new tab waits for us, the user's too, until we have seen whose it is. */
  hold(): void {
    if (this.#holding !== 'no') return;
    this.#holding = 'beginning';
    const filter = [{ type: 'page' }, { type: 'shared_worker' }];
    void this.browser.root
      .request('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter })
      .catch(ignore)
      .then(() => (this.#holding = 'yes'));
  }

  /** Closes the tabs that we opened and that never had a page. */
  async tidy(task: Task): Promise<void> {
    const blank = this.#made.filter((tab) => !tab.closed && tab.url === 'about:blank');
    await Promise.allSettled(blank.map((tab) => this.browser.closeTab(tab, task)));
  }

  #created(info: TargetInfo): void {
    const { targetId } = info;
    if (!isPage(info) || this.#others.has(targetId) || this.#wanted.has(targetId)) return;
    this.#list(info);
    if (this.#holding === 'no' && this.#claimPopup(info))
      this.browser.root.post('Target.attachToTarget', { targetId, flatten: true });
  }

  #claimPopup({ targetId, openerId }: TargetInfo): boolean {
    const ours = openerId ? this.#wanted.has(openerId) : this.browser.expectsPopup();
    if (!ours || this.sharing.claims.take(targetId) !== undefined) return false;
    this.#wanted.add(targetId);
    return true;
  }

  #list({ targetId, url }: TargetInfo): void {
    this.#others.set(targetId, { id: `t${nextId('t')}`, targetId, url });
  }
}

function isPage({ type, url, subtype }: TargetInfo): boolean {
  return (type === 'page' || type === 'webview') && !subtype && !url.startsWith('devtools:');
}

/** The pages, with the active one of each window first, and otherwise those used last. */
function frontFirst(targets: TargetInfo[], recent: string[]): TargetInfo[] {
  // Only a page's `tab` target knows whether it is active. They name no page, but come in the same order.
  const strips = Map.groupBy(
    targets.filter(({ type }) => type === 'tab'),
    ({ url }) => url,
  );
  const ranked = targets.filter(isPage).map((page) => {
    const strip = strips.get(page.url)?.shift()?.embedderData as { tabActive?: boolean } | undefined;
    const age = recent.includes(page.targetId) ? recent.indexOf(page.targetId) : recent.length;
    return { page, behind: strip?.tabActive ? 0 : page.type === 'page' ? 1 : 2, age };
  });
  return ranked.toSorted((a, b) => a.behind - b.behind || a.age - b.age).map(({ page }) => page);
}
