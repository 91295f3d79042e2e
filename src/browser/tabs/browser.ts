import { followRefreshes } from '../navigation/refresh.ts';
import { Connection } from '../../cdp/connection.ts';
import type { CdpSession, Protocol } from '../../cdp/session.ts';
import { hasCode, ignore, ignoring, PagehandError } from '../../base/errors.ts';
import { nextId } from '../../base/ids.ts';
import { Signal } from '../../base/signal.ts';
import type { Task } from '../../base/task.ts';
import type { Endpoint } from '../../launch/endpoint.ts';
import { Activity } from './activity.ts';
import { holdBackAppLinks } from '../navigation/app-links.ts';
import type { AttachedTabs, OtherTab } from './attached-tabs.ts';
import type { PageScripts } from '../frames/page-scripts.ts';
import { announcePopups } from './popups.ts';
import { RefTable } from '../frames/refs.ts';
import { type Attached, Tab, type TabOwner } from './tab.ts';

export interface NewTab {
  contextId?: string;
  window?: boolean;
}

const KINDS = new Set(['page', 'iframe', 'worker', 'service_worker', 'shared_worker']);
/** New targets wait until they have been set up, so that nothing escapes our hooks. */
const AUTO_ATTACH = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true };

/** One browser: its tabs, and every target in them. */
export class Browser implements TabOwner {
  readonly connection: Connection;
  readonly root: CdpSession;
  readonly activity = new Activity();
  readonly refs = new RefTable();
  readonly targets = new Set<Attached>();
  readonly tabOpened = new Signal<Tab>();
  readonly tabClosed = new Signal<Tab>();
  /** The open tabs that we are attached to, oldest first. */
  tabs: Tab[] = [];
  /** It stays selected when it closes: the next command then says so, and does not act on another. */
  selected?: Tab;
  version = { product: '', userAgent: '' };

  readonly expectsPopup: () => boolean;

  readonly #attached = new Signal<Attached>();
  #attachedTabs?: AttachedTabs;
  #holdsNewTabs = false;
  /** By the id of its next target, each tab that is being given one. A target may be announced before its id is told. */
  readonly #replacements = new Set<Promise<[targetId: string, tab: Tab] | undefined>>();

  constructor(
    readonly endpoint: Endpoint,
    readonly scripts: PageScripts,
  ) {
    this.connection = new Connection(endpoint.transport);
    this.root = this.connection.root;
    this.#watchChildren(this.root);
    this.expectsPopup = announcePopups(this);
  }

