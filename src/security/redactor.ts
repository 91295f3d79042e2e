/** Hides secrets in whatever leaves: `pipeline/redact.ts` passes it every reply, and `store/command-files.ts` every file. */
import type { Settings } from '../config/flags.ts';
import { MASK } from '../base/text.ts';
import { keyedSpans, spansUnder, type TestOf } from './keyed-values.ts';
import { anyValue, builtInTest, looksGenerated, looksRandom, spellingsOf, type ValueTest } from './secret-keys.ts';
import { secrets } from './secrets.ts';
import { merged, type Span } from './span.ts';
import { tokenSpans } from './token-shapes.ts';

const MASKS = new Set([MASK, encodeURIComponent(MASK)]);

/** One command's view of the secrets. With `reveal` it hides only what a person typed. */
export class Redactor {
  /** How many values it has hidden. */
  count = 0;
  #longest = '';
  readonly #tests = new Map<string, ValueTest | undefined>();
  readonly #userKeys: Set<string>;

  /** `publicKeys` are a command's own fields that have a secret's name. */
  constructor(
    private readonly settings: Pick<Settings, 'reveal' | 'secretKey'> = {},
    private readonly publicKeys: string[] | 'all' = [],
  ) {
    this.#userKeys = new Set(
      settings.secretKey?.flatMap((keys) => keys.split(',')).map((key) => spellingsOf(key)[0] ?? ''),
    );
  }

  /** The same, even under `--reveal`: for what is kept, such as a flow or a failure's trace. */
  get strict(): Redactor {
    return new Redactor({ secretKey: this.settings.secretKey }, this.publicKeys);
  }

  get #showsAll(): boolean {
    return Boolean(this.settings.reveal) && secrets.withheld.isEmpty;
  }

  readonly #testOf: TestOf = (key) =>
    this.#tests.getOrInsertComputed(key, () => {
      if (this.publicKeys.includes(key)) return undefined;
      const spellings = spellingsOf(key);
      if (spellings.some((each) => each && this.#userKeys.has(each))) return anyValue;
      const test = builtInTest(key);
      const typed = secrets.byField.get(spellings[0] as string);
      return typed ? (value) => typed.has(value) || typed.has(unescape(value)) || (test?.(value) ?? false) : test;
    });

  /** Where the secrets are, in order. `key` is the one that the whole text stands under. */
  spans(text: string, key?: string): Span[] {
    const withheld = secrets.withheld.spans(text, Boolean(this.settings.reveal));
    if (this.settings.reveal) return merged(withheld);
    const whole = key ? spansUnder(key, { start: 0, end: text.length, text }, this.#testOf) : [];
    const keyed = this.publicKeys === 'all' ? [] : keyedSpans(text, this.#testOf);
    const all = [...withheld, ...whole, ...secrets.known.spans(text), ...tokenSpans(text), ...keyed];
    return merged(all).filter(({ start, end }) => !MASKS.has(text.slice(start, end)));
  }

  text(text: string, key?: string): string {
    // A result's text is often the very string that its data held.
    if (text === this.#longest && key === undefined) return text;
    const spans = this.spans(text, key);
    let result = '';
    let copied = 0;
    for (const { start, end, quote = '' } of spans) {
      result += text.slice(copied, start) + quote + MASK + quote;
      copied = end;
    }
    this.count += spans.length;
    result += text.slice(copied);
    if (result.length > this.#longest.length) this.#longest = result;
    return result;
  }

  /** The same bytes, unless they hold a secret. */
  bytes(bytes: Uint8Array, isBinary?: boolean): Uint8Array {
    if (this.#showsAll) return bytes;
    const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');
    // A multipart form is text around its files.
    if (!(isBinary ?? (text.includes('\0') && !text.startsWith('--')))) {
      const redacted = this.text(text);
      return redacted === text ? bytes : Buffer.from(redacted, 'latin1');
    }
    // In binary data a short key turns up by chance, and offsets must stay as they are.
    const copy = Buffer.from(bytes);
    const known = this.settings.reveal ? [] : [...secrets.known.spans(text), ...tokenSpans(text)];
    for (const { start, end } of merged([...secrets.withheld.spans(text, false), ...known])) {
      copy.fill('*', start, end);
      this.count++;
    }
    return copy;
  }

  /** A copy of plain data. A value also counts under its key, under the `name` of a pair, and in a cookie that is HttpOnly or holds a token. */
  data<T>(value: T, key?: string): T {
    if (this.#showsAll) return value;
    if (typeof value === 'string') return this.text(value, key) as T;
    if (typeof value === 'number') return key && this.text(`${value}`, key) === MASK ? (MASK as T) : value;
    if (Array.isArray(value))
      return value.map((item: unknown, index) => this.data(item, keyInList(value, index) ?? key)) as T;
    if (typeof value !== 'object' || value === null) return value;
    if ('toJSON' in value) return this.data(JSON.parse(JSON.stringify(value)) as T, key);
    const { name, httpOnly } = value as { name?: unknown; httpOnly?: unknown };
    const hidesValue =
      !this.settings.reveal &&
      'value' in value &&
      (httpOnly === true || (httpOnly === false && looksRandom(String(value.value))));
    if (hidesValue) this.count++;
    const entries = Object.entries(value).map(([own, field]) => [
      // A plain word is the name of a field, whatever password it may equal.
      /^[a-z_]+$/i.test(own) ? own : this.text(own),
      own === 'value' && hidesValue ? MASK : this.data(field, own === 'value' && typeof name === 'string' ? name : own),
    ]);
    return Object.fromEntries(entries) as T;
  }
}

/** In `console.log('token', value)` one item names the next. */
function keyInList(list: unknown[], index: number): string | undefined {
  const [previous, item] = [list[index - 1], list[index]];
  return typeof previous === 'string' &&
    typeof item === 'string' &&
    builtInTest(previous.slice(-64)) &&
    looksGenerated(item)
    ? previous
    : undefined;
}
