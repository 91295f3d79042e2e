import type { CdpSession } from '../../../cdp/session.ts';
import { ignore } from '../../../base/errors.ts';
import { maybeJson } from '../../../base/maybe-json.ts';
import type { Task } from '../../../base/task.ts';
import { blobBytes, isLocalPdf } from './pdf-viewer.ts';
import type { CapturedRequest, StreamMessage } from './request.ts';
import { MAX_BODY_BYTES, tooLarge, type BodyStore, type Missing } from './body-store.ts';

export type Side = 'request' | 'response';

export interface Content {
  bytes: Buffer;
  /** Absent when the bytes are not text. */
  text?: string;
  mimeType: string;
}

export type Body = Content | Missing;

/** These are most of a page's bytes and are seldom asked for, so they wait in the browser's own buffer. */
const ASSET = /^(Image|Font|Media|Script|Stylesheet)$/;
/** Each answer holds a whole body in memory. */
const COPIES_AT_ONCE = 8;
/** The browser does not take in much more than this for a page that is not reading. */
const MAX_UNREAD_BYTES = 2e6;
const MAX_MESSAGES = 1000;
const SIDES = ['request', 'response'] as const;
const EMPTY = Buffer.alloc(0);

/** Copies bodies from the browser to the store, and reads them back. */
export class Bodies {
  readonly #copying = {
    request: new Map<CapturedRequest, Promise<void>>(),
    response: new Map<CapturedRequest, Promise<void>>(),
  };
  readonly #queue = new Set<CapturedRequest>();

  constructor(
    private readonly store: BodyStore,
    private readonly captured: () => CapturedRequest[],
    private readonly shadowSessionFor: (cdp: CdpSession) => CdpSession | undefined,
  ) {}

  /** The browser forgets a request's body at the next navigation, so it is saved at once. */
  keepRequestBody(request: CapturedRequest, bytes: Buffer | undefined): void {
    request.hasRequestBody = true;
    if (bytes) request.requestBody = this.store.put(bytes);
    else void this.#copy(request, 'request');
  }

  keepResponseBody(request: CapturedRequest): void {
    const { type, responseBody } = request;
    if (ASSET.test(type) || (responseBody && 'offset' in responseBody) || this.#known(request, 'response')) return;
    this.#queue.add(request);
    this.#pump();
  }

  /** Whether the response is all there and has all reached the page, though the browser has not said so. */
  async keepIfWhole(request: CapturedRequest): Promise<boolean> {
    if (request.size > MAX_UNREAD_BYTES) return false;
    const bytes = await this.#download(request, 'response').catch(ignore);
    if (!bytes || bytes.length > request.size) return false;
    request.responseBody ??= this.store.put(bytes);
    return true;
  }

  keepMessage(request: CapturedRequest, message: Omit<StreamMessage, 'data' | 'time'>, bytes: Buffer): void {
    const messages = (request.messages ??= []);
    if (messages.push({ ...message, time: Date.now(), data: this.store.put(bytes) }) <= MAX_MESSAGES) return;
    messages.shift();
    request.droppedMessages++;
  }

  /** The body as far as it is known without asking the browser. `gather` first, to have it whole. */
  peek(request: CapturedRequest, side: Side): Body {
    const stored = request[`${side}Body`];
    const mimeType = side === 'request' ? (request.requestHeaders['content-type'] ?? '') : request.mimeType;
    const bytes = stored ? this.store.get(stored) : this.#known(request, side);
    return contentOf(
      bytes ?? { missing: 'it is still arriving' },
      mimeType,
      side === 'response' ? request.charset : '',
    );
  }

  async read(request: CapturedRequest, side: Side, task: Task): Promise<Body> {
    if (this.#isInBrowser(request, side)) await task.race(this.#copy(request, side));
    return this.peek(request, side);
  }

  /** Copies the bodies of these requests that are still in the browser. */
  async gather(requests: CapturedRequest[], task: Task): Promise<void> {
    const wanted = SIDES.flatMap((side) =>
      requests.filter((request) => this.#isInBrowser(request, side)).map((request) => ({ request, side })),
    ).values();
    task.waitingFor = 'the browser to hand over bodies';
    const work = async (): Promise<void> => {
      for (const { request, side } of wanted)
        if (this.#isInBrowser(request, side)) await task.race(this.#copy(request, side));
    };
    await Promise.all(Array.from({ length: COPIES_AT_ONCE }, work));
  }

  message({ data, binary }: StreamMessage): Body {
    const body = contentOf(this.store.get(data), '');
    return binary && 'bytes' in body ? { ...body, text: undefined } : body;
  }

  #isInBrowser(request: CapturedRequest, side: Side): boolean {
    return !request[`${side}Body`] && !this.#known(request, side);
  }

  /** What a body is, where the browser need not be asked. */
  #known(request: CapturedRequest, side: Side): Buffer | Missing | undefined {
    if (side === 'request') return request.hasRequestBody ? undefined : EMPTY;
    const { status, method, type, endedAt, size, redirectedTo, isStream } = request;
    if (status === undefined) return { missing: endedAt ? 'no response came' : 'no response has come yet' };
    if (redirectedTo || isStream || type === 'Preflight' || method === 'HEAD' || status === 204) return EMPTY;
    return size > MAX_BODY_BYTES ? tooLarge(size) : undefined;
  }

  /** The memory cache goes with its page, but the request that filled it may still have the body. */
  async #cachedCopy(request: CapturedRequest, side: Side): Promise<Buffer | undefined> {
    if (side !== 'response' || (request.servedBy !== 'cache' && request.status !== 304)) return undefined;
    const { url, startedAt } = request;
    const first = this.captured().findLast(
      (each) => each.url === url && each.startedAt < startedAt && each.status === 200 && !each.servedBy,
    );
    if (first && !first.responseBody) await this.#copy(first, side);
    const bytes = first?.responseBody && this.store.get(first.responseBody);
    return bytes && 'missing' in bytes ? undefined : bytes;
  }

  #download(request: CapturedRequest, side: Side): Promise<Buffer> {
    return download(request.cdp, request, side).catch((error: unknown) => {
      const shadowSession = this.shadowSessionFor(request.cdp);
      if (!shadowSession) throw error;
      return download(shadowSession, request, side);
    });
  }

  #pump(): void {
    for (const request of this.#queue) {
      if (this.#copying.response.size >= COPIES_AT_ONCE) return;
      void this.#copy(request, 'response');
    }
  }

  #copy(request: CapturedRequest, side: Side): Promise<void> {
    if (side === 'response') this.#queue.delete(request);
    return this.#copying[side].getOrInsertComputed(request, async () => {
      const whole = side === 'request' || request.endedAt !== undefined;
      const bytes = await this.#download(request, side).catch(() => this.#cachedCopy(request, side));
      if (whole) request[`${side}Body`] = bytes ? this.store.put(bytes) : { missing: whyGone(request, side) };
      this.#copying[side].delete(request);
      if (!whole && request.endedAt !== undefined) this.keepResponseBody(request);
      this.#pump();
    });
  }
}

