import type { Attached } from '../../../browser/tabs/tab.ts';
import { secrets } from '../../../security/secrets.ts';
import { ABORTED, EMPTY_ERROR_RESPONSE } from '../../../cdp/errors.ts';
import type { Protocol } from '../../../cdp/session.ts';
import type { Pages } from '../../shared/pages.ts';
import { stackOf, type Stack } from '../../source-maps/position.ts';
import { Exchange } from '../resend/exchange.ts';
import { graphqlCalls } from './graphql.ts';
import type { Network } from '../network.ts';
import { purposeOf } from '../resend/page-fetch.ts';
import { isViewerFrame } from './pdf-viewer.ts';
import { classify } from './polling.ts';
import { CapturedRequest, type RequestStart } from './request.ts';

/** Wire headers can come after a request's end, so its exchange stays a while. */
const MAX_AT_REST = 300;
const MAX_IN_FLIGHT = 20_000;
/** A response that has been silent this long may be whole, and just unread. */
const UNREAD_AFTER = 15;

/** Turns the protocol's events into requests. One request may begin on one session and end on another. */
export class Capture {
  readonly #exchanges = new Map<string, Exchange>();
  readonly #atRest = new Set<string>();
  readonly #silences = new Map<CapturedRequest, Timer>();

  constructor(
    private readonly network: Network,
    private readonly pages: Pages,
  ) {}

  exchange(requestId: string | undefined): Exchange | undefined {
    return this.#exchanges.get(requestId ?? '');
  }

  current(requestId: string): CapturedRequest | undefined {
    return this.exchange(requestId)?.current;
  }

