import type { Protocol } from '../../../cdp/session.ts';
import type { CapturedRequest, HeaderMap, Timings } from '../capture/request.ts';

type WireResponse = Protocol.Network.ResponseReceivedExtraInfoEvent;

/** All that the browser says under one request id: the hops of a redirect, and the headers that crossed the wire. */
export class Exchange {
  readonly hops: CapturedRequest[] = [];
  loaderId?: string;
  /** The browser's clock, in seconds, when the last hop began. */
  began = 0;
  #timing?: Protocol.Network.ResourceTiming;

  /** Wire headers come on a channel of their own, before or after their hop, and not at all for a cached one. */
  readonly #wireRequests: HeaderMap[] = [];
  readonly #wireResponses: WireResponse[] = [];
  readonly #awaitingRequest: CapturedRequest[] = [];
  readonly #awaitingResponse: CapturedRequest[] = [];

  get current(): CapturedRequest | undefined {
    return this.hops.at(-1);
  }

  respond(hop: CapturedRequest, response: Protocol.Network.Response, crossedWire: boolean): void {
    const { status, statusText, mimeType, charset, protocol, remoteIPAddress, headers, timing } = response;
    Object.assign(hop, { status, statusText, mimeType, charset, protocol, remoteAddress: remoteIPAddress });
    hop.responseHeaders = headers;
    hop.transferred = response.encodedDataLength;
    if (response.fromServiceWorker) hop.servedBy = 'service worker';
    else if (response.fromDiskCache || response.fromPrefetchCache) hop.servedBy = 'cache';
    // A response from memory carries the timing of the request that first fetched it.
    this.#timing = timing && timing.requestTime >= this.began - 1 && !hop.servedBy ? timing : undefined;
    if (crossedWire && hop.servedBy !== 'cache') this.expectWireHeaders(hop);
  }

  expectWireHeaders(hop: CapturedRequest): void {
    this.#awaitingRequest.push(hop);
    this.#awaitingResponse.push(hop);
    this.#pair();
  }

  wireRequest(headers: HeaderMap): void {
    this.#wireRequests.push(headers);
    this.#pair();
  }

  wireResponse(response: WireResponse): void {
    this.#wireResponses.push(response);
    this.#pair();
  }

  #pair(): void {
    for (const [hop, headers] of pairOff(this.#awaitingRequest, this.#wireRequests)) hop.requestHeaders = headers;
    for (const [hop, { headers, statusCode }] of pairOff(this.#awaitingResponse, this.#wireResponses)) {
      // The page got the cached response, and the wire only said that it was still good.
      const revalidated = statusCode === 304 && hop.status !== 304;
      if (revalidated) hop.servedBy = 'cache';
      hop.responseHeaders = revalidated ? { ...hop.responseHeaders, ...headers } : headers;
    }
    const { current } = this;
    const sent = this.#wireRequests.at(-1);
    if (sent && current && current.status === undefined) current.requestHeaders = sent;
  }

  /** The last hop's phases, given the browser's clock at its end. They add up to its whole time. */
  timings(ended: number): Timings {
    const total = Math.max(0, (ended - this.began) * 1000);
    const timing = this.#timing;
    if (!timing) return { blocked: -1, dns: -1, connect: -1, ssl: -1, send: 0, wait: rounded(total), receive: 0 };
    const queued = Math.max(0, (timing.requestTime - this.began) * 1000);
    let reached = 0;
    const until = (mark: number): number => {
      const from = reached;
      reached = Math.max(reached, queued + mark);
      return rounded(reached - from);
    };
    const { dnsStart, dnsEnd, connectStart, connectEnd, sslStart, sslEnd, sendStart, sendEnd } = timing;
    const blocked = until([dnsStart, connectStart, sendStart].find((mark) => mark >= 0) ?? 0);
    const dns = dnsStart < 0 ? -1 : until(dnsEnd);
    const connect = connectStart < 0 ? -1 : until(connectEnd);
    const ssl = sslStart < 0 ? -1 : Math.min(connect, rounded(sslEnd - sslStart));
    const [send, wait] = [until(sendEnd), until(timing.receiveHeadersEnd)];
    return { blocked, dns, connect, ssl, send, wait, receive: until(total - queued) };
  }
}

export function totalTime({ ssl: _, ...phases }: Timings): number {
  return rounded(Object.values(phases).reduce((sum, ms) => sum + Math.max(0, ms), 0));
}

function rounded(ms: number): number {
  return Math.round(ms * 1000) / 1000;
}

/** Takes as many pairs as there are from the front of two queues. */
function pairOff<A, B>(first: A[], second: B[]): [A, B][] {
  const count = Math.min(first.length, second.length);
  const seconds = second.splice(0, count);
  return first.splice(0, count).map((each, index) => [each, seconds[index] as B]);
}
