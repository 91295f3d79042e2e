import type { CdpSession, Protocol } from '../../cdp/session.ts';
import { ignore, PagehandError } from '../../base/errors.ts';
import { WORLD } from '../../protocol/page-api.ts';
import type { Task } from '../../base/task.ts';
import type { PageDocument } from './document.ts';
import { Navigation, shortUrl } from '../navigation/navigation.ts';
import type { Tab } from '../tabs/tab.ts';

export class Frame {
  url = 'about:blank';
  name = '';
  readonly navigation = new Navigation(this);
  document?: PageDocument;
  /** The page's own world. */
  context?: Protocol.Runtime.ExecutionContextDescription;
  /** A handle on `document` in that world, asked for early so that it costs a snapshot no round trip. */
  documentHandle?: Promise<string | undefined>;
  detached = false;
  /** Its process has died and the tab's has not. */
  crashed = false;
  /** The refs that its last crash took. */
  lostRefs = new Set<string>();

  constructor(
    readonly tab: Tab,
    public id: string,
    public parent: Frame | undefined,
    /** The session of the process that now holds the frame. */
    public cdp: CdpSession,
  ) {}

  get children(): Frame[] {
    return this.tab.frames.all.filter((frame) => frame.parent === this);
  }

  get crashError(): PagehandError {
    const cause = `the frame ${shortUrl(this.url)} has crashed, and what it held is lost`;
    return new PagehandError('crashed', cause, 'pagehand reload');
  }

  /** The frame's current document, once it has one. */
  async ready(task: Task): Promise<PageDocument> {
    const { tab } = this;
    tab.requireReadable();
    if (this.document) return this.document;
    if (this.crashed) throw this.crashError;
    // Its answer comes after any context that was on its way. A document that never ran a script has no world yet.
    await tab.send(this.cdp, 'Page.createIsolatedWorld', { frameId: this.id, worldName: WORLD }, task).catch(ignore);
    const document = await tab.browser.activity.changed.until(() => {
      tab.requireResponsive();
      if (this.crashed) throw this.crashError;
      if (this.detached) throw new PagehandError('document-gone', 'the frame has left the page', 'pagehand frames');
      return this.document;
    }, task);
    document.install();
    return document;
  }

  setContext(context: Protocol.Runtime.ExecutionContextDescription | undefined): void {
    this.context = context;
    const asked =
      context && this.cdp.request('Runtime.evaluate', { expression: 'document', uniqueContextId: context.uniqueId });
    this.documentHandle = asked?.then(({ result }) => result.objectId, ignore);
  }

  dropDocument(): void {
    if (!this.document) return;
    this.document.gone = true;
    this.tab.browser.refs.retire(this.document);
    this.document = undefined;
  }
}