  /** Call it once the features have their hooks in place. */
  async start(task: Task): Promise<void> {
    [, this.selected] = await Promise.all([this.#learnVersion(task), this.#firstTab(task)]);
  }

  async #learnVersion(task: Task): Promise<void> {
    this.version = await this.root.send('Browser.getVersion', {}, task);
    if (this.version.userAgent.includes('Headless')) holdBackAppLinks(this);
  }

  async #firstTab(task: Task): Promise<Tab> {
    const { sharing, remote } = this.endpoint;
    if (sharing) {
      this.#attachedTabs = new (await import('./attached-tabs.ts')).AttachedTabs(this, sharing);
      const tab = await this.#attachedTabs.start(task);
      if (this.#holdsNewTabs) this.#attachedTabs.hold();
      return tab;
    }
    // A provider's browser comes with a tab, which its live view shows. One that we start has none to wait for.
    if (remote) await this.root.send('Target.setAutoAttach', AUTO_ATTACH, task);
    else this.root.post('Target.setAutoAttach', AUTO_ATTACH);
    for (const tab of this.tabs) tab.requested = true;
    const [given] = this.tabs;
    await (given && task.race(given.setUp));
    return given ?? this.newTab({}, task);
  }

  /** For a rule that must bind a popup from its first request. Only an attached browser does not do this anyway. */
  holdNewTabs(): void {
    this.#holdsNewTabs = true;
    this.#attachedTabs?.hold();
  }

  /** Call it before letting go of the endpoint. */
  async leave(task: Task): Promise<void> {
    await this.#attachedTabs?.tidy(task);
  }

  /** Every tab in the order of `tab list`. In an attached browser that includes those that we have not attached to. */
  get listed(): (Tab | OtherTab)[] {
    const all = [...this.tabs, ...(this.#attachedTabs?.others ?? [])];
    return all.toSorted((a, b) => Number(a.id.slice(1)) - Number(b.id.slice(1)));
  }

  /** Runs `hook` for each target there is, and for each new one before it resumes. It must send without awaiting. */
  eachTarget(hook: (target: Attached) => void): void {
    this.targets.forEach(hook);
    this.#attached.on(hook);
  }

  async #createTarget({ contextId, window }: NewTab, task: Task): Promise<string> {
    // The user of an attached browser keeps their place and the keyboard.
    const background = this.endpoint.attached;
    const params = { url: 'about:blank', browserContextId: contextId, newWindow: window || undefined, background };
    return (await this.root.send('Target.createTarget', params, task).catch(explainNoNewTabs)).targetId;
  }

  async newTab(where: NewTab, task: Task): Promise<Tab> {
    const targetId = await this.#createTarget(where, task);
    if (this.#attachedTabs) return this.#attachedTabs.takeNew(targetId, task);
    const tab = await this.tabOpened.until(() => this.tabs.find((each) => each.targetId === targetId), task);
    tab.requested = true;
    // A navigation that overtook the set-up would lose its events, or crash the renderer.
    await task.race(tab.setUp);
    return tab;
  }

  /** Gives the tab a new, blank target, and closes its old one, which ends a process that nothing else can reach. */
  async replaceTarget(tab: Tab, task: Task): Promise<void> {
    const { cdp: old, targetId: oldId, contextId } = tab;
    // Chrome names the default context, but does not take that name.
    const { browserContextIds } = await this.root.send('Target.getBrowserContexts', {}, task);
    const creating = this.#createTarget({ contextId: browserContextIds.find((id) => id === contextId) }, task);
    const replacement = creating.then((targetId): [string, Tab] => [targetId, tab], ignore);
    this.#replacements.add(replacement);
    try {
      const targetId = await creating;
      await this.activity.changed.until(() => tab.targetId === targetId, task);
    } finally {
      this.#replacements.delete(replacement);
    }
    this.root.post('Target.closeTarget', { targetId: oldId });
    // While it lives, its process might be given the next page of the same site.
    await old.ended.until(() => old.endReason, task);
    await task.race(tab.setUp);
  }

  async closeTab(tab: Tab, task: Task): Promise<void> {
    tab.dismissed = true;
    await this.root.send('Target.closeTarget', { targetId: tab.targetId }, task).catch(ignoring('target-closed'));
    await this.tabClosed.until(() => tab.closed, task);
  }

  /** By id, by 0-based place in the list, or else the selected one. */
  tab(name?: string): Tab {
    if (name === undefined) {
      if (this.selected && !this.selected.closed) return this.selected;
      const next = this.tabs.length > 0 ? `pagehand tab switch ${this.tabs.at(-1)?.id}` : 'pagehand open <url>';
      throw new PagehandError(
        'no-tab',
        `the selected tab${this.selected ? ` ${this.selected.id}` : ''} has closed`,
        next,
      );
    }
    const tab = this.#find(name);
    if (tab instanceof Tab) return tab;
    throw new PagehandError('no-tab', `this session has not used ${tab.id} yet`, `pagehand tab switch ${tab.id}`);
  }

  /** As `tab`, and attaches to a tab of an attached browser that was not in use. */
  async reach(name: string | undefined, task: Task): Promise<Tab> {
    if (name === undefined || !this.#attachedTabs) return this.tab(name);
    const tab = this.#find(name);
    return tab instanceof Tab ? tab : this.#attachedTabs.take(tab.targetId, task);
  }

  #find(name: string): Tab | OtherTab {
    const { listed } = this;
    const tab = /^\d+$/.test(name) ? listed[Number(name)] : listed.find(({ id }) => id === name.toLowerCase());
    if (tab) return tab;
    const open = listed.map(({ id }) => id).join(', ') || 'none';
    throw new PagehandError('no-tab', `there is no tab ${name}; the open ones are ${open}`, 'pagehand tab list');
  }

  #watchChildren(parent: CdpSession, tab?: Tab): void {
    parent.on('Target.attachedToTarget', (event) => {
      const { sessionId, targetInfo } = event;
      const cdp = this.connection.session(sessionId);
      const fromRoot = parent === this.root;
      // A session that a feature opened on a target of ours, or on a hidden one, is the feature's own.
      const known = [...this.targets].some(
        ({ info }) => info.targetId === targetInfo.targetId && (fromRoot || info.type !== 'iframe'),
      );
      const verdict = (fromRoot && this.#attachedTabs?.judge(event)) || 'ours';
      const hidden = targetInfo.type === 'other' && !event.waitingForDebugger;
      if (fromRoot && (known || hidden || verdict === 'asked for')) return;
      // An Electron app's webview is a page to us.
      const info = fromRoot && targetInfo.type === 'webview' ? { ...targetInfo, type: 'page' } : targetInfo;
      if (!known && verdict === 'ours' && KINDS.has(info.type) && !info.url.startsWith('devtools:')) {
        const setUp = (owner?: Tab): void => this.#setUp(cdp, info, owner, event.waitingForDebugger);
        if (info.type !== 'page') return setUp(tab);
        if (this.#replacements.size === 0) return setUp();
        return void Promise.all(this.#replacements).then((replacements) =>
          setUp(replacements.find((each) => each?.[0] === info.targetId)?.[1]),
        );
      }
      cdp
        .request('Runtime.runIfWaitingForDebugger', {})
        .then(() => parent.post('Target.detachFromTarget', { sessionId }), ignore);
    });
  }

  /** All in one batch: a target that is waiting answers nothing until it resumes. */
  #setUp(cdp: CdpSession, info: Protocol.Target.TargetInfo, owner: Tab | undefined, waiting: boolean): void {
    const kind = info.type as Attached['kind'];
    const tab =
      kind === 'page' ? this.#tabFor(cdp, info, owner) : kind === 'iframe' || kind === 'worker' ? owner : undefined;
    const target = { cdp, kind, info, tab };
    this.targets.add(target);
    cdp.ended.on(() => this.targets.delete(target));
    this.#watchChildren(cdp, tab);
    this.#attached.emit(target);
    const hasFrames = kind === 'page' || kind === 'iframe';
    const refused = hasFrames ? tab?.frames.follow(cdp, info) : undefined;
    refused?.catch(ignore);
    if (!hasFrames) cdp.post('Runtime.enable', {});
    // The browser's own session reports service workers, where all of them are ours.
    const filter = this.#attachedTabs ? undefined : [{ type: 'service_worker', exclude: true }, {}];
    cdp.post('Target.setAutoAttach', { ...AUTO_ATTACH, filter });
    const caughtUp = kind === 'page' && tab && !waiting && this.endpoint.pid === undefined && catchUp(tab);
    const resumed = cdp.request('Runtime.runIfWaitingForDebugger', {}).catch(ignore);
    if (kind !== 'page' || !tab) return;
    tab.setUp = Promise.race([refused, Promise.all([resumed, caughtUp])]);
    tab.setUp.catch(ignore);
    if (tab === owner) this.activity.changed.emit();
    else this.tabOpened.emit(tab);
  }

  #tabFor(cdp: CdpSession, info: Protocol.Target.TargetInfo, replaced?: Tab): Tab {
    const listedAs = this.#attachedTabs?.adopt(info);
    replaced?.moveTo(cdp, info);
    const tab = replaced ?? this.#addTab(listedAs ?? `t${nextId('t')}`, cdp, info);
    followRefreshes(tab);
    cdp.ended.on(() => {
      if (tab.cdp !== cdp) return;
      tab.closed = true;
      this.tabs = this.tabs.filter((each) => each !== tab);
      for (const frame of tab.frames.all) frame.dropDocument();
      this.activity.forget(tab);
      this.tabClosed.emit(tab);
      this.activity.log('tab', tab, 'closed');
    });
    return tab;
  }

  #addTab(id: string, cdp: CdpSession, info: Protocol.Target.TargetInfo): Tab {
    const opener = this.tabs.find(({ targetId }) => targetId === info.openerId);
    const tab = new Tab(this, id, cdp, info, opener);
    if (this.#attachedTabs && !opener && info.url) tab.frames.main.url = info.url;
    this.tabs = [...this.tabs, tab];
    tab.dialogs.opened.on(() => this.tabs.forEach((each) => each.interrupt()));
    return tab;
  }
}

/** A page that did not wait for us may have arrived somewhere before its events were on. */
async function catchUp(tab: Tab): Promise<void> {
  const { navigation } = tab.frames.main;
  const [tree, readyState] = await Promise.all([
    tab.cdp.request('Page.getFrameTree', {}).catch(ignore),
    tab.cdp.request('Runtime.evaluate', { expression: 'document.readyState' }).catch(ignore),
  ]);
  const frame = tree?.frameTree.frame;
  if (frame && frame.loaderId === navigation.pending?.loaderId) navigation.commit(frame, false);
  if (readyState?.result.value === 'loading') navigation.current.state = 'committed';
}

function explainNoNewTabs(error: unknown): never {
  if (!hasCode(error, 'unsupported')) throw error;
  const cause = 'this browser cannot open tabs; an Electron app has only the windows that it makes itself';
  throw new PagehandError('unsupported', cause, 'pagehand tab list, then pagehand tab switch <tab>');
}
