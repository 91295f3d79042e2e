/** Finds remembered secrets in any text, in every encoding that a page or a file format gives them. */
import { oneLine } from '../base/text.ts';
import type { Span } from './span.ts';

/** The shortest value that is sought, and the least that a cut text must show of one. */
export const MIN_LENGTH = 6;

const MAX_VALUES = 4000;
const HASH_MASK = (1 << 18) - 1;

const jsonEscaped = (text: string): string => JSON.stringify(text).slice(1, -1);
const unicodeEscaped = (pattern: RegExp, upper: boolean) => (text: string) =>
  jsonEscaped(text).replace(pattern, (character) => {
    const hex = character.charCodeAt(0).toString(16).padStart(4, '0');
    return `\\u${upper ? hex.toUpperCase() : hex}`;
  });
const ENCODINGS: ((text: string) => string)[] = [
  jsonEscaped,
  // As Python, V8's heap snapshots, Go and PHP write JSON.
  unicodeEscaped(/[^ -~]/g, false),
  unicodeEscaped(/[^ -~]/g, true),
  unicodeEscaped(/[<>&]/g, false),
  (text) => unicodeEscaped(/[^ -~]/g, false)(text).replaceAll('/', '\\/'),
  encodeURIComponent,
  encodeURI,
  (text) => new URLSearchParams({ _: text }).toString().slice(2),
  // As Chrome writes an address whose query was not encoded.
  (text) => text.replace(/[^!#-&(-;=?-~]+/g, (run) => encodeURIComponent(run).replaceAll("'", '%27')),
  Bun.escapeHTML,
  // As `innerHTML` writes text, and attributes.
  (text) => Bun.escapeHTML(text).replaceAll('&#x27;', "'").replaceAll('&quot;', '"'),
  (text) => Bun.escapeHTML(text).replaceAll('&#x27;', "'"),
  oneLine,
];

/** The characters that the value alone decides, for each of the three places where it may start in a group of bytes. */
function base64Forms(value: string): string[] {
  const bytes = Buffer.from(value);
  return [0, 1, 2].flatMap((lead) => {
    const encoded = Buffer.concat([Buffer.alloc(lead), bytes]).toString('base64');
    const own = encoded.slice(Math.ceil((lead * 4) / 3), Math.floor(((lead + bytes.length) * 4) / 3));
    return [own, encodeURIComponent(own), own.replaceAll('+', '-').replaceAll('/', '_')];
  });
}

/** Encodings nest: JSON in a form, in a HAR file's JSON. */
function formsOf(value: string): Set<string> {
  const forms = new Set([value]);
  const addLayer = (encodings: typeof ENCODINGS): void => {
    for (const form of Array.from(forms)) for (const encode of encodings) forms.add(encode(form));
  };
  for (const encodings of [[jsonEscaped], [jsonEscaped], ENCODINGS, ENCODINGS, [jsonEscaped], [jsonEscaped]])
    addLayer(encodings);
  // Bodies and large files are read as Latin-1.
  for (const form of Array.from(forms)) forms.add(Buffer.from(form).toString('latin1'));
  for (const form of [value, jsonEscaped(value)].flatMap(base64Forms)) forms.add(form);
  return forms;
}

/** Three bits of each character, so it depends on the last `MIN_LENGTH` of them only. */
const roll = (hash: number, code: number): number => ((hash << 3) ^ code) & HASH_MASK;

function hashOf(part: string): number {
  let hash = 0;
  for (let index = 0; index < MIN_LENGTH; index++) hash = roll(hash, part.charCodeAt(index));
  return hash;
}

/** One pass over the text, however many values there are: a site that rotates its cookies makes thousands. */
export class KnownValues {
  readonly #values = new Map<string, { lasting: boolean }>();
  readonly #byHead = new Map<number, string[]>();
  readonly #byTail = new Map<number, string[]>();
  readonly #hashes = new Uint8Array(HASH_MASK + 1);

  get isEmpty(): boolean {
    return this.#values.size === 0;
  }

  /** Past the limit the oldest half goes, but for the `lasting` ones. */
  add(value: string, lasting: boolean): void {
    if (this.#values.has(value)) return;
    this.#values.set(value, { lasting });
    this.#index(value);
    if (this.#values.size % MAX_VALUES > 0) return;
    const expiring = [...this.#values].filter(([, each]) => !each.lasting);
    for (const [old] of expiring.slice(0, MAX_VALUES / 2)) this.#values.delete(old);
    for (const index of [this.#byHead, this.#byTail]) index.clear();
    this.#hashes.fill(0);
    for (const kept of this.#values.keys()) this.#index(kept);
  }

  #index(value: string): void {
    for (const form of formsOf(value.toWellFormed())) {
      if (form.length < MIN_LENGTH) continue;
      const [head, tail] = [hashOf(form), hashOf(form.slice(-MIN_LENGTH))];
      this.#byHead.getOrInsert(head, []).push(form);
      this.#byTail.getOrInsert(tail, []).push(form);
      this.#hashes[head] = this.#hashes[tail] = 1;
    }
  }

  /** A value counts where it is whole, and where an ellipsis has cut off its end or its start. */
  spans(text: string): Span[] {
    const spans: Span[] = [];
    if (this.isEmpty) return spans;
    const hashes = this.#hashes;
    for (let hash = 0, end = 1; end <= text.length; end++) {
      hash = roll(hash, text.charCodeAt(end - 1));
      if (hashes[hash] === 0 || end < MIN_LENGTH) continue;
      const start = end - MIN_LENGTH;
      for (const form of this.#byHead.get(hash) ?? []) {
        let length = 0;
        while (length < form.length && text.charCodeAt(start + length) === form.charCodeAt(length)) length++;
        if (length === form.length) spans.push(...wholeValue(text, start, form));
        else if (isCut(length, text[start + length])) spans.push({ start, end: start + length });
      }
      for (const form of this.#byTail.get(hash) ?? []) {
        let length = 0;
        while (text.charCodeAt(end - length - 1) === form.charCodeAt(form.length - length - 1)) length++;
        if (isCut(length, text[end - length - 1])) spans.push({ start: end - length, end });
      }
    }
    return spans;
  }
}

const isCut = (length: number, next: string | undefined): boolean => next === '…' && length >= MIN_LENGTH;

/** Digits count only as a whole number, and one that is a JSON value must stay valid JSON. */
function wholeValue(text: string, start: number, form: string): Span[] {
  const end = start + form.length;
  if (!/^\d+$/.test(form)) return [{ start, end }];
  const before = text.slice(Math.max(0, start - 12), start);
  if (/(?<!%[\dA-F]?)\d\.?$/.test(before) || /^\.?\d/.test(text.slice(end, end + 2))) return [];
  return [{ start, end, quote: /(\\*"):\s?$/.exec(before)?.[1] }];
}
