/** Requests and bodies as people read them. */
import { formatBytes, oneLine, truncate } from '../../base/text.ts';
import type { Body } from './capture/bodies.ts';
import type { CapturedRequest } from './capture/request.ts';

const MAX_URL_LENGTH = 200;

/** Without the origin, where that is the tab's. */
export function shortAddress(request: CapturedRequest): string {
  const { url } = request;
  const origin = /^\w+:\/\/[^/]+/.exec(request.tab?.url ?? '')?.[0];
  return truncate(url.startsWith(`${origin}/`) ? url.slice(origin?.length) : url, MAX_URL_LENGTH);
}

/** `422`, `CORS: missing allow origin header`, or nothing while it is unanswered. */
export function outcomeOf({ status, failure, abandoned }: CapturedRequest): string {
  if (status === undefined) return oneLine(failure ?? (abandoned ? `unanswered: ${abandoned}` : ''));
  return failure ? `${status} ${oneLine(failure)}` : String(status);
}

/** `r19 PATCH /api/orders/1002 422` */
export function requestLine(request: CapturedRequest): string {
  const { id, method, operation, type } = request;
  const parts = [id, type === 'WebSocket' ? 'WS' : method, shortAddress(request), outcomeOf(request)];
  return [...parts, operation && truncate(operation, 100)].filter(Boolean).join(' ');
}

/** A body's text, or in brackets why there is none to show. */
export function bodyText(body: Body): string {
  if ('missing' in body) return `(not kept: ${body.missing})`;
  const { bytes, text, mimeType } = body;
  if (text === undefined) return `(binary, ${formatBytes(bytes.length)}${mimeType && ` of ${mimeType}`})`;
  return text;
}

/** The start of a body on one line. Of an error page, the words. */
export function bodyStart(body: Body, length: number): string {
  if ('missing' in body || body.text === undefined) return bodyText(body);
  const start = body.text.slice(0, 50_000);
  const words = /^\s*</.test(start) && body.mimeType.includes('html');
  return truncate(oneLine(words ? start.replace(/<(style|script)\b.*?(<\/\1>|$)|<[^<>]*>/gis, ' ') : start), length);
}
