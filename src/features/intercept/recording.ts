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

  /**
   * Those with the same body are preferred, and `strict` takes none that is known to have another. Repeats are answered in
   * the recorded order, and the last answer stays.
   */
  answer(request: Protocol.Network.Request, strict: boolean): Answer | undefined {
    const candidates = this.#candidates(request.method, request.url);
    const body = bodyOf(request);
    const bodies = body === undefined ? [] : [body, new Redactor().text(body)];
    const alike = (form: (text: string) => string): Exchange[] => {
      const wanted = bodies.map(form);
      return candidates.filter(({ requestBody }) => requestBody !== undefined && wanted.includes(form(requestBody)));
    };
    const isUnread = body === undefined && request.hasPostData;
    const others = strict && !isUnread ? candidates.filter(({ requestBody }) => !requestBody) : candidates;
    const fitting =
      [withoutBoundary, withoutFiles]
        .values()
        .map(alike)
        .find(({ length }) => length > 0) ?? others;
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

/** A form with a file on disk comes in pieces, without that file. */
function bodyOf({ postData, postDataEntries: pieces }: Protocol.Network.Request): string | undefined {
  return pieces ? Buffer.concat(pieces.map(({ bytes = '' }) => Buffer.from(bytes, 'base64'))).toString() : postData;
}

/** The parts of a multipart body, or any other body whole. The boundary is made up anew for each request. */
function partsOf(body: string): string[] {
  const boundary = /^--[^\r\n]+(?=\r\n)/.exec(body)?.[0];
  return boundary ? body.split(boundary) : [body];
}

const withoutBoundary = (body: string): string => partsOf(body).join('--');

/** Few HARs hold what an uploaded file had in it. */
const withoutFiles = (body: string): string =>
  partsOf(body)
    .map((part) => (/^\r\ncontent-disposition:.*; filename=/i.test(part) ? part.split('\r\n\r\n', 1)[0] : part))
    .join('--');

function keyOf(method: string, address: string): string {
  const url = new URL(address);
  url.searchParams.sort();
  return `${method.toUpperCase()} ${url.origin}${url.pathname}${url.search}`;
}
