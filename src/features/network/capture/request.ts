import { secrets } from '../../../security/secrets.ts';
import type { Tab } from '../../../browser/tabs/tab.ts';
import type { CdpSession, Protocol } from '../../../cdp/session.ts';
import { nextId } from '../../../base/ids.ts';
import { DEV_SERVER_URL } from '../../../protocol/features/dev-server.ts';
import { shared } from './shared-text.ts';
import type { PageLoad } from '../../shared/pages.ts';
import type { Stack } from '../../source-maps/position.ts';
import type { Stored } from './body-store.ts';

/** Names are in lower case. The values of a repeated header are joined by line feeds. */
export type HeaderMap = Record<string, string>;

/** A WebSocket frame or a server-sent event. */
export interface StreamMessage {
  sent: boolean;
  /** Milliseconds since the epoch. */
  time: number;
  /** A server-sent event's type. */
  event?: string;
  binary?: boolean;
  data: Stored;
}

/** In milliseconds, as HAR has them: -1 for a phase that did not apply, and `ssl` is a part of `connect`. */
export interface Timings {
  blocked: number;
  dns: number;
  connect: number;
  ssl: number;
  send: number;
  wait: number;
  receive: number;
}

export interface RequestStart {
  cdp: CdpSession;
  requestId: string;
  page?: PageLoad;
  method: string;
  url: string;
  type: Protocol.Network.ResourceType;
  stack: Stack;
}

/** One request, or one hop of a redirect. Nothing in it is masked. */
export class CapturedRequest {
  readonly id = `r${nextId('r')}`;
  /** The session that holds its body. */
  cdp: CdpSession;
  /** The browser's, which the hops of a redirect share. */
  readonly requestId: string;
  page?: PageLoad;
  readonly method: string;
  readonly url: string;
  type: Protocol.Network.ResourceType;
  /** What asked for it. */
  readonly stack: Stack;
  frameId?: string;
  /** The kind of worker that made it. */
  worker?: string;

  /** By `performance.now()`. */
  readonly startedAt = performance.now();
  respondedAt?: number;
  endedAt?: number;
  /** Milliseconds since the epoch. */
  time = Date.now();
  timings?: Timings;

  status?: number;
  statusText = '';
  mimeType = '';
  charset = '';
  protocol?: string;
  remoteAddress?: string;
  servedBy?: 'cache' | 'service worker';
  /** Why no whole response came. */
  failure?: string;
  /** Why the page, or we, stopped waiting for it. The server may have acted on it all the same. */
  abandoned?: string;
  /** The page stopped reading its response. */
  cancelled?: true;
  /** Bytes of the decoded body, and of all that crossed the wire. */
  size = 0;
  transferred = 0;
  /** The id of the hop before. */
  redirectedFrom?: string;
  /** The URL of the next. */
  redirectedTo?: string;

  /** It goes on with a series that was running: after a pause, as a poll does, or at once on the last answer. */
  repeat?: 'paced' | 'chained';
  /** It is also like those that came with no action, so it is the page's own doing. */
  ambient = false;
  /** The last one that the same code made to the same address. */
  previous?: WeakRef<CapturedRequest>;
  /** A command has shown it, so no reply need report it. */
  shown = false;
  /** Made by `network resend`. */
  resent = false;
  /** It is between the page and its dev server, and no part of the app. */
  readonly isDevServer: boolean;
  /** `query Orders`, for a GraphQL call. */
  operation?: string;

  hasRequestBody = false;
  requestBody?: Stored;
  responseBody?: Stored;
  /** The latest ones, for a socket or an event stream. */
  messages?: StreamMessage[];
  droppedMessages = 0;

  /** As JSON, which takes a fraction of the memory of an object. */
  #requestHeaders = '{}';
  #responseHeaders = '{}';

  constructor({ cdp, requestId, page, method, url, type, stack }: RequestStart) {
    this.cdp = cdp;
    this.requestId = requestId;
    this.page = page;
    this.method = method;
    this.url = url;
    this.type = type;
    this.stack = stack;
    const isVites = type === 'WebSocket' && stack[0]?.url.endsWith('/@vite/client') === true;
    this.isDevServer = isVites || DEV_SERVER_URL.test(url);
  }

  /** Absent for the requests of workers that serve many tabs. */
  get tab(): Tab | undefined {
    return this.page?.tab;
  }

  get at(): number {
    return this.startedAt;
  }

  get isApi(): boolean {
    return this.type === 'XHR' || this.type === 'Fetch';
  }

  /** It stays open by design, so nothing waits for its end. */
  get isStream(): boolean {
    return this.messages !== undefined;
  }

  get failed(): boolean {
    return this.failure !== undefined || (this.status ?? 0) >= 400;
  }

  get requestHeaders(): HeaderMap {
    return JSON.parse(this.#requestHeaders) as HeaderMap;
  }

  set requestHeaders(headers: HeaderMap) {
    this.#requestHeaders = packed(headers);
  }

  get responseHeaders(): HeaderMap {
    return JSON.parse(this.#responseHeaders) as HeaderMap;
  }

  set responseHeaders(headers: HeaderMap) {
    this.#responseHeaders = packed(headers);
  }

  /** Roughly, the bytes of memory that it takes. */
  get weight(): number {
    const texts = this.url.length + this.#requestHeaders.length + this.#responseHeaders.length;
    return 600 + texts + (this.messages?.length ?? 0) * 150;
  }
}

function packed(headers: HeaderMap): string {
  secrets.addHeaders(headers);
  return shared(
    JSON.stringify(Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]))),
  );
}

/** A pair for each value, repeated headers included. */
export function headerPairs(headers: HeaderMap): [name: string, value: string][] {
  return Object.entries(headers).flatMap(([name, values]) =>
    values.split('\n').map((value): [string, string] => [name, value]),
  );
}
