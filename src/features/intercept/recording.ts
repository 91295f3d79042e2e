import { Redactor } from '../../security/redactor.ts';
import type { Protocol } from '../../cdp/session.ts';
import type { Answer } from './interceptor.ts';

export interface Exchange {
  method: string;
  url: string;
  requestBody?: string;
  /** Absent for a request that failed. */
  answer?: Answer;
}

/** Recorded exchanges, looked up by request. */
export class HarRecording {
  readonly #byRequest: Map<string, Exchange[]>;
  readonly #served = new Set<Exchange>();

  constructor(readonly exchanges: Exchange[]) {
    this.#byRequest = Map.groupBy(exchanges, ({ method, url }) => keyOf(method, url));
  }

  has(method: string, url: string): boolean {
    return this.#candidates(method, url).length > 0;
  }

  /** Those with the same body are preferred. Repeats are answered in the recorded order, and the last answer stays. */
  answer({ method, url, postData }: Protocol.Network.Request): Answer | undefined {
    const candidates = this.#candidates(method, url);
    const bodies = postData === undefined ? [] : [postData, new Redactor().text(postData)];
    const sameBody = candidates.filter(({ requestBody }) => requestBody !== undefined && bodies.includes(requestBody));
    const fitting = sameBody.length > 0 ? sameBody : candidates;
    const exchange = fitting.find((each) => !this.#served.has(each)) ?? fitting.at(-1);
    if (exchange) this.#served.add(exchange);
    return exchange?.answer;
  }

  /** Our own HARs hide the secrets in a URL, so a request also matches its masked self. */
  #candidates(method: string, url: string): Exchange[] {
    return (
      this.#byRequest.get(keyOf(method, url)) ?? this.#byRequest.get(keyOf(method, new Redactor().text(url))) ?? []
    );
  }
}

function keyOf(method: string, address: string): string {
  const url = new URL(address);
  url.searchParams.sort();
  return `${method.toUpperCase()} ${url.origin}${url.pathname}${url.search}`;
}
