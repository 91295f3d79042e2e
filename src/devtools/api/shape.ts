/** The JSON Schema that a set of JSON values have in common, and a short way to write it. */
import { createCompoundSchema } from 'genson-js';
import { isIdSegment } from './paths.ts';

export interface JsonSchema {
  type?: string | string[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  /** For an object that is keyed by ids. */
  additionalProperties?: JsonSchema;
  items?: JsonSchema;
  anyOf?: JsonSchema[];
}

/** Deeper than this, an object or an array is described as just that. */
const DEEPEST = 24;
/** Stands for every key of an object that is keyed by ids. */
const ANY_KEY = '*';
/** Put before each real key, so that none is `*` or `__proto__` to the library. */
const KEY_MARK = '.';

/** Every sample validates against the result. A field that some sample lacks is not `required`. */
export function inferSchema(samples: unknown[]): JsonSchema {
  if (samples.length === 0) return {};
  return tidy(createCompoundSchema(oneOfEachShape(samples, DEEPEST)) as JsonSchema);
}

/** A small value of the same shape. The library makes a schema for every item, which a long list cannot afford. */
function prepare(value: unknown, depth: number): unknown {
  if (typeof value === 'number') return Number.isInteger(value) ? 0 : 0.5;
  if (typeof value === 'string') return '';
  if (typeof value === 'boolean') return true;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return depth === 0 ? [] : oneOfEachShape(value, depth - 1);
  const entries = depth === 0 ? [] : Object.entries(value);
  if (entries.length > 0 && entries.every(([key]) => isIdSegment(key)))
    return { [ANY_KEY]: oneOfEachShape(Object.values(value), depth - 1) };
  return Object.fromEntries(entries.map(([key, each]) => [KEY_MARK + key, prepare(each, depth - 1)]));
}

function oneOfEachShape(values: unknown[], depth: number): unknown[] {
  const shapes = new Map<string, unknown>();
  for (const value of values) {
    const prepared = prepare(value, depth);
    shapes.getOrInsert(JSON.stringify(prepared), prepared);
  }
  return [...shapes.values()];
}

function tidy({ type, properties, required, items, anyOf }: JsonSchema): JsonSchema {
  if (anyOf) return { anyOf: anyOf.map(tidy) };
  const schema: JsonSchema = { type };
  const { [ANY_KEY]: byId, ...named } = properties ?? {};
  const fields = Object.entries(named).map(([key, each]) => [key.slice(1), tidy(each)] as const);
  if (items) schema.items = tidy(items);
  if (fields.length > 0) schema.properties = Object.fromEntries(fields);
  const always = required?.filter((key) => key !== ANY_KEY).map((key) => key.slice(1));
  if (always?.length) schema.required = always;
  // Where other samples name their fields, one of those names may be an id too, so nothing is said of the rest.
  if (byId?.items && fields.length === 0) schema.additionalProperties = tidy(byId.items);
  for (const [key] of byId ? fields : []) if (isIdSegment(key)) delete schema.properties?.[key];
  return schema;
}

/** `{id: integer, note?: string | null, tags: string[]}` */
export function shapeText(schema: JsonSchema): string {
  const { type = 'unknown', properties, required = [], additionalProperties, items, anyOf } = schema;
  if (anyOf || Array.isArray(type)) {
    const options = anyOf?.map(shapeText) ?? [type].flat();
    return options.toSorted((a, b) => Number(a === 'null') - Number(b === 'null')).join(' | ');
  }
  if (type === 'array') {
    if (!items) return '[]';
    return items.anyOf || Array.isArray(items.type) ? `(${shapeText(items)})[]` : `${shapeText(items)}[]`;
  }
  if (additionalProperties) return `{[id]: ${shapeText(additionalProperties)}}`;
  if (type !== 'object') return type;
  const fields = Object.entries(properties ?? {}).map(([key, each]) => {
    const name = /^[\w$@-]+$/.test(key) ? key : JSON.stringify(key);
    return `${name}${required.includes(key) ? '' : '?'}: ${shapeText(each)}`;
  });
  return `{${fields.join(', ')}}`;
}
