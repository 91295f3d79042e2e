import type { Attached } from '../../browser/browser.ts';
import type { Tab } from '../../browser/tab.ts';
import { maskUrl } from '../../core/secrets.ts';
import { truncate } from '../../core/text.ts';
import { nextId } from '../../core/ids.ts';
import type { FeatureHost } from '../feature.ts';

export interface Request {
  id: string;
  tab?: Tab;
  method: string;
  url: string;
  type: string;
  /** By `performance.now()`. */
  startedAt: number;
  status?: number;
  failure?: string;
  /** It stays open by design, so nothing waits for it. */
  stream: boolean;
  endWork?: () => void;
}

const AWAITED_TYPE = /^(XHR|Fetch|Script|Stylesheet)$/;
const API_TYPE = /^(XHR|Fetch)$/;

/** Follows requests, so that actions can wait for them and report them. */
export class Network {
  readonly inFlight = new Map<string, Request>();

  constructor(private readonly host: FeatureHost) {
    host.browser.eachTarget((target) => this.#follow(target));
  }

  #follow({ cdp, tab }: Attached): void {
    const { activity } = this.host.browser;
    cdp.post('Network.enable', {});
    cdp.on('Network.requestWillBeSent', ({ requestId, request: { method, url }, type = 'Other' }) => {
      if (this.inFlight.has(requestId) || url.startsWith('data:')) return;
      const request: Request = {
        id: `r${nextId('r')}`,
        tab,
        method,
        url,
        type,
        startedAt: performance.now(),
        stream: false,
      };
      if (tab && AWAITED_TYPE.test(type)) request.endWork = activity.begin(tab, () => requestLine(request, false));
      this.inFlight.set(requestId, request);
    });
    cdp.on('Network.responseReceived', ({ requestId, response }) => {
      const request = this.inFlight.get(requestId);
      if (!request) return;
      request.status = response.status;
      request.stream = response.mimeType === 'text/event-stream';
      if (request.stream) request.endWork?.();
    });
    cdp.on('Network.loadingFinished', ({ requestId }) => this.#finish(requestId));
    cdp.on('Network.loadingFailed', ({ requestId, errorText }) => this.#finish(requestId, errorText));
  }

  #finish(requestId: string, failure?: string): void {
    const request = this.inFlight.get(requestId);
    if (!request) return;
    this.inFlight.delete(requestId);
    request.failure = failure;
    const { id, method, status, tab, type } = request;
    const { activity } = this.host.browser;
    if (API_TYPE.test(type))
      activity.report(tab, ({ reveal }) => ({
        kind: 'request',
        text: requestLine(request, reveal),
        id,
        method,
        status,
      }));
    request.endWork?.();
    activity.changed.emit();
  }
}

function requestLine({ id, method, url, status, failure, tab }: Request, reveal: boolean): string {
  const origin = URL.parse(tab?.url ?? '')?.origin;
  const address = url.startsWith(`${origin}/`) ? url.slice(origin?.length) : url;
  return [id, method, truncate(reveal ? address : maskUrl(address), 200), status ?? failure].filter(Boolean).join(' ');
}
