import { Connection } from '../cdp/connection.ts';
import type { CdpSession, Protocol } from '../cdp/session.ts';
import { ignore, ignoring, PagehandError } from '../core/errors.ts';
import { nextId } from '../core/ids.ts';
import { Signal } from '../core/signal.ts';
import type { Task } from '../core/task.ts';
import type { Endpoint } from '../launch/endpoint.ts';
import { Activity } from './activity.ts';
import type { PageScripts } from './page-scripts.ts';
import { announcePopups } from './popups.ts';
import { RefTable } from './refs.ts';
import { Tab } from './tab.ts';

/** Anything with a protocol session of its own that can run scripts and make requests. */
export interface Attached {
  cdp: CdpSession;
  kind: 'page' | 'iframe' | 'worker' | 'service_worker' | 'shared_worker';
  info: Protocol.Target.TargetInfo;
  /** Absent for workers that serve many tabs. */
  tab?: Tab;
}

export interface NewTab {
  contextId?: string;
  window?: boolean;
}

const KINDS = new Set(['page', 'iframe', 'worker', 'service_worker', 'shared_worker']);
/** New targets wait until they have been set up, so that nothing escapes our hooks. */
const AUTO_ATTACH = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true };

/** One browser: its tabs, and every target in them. */
export class Browser {
  readonly connection: Connection;
  readonly root: CdpSession;
  readonly activity = new Activity();
  readonly refs = new RefTable();
  readonly targets = new Set<Attached>();
  readonly tabOpened = new Signal<Tab>();
  readonly tabClosed = new Signal<Tab>();
  /** The open tabs, oldest first. */
  tabs: Tab[] = [];
  /** It stays selected when it closes: the next command then says so, and does not act on another. */
  selected?: Tab;
  version = { product: '', userAgent: '' };

  readonly #attached = new Signal<Attached>();

  constructor(
    readonly endpoint: Endpoint,
    readonly scripts: PageScripts,
  ) {
    this.connection = new Connection(endpoint.transport);
    this.root = this.connection.root;
    this.#watchChildren(this.root);
    announcePopups(this);
  }

  /** Call it once the features have their hooks in place. */
  async start(task: Task): Promise<void> {
    const version = this.root.send('Browser.getVersion', {}, task);
    this.root.post('Target.setAutoAttach', AUTO_ATTACH);
    [this.version, this.selected] = await Promise.all([version, this.newTab({}, task)]);
  }

  /** Runs `hook` for each target there is, and for each new one before it resumes. It must send without awaiting. */
  eachTarget(hook: (target: Attached) => void): void {
    this.targets.forEach(hook);
    this.#attached.on(hook);
  }

  async newTab({ contextId, window }: NewTab, task: Task): Promise<Tab> {
    const params = { url: 'about:blank', browserContextId: contextId, newWindow: window };
    const { targetId } = await this.root.send('Target.createTarget', params, task);
    const tab = await this.tabOpened.until(() => this.tabs.find((each) => each.targetId === targetId), task);
    tab.requested = true;
    // A navigation that overtook the set-up would lose its events, or crash the renderer.
    await task.race(tab.setUp);
    return tab;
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
    const tab = /^\d+$/.test(name) ? this.tabs[Number(name)] : this.tabs.find(({ id }) => id === name.toLowerCase());
    if (tab) return tab;
    const open = this.tabs.map(({ id }) => id).join(', ') || 'none';
    throw new PagehandError('no-tab', `there is no tab ${name}; the open ones are ${open}`, 'pagehand tab list');
  }

  #watchChildren(parent: CdpSession, tab?: Tab): void {
    parent.on('Target.attachedToTarget', ({ sessionId, targetInfo }) => {
      const cdp = this.connection.session(sessionId);
      // A session that a feature opened on a target of ours is the feature's own.
      const known = [...this.targets].some(
        ({ info }) => info.targetId === targetInfo.targetId && info.type !== 'iframe',
      );
      if (known && parent === this.root) return;
      if (!known && KINDS.has(targetInfo.type) && !targetInfo.url.startsWith('devtools:'))
        return this.#setUp(cdp, targetInfo, tab);
      cdp
        .request('Runtime.runIfWaitingForDebugger', {})
        .then(() => parent.post('Target.detachFromTarget', { sessionId }), ignore);
    });
  }

  /** All in one batch: a target that is waiting answers nothing until it resumes. */
  #setUp(cdp: CdpSession, info: Protocol.Target.TargetInfo, parentTab: Tab | undefined): void {
    const kind = info.type as Attached['kind'];
    const tab =
      kind === 'page' ? this.#addTab(cdp, info) : kind === 'iframe' || kind === 'worker' ? parentTab : undefined;
    const target = { cdp, kind, info, tab };
    this.targets.add(target);
    cdp.ended.on(() => this.targets.delete(target));
    this.#watchChildren(cdp, tab);
    this.#attached.emit(target);
    if (kind === 'page' || kind === 'iframe') tab?.frames.follow(cdp, info);
    else cdp.post('Runtime.enable', {});
    // The browser's own session reports service workers.
    cdp.post('Target.setAutoAttach', { ...AUTO_ATTACH, filter: [{ type: 'service_worker', exclude: true }, {}] });
    const resumed = cdp.request('Runtime.runIfWaitingForDebugger', {}).catch(ignore);
    if (kind !== 'page' || !tab) return;
    tab.setUp = resumed;
    this.tabOpened.emit(tab);
  }

  #addTab(cdp: CdpSession, info: Protocol.Target.TargetInfo): Tab {
    const opener = this.tabs.find(({ targetId }) => targetId === info.openerId);
    const tab = new Tab(this, `t${nextId('t')}`, cdp, info, opener);
    this.tabs = [...this.tabs, tab];
    tab.dialogs.opened.on(() => this.tabs.forEach((each) => each.interrupt()));
    cdp.ended.on(() => {
      tab.closed = true;
      this.tabs = this.tabs.filter((each) => each !== tab);
      for (const frame of tab.frames.all) frame.dropDocument();
      this.activity.forget(tab);
      this.tabClosed.emit(tab);
      this.activity.log('tab', tab, 'closed');
    });
    return tab;
  }
}
