import type { Tab } from '../../browser/tabs/tab.ts';
import type { Protocol } from '../../cdp/session.ts';
import type { InContext } from '../shared/contexts.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { postedBytes } from '../network/capture/capture.ts';
import { Network } from '../network/network.ts';
import { CapturedRequest } from '../network/capture/request.ts';
import { Pages, type PageLoad } from '../shared/pages.ts';
import { preflightMethod } from './cors.ts';
import type { Needs, PausedRequest, Source, InterceptDecision } from './interceptor.ts';

/** Beacons, and `fetch` with `keepalive`. */
const OUTLIVING: Protocol.Network.ResourceType[] = ['Ping', 'XHR', 'Fetch'];
const MAX_DECIDED = 5000;
const MAX_DEPARTED = 200;

type Decision = Promise<InterceptDecision | undefined>;

/**
 * The requests that a page sends as it goes. The Network domain says nothing of them, and a session that ends lets
 * them pass, so the browser's own session pauses them too.
 */
export class LeavingRequests {
  /** What the browser's own session must pause. In an attached browser that would hold up the user's tabs. */
  readonly needs?: Needs;
  /** The tabs of the frames whose session has ended, oldest first. */
  readonly #departed = new Map<string, Tab>();
  /** What a request's own session decided, until the browser's asks. */
  readonly #decided = new Map<string, Decision[]>();
  readonly #shown = new WeakMap<Tab, { now: PageLoad; before?: PageLoad }>();

  constructor(private readonly host: FeatureHost) {
    const { browser } = host;
    const pages = host.use(Pages);
    if (!browser.endpoint.attached) this.needs = { urls: ['http*'], resourceType: OUTLIVING };
    pages.committed.on((now) => this.#shown.set(now.tab, { now, before: this.#shown.get(now.tab)?.now }));
    browser.eachTarget(({ cdp, kind, info, tab }) => {
      if (!tab || kind === 'worker') return;
      if (kind === 'page') this.#shown.set(tab, { now: pages.of(tab) });
      cdp.ended.on(() => {
        const ids = [info.targetId, ...tab.frames.all.filter((frame) => frame.cdp === cdp).map(({ id }) => id)];
        for (const id of ids) this.#departed.set(id, tab);
        dropOldest(this.#departed, MAX_DEPARTED);
      });
    });
  }

  /** A request pauses on its own session and then on the browser's, or on only one of them. It meets the rules once. */
  async decide(paused: PausedRequest, source: Source, apply: (place: InContext) => Decision): Decision {
    const { request, resourceType, networkId, frameId } = paused;
    const isLast = source.cdp === this.host.browser.root;
    if (!OUTLIVING.includes(resourceType)) return isLast ? undefined : apply(source);
    const key = `${networkId ?? frameId} ${request.method} ${Bun.hash(request.url)}`;
    const earlier = isLast ? this.#decided.get(key)?.shift() : undefined;
    if (this.#decided.get(key)?.length === 0) this.#decided.delete(key);
    if (earlier) return earlier;
    const place = isLast ? this.#tabOf(paused) : source;
    if (!place) return undefined;
    const decision = apply(place);
    const remember = (): void => {
      if (isLast || !this.needs) return;
      this.#decided.getOrInsert(key, []).push(decision);
      dropOldest(this.#decided, MAX_DECIDED);
    };
    // A verdict is lost if its session ends first. Without an id, though, it could be taken for a later request's.
    if (networkId) remember();
    const verdict = await decision;
    if (!networkId && !verdict) remember();
    if (!networkId || isLast) this.#record(paused, verdict);
    return verdict;
  }

  /** Lists the request, unless the Network domain has. The server's answer is told to nobody. */
  #record(paused: PausedRequest, verdict: InterceptDecision | undefined): void {
    const { request: sent, requestId, networkId, resourceType, frameId } = paused;
    const network = this.host.use(Network);
    const page = this.#pageLeft(paused);
    if (!page || preflightMethod(sent) || (networkId && network.all.some((each) => each.requestId === networkId)))
      return;
    const { method, url } = sent;
    const type = resourceType === 'Ping' ? 'Ping' : 'Fetch';
    const request = new CapturedRequest({ cdp: page.tab.cdp, requestId, page, method, url, type, stack: [] });
    Object.assign(request, { frameId, requestHeaders: sent.headers, endedAt: performance.now() });
    if (sent.hasPostData) network.bodies.keepRequestBody(request, postedBytes(sent));
    if (verdict && 'answer' in verdict) {
      request.status = verdict.answer.status;
      request.responseBody = { missing: 'a rule answered it after the page was left' };
    } else if (verdict) request.failure = 'net::ERR_FAILED';
    else request.abandoned = 'the page was left';
    network.history.add(request);
    for (const signal of [network.started, network.responded, network.finished]) signal.emit(request);
  }

  #tabOf({ frameId }: PausedRequest): Tab | undefined {
    return this.host.browser.tabs.find((tab) => tab.frames.get(frameId)) ?? this.#departed.get(frameId);
  }

  /** The next page may have been announced already. */
  #pageLeft(paused: PausedRequest): PageLoad | undefined {
    const tab = this.#tabOf(paused);
    if (!tab) return undefined;
    const hasTurned =
      paused.frameId === tab.targetId && !tab.closed && !tab.dismissed && !tab.frames.main.navigation.pending;
    const shown = this.#shown.get(tab);
    return (hasTurned && shown?.before) || shown?.now;
  }
}

function dropOldest(map: Map<string, unknown>, most: number): void {
  for (const key of map.keys()) {
    if (map.size <= most) return;
    map.delete(key);
  }
}
