/** The shape of a body as a flat list of fields, which reads well in a diff, and the differences between two. */
import { isIdSegment } from '../network/api/paths.ts';
import { inferSchema, type JsonSchema } from '../network/api/shape.ts';
import type { Fields } from './flow.ts';

/** An object with more keys than this is a dictionary, whose keys are data. */
const MAX_KEYS = 200;
const ROOT = '$';
const LAST_STEP = /(\.[\w$@-]+|\.\*|\[\]|\["(?:[^"\\]|\\.)*"\])$/;

export function fieldsOf(value: unknown): Fields {
  const types = new Map<string, Set<string>>();
  const visit = (schema: JsonSchema, path: string): void => {
    const { type = [], anyOf = [], items, additionalProperties, properties = {} } = schema;
    const own = types.getOrInsertComputed(path, () => new Set());
    for (const each of [type].flat()) own.add(each === 'integer' ? 'number' : each);
    for (const option of anyOf) visit(option, path);
    if (items) visit(items, `${path}[]`);
    if (additionalProperties) visit(additionalProperties, `${path}.*`);
    const entries = Object.entries(properties);
    if (entries.length <= MAX_KEYS) for (const [key, each] of entries) visit(each, childPath(path, key));
  };
  visit(inferSchema([value]), ROOT);
  return sorted([...types].map(([path, own]) => [path, typeText(own)]));
}

/** For a query or a form, where every value is text. */
export function fieldsNamed(kind: string, names: Iterable<string>): Fields {
  const paths = [...names].slice(0, MAX_KEYS).map((name) => childPath(ROOT, name.replace(/\[\d+\]/g, '[]')));
  return sorted([[ROOT, kind], ...paths.map((path): [string, string] => [path, 'string'])]);
}

function childPath(path: string, key: string): string {
  if (isIdSegment(key)) return `${path}.*`;
  return /^[\w$@-]+$/.test(key) ? `${path}.${key}` : `${path}[${JSON.stringify(key)}]`;
}

function sorted(entries: [string, string][]): Fields {
  return Object.fromEntries(entries.toSorted(([a], [b]) => (a < b ? -1 : 1)));
}

const typeText = (types: Iterable<string>): string => [...new Set(types)].toSorted().join('|');
const typesOf = (text = ''): string[] => text.replace('?', '').split('|').filter(Boolean);
const isOptional = (text: string): boolean => text.endsWith('?');

/** The fields of several bodies together. A body that could not be read says nothing. */
export function mergeFields(all: (Fields | undefined)[]): Fields | undefined {
  const known = all.filter((each) => each !== undefined);
  if (known.length < 2) return known[0];
  const paths = new Set(known.flatMap((each) => Object.keys(each)));
  return sorted(
    [...paths].map((path) => {
      const texts = known.map((each) => each[path]);
      const optional = texts.some((text) => text === undefined || isOptional(text));
      return [path, typeText(texts.flatMap(typesOf)) + (optional ? '?' : '')];
    }),
  );
}

interface FieldChange {
  /** `orders[].qty`, or empty for the body as a whole. */
  field: string;
  was?: string;
  now?: string;
}

/** With `sampled`, either side may have seen only some of the bodies, so what comes and goes does not count. */
export function changedFields(before: Fields, after: Fields, sampled = false): FieldChange[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((path): FieldChange[] => {
    const [was, now] = [before[path], after[path]];
    const change = { field: path.replace(/^\$\.?/, ''), was: was?.replace('?', ''), now: now?.replace('?', '') };
    if (was !== undefined && now !== undefined) return sameType(was, now, sampled) ? [] : [change];
    if (sampled && isOptional(was ?? now ?? '')) return [];
    // An empty list says nothing of its items, and the fields of what is itself gone need not be reported.
    const [step = ''] = LAST_STEP.exec(path) ?? [];
    const parent = path.slice(0, -step.length);
    const [holder, otherHolder] = [before[parent], after[parent]].map(typesOf) as [string[], string[]];
    const comparable = holder.some((type) => /^(object|form|query)$/.test(type) && otherHolder.includes(type));
    return comparable && step !== '[]' && step !== '.*' ? [change] : [];
  });
}

/** A field that is null in some items is no other field for that. */
function sameType(was: string, now: string, sampled: boolean): boolean {
  const [a, b] = [was, now].map(typesOf) as [string[], string[]];
  if (sampled && a.some((type) => b.includes(type))) return true;
  const solid = (types: string[]): string => typeText(types.filter((type) => type !== 'null'));
  return solid(a) === solid(b) || (a.includes('null') && b.includes('null') && (!solid(a) || !solid(b)));
}
