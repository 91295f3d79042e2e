/** An analysis as people read it. */
import { oneLine, truncate } from '../../../base/text.ts';
import type { Analysis, Contents, Endpoint, Stream } from './analysis.ts';
import type { AuthScheme } from './samples.ts';
import { shapeText, type JsonSchema } from './shape.ts';

const MAX_SHAPE_LENGTH = 1500;

export function analysisText({ endpoints, streams }: Analysis): string {
  const origins = new Set([...endpoints, ...streams].map(({ origin }) => origin));
  const lines = [...origins].flatMap((origin) => {
    const own = endpoints.filter((each) => each.origin === origin);
    const ways = new Set(own.map(authText));
    const [shared] = ways.size === 1 ? ways : [];
    return [
      shared ? `${origin}  auth: ${shared}` : origin,
      ...own.flatMap((endpoint) => endpointLines(endpoint, !shared)),
      ...streams.filter((each) => each.origin === origin).flatMap(streamLines),
    ];
  });
  return lines.join('\n');
}

export function schemeText(scheme: AuthScheme): string {
  return scheme.type === 'http'
    ? scheme.scheme.replace(/^./, (first) => first.toUpperCase())
    : `${scheme.in} ${scheme.name}`;
}

function authText({ auth }: Endpoint): string {
  return auth.some((way) => way.length > 0)
    ? auth.map((way) => way.map(schemeText).join(' + ') || 'none').join(' or ')
    : '';
}

function endpointLines(endpoint: Endpoint, withAuth: boolean): string[] {
  const { method, path, count, example, queryParameters, request, responses, graphql } = endpoint;
  const query = queryParameters.map(({ name, required, schema }) => `${name}${required ? '' : '?'}: ${shape(schema)}`);
  const facts = [
    withAuth && authText(endpoint) && `auth: ${authText(endpoint)}`,
    query.length > 0 && `query {${query.join(', ')}}`,
    !graphql && request && `body ${contentsText(request)}`,
    ...(graphql ?? []).map(({ operation, count: calls, variables, response }) => {
      return `${operation}${times(calls)}${variables ? ` ${shape(variables)}` : ''}${response ? ` → ${shape(response)}` : ''}`;
    }),
    ...Object.entries(responses)
      .filter(([status]) => !graphql || status !== '200')
      .map(([status, contents]) => `${status} ${contentsText(contents)}`),
  ];
  return [
    `${method} ${path}${times(count)} (${example})`,
    ...facts.flatMap((fact) => (fact ? `  ${oneLine(fact)}` : [])),
  ];
}

function streamLines({ kind, path, example, messages }: Stream): string[] {
  return [
    `${kind === 'websocket' ? 'WS' : 'SSE'} ${path} (${example})`,
    ...messages.map(({ direction, name, count, schema }) => {
      return `  ${oneLine(`${direction} ${name ?? ''}${times(count)} ${schema.type || schema.anyOf ? shape(schema) : ''}`)}`;
    }),
  ];
}

function contentsText(contents: Contents): string {
  return Object.entries(contents)
    .map(([type, { schema }]) => (schema ? `${type.includes('json') ? '' : `${type} `}${shape(schema)}` : type))
    .join(' or ');
}

function shape(schema: JsonSchema): string {
  return truncate(shapeText(schema), MAX_SHAPE_LENGTH);
}

function times(count: number): string {
  return count > 1 ? ` ×${count}` : '';
}
