import { Prompts } from '../tabs/prompts.ts';
import { Signal } from '../../base/signal.ts';
import type { InputNews } from '../../protocol/features/person-api.ts';
import { secrets } from '../../security/secrets.ts';
import type { CdpSession, Protocol } from '../../cdp/session.ts';
import { hasCode, ignore } from '../../base/errors.ts';
import { BINDING, WORLD, type PageEvent } from '../../protocol/page-api.ts';
import { PageDocument } from './document.ts';
import { Frame } from './frame.ts';
import { followNavigations } from '../navigation/navigation.ts';
import type { Tab } from '../tabs/tab.ts';

/** A tab's frames and their documents, across all the processes that hold them. */
export class FrameTree {
  /** Input, from the documents that have been asked to tell of it. */
  readonly observed = new Signal<{ frame: Frame; input: InputNews }>();
  readonly main: Frame;
  readonly #frames = new Map<string, Frame>();

  constructor(private readonly tab: Tab) {
    this.main = this.#ensure(tab.targetId, undefined, tab.cdp);
  }

  /** Parents come before their children. */
  get all(): Frame[] {
    return [...this.#frames.values()];
  }

  get(id: string | undefined): Frame | undefined {
    return id === undefined ? undefined : this.#frames.get(id);
  }

  /** Whether some frame is in another process. */
  get spansProcesses(): boolean {
    return this.#frames.size > 1 && this.all.some((frame) => frame.cdp !== this.tab.cdp);
  }

  /**
   * Follows the frames of one session: the tab's own, or that of a frame in another process. It never resolves, and
   * rejects if the browser refuses a call that nothing works without.
   */
  follow(cdp: CdpSession, { targetId, parentFrameId }: Protocol.Target.TargetInfo): Promise<never> {
    const root = this.#ensure(targetId, parentFrameId, cdp);
    if (root.cdp !== cdp) this.#clear(root);
    root.cdp = cdp;

    cdp.on('Page.frameAttached', ({ frameId, parentFrameId: parentId }) =>
      this.#moveTo(this.#ensure(frameId, parentId, cdp), cdp),
    );
    cdp.on('Page.frameDetached', ({ frameId, reason }) => {
      const frame = this.get(frameId);
      // A swap keeps the id, and the new process may have announced the frame already.
      if (frame && reason === 'remove') this.#remove(frame);
    });
    cdp.on('Page.frameNavigated', ({ frame: info, type }) => {
      const frame = this.#describe(info, cdp);
      const restored = type === 'BackForwardCacheRestore';
      for (const child of frame.children) if (!restored || child.document === undefined) this.#remove(child);
      if (restored) this.#readTree(cdp);
      frame.navigation.commit(info, restored);
    });
    cdp.on('Runtime.executionContextCreated', ({ context }) => this.#addContext(context, cdp));
    cdp.on('Runtime.executionContextDestroyed', ({ executionContextUniqueId: id }) => {
      for (const frame of this.#frames.values()) {
        if (frame.document?.context.uniqueId === id) frame.dropDocument();
        if (frame.context?.uniqueId === id) frame.setContext(undefined);
      }
    });
    cdp.on('Runtime.executionContextsCleared', () => {
      for (const frame of this.#frames.values()) if (frame.cdp === cdp) this.#clear(frame);
    });
    cdp.on('Runtime.bindingCalled', ({ name, payload, executionContextId }) => {
      const document = this.all.find(
        (frame) => frame.cdp === cdp && frame.document?.context.id === executionContextId,
      )?.document;
      if (name !== BINDING) return;
      const news = JSON.parse(payload) as PageEvent;
      if (news.news === 'prompt') return this.tab.use(Prompts).hear(news.prompt, document);
      if (news.news === 'secret') return secrets.addPassword(news.value, news.field);
      if (!document) return;
      if (news.news === 'observed') return this.observed.emit({ frame: document.frame, input: news.input });
      if (news.news === 'input') document.verdict = news.verdict;
      else document.dirty = true;
      this.tab.browser.activity.changed.emit();
    });
    cdp.ended.on(() => {
      for (const frame of this.#frames.values()) if (frame.cdp === cdp) this.#clear(frame);
    });
    if (root !== this.main) cdp.on('Inspector.targetCrashed', () => root.cdp === cdp && this.#crash(root));
    followNavigations(cdp, this);

    const { api, hooks } = this.tab.browser.scripts;
    const essential: Promise<unknown>[] = [cdp.request('Page.enable', {})];
    this.#readTree(cdp);
    essential.push(cdp.request('Runtime.enable', {}));
    cdp.post('Runtime.addBinding', { name: BINDING, executionContextName: WORLD });
    essential.push(
      cdp.request('Page.addScriptToEvaluateOnNewDocument', { source: api, worldName: WORLD, runImmediately: true }),
    );
    cdp.post('Page.addScriptToEvaluateOnNewDocument', { source: hooks, runImmediately: true });
    return new Promise(
      (_, reject) => void Promise.all(essential).catch((error: unknown) => hasCode(error, 'protocol') && reject(error)),
    );
  }

  /** The tab has a new target, whose main frame takes the place of the old one. */
  startAfresh(): void {
    const { main, tab } = this;
    for (const child of main.children) this.#remove(child);
    this.#clear(main);
    Object.assign(main, { id: tab.targetId, cdp: tab.cdp, url: 'about:blank' });
    this.#frames.clear();
    this.#frames.set(main.id, main);
    main.navigation.abandon();
    main.navigation.stop();
  }

  #readTree(cdp: CdpSession): void {
    const read = ({ frame, childFrames = [] }: Protocol.Page.FrameTree): void => {
      const { navigation, url } = this.#describe(frame, cdp);
      // It may have arrived before we were there to hear of it.
      navigation.current.url = url;
      childFrames.forEach(read);
    };
    cdp.request('Page.getFrameTree', {}).then(({ frameTree }) => read(frameTree), ignore);
  }

  #describe(info: Protocol.Page.Frame, cdp: CdpSession): Frame {
    const frame = this.#ensure(info.id, info.parentId, cdp);
    this.#moveTo(frame, cdp);
    if (info.parentId) frame.parent = this.#ensure(info.parentId, undefined, cdp);
    frame.name = info.name ?? '';
    if (info.url && info.url !== ':') frame.url = info.unreachableUrl ?? info.url + (info.urlFragment ?? '');
    return frame;
  }

  /** A frame can be heard of before its parent is; it hangs from the main frame until then. */
  #ensure(id: string, parentId: string | undefined, cdp: CdpSession): Frame {
    let frame = this.#frames.get(id);
    if (!frame) {
      const parent = parentId ? this.#ensure(parentId, undefined, this.tab.cdp) : this.#frames.get(this.tab.targetId);
      this.#frames.set(id, (frame = new Frame(this.tab, id, parent, cdp)));
    }
    return frame;
  }

  #moveTo(frame: Frame, cdp: CdpSession): void {
    if (frame.cdp !== cdp) this.#clear(frame);
    frame.cdp = cdp;
    frame.crashed = false;
  }

  #crash(frame: Frame): void {
    const { tab } = this;
    const refsIn = ({ document, children }: Frame): string[] => [
      ...(document?.refs.values() ?? []),
      ...children.flatMap(refsIn),
    ];
    frame.lostRefs = new Set(refsIn(frame));
    for (const child of frame.children) this.#remove(child);
    this.#clear(frame);
    frame.crashed = true;
    frame.navigation.stop();
    const error = frame.crashError;
    frame.cdp.failCalls(error);
    tab.browser.activity.log('tab', tab, error.message);
    tab.browser.activity.report(tab, { kind: 'note', text: error.message });
  }

  #addContext(context: Protocol.Runtime.ExecutionContextDescription, cdp: CdpSession): void {
    const { frameId, isDefault } = (context.auxData ?? {}) as { frameId?: string; isDefault?: boolean };
    if (!frameId || (!isDefault && context.name !== WORLD)) return;
    const frame = this.#ensure(frameId, undefined, cdp);
    this.#moveTo(frame, cdp);
    if (isDefault) frame.setContext(context);
    else if (frame.document?.context.uniqueId !== context.uniqueId) {
      frame.dropDocument();
      frame.document = new PageDocument(frame, cdp, context);
    }
    this.tab.browser.activity.changed.emit();
  }

  #clear(frame: Frame): void {
    frame.dropDocument();
    frame.setContext(undefined);
  }

  #remove(frame: Frame): void {
    for (const child of frame.children) this.#remove(child);
    this.#clear(frame);
    frame.detached = true;
    frame.navigation.stop();
    this.#frames.delete(frame.id);
    this.tab.browser.activity.changed.emit();
  }
}
