/** The JSON Schema that a set of JSON values have in common, and a short way to write it. */
import { isIdSegment } from './paths.ts';

export interface JsonSchema {
  type?: string | string[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  /** For a map: an object that is keyed by ids, or by a great many words. */
  additionalProperties?: JsonSchema;
  items?: JsonSchema;
  anyOf?: JsonSchema[];
}

/** Deeper than this, an object or an array is described as just that. */
const MAX_DEPTH = 24;
/** An object with more keys than this is a map if its values are of one type, and with ten times more in any case. */
const MAX_FIELDS = 200;
const SCALARS = ['null', 'boolean', 'integer', 'number', 'string'];

/** Every sample validates against the result. A field that some sample lacks is not `required`. */
export function inferSchema(samples: unknown[], depth = MAX_DEPTH): JsonSchema {
  const byType = Map.groupBy(samples, typeOf);
  const scalars = SCALARS.filter((type) => byType.has(type) && !(type === 'integer' && byType.has('number')));
  const [arrays, objects] = [byType.get('array'), byType.get('object')];
  const options: JsonSchema[] = [];
  if (scalars.length > 0) options.push({ type: scalars.length > 1 ? scalars : scalars[0] });
  if (arrays) options.push(arraySchema(depth > 0 ? arrays.flat() : [], depth - 1));
  if (objects) options.push(objectSchema(depth > 0 ? (objects as object[]) : [], depth - 1));
  return options.length > 1 ? { anyOf: options } : (options[0] ?? {});
}

function typeOf(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : Number.isInteger(value) ? 'integer' : typeof value;
}

function arraySchema(items: unknown[], depth: number): JsonSchema {
  return items.length > 0 ? { type: 'array', items: inferSchema(items, depth) } : { type: 'array' };
}

function objectSchema(objects: object[], depth: number): JsonSchema {
  const byKey = new Map<string, unknown[]>();
  for (const object of objects)
    for (const [key, value] of Object.entries(object)) byKey.getOrInsertComputed(key, () => []).push(value);
  const isNamed = namedKeys(objects, byKey);
  const fields = [...byKey].filter(([key]) => isNamed(key));
  const others = [...byKey].flatMap(([key, values]) => (isNamed(key) ? [] : values));
  const required = fields.flatMap(([key, values]) => (values.length === objects.length ? key : []));
  const schema: JsonSchema = { type: 'object' };
  if (fields.length > 0)
    schema.properties = Object.fromEntries(fields.map(([key, values]) => [key, inferSchema(values, depth)]));
  if (required.length > 0) schema.required = required;
  if (others.length > 0) schema.additionalProperties = inferSchema(others, depth);
  return schema;
}

/** The test that tells the names of fields from the keys of a map. */
function namedKeys(objects: object[], byKey: Map<string, unknown[]>): (key: string) => boolean {
  const isUniform = (): boolean => new Set([...byKey.values()].flat().map((value) => typeof value)).size === 1;
  if (byKey.size > MAX_FIELDS * 10 || (byKey.size > MAX_FIELDS && isUniform())) return () => false;
  const ids = new Set(byKey.keys().filter(isIdSegment));
  const isKeyedByIds = (keys: string[]): boolean => keys.length > 0 && keys.every((key) => ids.has(key));
  const hasMap = ids.size > 0 && objects.some((object) => isKeyedByIds(Object.keys(object)));
  return (key) => !hasMap || !ids.has(key);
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
  if (type !== 'object') return type;
  const always = new Set(required);
  const fields = Object.entries(properties ?? {}).map(([key, each]) => {
    const name = /^[\w$@-]+$/.test(key) ? key : JSON.stringify(key);
    return `${name}${always.has(key) ? '' : '?'}: ${shapeText(each)}`;
  });
  if (additionalProperties) fields.push(`[id]: ${shapeText(additionalProperties)}`);
  return `{${fields.join(', ')}}`;
}
