import type { Browser } from '../../browser/tabs/browser.ts';
import type { Attached, Tab } from '../../browser/tabs/tab.ts';
import type { CdpSession } from '../../cdp/session.ts';
import { PagehandError } from '../../base/errors.ts';
import { Signal } from '../../base/signal.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { History } from '../shared/history.ts';
import { Pages, type PageLoad, type PageScope } from '../shared/pages.ts';
import { Bodies } from './capture/bodies.ts';
import { BrowserBuffers } from './capture/browser-buffers.ts';
import { Capture } from './capture/capture.ts';
import type { CapturedRequest } from './capture/request.ts';
import { BodyStore } from './capture/body-store.ts';
import { followStreams } from './capture/streams.ts';

const BOUNDS = { count: 12_000, bytes: 32e6 };

/** Every request of a session, from every tab, frame and worker. */
export class Network implements AsyncDisposable {
  readonly started = new Signal<CapturedRequest>();
  /** Once for each request, when its status or its failure is known. */
  readonly responded = new Signal<CapturedRequest>();
  /** Once for each request. A socket or a stream ends when it closes. */
  readonly finished = new Signal<CapturedRequest>();
  /** For each message on a WebSocket. */
  readonly messaged = new Signal<{ socket: CapturedRequest; sent: boolean; data: string }>();
  readonly inFlight = new Set<CapturedRequest>();
  readonly history: History<CapturedRequest>;
  readonly bodies: Bodies;
  readonly buffers = new Map<CdpSession, BrowserBuffers>();

  readonly #store: BodyStore;
  readonly #capture: Capture;

  constructor(host: FeatureHost) {
    const pages = host.use(Pages);
    this.#store = new BodyStore(host.paths.runDir);
    this.bodies = new Bodies(
      this.#store,
      () => this.all,
      (cdp) => this.buffers.get(cdp)?.shadowSession,
    );
    this.#capture = new Capture(this, pages);
    this.finished.on((request) => this.buffers.get(request.cdp)?.count(request));
    // Before the history's own listener, which drops what belongs to old pages.
    pages.committed.on((page) => this.#turnPage(page));
    this.history = new History(pages, BOUNDS, ({ weight }) => weight);
    this.responded.on((request) => (request.respondedAt = performance.now()));
    host.browser.eachTarget((target) => this.#follow(target, host.browser));
  }

  get all(): CapturedRequest[] {
    return this.history.all;
  }

  list(tab: Tab, scope?: PageScope): CapturedRequest[] {
    return this.history.list(tab, scope);
  }

  /** By `r12` or `12`. */
  get(id: string): CapturedRequest {
    const request = this.history.get(id.toLowerCase().replace(/^r?/, 'r'));
    if (request) return request;
    const cause = `there is no request ${id}: it was never made, or has been cleared or dropped`;
    throw new PagehandError('no-request', cause, 'pagehand network list --preserved');
  }

  #follow(target: Attached, browser: Browser): void {
    const { cdp } = target;
    this.buffers.set(cdp, new BrowserBuffers(this, browser, target));
    cdp.ended.on(() => this.buffers.delete(cdp));
    this.#capture.follow(target);
    followStreams(target, this.#capture, this);
    cdp.ended.on(() => this.#abandon((request) => request.cdp === cdp, `its ${target.kind.replace('_', ' ')} closed`));
  }

  #turnPage(page: PageLoad): void {
    const { hops = [] } = this.#capture.exchange(page.loaderId) ?? {};
    for (const hop of hops) hop.page = page;
    page.isPostResult ||= hops.at(-1)?.method === 'POST';
    this.#abandon((request) => request.tab === page.tab && request.page !== page, 'the page was left');
  }

  /** The browser may never say how these end. */
  #abandon(test: (request: CapturedRequest) => boolean, reason: string): void {
    for (const request of this.inFlight) {
      if (!test(request)) continue;
      request.abandoned = reason;
      this.#capture.end(request);
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#store[Symbol.dispose]();
  }
}
