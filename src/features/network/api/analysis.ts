/** What a page's calls, taken together, say of its API. */
import { maybeJson } from '../../../base/maybe-json.ts';
import { textOf, type Bodies } from '../capture/bodies.ts';
import type { CapturedRequest } from '../capture/request.ts';
import { withoutFraming } from '../search.ts';
import { templatePath } from './paths.ts';
import { fieldsOf, type AuthScheme, type Payload, type Sample } from './samples.ts';
import { inferSchema, type JsonSchema } from './shape.ts';

export interface Parameter {
  name: string;
  required: boolean;
  schema: JsonSchema;
}

/** By media type. A body that is not JSON or a form has no schema. */
export type Contents = Record<string, { schema?: JsonSchema }>;

export interface Operation {
  /** `query Orders` */
  operation: string;
  count: number;
  variables?: JsonSchema;
  response?: JsonSchema;
}

export interface Endpoint {
  origin: string;
  method: string;
  path: string;
  count: number;
  /** The id of the latest call. */
  example: string;
  pathParameters: Parameter[];
  queryParameters: Parameter[];
  /** Each way in which calls proved themselves. An empty one stands for the calls that did not. */
  auth: AuthScheme[][];
  request?: Contents;
  /** By status. */
  responses: Record<string, Contents>;
  graphql?: Operation[];
}

export interface Stream {
  origin: string;
  kind: 'websocket' | 'events';
  path: string;
  example: string;
  messages: { direction: 'sent' | 'received'; name?: string; count: number; schema: JsonSchema }[];
}

export interface Analysis {
  endpoints: Endpoint[];
  streams: Stream[];
}

const NAMING_FIELDS = ['type', 'event', 'action', 'op', 'method'];

export function groups<T>(items: T[], keyOf: (item: T) => string): [T, ...T[]][] {
  return [...Map.groupBy(items, keyOf).values()] as [T, ...T[]][];
}

/** `samples` have the same method and path. */
export function endpointOf(samples: [Sample, ...Sample[]]): Endpoint {
  const [{ url, request, path }] = samples;
  const sent = samples.flatMap((sample) => sample.sent ?? []);
  const byStatus = groups(samples, (sample) => String(sample.request.status));
  const operations = operationsOf(samples);
  return {
    origin: url.origin,
    method: request.method,
    path: path.template,
    count: samples.length,
    example: (samples.at(-1) as Sample).request.id,
    pathParameters: parametersOf(samples.map((each) => each.path.parameters.map(({ name, value }) => [name, value]))),
    queryParameters: parametersOf(samples.map((each) => [...each.url.searchParams])),
    auth: groups(samples, ({ auth }) => JSON.stringify(auth)).map(([{ auth }]) => auth),
    request: sent.length > 0 ? contentsOf(sent) : undefined,
    responses: Object.fromEntries(
      byStatus.map((all) => [all[0].request.status, contentsOf(all.flatMap(({ received }) => received ?? []))]),
    ),
    graphql: operations.length > 0 ? operations : undefined,
  };
}

export function analyze(samples: Sample[], streams: CapturedRequest[], bodies: Bodies): Analysis {
  const endpoints = groups(samples, ({ url, request, path }) => `${url.origin} ${request.method} ${path.template}`);
  return {
    endpoints: endpoints.map(endpointOf).sort((a, b) => a.path.localeCompare(b.path)),
    streams: groups(streams, ({ url }) => new URL(url).origin + pathOf(url)).map((all) => streamOf(all, bodies)),
  };
}

function pathOf(url: string): string {
  return templatePath(new URL(url).pathname).template;
}

function schemaOf(values: unknown[]): JsonSchema | undefined {
  const present = values.filter((value) => value !== undefined);
  return present.length > 0 ? inferSchema(present) : undefined;
}

function contentsOf(payloads: Payload[]): Contents {
  const byType = groups(payloads, ({ mimeType }) => mimeType);
  return Object.fromEntries(
    byType.map((all) => [all[0].mimeType, { schema: schemaOf(all.map(({ value }) => value)) }]),
  );
}

function parametersOf(calls: [string, string][][]): Parameter[] {
  const typed = (text: string): unknown =>
    /^(-?(0|[1-9]\d{0,14})(\.\d+)?|true|false)$/.test(text) ? JSON.parse(text) : text;
  const fields = calls.flatMap((pairs) => Object.entries(fieldsOf(pairs.map(([name, text]) => [name, typed(text)]))));
  return groups(fields, ([name]) => name)
    .filter(([[name]]) => name !== '')
    .map((all) => {
      const values = all.map(([, value]) => value);
      const merged = inferSchema(values.flat());
      // In a URL every value is text, so a mix of types is just that.
      const item = typeof merged.type === 'string' ? merged : { type: 'string' };
      const schema = values.some(Array.isArray) ? { type: 'array', items: item } : item;
      return { name: all[0][0], required: all.length === calls.length, schema };
    });
}

function operationsOf(samples: Sample[]): Operation[] {
  const calls = samples.flatMap(({ graphql, received }) =>
    graphql.map((call, index) => ({ ...call, answer: [received?.value].flat()[index] })),
  );
  return groups(calls, ({ label }) => label).map((all) => ({
    operation: all[0].label,
    count: all.length,
    variables: schemaOf(all.map(({ variables }) => variables)),
    response: schemaOf(all.map(({ answer }) => answer)),
  }));
}

function streamOf(connections: [CapturedRequest, ...CapturedRequest[]], bodies: Bodies): Stream {
  const [{ url, type, id }] = connections;
  const messages = connections
    .flatMap((connection) => connection.messages ?? [])
    .map((message) => {
      const text = textOf(bodies.message(message));
      const value = maybeJson(text && withoutFraming(text)) ?? text;
      const name = message.binary
        ? 'binary'
        : message.event && message.event !== 'message'
          ? message.event
          : nameOf(value);
      return { direction: message.sent ? ('sent' as const) : ('received' as const), name, value };
    });
  return {
    origin: new URL(url).origin,
    kind: type === 'WebSocket' ? 'websocket' : 'events',
    path: pathOf(url),
    example: id,
    messages: groups(messages, ({ direction, name }) => `${direction} ${name}`).map((all) => {
      const [{ direction, name }] = all;
      return { direction, name, count: all.length, schema: schemaOf(all.map(({ value }) => value)) ?? {} };
    }),
  };
}

/** The kind that a message says it is of, in a field or as the first item of a list. */
function nameOf(value: unknown): string | undefined {
  const names: unknown[] = Array.isArray(value) ? [value[0]] : NAMING_FIELDS.map((field) => Object(value)[field]);
  return names.find((name): name is string => typeof name === 'string' && /^[a-z][a-z_.:/ -]{0,39}\d?$/i.test(name));
}