async function download(cdp: CdpSession, request: CapturedRequest, side: Side): Promise<Buffer> {
  const { requestId } = request;
  if (side === 'request') {
    const { postData, base64Encoded } = await cdp.request('Network.getRequestPostData', { requestId });
    return Buffer.from(postData, base64Encoded ? 'base64' : 'utf8');
  }
  if (isLocalPdf(request)) return blobBytes(request, MAX_BODY_BYTES);
  const { body, base64Encoded } = await cdp.request('Network.getResponseBody', { requestId });
  // The durable buffer has what crossed the wire, which for a 304 is nothing.
  if (body === '' && request.size > 0) throw new Error('the body came from the cache');
  // Text comes decoded, whatever it was in.
  if (!base64Encoded) request.charset = '';
  return Buffer.from(body, base64Encoded ? 'base64' : 'utf8');
}

function whyGone({ cdp, failure, abandoned, cancelled }: CapturedRequest, side: Side): string {
  if (cdp.endReason) return 'its tab, frame or worker closed before it was copied';
  if (side === 'request') return 'the browser does not hand over files and streams that a page sends';
  if (abandoned) return `${abandoned} before all of it came`;
  if (cancelled) return 'the page cancelled it, and the browser keeps no part of a cancelled body';
  return failure ? `the request failed (${failure})` : 'the browser has evicted it, or never kept it';
}

function contentOf(bytes: Buffer | Missing, mimeType: string, charset = ''): Body {
  if ('missing' in bytes) return bytes;
  try {
    const text = new TextDecoder((charset || 'utf-8') as Bun.Encoding, { fatal: true }).decode(bytes);
    return { bytes, mimeType, text: text.includes('\0') ? undefined : text };
  } catch {
    return { bytes, mimeType };
  }
}

export const FILES_LEFT_OUT = 'the browser does not hand over the contents of uploaded files';

/** The browser leaves the contents of files out of a form's body, and does not say so. */
export function lacksFiles(body: Body): boolean {
  const isForm = 'bytes' in body && body.mimeType.startsWith('multipart/');
  return isForm && /filename="[^"]+"\r\n([^\r]+\r\n)*\r\n\r\n--/.test(body.bytes.toString('latin1'));
}

export function textOf(body: Body): string | undefined {
  return 'missing' in body ? undefined : body.text;
}

/** The value of a body that is JSON, whatever type it claims. */
export function jsonOf(body: Body): unknown {
  return maybeJson(textOf(body));
}
