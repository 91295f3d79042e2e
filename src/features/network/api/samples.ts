/** One call of an API, read into the parts that an analysis merges. */
import { isSecretField } from '../../../security/secret-keys.ts';
import { jsonOf, type Bodies, type Body } from '../capture/bodies.ts';
import { graphqlCalls, type GraphqlCall } from '../capture/graphql.ts';
import type { CapturedRequest, HeaderMap } from '../capture/request.ts';
import { templatePath, type PathTemplate } from './paths.ts';

export interface Payload {
  mimeType: string;
  /** JSON, or a form's fields. Absent for any other body. */
  value?: unknown;
}

export type AuthScheme =
  | { type: 'http'; scheme: string }
  | { type: 'apiKey'; in: 'header' | 'query' | 'cookie'; name: string };

export interface Sample {
  request: CapturedRequest;
  url: URL;
  path: PathTemplate;
  auth: AuthScheme[];
  sent?: Payload;
  received?: Payload;
  graphql: GraphqlCall[];
}

const ASSET_TYPE = /^(image|font|audio|video)\/|css|script|wasm/;
const ID_FIELD = /^(_?id|uuid|slug|username|login|handle|sku)$/;
const SESSION_COOKIE = /sess|sid$|auth|token|jwt|login|remember/i;

/** A script's request for data, or a form's submission, that was answered. */
export function isApiCall({ isApi, type, method, status, mimeType, url }: CapturedRequest): boolean {
  const asksForData = isApi ? !ASSET_TYPE.test(mimeType) : type === 'Document' && method !== 'GET';
  return asksForData && status !== undefined && url.startsWith('http');
}

export function sampleOf(request: CapturedRequest, bodies: Bodies): Sample {
  const url = new URL(request.url);
  const body = bodies.peek(request, 'request');
  const received = payloadOf(bodies.peek(request, 'response'), request.mimeType);
  return {
    request,
    url,
    path: templatePath(url.pathname, idsIn(received?.value)),
    auth: authOf(request.requestHeaders, url),
    sent: request.hasRequestBody ? payloadOf(body, request.requestHeaders['content-type'] ?? '') : undefined,
    received,
    graphql: graphqlCalls(request.url, body),
  };
}

function payloadOf(body: Body, contentType: string): Payload | undefined {
  const mimeType = contentType.split(';')[0]?.trim().toLowerCase() || 'application/octet-stream';
  if ('missing' in body) return { mimeType };
  if (body.bytes.length === 0) return undefined;
  const json = jsonOf(body);
  if (typeof json === 'object' || mimeType.includes('json')) return { mimeType, value: json };
  if (mimeType.endsWith('urlencoded')) return { mimeType, value: fieldsOf(new URLSearchParams(body.text)) };
  if (mimeType !== 'multipart/form-data') return { mimeType };
  const names = body.bytes.toString().matchAll(/^content-disposition: form-data; name="([^"]*)"/gim);
  return { mimeType, value: fieldsOf(names.map(([, name = '']) => [name, ''])) };
}

/** A name that is repeated has a list. */
export function fieldsOf<T>(pairs: Iterable<[string, T]>): Record<string, T | T[]> {
  const groups = [...Map.groupBy(pairs, ([name]) => name)];
  return Object.fromEntries(
    groups.map(([name, all]) => [name, all.length > 1 ? all.map(([, value]) => value) : (all[0]?.[1] as T)]),
  );
}

/** What a response calls itself by, which tells that `/users/ada` has an id in it. */
function idsIn(value: unknown): string[] {
  const fieldsIn = (each: unknown) =>
    each && typeof each === 'object' && !Array.isArray(each) ? Object.entries(each) : [];
  const fields = fieldsIn(value);
  const [, wrapped] = fields.find(([key]) => key === 'data' || fields.length === 1) ?? [];
  return [...fields, ...fieldsIn(wrapped)].flatMap(([key, each]) =>
    ID_FIELD.test(key) && typeof each === 'string' && each ? encodeURIComponent(each) : [],
  );
}

function authOf({ authorization, cookie = '', ...headers }: HeaderMap, url: URL): AuthScheme[] {
  const keys = (where: 'header' | 'query' | 'cookie', names: string[]): AuthScheme[] =>
    [...new Set(names)].map((name) => ({ type: 'apiKey', in: where, name }));
  const secret = (pairs: Iterable<[string, string]>): string[] =>
    [...pairs].flatMap(([name, value]) => (isSecretField(name, value) ? name : []));
  const scheme = /^([a-z][\w-]{2,20}) /i.exec(authorization ?? '')?.[1]?.toLowerCase();
  const byHeader: AuthScheme[] = scheme
    ? [{ type: 'http', scheme }]
    : keys('header', authorization ? ['authorization'] : []);
  return [
    ...byHeader,
    ...keys('header', secret(Object.entries(headers))),
    ...keys('query', secret(url.searchParams)),
    // Cookies go with every request, so they are named only when nothing else proves who is asking.
    ...keys(
      'cookie',
      authorization ? [] : [...new Bun.CookieMap(cookie).keys()].filter((name) => SESSION_COOKIE.test(name)),
    ),
  ];
}
