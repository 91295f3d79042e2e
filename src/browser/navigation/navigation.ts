import { ABORTED, EMPTY_ERROR_RESPONSE } from '../../cdp/errors.ts';
import type { CdpSession, Protocol } from '../../cdp/session.ts';
import type { Effect } from '../../base/effect.ts';
import { ignore } from '../../base/errors.ts';
import { Signal } from '../../base/signal.ts';
import { oneLine, truncate } from '../../base/text.ts';
import type { ReportOptions } from '../tabs/activity.ts';
import type { FrameTree } from '../frames/frame-tree.ts';
import type { Frame } from '../frames/frame.ts';

/** A navigation that the page asked for and the browser has not begun by now was refused. */
const START_TIMEOUT_MS = 500;
const RESTORE_TIMEOUT_MS = 2000;
const TITLE_TIMEOUT_MS = 1000;

/** One document's way into a frame. */
export interface Visit {
  url: string;
  loaderId?: string;
  /** Of each redirect, and then of the response. */
  statuses: number[];
  /** Chrome's reason, when no response came. */
  error?: string;
  state: 'requested' | 'committed' | 'parsed' | 'loaded' | 'abandoned';
  /** By `performance.now()`. */
  committedAt?: number;
  /** It goes back or forward, perhaps to a page in the cache. */
  traverses?: boolean;
  /** A command has said this itself. */
  told?: boolean;
}

export interface Arrival {
  url: string;
  title: string;
  status?: number;
  redirects: number[];
  error?: string;
  loading: boolean;
}

/** Where one frame is and where it is going. */
export class Navigation {
  current: Visit = { url: 'about:blank', statuses: [], state: 'loaded' };
  pending?: Visit;
  /** Counts documents and changes of address. */
  count = 0;
  /** The frame has set out for another document. */
  readonly begun = new Signal();

  #endWork?: () => void;
  #withinDocument?: Visit;

  constructor(private readonly frame: Frame) {}

  request(url: string, loaderId?: string): Visit {
    if (this.pending?.loaderId && this.pending.loaderId !== loaderId) {
      if (!loaderId) return this.pending;
      this.pending.state = 'abandoned';
      this.pending = undefined;
    }
    const visit = (this.pending ??= { url, statuses: [], state: 'requested' });
    visit.url = url;
    visit.loaderId = loaderId;
    if (!loaderId) setTimeout(() => this.pending === visit && !visit.loaderId && this.abandon(), START_TIMEOUT_MS);
    const { tab } = this.frame;
    this.#endWork?.();
    this.#endWork = tab.browser.activity.begin(
      tab,
      () => `${visit.state === 'requested' ? 'navigation to' : 'loading of'} ${shortUrl(visit.url)}`,
    );
    this.begun.emit();
    return visit;
  }

  /** The pending navigation became a download, had no content or was cancelled. */
  abandon(): void {
    const visit = this.pending;
    if (!visit) return;
    visit.state = 'abandoned';
    this.pending = undefined;
    const status = visit.statuses.at(-1);
    if (status === 204 || status === 205)
      this.#note(() => !visit.told && `${shortUrl(visit.url)} answered ${status} with no page, so the tab stayed`);
    this.#finishWork();
  }

  /** The response broke off after the document had begun. */
  cutShort(error: string): void {
    const { current } = this;
    this.#note(() => this.current === current && `the page is incomplete: its response ended with ${error}`);
  }

  #note(word: () => string | false): void {
    const { tab, parent } = this.frame;
    if (parent) return;
    tab.browser.activity.report(tab, () => {
      const text = word();
      return text ? { kind: 'note', text } : undefined;
    });
  }

  commit({ loaderId }: Protocol.Page.Frame, restored: boolean): void {
    const { frame, pending } = this;
    const expected = pending && (pending.loaderId === loaderId || !pending.loaderId || restored);
    const visit: Visit = expected ? pending : { url: '', loaderId, statuses: [], state: 'requested' };
    if (expected) this.pending = undefined;
    Object.assign(visit, { url: frame.url, state: 'committed', committedAt: performance.now() });
    const isStartPage = frame.url.startsWith('chrome://new-tab') || (this.count === 0 && frame.url === 'about:blank');
    const isReported = frame.parent ? this.#watched : !isStartPage;
    this.current.told = true;
    this.current = visit;
    this.#withinDocument = undefined;
    if (frame.url !== 'about:blank' || !frame.tab.opener) this.count++;
    if (isReported) this.#announce(visit);
    if (isReported) frame.tab.action.unshown.add(frame);
    if (restored) this.#arrive();
    frame.tab.browser.activity.changed.emit();
  }

  /** A frame's moves matter once the agent has looked into it. */
  get #watched(): boolean {
    return this.frame.tab.seenFrames.has(this.frame);
  }

  moveWithinDocument(url: string): void {
    const moved = url !== this.frame.url;
    this.frame.url = this.current.url = url;
    this.count++;
    if (this.pending && !this.pending.loaderId) this.abandon();
    this.frame.tab.browser.activity.changed.emit();
    if (!moved || (this.frame.parent && !this.#watched)) return;
    if (this.#withinDocument) this.#withinDocument.told = true;
    // A visit that has yet to be reported will give the new address.
    if (this.current.told || this.current.statuses.length === 0)
      this.#announce((this.#withinDocument = { url, statuses: [], state: 'loaded' }));
  }

  advance(state: 'parsed' | 'loaded'): void {
    if (this.current.state === 'loaded') return;
    this.current.state = state;
    const { tab, parent } = this.frame;
    if (!parent) tab.browser.activity.log('lifecycle', tab, state === 'parsed' ? 'DOMContentLoaded' : 'load');
  }

  /** Not at the load event itself: a refresh is announced only after that. */
  #arrive(): void {
    this.advance('loaded');
    if (!this.pending) this.#finishWork();
  }

  /** The frame is loading nothing any more. */
  stop(): void {
    const { pending } = this;
    // A page from the cache is announced only after the loading has stopped.
    if (pending?.traverses && !this.frame.detached)
      setTimeout(() => this.pending === pending && this.abandon(), RESTORE_TIMEOUT_MS);
    else if (pending?.loaderId || this.frame.detached) this.abandon();
    this.#arrive();
  }

  /** Says where the frame is, in place of the effects that would. */
  async arrival({ task }: Pick<ReportOptions, 'task'>, visit = this.current): Promise<Arrival> {
    visit.told = true;
    if (this.#withinDocument) this.#withinDocument.told = true;
    const { document } = this.frame;
    const title =
      document &&
      !visit.error &&
      !this.pending &&
      (await task.within(TITLE_TIMEOUT_MS, document.call('title', [], task)).catch(ignore));
    const redirects = visit.statuses.slice(0, visit.error ? undefined : -1);
    return {
      url: visit.url,
      title: truncate(oneLine(title || ''), 120),
      status: visit.statuses[redirects.length],
      redirects,
      error: visit.error,
      loading: visit.state !== 'loaded',
    };
  }

  #announce(visit: Visit): void {
    const { tab, parent } = this.frame;
    const subject = parent ? 'frame navigated' : 'navigated';
    tab.browser.activity.log('navigation', tab, `${subject} ${shortUrl(visit.url)}`);
    tab.browser.activity.report(tab, async (reportOptions): Promise<Effect | undefined> => {
      if (visit.told) return undefined;
      const arrival = await this.arrival(reportOptions, visit);
      return { kind: 'navigation', text: `${subject} ${arrivalText({ ...arrival, loading: false })}`, ...arrival };
    });
  }

  #finishWork(): void {
    this.#endWork?.();
    this.#endWork = undefined;
    this.frame.tab.browser.activity.changed.emit();
  }
}

