/** Recognises GraphQL calls, cheaply enough to run on every request. */
import { maybeJson } from '../../../base/maybe-json.ts';
import type { Body } from './bodies.ts';

export interface GraphqlCall {
  /** `query Orders` */
  label: string;
  name?: string;
  /** Absent for a persisted query. */
  query?: string;
  variables?: unknown;
}

const LOOKS_LIKE_DOCUMENT = /^\s*(\{\s*[\w.]|(query|mutation|subscription|fragment)\b[^{]*\{)/;
const OPERATION = /(?:^|\})\s*(query|mutation|subscription)\b\s*(\w*)/g;

/** One for each operation, since they may come in a batch. */
export function graphqlCalls(url: string, sent: Body | undefined): GraphqlCall[] {
  const { text: body, mimeType = '' } = sent && 'bytes' in sent ? sent : {};
  if (/^application\/graphql(;|$)/.test(mimeType)) return callOf({ query: body });
  if (body) return /"(query|persistedQuery)"/.test(body) ? [maybeJson(body)].flat().flatMap(callOf) : [];
  if (!/[?&](query|extensions)=/.test(url)) return [];
  const { variables, extensions, ...rest } = Object.fromEntries(URL.parse(url)?.searchParams ?? []);
  return callOf({ ...rest, variables: maybeJson(variables), extensions: maybeJson(extensions) });
}

function callOf(payload: unknown): GraphqlCall[] {
  const { query, operationName, variables, extensions } = Object(payload) as Record<string, unknown>;
  const wanted = typeof operationName === 'string' && /^\w+$/.test(operationName) ? operationName : undefined;
  if (typeof query !== 'string') {
    const isPersisted = 'persistedQuery' in Object(extensions);
    return isPersisted ? [{ label: `persisted ${wanted ?? 'query'}`, name: wanted, variables }] : [];
  }
  const document = query.replace(/#.*/g, '');
  if (!LOOKS_LIKE_DOCUMENT.test(document)) return [];
  const operations = [...document.matchAll(OPERATION)];
  const [, kind = 'query', named] = operations.find(([, , name]) => name === wanted) ?? operations[0] ?? [];
  const name = named || undefined;
  const firstField = /\{\s*(\w+)/.exec(document)?.[1];
  return [{ label: `${kind} ${name ?? `{${firstField}}`}`, name, query, variables }];
}
