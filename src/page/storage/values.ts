/** IndexedDB values that JSON cannot hold, in the tagged form of Playwright's state files. `blob` and `key` are ours. */

/** The message says what the value is. */
export class Unsaveable extends Error {}

const MAX_DEPTH = 100;
const CONSTANTS = new Map<string, unknown>([
  ['undefined', undefined],
  ['null', null],
  ['NaN', NaN],
  ['Infinity', Infinity],
  ['-Infinity', -Infinity],
  ['-0', -0],
]);
const VIEWS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};

type Container = 'a' | 'o' | 's' | 'm';
const CONTAINERS: Container[] = ['a', 'o', 's', 'm'];

interface Tagged extends Partial<Record<'a' | 's', unknown[]> & Record<'o' | 'm', { k: unknown; v: unknown }[]>> {
  id?: number;
  ref?: number;
  v?: string;
  bi?: string;
  d?: string | null;
  r?: { p: string; f: string };
  e?: { n: string; m: string; s?: string };
  ab?: { b: string };
  ta?: { b: string; k: keyof typeof VIEWS };
  blob?: { b: string; type: string; name?: string; lastModified?: number };
  key?: { jwk: JsonWebKey; algorithm: unknown; usages: KeyUsage[] };
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** Whether it comes back from JSON as it was. */
export function isPlainJson(value: unknown, seen = new Set<unknown>(), depth = 0): boolean {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  if (typeof value === 'string' || typeof value === 'boolean' || value === null) return true;
  if (seen.has(value) || depth > MAX_DEPTH) return false;
  seen.add(value);
  const children = Array.isArray(value) ? [...value] : isRecord(value) && Object.values(value);
  return children && children.every((child) => isPlainJson(child, seen, depth + 1));
}

export async function encode(value: unknown, ids = new Map<unknown, number>(), depth = 0): Promise<unknown> {
  for (const [v, constant] of CONSTANTS) if (Object.is(value, constant)) return { v };
  if (typeof value === 'bigint') return { bi: String(value) };
  if (typeof value !== 'object') return value;
  if (ids.has(value)) return { ref: ids.get(value) };
  if (depth > MAX_DEPTH) throw new Unsaveable(`nested over ${MAX_DEPTH} levels deep`);

  const [tag, parts] = partsOf(value) ?? [];
  if (!tag || !parts) return encodeLeaf(value as object);
  const id = ids.size + 1;
  ids.set(value, id);
  const encoded: unknown[] = [];
  for (const part of parts) encoded.push(await encode(part, ids, depth + 1));
  return { [tag]: tag === 'a' || tag === 's' ? encoded : pairs(encoded).map(([k, v]) => ({ k, v })), id };
}

/** A container's kind and its members, with keys and values in turn. */
function partsOf(value: unknown): [Container, unknown[]] | undefined {
  if (Array.isArray(value)) return ['a', value];
  if (value instanceof Set) return ['s', [...value]];
  if (value instanceof Map) return ['m', [...value].flat()];
  return isRecord(value) ? ['o', Object.entries(value).flat()] : undefined;
}

function pairs(parts: unknown[]): [unknown, unknown][] {
  return Array.from({ length: parts.length / 2 }, (_, index) => [parts[2 * index], parts[2 * index + 1]]);
}

async function encodeLeaf(value: object): Promise<Tagged> {
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof Error) return { e: { n: value.name, m: value.message, s: value.stack } };
  if (value instanceof ArrayBuffer) return { ab: { b: new Uint8Array(value).toBase64() } };
  for (const [k, View] of Object.entries(VIEWS)) {
    if (!(value instanceof View)) continue;
    const b = new Uint8Array(value.buffer, value.byteOffset, value.byteLength).toBase64();
    return { ta: { b, k: k as keyof typeof VIEWS } };
  }
  if (value instanceof Blob) {
    const { type, name, lastModified } = value as File;
    return { blob: { b: new Uint8Array(await value.arrayBuffer()).toBase64(), type, name, lastModified } };
  }
  const kind = value.constructor.name;
  if (kind !== 'CryptoKey') throw new Unsaveable(`a ${kind}`);
  const { extractable, algorithm, usages } = value as CryptoKey;
  if (!extractable) throw new Unsaveable('a key that the site made unextractable');
  const jwk = await crypto.subtle.exportKey('jwk', value as CryptoKey);
  return { key: { jwk, algorithm: await encode(algorithm), usages } };
}

/** Playwright writes a container as `{o: [{k, v}], id}` or, numbered in the order met, as `['o', k, v]`. */
function containerOf(encoded: Tagged | unknown[]): { tag?: unknown; parts: unknown[]; id?: number } {
  if (Array.isArray(encoded)) return { tag: encoded[0], parts: encoded.slice(1) };
  const tag = CONTAINERS.find((each) => each in encoded);
  const parts = encoded.a ?? encoded.s ?? (encoded.o ?? encoded.m ?? []).flatMap(({ k, v }) => [k, v]);
  return { tag, parts, id: encoded.id };
}

export async function decode(encoded: unknown, known = new Map<number, unknown>()): Promise<unknown> {
  if (typeof encoded !== 'object' || encoded === null) return encoded;
  const { tag, parts, id = known.size + 1 } = containerOf(encoded);
  if (!tag) return decodeLeaf(encoded, known);

  const container = tag === 'a' ? [] : tag === 's' ? new Set() : tag === 'm' ? new Map() : {};
  known.set(id, container);
  const members: unknown[] = [];
  for (const part of parts) members.push(await decode(part, known));
  if (Array.isArray(container)) for (const member of members) container.push(member);
  else if (container instanceof Set) for (const member of members) container.add(member);
  else if (container instanceof Map) for (const [key, value] of pairs(members)) container.set(key, value);
  // Not an assignment, which would take a key named __proto__ for the prototype.
  else
    for (const [key, value] of pairs(members))
      Object.defineProperty(container, String(key), { value, enumerable: true });
  return container;
}

async function decodeLeaf(
  { ref, v, bi, d, r, e, ab, ta, blob, key }: Tagged,
  known: Map<number, unknown>,
): Promise<unknown> {
  if (ref !== undefined) return known.get(ref);
  if (v !== undefined) return CONSTANTS.get(v);
  if (bi !== undefined) return BigInt(bi);
  if (d !== undefined) return new Date(d ?? NaN);
  if (r) return new RegExp(r.p, r.f);
  if (e) return Object.assign(new Error(e.m), { name: e.n, stack: e.s });
  if (ab) return Uint8Array.fromBase64(ab.b).buffer;
  if (ta) return new VIEWS[ta.k](Uint8Array.fromBase64(ta.b).buffer);
  if (blob) {
    const bytes = [Uint8Array.fromBase64(blob.b)];
    return blob.name === undefined ? new Blob(bytes, blob) : new File(bytes, blob.name, blob);
  }
  if (key) return crypto.subtle.importKey('jwk', key.jwk, (await decode(key.algorithm)) as Algorithm, true, key.usages);
  throw new Error('a record has a value of an unknown kind');
}