  follow(target: Attached): void {
    const { cdp } = target;
    cdp.on('Network.requestWillBeSent', (event) => this.#send(target, event));
    cdp.on('Network.requestWillBeSentExtraInfo', ({ requestId, headers, associatedCookies }) => {
      secrets.addCookies(associatedCookies.map(({ cookie }) => cookie));
      this.#open(requestId).wireRequest(headers);
    });
    cdp.on('Network.responseReceivedExtraInfo', (event) => this.#open(event.requestId).wireResponse(event));
    cdp.on('Network.requestServedFromCache', ({ requestId }) => {
      const request = this.current(requestId);
      if (request) request.servedBy = 'cache';
    });
    cdp.on('Network.responseReceived', (event) => this.#receive(target, event));
    cdp.on('Network.dataReceived', ({ requestId, dataLength, timestamp }) => {
      const request = this.current(requestId);
      if (!request) return;
      request.size += dataLength;
      this.#watchForSilence(request, timestamp);
    });
    cdp.on('Network.loadingFinished', ({ requestId, timestamp, encodedDataLength }) => {
      const request = this.current(requestId);
      if (!request) return;
      request.transferred = encodedDataLength;
      request.abandoned = undefined;
      if (request.type === 'Document' || request.worker || !request.frameId) request.cdp = cdp;
      this.end(request, timestamp);
    });
    cdp.on('Network.loadingFailed', (event) => this.#fail(event));
  }

  /** Makes the record. `announce` it once it is filled in. */
  begin({ cdp, tab, kind }: Attached, start: Omit<RequestStart, 'cdp' | 'page'>, timestamp = 0): CapturedRequest {
    const request = new CapturedRequest({ ...start, cdp, page: tab && this.pages.of(tab) });
    if (kind.endsWith('worker')) request.worker = kind.replace('_', ' ');
    const exchange = this.#open(start.requestId);
    this.#atRest.delete(start.requestId);
    exchange.hops.push(request);
    exchange.began = timestamp;
    return request;
  }

  announce(request: CapturedRequest): void {
    const { history, inFlight, started } = this.network;
    history.add(request);
    inFlight.add(request);
    if (inFlight.size > MAX_IN_FLIGHT) this.end(inFlight.values().next().value as CapturedRequest);
    started.emit(request);
  }

  /** `timestamp` is by the browser's clock. A request that was given up on may yet end in earnest. */
  end(request: CapturedRequest, timestamp?: number): void {
    const { bodies, finished, history, inFlight, responded } = this.network;
    const exchange = this.exchange(request.requestId);
    request.endedAt ??= performance.now();
    request.timings = exchange?.timings(timestamp ?? exchange.began + (request.endedAt - request.startedAt) / 1000);
    clearTimeout(this.#silences.get(request));
    this.#silences.delete(request);
    bodies.keepResponseBody(request);
    if (!inFlight.delete(request)) return;
    this.#rest(request.requestId);
    history.reweigh(request);
    if (request.status === undefined) responded.emit(request);
    finished.emit(request);
  }

  #open(requestId: string): Exchange {
    return this.#exchanges.getOrInsertComputed(requestId, () => (this.#rest(requestId), new Exchange()));
  }

  #rest(requestId: string): void {
    this.#atRest.add(requestId);
    for (const oldest of this.#atRest) {
      // Wire headers may run as far ahead of their requests as there are requests in flight.
      if (this.#atRest.size <= MAX_AT_REST + this.network.inFlight.size) return;
      this.#atRest.delete(oldest);
      this.#exchanges.delete(oldest);
    }
  }

  #send(target: Attached, event: Protocol.Network.RequestWillBeSentEvent): void {
    const { requestId, request: sent, initiator, redirectResponse, timestamp, type = 'Other' } = event;
    const { method, url, headers } = sent;
    const purpose = purposeOf(initiator.stack);
    const previous = this.current(requestId);
    if (/^(data|chrome[\w-]*):/.test(url) || purpose === 'own' || (previous && !redirectResponse)) return;
    if (type === 'Document' && isViewerFrame(target.tab, event.frameId)) return;
    if (previous && redirectResponse) {
      this.exchange(requestId)?.respond(previous, redirectResponse, event.redirectHasExtraInfo);
      previous.redirectedTo = url;
      this.network.responded.emit(previous);
      this.end(previous, timestamp);
    }
    const stack = previous?.stack ?? initiatorStack(initiator);
    const request = this.begin(target, { requestId, method, url, type, stack }, timestamp);
    Object.assign(request, { time: event.wallTime * 1000, frameId: event.frameId, redirectedFrom: previous?.id });
    request.requestHeaders = headers;
    const body = postedBytes(sent);
    if (sent.hasPostData) this.network.bodies.keepRequestBody(request, body);
    request.resent = previous?.resent ?? purpose === 'resend';
    if (request.isApi) request.operation = this.#operation(request);
    if (previous) Object.assign(request, { repeat: previous.repeat, ambient: previous.ambient });
    // A body that the event leaves out may be anything.
    else if (request.isApi && !request.resent) classify(request, body ?? (sent.hasPostData ? requestId : ''));
    this.announce(request);
  }

  #operation(request: CapturedRequest): string | undefined {
    const body = request.requestBody && this.network.bodies.peek(request, 'request');
    const calls = graphqlCalls(request.url, body);
    return calls.map(({ label }) => label).join(', ') || undefined;
  }

  #receive({ cdp }: Attached, event: Protocol.Network.ResponseReceivedEvent): void {
    const exchange = this.exchange(event.requestId);
    const request = exchange?.current;
    if (!request || request.status !== undefined) return;
    request.cdp = cdp;
    if (request.type === 'Other') request.type = event.type;
    exchange.respond(request, event.response, event.hasExtraInfo);
    if (request.mimeType === 'text/event-stream') request.messages ??= [];
    this.network.responded.emit(request);
    this.#watchForSilence(request, event.timestamp);
  }

  /** The browser is late to end a `fetch` whose body the page does not read, and for `no-store` it never does. */
  #watchForSilence(request: CapturedRequest, timestamp: number): void {
    if (request.type !== 'Fetch' || request.isStream || request.endedAt !== undefined) return;
    clearTimeout(this.#silences.get(request));
    const check = async (): Promise<void> => {
      if ((await this.network.bodies.keepIfWhole(request)) && request.endedAt === undefined)
        this.end(request, timestamp);
    };
    this.#silences.set(request, setTimeout(check, UNREAD_AFTER));
  }

  #fail(event: Protocol.Network.LoadingFailedEvent): void {
    const exchange = this.exchange(event.requestId);
    const request = exchange?.current;
    if (!request || (request.endedAt !== undefined && !request.abandoned)) return;
    if (event.errorText === ABORTED) {
      // The browser also ends this way a response with no body, or one that the page has no more use for.
      if (request.status === undefined) request.abandoned ??= 'cancelled';
      else request.cancelled = true;
    } else if (event.errorText !== EMPTY_ERROR_RESPONSE || request.status === undefined) {
      request.failure = failureOf(event);
      if (request.status === undefined) exchange.expectWireHeaders(request);
    }
    this.end(request, event.timestamp);
  }
}

function initiatorStack({ stack, url, lineNumber, columnNumber = 0 }: Protocol.Network.Initiator): Stack {
  if (stack || !url || lineNumber === undefined) return stackOf(stack);
  return stackOf({ callFrames: [{ url, lineNumber, columnNumber, functionName: '', scriptId: '' }] });
}

/** Nothing where a part is a file or was too long for the event. */
export function postedBytes({ postDataEntries: parts }: Protocol.Network.Request): Buffer | undefined {
  if (!parts?.length || parts.some(({ bytes }) => bytes === undefined)) return undefined;
  return Buffer.concat(parts.map(({ bytes = '' }) => Buffer.from(bytes, 'base64')));
}

function failureOf({ errorText, blockedReason, corsErrorStatus }: Protocol.Network.LoadingFailedEvent): string {
  if (!corsErrorStatus) return blockedReason && blockedReason !== 'inspector' ? `blocked: ${blockedReason}` : errorText;
  const { corsError, failedParameter } = corsErrorStatus;
  const words = corsError.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();
  return `CORS: ${words}${failedParameter && ` (${failedParameter})`}`;
}
