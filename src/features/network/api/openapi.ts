/** A page's calls as an OpenAPI 3.1 document. */
import { STATUS_CODES } from 'node:http';
import { endpointOf, groups, type Endpoint, type Parameter } from './analysis.ts';
import { schemeText } from './analysis-text.ts';
import type { AuthScheme, Sample } from './samples.ts';
import type { JsonSchema } from './shape.ts';

const METHODS = /^(GET|PUT|POST|DELETE|OPTIONS|HEAD|PATCH|TRACE)$/;
const KEYWORDS = ['$ref', '$id', '$anchor', '$dynamicRef', '$dynamicAnchor'];

/** The document as JSON. */
export function openApi(samples: Sample[]): string {
  return JSON.stringify(documentOf(samples), withoutKeywords, 2);
}

/** OpenAPI has one operation for a method and a path, so hosts that share those share a merged one. */
function documentOf(all: Sample[]): object {
  const samples = all.filter(({ request }) => METHODS.test(request.method));
  const servers = serversOf(samples);
  const paths: Record<string, Record<string, object>> = {};
  for (const same of groups(samples, ({ request, path }) => `${request.method} ${path.template}`)) {
    const endpoint = endpointOf(same);
    const operation = { ...operationOf(endpoint, same), servers: servers.length > 1 ? serversOf(same) : undefined };
    (paths[endpoint.path] ??= {})[endpoint.method.toLowerCase()] = operation;
  }
  const schemes = samples.flatMap(({ auth }) => auth);
  return {
    openapi: '3.1.0',
    info: { title: `API of ${samples[0]?.url.host}`, description: 'Inferred from observed requests.', version: '0' },
    servers,
    paths,
    components: { securitySchemes: Object.fromEntries(schemes.map((scheme) => [schemeName(scheme), scheme])) },
  };
}

/** A field may be called `$ref`, but OpenAPI's tools follow that key wherever it is, so such a field goes by a pattern. */
function withoutKeywords(_: string, value: unknown): unknown {
  const { type, properties } = Object(value) as JsonSchema;
  const keywords = type === 'object' && properties ? KEYWORDS.filter((name) => name in properties) : [];
  if (keywords.length === 0) return value;
  const fields = Object.entries(properties ?? {});
  return {
    ...(value as JsonSchema),
    properties: Object.fromEntries(fields.filter(([name]) => !keywords.includes(name))),
    patternProperties: Object.fromEntries(keywords.map((name) => [`^\\${name}$`, properties?.[name]])),
  };
}

/** The busiest first. */
function serversOf(samples: Sample[]): { url: string }[] {
  const byOrigin = groups(samples, ({ url }) => url.origin).sort((a, b) => b.length - a.length);
  return byOrigin.map(([{ url }]) => ({ url: url.origin }));
}

function operationOf(endpoint: Endpoint, samples: Sample[]): object {
  const { pathParameters, queryParameters, request, responses, auth, graphql } = endpoint;
  const isKey = ({ name }: Parameter): boolean =>
    auth.flat().some((scheme) => scheme.type === 'apiKey' && scheme.in === 'query' && scheme.name === name);
  const parameters = [
    ...pathParameters.map((parameter) => ({ ...parameter, in: 'path' })),
    ...queryParameters.filter((parameter) => !isKey(parameter)).map((parameter) => ({ ...parameter, in: 'query' })),
  ];
  const answers = Object.entries(responses).filter(([status]) => /^[1-5]\d\d$/.test(status));
  return {
    description: graphql && `GraphQL: ${graphql.map(({ operation }) => operation).join(', ')}`,
    parameters: parameters.length > 0 ? parameters : undefined,
    requestBody: request && { required: samples.every(({ sent }) => sent), content: request },
    responses:
      answers.length > 0
        ? Object.fromEntries(
            answers.map(([status, content]) => [status, { description: STATUS_CODES[status] ?? status, content }]),
          )
        : undefined,
    security: auth.some((way) => way.length > 0)
      ? auth.map((way) => Object.fromEntries(way.map((scheme) => [schemeName(scheme), []])))
      : undefined,
  };
}

function schemeName(scheme: AuthScheme): string {
  return schemeText(scheme).replace(/[^\w.-]/g, '_');
}
