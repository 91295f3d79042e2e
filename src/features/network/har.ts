/** Captured requests as HAR 1.2. */
import type { Redactor } from '../../security/redactor.ts';
import { MASK } from '../../base/text.ts';
import { VERSION } from '../../base/version.ts';
import type { PageLoad } from '../shared/pages.ts';
import { FILES_LEFT_OUT, lacksFiles, type Bodies, type Body } from './capture/bodies.ts';
import { totalTime } from './resend/exchange.ts';
import { headerPairs, type CapturedRequest, type StreamMessage, type Timings } from './capture/request.ts';

const UNTIMED: Timings = { blocked: -1, dns: -1, connect: -1, ssl: -1, send: 0, wait: 0, receive: 0 };
const VERSIONS: Record<string, string> = { h2: 'HTTP/2', h3: 'HTTP/3' };

interface HarContent {
  size?: number;
  text?: string;
  encoding?: string;
  comment?: string;
  /** For `intercept har` to tell, since a page may have `[hidden]` in it by itself. */
  _hiddenValues?: number;
}

/** The file in pieces, so that only one body is in memory at a time. Headers and bodies are redacted before they are encoded. */
export function* harPieces(requests: CapturedRequest[], bodies: Bodies, redactor: Redactor): Generator<string> {
  const firsts = [...Map.groupBy(requests, ({ page }) => page)];
  const pages = firsts.flatMap(([page, [first]]) =>
    page && first ? { id: pageId(page), startedDateTime: isoTime(first), title: page.url, pageTimings: {} } : [],
  );
  const head = { version: '1.2', creator: { name: 'pagehand', version: VERSION }, pages };
  yield `{"log":${JSON.stringify(head).slice(0, -1)},"entries":[`;
  for (const [index, request] of requests.entries()) {
    yield `${index > 0 ? ',' : ''}\n${JSON.stringify(entryOf(request, bodies, redactor))}`;
  }
  yield '\n]}}\n';
}

function entryOf(request: CapturedRequest, bodies: Bodies, redactor: Redactor) {
  const { page, method, status = 0, statusText, protocol = '', timings = UNTIMED, redirectedTo, servedBy } = request;
  const [sent, received] = [redactor.data(request.requestHeaders), redactor.data(request.responseHeaders)];
  const url = harUrl(request.url, redactor);
  const httpVersion = VERSIONS[protocol] ?? protocol.toUpperCase();
  const posted = request.hasRequestBody ? contentOf(bodies.peek(request, 'request'), redactor) : undefined;
  const content = contentOf(bodies.peek(request, 'response'), redactor);
  const messages = request.messages?.map((message) => ({
    ...message,
    ...contentOf(bodies.message(message), redactor),
  }));
  return {
    pageref: page && pageId(page),
    startedDateTime: isoTime(request),
    time: totalTime(timings),
    request: {
      method,
      url,
      httpVersion,
      cookies: named(new Bun.CookieMap(sent.cookie ?? '')),
      headers: named(headerPairs(sent)),
      queryString: named(URL.parse(url)?.searchParams ?? []),
      postData: posted && {
        mimeType: sent['content-type'] ?? '',
        text: posted.text ?? '',
        _encoding: posted.encoding,
        comment: posted.comment,
      },
      headersSize: -1,
      bodySize: posted ? (posted.size ?? -1) : 0,
    },
    response: {
      status,
      statusText,
      httpVersion,
      cookies: received['set-cookie']?.split('\n').map(setCookieOf) ?? [],
      headers: named(headerPairs(received)),
      content: {
        ...content,
        size: content.size ?? request.size,
        mimeType: received['content-type'] ?? request.mimeType,
      },
      redirectURL: redirectedTo ? harUrl(redirectedTo, redactor) : '',
      headersSize: -1,
      bodySize: servedBy ? 0 : -1,
      _transferSize: request.transferred,
      _error: request.failure ?? (status === 0 ? (request.abandoned ?? 'pending') : undefined),
    },
    cache: {},
    timings,
    serverIPAddress: request.remoteAddress?.replace(/[[\]]/g, '') || undefined,
    _id: request.id,
    _resourceType: request.type.toLowerCase(),
    ...streamOf(request, messages),
  };
}

/** In the fields that Chrome's DevTools uses for them. */
function streamOf({ type }: CapturedRequest, messages?: (StreamMessage & HarContent)[]) {
  const all = messages?.map((message) => {
    const { text: data = '' } = message;
    const time = message.time / 1000;
    if (type !== 'WebSocket') return { time, eventName: message.event, data };
    return { type: message.sent ? 'send' : 'receive', time, opcode: message.binary ? 2 : 1, data };
  });
  return all && { [type === 'WebSocket' ? '_webSocketMessages' : '_eventSourceMessages']: all };
}

function contentOf(body: Body, redactor: Redactor): HarContent {
  if ('missing' in body) return { comment: `not kept: ${body.missing}` };
  const size = body.bytes.length;
  const comment = lacksFiles(body) ? FILES_LEFT_OUT : undefined;
  const hiddenBefore = redactor.count;
  const content =
    body.text !== undefined && Buffer.byteLength(body.text) === size
      ? { text: redactor.text(body.text) }
      : { text: redactor.bytes(body.bytes).toBase64(), encoding: 'base64' };
  return { size, ...content, comment, _hiddenValues: redactor.count - hiddenBefore || undefined };
}

function setCookieOf(line: string) {
  const [pair = '', ...rest] = line.split(';');
  const attributes = new Map(
    rest.map((each) => splitAtEquals(each.trim())).map(([name, value]) => [name.toLowerCase(), value]),
  );
  const [name, value] = splitAtEquals(pair);
  const expires = new Date(attributes.get('expires') ?? '').toJSON() ?? undefined;
  const [path, domain] = [attributes.get('path'), attributes.get('domain')];
  return { name, value, path, domain, expires, httpOnly: attributes.has('httponly'), secure: attributes.has('secure') };
}

function splitAtEquals(text: string): [string, string] {
  const [name = '', ...value] = text.split('=');
  return [name, value.join('=')];
}

function named(pairs: Iterable<[string, string]>): { name: string; value: string }[] {
  return [...pairs].map(([name, value]) => ({ name, value }));
}

/** Brackets would make it an invalid URI. */
function harUrl(url: string, redactor: Redactor): string {
  return redactor.text(url).replaceAll(MASK, encodeURIComponent(MASK));
}

function pageId({ tab, number }: PageLoad): string {
  return `${tab.id}-${number}`;
}

function isoTime({ time }: CapturedRequest): string {
  return new Date(time).toISOString();
}
