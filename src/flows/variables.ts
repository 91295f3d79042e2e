/** Takes the secrets out of a step's words, and leaves the names of variables in their place. */
import { maskBody, maskHeaders, maskText, maskUrl } from '../core/secrets.ts';
import { MASK } from '../core/text.ts';
import type { Value, Variable } from './flow.ts';
import type { Entry, Word } from './journal.ts';

/** A shorter one would be found in words that only happen to be the same. */
const SHORTEST_SOUGHT = 4;

export class Variables {
  /** By the secret that each stands for. */
  readonly #names = new Map<string, string>();

  /** Knows every secret of the entries from the start, since one may be typed into a plain field first. */
  constructor(entries: Entry[]) {
    const words = entries.flatMap((entry) => entry.words);
    for (const { kind, value, was } of words)
      if (kind === 'variable' && typeof was === 'string' && was) this.#names.set(was, String(value));
    this.secrets = new Set([...this.#names.keys(), ...words.flatMap(secretIn)]);
  }

  readonly secrets: Set<string>;

  /** The word as the flow may hold it. */
  valueOf(command: string, { kind, label, flag, value: given }: Word): Value {
    const value = String(given);
    if (kind === 'variable') return { env: value };
    if (command === 'set headers' && !flag) return this.#parts(value, maskedHeaders(value));
    if ((kind === 'secret' && value) || (value.length >= SHORTEST_SOUGHT && this.secrets.has(value)))
      return this.#variable(value, label);
    // A mock's token is no use to the page but as a field that is there.
    if (command === 'intercept mock') return maskBody(value, 'text/plain');
    if (/^[a-z]+:\/\/\S+$/i.test(value)) return this.#parts(value, maskUrl(value));
    return this.#parts(value, /^(eval|wait js|storage .+)$/.test(command) ? maskText(value) : value);
  }

  #variable(secret: string, label = ''): Variable {
    this.secrets.add(secret);
    const env = this.#names.getOrInsertComputed(secret, () => {
      const words = label
        .normalize('NFKD')
        .replace(/([a-z])([A-Z])/g, '$1 $2')
        .match(/[a-z\d]+/gi) ?? ['secret'];
      const name = `FLOW_${words.slice(0, 4).join('_').toUpperCase()}`;
      const taken = new Set(this.#names.values());
      let free = name;
      for (let number = 2; taken.has(free); number++) free = `${name}_${number}`;
      return free;
    });
    return { env };
  }

  /** `value` with a variable wherever `masked` hides something, and wherever it has a known secret. */
  #parts(value: string, masked: string): Value {
    const hidden = [...this.secrets].reduce(hideSecret, masked);
    if (hidden === value) return value;
    const kept = hidden.split(MASK);
    const [, ...secrets] =
      new RegExp(`^${kept.map((each) => RegExp.escape(each)).join('(.+?)')}$`, 's').exec(value) ?? [];
    // Masking rewrote more than the secret, as it does in a nested URL.
    if (secrets.length === 0) return this.#variable(value);
    const parts = kept.flatMap((text, index) => {
      const secret = secrets[index];
      const label = /([\w-]+)\W*$/.exec(text.slice(-80).replace(/(Bearer|Basic) $/, ''))?.[1];
      return secret === undefined ? [text] : [text, this.#variable(secret, label)];
    });
    return parts.filter((part) => part !== '');
  }
}

/** A secret that is a plain word, such as `admin`, counts only as a whole value: in quotes, or after an equals sign. */
function hideSecret(text: string, secret: string): string {
  if (secret.length < SHORTEST_SOUGHT) return text;
  const pattern = RegExp.escape(secret);
  const isPlain = /^([a-z]+|\d+)$/i.test(secret);
  return text.replace(new RegExp(isPlain ? `(?<=['"\`=])${pattern}(?=$|['"\`&#])` : pattern, 'g'), MASK);
}

function secretIn({ kind, value }: Word): string[] {
  return kind === 'secret' && typeof value === 'string' && value ? [value] : [];
}

/** The JSON as it was typed, with the values of credential headers hidden. */
function maskedHeaders(json: string): string {
  if (!json.trimStart().startsWith('{')) return json;
  const headers = Object.entries(JSON.parse(json) as Record<string, unknown>).map(([name, value]) => [
    name,
    String(value),
  ]);
  const masked = maskHeaders(Object.fromEntries(headers));
  const hide = (text: string, [name = '', value]: string[]): string =>
    masked[name] === value ? text : text.replace(JSON.stringify(value), () => JSON.stringify(masked[name]));
  const hidden = headers.reduce(hide, json);
  // A value that was written with other escapes cannot be found, so nothing is kept.
  return hidden === json && headers.some(([name = '', value]) => masked[name] !== value) ? MASK : hidden;
}
