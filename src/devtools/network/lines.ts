/** Requests and bodies as people read them. */
import { maskBody, maskUrl } from '../../core/secrets.ts';
import { formatBytes, oneLine, truncate } from '../../core/text.ts';
import type { Body, Content } from './bodies.ts';
import type { CapturedRequest } from './request.ts';

const LONGEST_URL = 200;

export function urlOf({ url }: Pick<CapturedRequest, 'url'>, reveal = false): string {
  return reveal ? url : maskUrl(url);
}

/** Without the origin, where that is the tab's. */
export function shortAddress(request: CapturedRequest, url = urlOf(request)): string {
  const origin = /^\w+:\/\/[^/]+/.exec(request.tab?.url ?? '')?.[0];
  return truncate(url.startsWith(`${origin}/`) ? url.slice(origin?.length) : url, LONGEST_URL);
}

/** `422`, `CORS: missing allow origin header`, or nothing while it is unanswered. */
export function outcomeOf({ status, failure, abandoned }: CapturedRequest): string {
  if (status === undefined) return oneLine(failure ?? (abandoned ? `unanswered: ${abandoned}` : ''));
  return failure ? `${status} ${oneLine(failure)}` : String(status);
}

/** `r19 PATCH /api/orders/1002 422` */
export function requestLine(request: CapturedRequest, reveal = false, url = urlOf(request, reveal)): string {
  const { id, method, operation, type } = request;
  const parts = [id, type === 'WebSocket' ? 'WS' : method, shortAddress(request, url), outcomeOf(request)];
  return [...parts, operation && truncate(operation, 100)].filter(Boolean).join(' ');
}

/** A body's text, or in brackets why there is none to show. */
export function bodyText(body: Body, reveal = false): string {
  if ('missing' in body) return `(not kept: ${body.missing})`;
  const { bytes, text, mimeType } = body;
  if (text === undefined) return `(binary, ${formatBytes(bytes.length)}${mimeType && ` of ${mimeType}`})`;
  return reveal ? text : maskBody(text, mimeType);
}

/** The very bytes, unless they hold a secret. */
export function bodyBytes({ bytes, text, mimeType }: Content, reveal = false): Buffer {
  if (reveal) return bytes;
  // A form with a file in it is not text, though its other fields are.
  if (mimeType.startsWith('multipart/')) return Buffer.from(maskBody(bytes.toString('latin1'), mimeType), 'latin1');
  const masked = text && maskBody(text, mimeType);
  return !masked || masked === text ? bytes : Buffer.from(masked);
}

/** The start of a body on one line. Of an error page, the words. */
export function bodyStart(body: Body, length: number, reveal = false): string {
  if ('missing' in body || body.text === undefined) return bodyText(body);
  const start = bodyText({ ...body, text: body.text.slice(0, 50_000) }, reveal);
  const words = /^\s*</.test(start) && body.mimeType.includes('html');
  return truncate(oneLine(words ? start.replace(/<(style|script)\b.*?(<\/\1>|$)|<[^<>]*>/gis, ' ') : start), length);
}
