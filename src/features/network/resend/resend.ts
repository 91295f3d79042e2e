/** A captured request, to be made again by the page or by curl. */
import type { Redactor } from '../../../security/redactor.ts';
import { quote } from 'shlex';
import type { TabScope } from '../../../browser/frames/tab-scope.ts';
import { PagehandError, usageError } from '../../../base/errors.ts';
import type { PageFetch } from '../../../protocol/features/page-fetch.ts';
import { printable } from '../../../base/text.ts';
import type { FeatureHost } from '../../../session/feature.ts';
import { DomainGuard } from '../../guards/domain-guard.ts';
import { FILES_LEFT_OUT, lacksFiles, type Body, type Content } from '../capture/bodies.ts';
import { edited, type Draft } from './edits.ts';
import { outcomeOf, shortAddress } from '../lines.ts';
import { Network } from '../network.ts';
import { fetchInPage } from './page-fetch.ts';
import { headerPairs, type CapturedRequest, type HeaderMap } from '../capture/request.ts';

/** Whoever sends the request works these out anew. */
const PER_CONNECTION =
  /^(:|sec-|proxy-|(host|connection|content-length|accept-encoding|priority|if-none-match|if-modified-since)$)/;
/** A page that set these would provoke a preflight that the first request did not have. */
const SET_BY_BROWSER =
  /^(user-agent|cookie|origin|referer|cache-control|pragma|upgrade-insecure-requests|x-client-data)$/;

function without(headers: HeaderMap, ...names: RegExp[]): HeaderMap {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !names.some((each) => each.test(name))));
}

function sendable({ id, url }: CapturedRequest, body: Body): Content {
  if (!/^https?:/.test(url))
    throw new PagehandError('not-http', `${id} is not an HTTP request, so it cannot be made again`);
  if ('missing' in body) throw new PagehandError('no-body', `the body of ${id} is not kept: ${body.missing}`);
  if (lacksFiles(body)) throw new PagehandError('no-body', `${id} cannot be made again: ${FILES_LEFT_OUT}`);
  return body;
}

/** For a POSIX shell. It is redacted before it is quoted and encoded. */
export function curlCommand(request: CapturedRequest, body: Body, redactor: Redactor): string {
  const content = sendable(request, body);
  const bytes = Buffer.from(redactor.bytes(content.bytes));
  const headers = without(request.requestHeaders, PER_CONNECTION);
  const { method } = request;
  const words = ['curl', '--globoff', '--compressed', request.url];
  if (method === 'HEAD') words.push('--head');
  else if (method !== (bytes.length > 0 ? 'POST' : 'GET')) words.push('-X', method);
  for (const [name, value] of headerPairs(redactor.data(headers)))
    words.push('-H', value ? `${name}: ${value}` : `${name};`);
  const command = words.map(quote).join(' ');
  if (bytes.length === 0) return command;
  const text = bytes.toString();
  if (content.text !== undefined && printable(text) === text && Buffer.from(text).equals(bytes))
    return `${command} --data-raw ${quote(text)}`;
  // A terminal would not pass these bytes on as they are.
  return `echo ${bytes.toBase64()} | base64 -d | ${command} --data-binary @-`;
}

/** Resolves with the hops of the new request, once it has been answered. */
export async function resend(
  host: FeatureHost,
  original: CapturedRequest,
  edits: string[],
  { tab, task }: TabScope,
): Promise<CapturedRequest[]> {
  const network = host.use(Network);
  const { method, url, requestHeaders, responseHeaders } = original;
  host.use(DomainGuard).require(url);
  const body = sendable(original, await network.bodies.read(original, 'request', task));
  // A form is sent in the encoding of its page, which its answer is likely to share.
  const { 'content-type': type = '' } = original.type === 'Document' ? responseHeaders : requestHeaders;
  const charset = /charset="?([\w-]+)/i.exec(type)?.[1];
  const draft: Draft = {
    url,
    headers: without(requestHeaders, PER_CONNECTION, SET_BY_BROWSER),
    body: body.bytes,
    charset,
  };
  const { headers, ...sent } = edits.reduce(edited, draft);
  if (sent.body.length > 0 && /^(GET|HEAD)$/.test(method)) throw usageError(`a ${method} request cannot have a body`);

  // A server that allows any origin refuses a request with credentials.
  const isOpenToAll =
    responseHeaders['access-control-allow-origin'] && !responseHeaders['access-control-allow-credentials'];
  const request: PageFetch = {
    url: sent.url,
    init: { method, headers, cache: 'no-store', credentials: isOpenToAll ? 'same-origin' : 'include' },
    base64Body: sent.body.length > 0 ? sent.body.toBase64() : undefined,
  };
  const hops: CapturedRequest[] = [];
  using _ = network.started.on((hop) => hop.resent && hop.tab === tab && hop.type !== 'Preflight' && hops.push(hop));
  task.waitingFor = `an answer to ${method} ${shortAddress(original)}, which was sent`;
  const frame = tab.frames.get(original.frameId) ?? tab.frames.main;
  await fetchInPage(await frame.ready(task), 'resend', request, task);
  const last = hops.at(-1);
  if (!last)
    throw new PagehandError('request-failed', `the page refused to send ${original.id}`, 'pagehand console list');
  if (!last.isStream) await network.finished.until(() => last.endedAt, task);
  if (last.status !== undefined && !last.failure) return hops;
  throw new PagehandError('request-failed', `${last.id} failed: ${outcomeOf(last)}`, `pagehand network get ${last.id}`);
}
