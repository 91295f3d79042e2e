/**
 * Answers from another server. Pagehand asks it, since Chrome would not let a public page reach a local build, and a
 * cloud browser could not.
 */
import type { Protocol } from '../../cdp/session.ts';
import { usageError } from '../../base/errors.ts';
import { isLoopback } from '../../launch/connect.ts';
import { formatBytes } from '../../base/text.ts';
import { postedBytes } from '../network/capture/capture.ts';
import type { Answer } from './interceptor.ts';

export interface Redirect {
  url: string;
  /** Cookies and other headers that may sign a request in go along, and cookies come back. */
  credentials: boolean;
}

/** A body crosses the protocol in one message, as Base64. */
export const MAX_BODY_BYTES = 50_000_000;
const TIMEOUT_MS = 30_000;
/** Any other header may hold a token, under whatever name the site likes. */
export const PLAIN_HEADER = /^(accept|accept-language|content-type|origin|range|user-agent)$/i;
const PER_CONNECTION = /^(host|connection|keep-alive|(accept|content|transfer)-encoding|content-length)$/i;

export function checkRedirect(pattern: string, url: string): void {
  if (!/^https?:/.test(url))
    throw usageError('<url> needs an http or https address', 'for a file: intercept mock --file');
  if (!url.includes('*') || (/^https?:\/\/[^/*]+\/[^*]*\*$/.test(url) && /[^*]\*+$/.test(pattern))) return;
  throw usageError(
    'a * in <url> stands last, for what the * that ends the pattern matched',
    "pagehand intercept redirect '/assets/*' 'localhost:5173/dist/*'",
  );
}

/** A bare origin keeps the request's path and query. Nothing where the request would lead out of `url`'s folder. */
export function redirectedUrl(pattern: string, url: string, requested: string): string | undefined {
  const { origin } = new URL(url);
  const { pathname, search } = new URL(requested);
  if (url === `${origin}/`) return origin + pathname + search;
  if (!url.endsWith('*')) return url;
  const last = pattern.split(/\*+/).at(-2) as string;
  const whole = [pathname + search, requested].find((form) => form.includes(last));
  const prefix = url.slice(0, -1);
  const href = whole && URL.parse(prefix + whole.slice(whole.indexOf(last) + last.length))?.href;
  return href?.startsWith(prefix) ? href : undefined;
}

/** A redirect in the answer is left to the browser, where the guards see it. */
export async function fetchAnswer(
  url: string,
  request: Protocol.Network.Request,
  { credentials, proxy, trustsAll }: { credentials: boolean; proxy?: string; trustsAll?: boolean },
): Promise<Answer> {
  const body = postedBytes(request);
  if (request.hasPostData && !body) throw new Error('Chrome does not hand over the files in its body');
  const response = await fetch(url, {
    method: request.method,
    headers: Object.entries(request.headers).filter(
      ([name]) => !PER_CONNECTION.test(name) && (credentials || PLAIN_HEADER.test(name)),
    ),
    body,
    redirect: 'manual',
    proxy: isLoopback(new URL(url)) ? false : proxy?.replace(/^(?!\w+:\/\/)/, 'http://'),
    tls: { rejectUnauthorized: !trustsAll },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    if ((size += chunk.length) > MAX_BODY_BYTES) throw new Error(`its answer is over ${formatBytes(MAX_BODY_BYTES)}`);
    chunks.push(chunk);
  }
  const headers = [...response.headers]
    .filter(([name]) => !PER_CONNECTION.test(name) && name !== 'cache-control')
    .filter(([name]) => credentials || !/^(set-cookie|clear-site-data)$/.test(name))
    .map(([name, value]) => ({ name, value }));
  // Cached, it would go on answering for the real server once the rule is gone.
  headers.push({ name: 'Cache-Control', value: 'no-store' });
  return { status: response.status, headers, body: Buffer.concat(chunks) };
}