export function shortUrl(url: string): string {
  return truncate(url, 200);
}

/** `302 → 200 http://localhost:3000/login "Sign in"` */
export function arrivalText({ url, title, status, redirects, error, loading }: Arrival): string {
  const statuses = [...redirects, status ?? error].filter(Boolean).join(' → ');
  const parts = [
    statuses,
    truncate(url, url.startsWith('data:') ? 40 : 500),
    title && JSON.stringify(title),
    loading && '(still loading)',
  ];
  return parts.filter(Boolean).join(' ');
}

/** Turns one session's events into the moves of its frames. */
export function followNavigations(cdp: CdpSession, frames: FrameTree): void {
  const of = (frameId: string | undefined): Navigation | undefined => frames.get(frameId)?.navigation;
  const loading = (requestId: string): Navigation | undefined =>
    frames.all.find((frame) => frame.navigation.pending?.loaderId === requestId)?.navigation;

  cdp.on('Page.frameRequestedNavigation', ({ frameId, url, disposition }) => {
    if (disposition === 'currentTab' && !/^(javascript|mailto|tel):/.test(url)) of(frameId)?.request(url);
  });
  cdp.on('Page.frameStartedNavigating', ({ frameId, url, loaderId, navigationType }) => {
    const visit = /sameDocument/i.test(navigationType) ? undefined : of(frameId)?.request(url, loaderId);
    if (visit) visit.traverses = navigationType.startsWith('history');
  });
  cdp.on('Page.navigatedWithinDocument', ({ frameId, url }) => of(frameId)?.moveWithinDocument(url));
  cdp.on('Page.frameStoppedLoading', ({ frameId }) => {
    if (frames.get(frameId)?.cdp === cdp) of(frameId)?.stop();
  });
  if (cdp === frames.main.cdp) {
    cdp.on('Page.domContentEventFired', () => frames.main.navigation.advance('parsed'));
    cdp.on('Page.loadEventFired', () => frames.main.navigation.advance('loaded'));
  }
  cdp.on('Network.requestWillBeSent', ({ type, requestId, loaderId, frameId, request, redirectResponse }) => {
    const navigation = type === 'Document' && requestId === loaderId && of(frameId);
    if (!navigation || navigation.current.loaderId === loaderId) return;
    const visit =
      navigation.pending?.loaderId === loaderId ? navigation.pending : navigation.request(request.url, loaderId);
    visit.url = request.url;
    if (redirectResponse) visit.statuses.push(redirectResponse.status);
  });
  cdp.on('Network.responseReceived', ({ type, requestId, frameId, response }) => {
    const navigation = type === 'Document' ? of(frameId) : undefined;
    const visit = [navigation?.pending, navigation?.current].find((each) => each?.loaderId === requestId);
    if (/^https?:/.test(response.url)) visit?.statuses.push(response.status);
  });
  cdp.on('Network.loadingFailed', ({ type, requestId, errorText }) => {
    if (type !== 'Document') return;
    const navigation = loading(requestId);
    const { navigation: main } = frames.main;
    if (main.current.loaderId === requestId && errorText !== ABORTED) main.cutShort(errorText);
    if (errorText === ABORTED) navigation?.abandon();
    else if (navigation?.pending && errorText !== EMPTY_ERROR_RESPONSE) navigation.pending.error = errorText;
  });
}
