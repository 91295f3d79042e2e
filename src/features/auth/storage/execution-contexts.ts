import type { PageDocument } from '../../../browser/frames/document.ts';
import { FRAME_TIMEOUT_MS } from '../../../browser/frames/tab-scope.ts';
import type { Tab } from '../../../browser/tabs/tab.ts';
import { GONE } from '../../../cdp/errors.ts';
import type { CdpSession } from '../../../cdp/session.ts';
import { hasCode, ignoring, PagehandError } from '../../../base/errors.ts';
import type { Task } from '../../../base/task.ts';
import { Contexts } from '../../shared/contexts.ts';
import type { FeatureHost } from '../../../session/feature.ts';
import { Interceptor } from '../../intercept/interceptor.ts';
import type { ExecutionContext } from '../../shared/page-script.ts';
import { storageScript } from './script.ts';
import { keyOf, type Place } from './visits.ts';

/** Reaches a context's storage: through a tab's open documents, or else a hidden page whose requests no server sees. */
export class ExecutionContexts implements Disposable {
  #targetId?: string;
  #hidden?: Promise<CdpSession>;

  private constructor(
    private readonly host: FeatureHost,
    private readonly contextId: string | undefined,
    /** By storage key. */
    readonly open: Map<string, PageDocument>,
    private readonly task: Task,
  ) {}

  static async of(
    host: FeatureHost,
    contextId: string | undefined,
    tab: Tab | undefined,
    task: Task,
  ): Promise<ExecutionContexts> {
    const frames = tab?.isResponsive ? tab.frames.all.filter(({ url }) => /^https?:/.test(url)) : [];
    const keyed = frames.map(async (frame): Promise<[string, PageDocument]> => {
      const ask = (method: 'Storage.getStorageKey' | 'Storage.getStorageKeyForFrame') =>
        frame.cdp.send(method, { frameId: frame.id }, task);
      // Older browsers have only the second, which is deprecated.
      const asking = ask('Storage.getStorageKey')
        .catch(ignoring('unsupported'))
        .then((key) => key ?? ask('Storage.getStorageKeyForFrame'));
      const [{ storageKey }, document] = await Promise.all([asking, frame.ready(task)]);
      return [storageKey, document];
    });
    const found = await Promise.all(
      keyed.map((each) => task.within(FRAME_TIMEOUT_MS, each.catch(ignoring('protocol', ...GONE)))),
    );
    return new ExecutionContexts(
      host,
      contextId,
      new Map(found.filter((entry) => entry !== undefined).toReversed()),
      task,
    );
  }

  /** `isOpen` tells `work` that it runs in the tab, so that the session storage which it sees is the tab's. */
  async at<T>(place: Place, work: (executionContext: ExecutionContext, isOpen: boolean) => Promise<T>): Promise<T> {
    this.task.waitingFor = `the storage of ${place.origin}`;
    const document = this.open.get(keyOf(place));
    try {
      if (document) return await work(document, true);
    } catch (error) {
      if (!hasCode(error, ...GONE)) throw error;
    }
    return work(await this.#visit(place), false);
  }

  [Symbol.dispose](): void {
    if (this.#targetId) this.host.browser.root.post('Target.closeTarget', { targetId: this.#targetId });
  }

  async #visit({ origin, topLevelSite }: Place): Promise<CdpSession> {
    const { task } = this;
    const page = await (this.#hidden ??= this.#openHiddenPage());
    const url = new URL(topLevelSite ?? origin);
    // Chrome would take a plain visit to http://example.com on to https, but it leaves a form's address alone.
    const byForm = url.protocol === 'http:' && !url.port;
    await this.#load(page, async () => {
      const { errorText } = await page.send('Page.navigate', { url: byForm ? 'about:blank' : url.href }, task);
      if (errorText) throw new PagehandError('storage-failed', `the browser will not go there: ${errorText}`);
    });
    if (byForm)
      await this.#load(page, () => storageScript.call(page, 'postTo', [url.href], task).catch(ignoring(...GONE)));
    if (!topLevelSite) return page;

    let frame: CdpSession | undefined;
    using _attaching = page.on('Target.attachedToTarget', ({ sessionId }) => {
      frame = this.host.browser.connection.session(sessionId);
    });
    await storageScript.call(page, 'embed', [`${origin}/`], task);
    if (!frame) throw new PagehandError('storage-failed', 'the browser keeps no such frame apart');
    return frame;
  }

  async #load(page: CdpSession, start: () => Promise<unknown>): Promise<void> {
    const { promise: loaded, resolve } = Promise.withResolvers<unknown>();
    using _ = page.on('Page.domContentEventFired', resolve);
    await start();
    await this.task.race(loaded);
  }

  async #openHiddenPage(): Promise<CdpSession> {
    const { host, contextId, task } = this;
    const { root, connection } = host.browser;
    // Only a context that was made over the protocol can be named in every browser.
    const browserContextId = host.use(Contexts).nameOf(contextId) === undefined ? undefined : contextId;
    const created = await root
      .send('Target.createTarget', { url: 'about:blank', hidden: true, background: true, browserContextId }, task)
      .catch(ignoring('protocol', 'unsupported'));
    if (!created)
      throw new PagehandError('storage-failed', 'it is not open in the tab, and this browser opens no other page');
    const targetId = (this.#targetId = created.targetId);
    const [{ sessionId }, { targetInfo }] = await Promise.all([
      root.send('Target.attachToTarget', { targetId, flatten: true }, task),
      root.send('Target.getTargetInfo', { targetId }, task),
    ]);
    if (contextId && targetInfo.browserContextId !== contextId)
      throw new PagehandError(
        'storage-failed',
        "it is not open in the tab, which is in another of the browser's profiles",
      );

    const page = connection.session(sessionId);
    page.post('Page.enable', {});
    page.post('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: false, flatten: true });
    const serving = await host.use(Interceptor).serveBlank(page, task);
    // Until the page has gone, its requests must still be answered here.
    page.ended.on(serving);
    await page.send('Runtime.runIfWaitingForDebugger', {}, task);
    return page;
  }
}
