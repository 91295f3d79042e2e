/**
 * Finds the values that stand under a secret's key, in text of any syntax: JSON, code, forms, addresses, headers and
 * markup, escaped to any depth and cut off anywhere. A span never takes in a delimiter, so JSON and code stay valid.
 */
import { looksGenerated, looksRandom, type ValueTest } from './secret-keys.ts';
import type { Span } from './span.ts';

export type TestOf = (key: string) => ValueTest | undefined;

const MAX_KEY = 64;
const MAX_VALUE = 8192;
/** How far apart the two halves of `{"name":"password","value":…}` may be. */
const MAX_PAIR_GAP = 300;

const QUOTE = String.raw`\\{0,15}["'\x60]|\\{1,8}u002[27]|&(?:amp;)?(?:quot|apos|#0?3[49]|#x2[27]);|%2[27]`;
/** After a quote a comma makes a pair, as in `set("token", "…")`. A space does before a word with a digit, as in a log. */
const SEPARATOR = /[:=]|%3[AD]|["'],| (?=[a-zA-Z_-]{0,20}\d)/g;
const CLOSING_QUOTE = new RegExp(`(?:${QUOTE})$`);
const VALUE_START = new RegExp(String.raw`>? {0,4}(\[\s{0,20})?(${QUOTE})?`, 'y');
const NEXT_ITEM = new RegExp(String.raw`\s{0,20},\s{0,20}(${QUOTE})`, 'y');
const BARE_VALUE = /(?!=)(?:(?!%26)[^\s&"'`<>\\;,(){}[\]#…]){1,8192}/y;
const HEADER_VALUE = /(?:[^\n"'`\\]|(?<==)"[^\n"]*"){1,8192}/y;
/** What follows a parameter. In code an assignment is followed by something else. */
const PARAMETER_END = /$|[\s"'`\\#<…]|%26|&(?!&)|; |;(?=[\w ]+=|["'\\]|$)/y;
/** In `"?token=" + token` and `"Password:",` the quote ends a string. */
const AFTER_STRING = /[\s,+;:)\]}>/]/;
const PAIR_NAME = /^(name|key|id|field|header|type|autocomplete)$/i;
const PAIR_VALUE = /^(values?|content)$/i;
/** After a name: the text of an element, or the value of a part of a multipart body. */
const NAMED_TEXT = /[^<>{}\n]{0,200}>([^<]{1,8192})(?=<\/)|\\*"?(?:\r\n|\\+r\\+n){2}([^\r\\]{1,8192})/dy;
const ELEMENT_TEXT = /<([a-z][\w:-]{2,63})(?: [^<>]{0,200})?>(?:<!\[CDATA\[)?([^<>\]"]{1,8192})(?=<\/|\]\]>)/dgi;

const matchAt = (pattern: RegExp, text: string, index: number): RegExpExecArray | null => {
  pattern.lastIndex = index;
  return pattern.exec(text);
};

const KEY_CHARACTERS = new Uint8Array(128).map((_, code) => Number(/[\w.%[\]-]/.test(String.fromCharCode(code))));

interface Key {
  key: string;
  start: number;
  /** The one that closes it. */
  quote?: string;
}

function keyBefore(text: string, index: number): Key | undefined {
  let end = index;
  while (text[end - 1] === ' ' && index - end < 4) end--;
  if (text[end - 1] === ']' && /["']/.test(text.charAt(end - 2))) end--;
  const last = text[end - 1];
  const mayBeQuoted = last === '"' || last === "'" || last === ';' || last === '2' || last === '7';
  const quote = mayBeQuoted ? CLOSING_QUOTE.exec(text.slice(Math.max(0, end - 16), end))?.[0] : undefined;
  end -= quote?.length ?? 0;
  let start = end;
  while (KEY_CHARACTERS[text.charCodeAt(start - 1)] === 1 && end - start < MAX_KEY) start--;
  // In `hidden ? "password" : "text"` the colon belongs to the question mark.
  if (start === end || (quote && /\? ?\\*["']$/.test(text.slice(Math.max(0, start - 6), start)))) return undefined;
  let key = text.slice(start, end);
  if (text[start - 1] === '\\') key = key.replace(/^(u00..|[nrt])/, '');
  if (key.includes('%')) key = unescape(key).replace(/^.*[^\w.[\]-]/s, '');
  return { key, start, quote };
}

/** Where the string that `quote` opened ends, or is cut off. */
function endOfString(text: string, start: number, quote: string): number {
  const limit = Math.min(text.length, start + MAX_VALUE);
  const depth = quote.length - 1;
  const isEscapable = /["'`]$/.test(quote);
  for (let at = start, backslashes = 0; at < limit; at++) {
    const character = text[at];
    if (character === '\n' || character === '…' || (!isEscapable && text.startsWith(quote, at))) return at;
    // Each level of nesting doubles the backslashes, so their count says which string a quote closes.
    if (isEscapable && character === quote[depth] && backslashes % (2 * depth + 2) === depth) return at - depth;
    // The string around this one ends here.
    if (character === '"' && (!quote.endsWith('"') || backslashes % 2 === 0))
      return at - (backslashes % 2 && backslashes);
    backslashes = character === '\\' ? backslashes + 1 : 0;
  }
  return limit;
}

interface Value extends Span {
  text: string;
  isQuoted?: boolean;
}

/** The value after a separator, or each string of a list. */
function valuesAfter(text: string, index: number, keyQuote: string | undefined): Value[] {
  const [lead, list, opening] = matchAt(VALUE_START, text, index) as RegExpExecArray;
  let start = index + lead.length;
  if (!opening) {
    const bare = list ? undefined : matchAt(BARE_VALUE, text, start)?.[0];
    return bare ? [{ start, end: start + bare.length, text: bare }] : [];
  }
  if (!keyQuote && AFTER_STRING.test(text.charAt(start))) return [];
  const values: Value[] = [];
  for (;;) {
    const end = endOfString(text, start, opening);
    const value = text.slice(start, end);
    if (!value.includes('${')) values.push({ start, end, text: value, isQuoted: true });
    const next = list && matchAt(NEXT_ITEM, text, end + opening.length);
    if (!next) return values;
    start = next.index + next[0].length;
  }
}

/** These keep what is no secret: the scheme, the names and attributes of cookies, a socket's real protocols. */
const HEADERS: [name: RegExp, secret: RegExp][] = [
  [/authorization$/i, /^(?:[a-z][\w-]{2,20} )?(?!(?:Bearer|Basic) ?$)(.+)/dgis],
  [/^cookie$/i, /(?:^|;) *[^=;]*=([^;]+)/dg],
  [/^set-cookie$/i, /(?:^|\\+n)[^=;\n]*=([^;\n\\]+)/dgm],
  [/^sec-websocket-protocol$/i, /(?:\b(?:bearer|token|authorization)(?:, ?|\.)|(?=[\w-]{24}))([^\s,]+)/dgi],
];
const isHeader = (key: string): boolean => HEADERS.some(([name]) => name.test(key));

/** The secret parts of one value. */
export function spansUnder(key: string, value: Value, testOf: TestOf): Span[] {
  const header = HEADERS.find(([name]) => name.test(key))?.[1];
  // `accesskey: "accessKey"` is an entry of a table.
  if (!header)
    return testOf(key)?.(value.text) && (value.text === key || value.text.toLowerCase() !== key)
      ? [{ start: value.start, end: value.end, quote: value.quote, key }]
      : [];
  return Array.from(value.text.matchAll(header), ({ indices }) => {
    const [start, end] = indices?.[1] ?? [0, 0];
    return { start: value.start + start, end: value.start + end, key };
  });
}

/** A bare word after a key may be prose or code, so it must show that it is a value. */
function asValue(text: string, value: Value, key: Key, separator: string): Value[] {
  if (value.isQuoted)
    return separator === ' ' || (separator.endsWith(',') && !looksGenerated(value.text)) ? [] : [value];
  if (key.quote) return separator === ':' && /^\d+$/.test(value.text) ? [{ ...value, quote: key.quote }] : [];
  if (separator === '=' || separator === '%3D') {
    const isStatement =
      text[value.end] === ';' && (key.key.includes('.') || /[,{(\s]/.test(text.charAt(key.start - 1)));
    const isCode = isStatement || /\s/.test(text.charAt(value.start - 1));
    return !isCode && matchAt(PARAMETER_END, text, value.end) ? [value] : [];
  }
  const line = separator === ':' && isHeader(key.key) && matchAt(HEADER_VALUE, text, value.start)?.[0];
  if (line && /^((Bearer|Basic|Digest|Token) \S|[\w.-]+=[^=])/.test(line)) {
    const header = /^(Bearer|Basic|Token) \S+/.exec(line)?.[0] ?? line;
    return [{ ...value, end: value.start + header.length, text: header }];
  }
  // `Password: Test1234` is a page's text, which the caller is meant to read.
  return (/^[A-Z]/.test(key.key) ? looksRandom : looksGenerated)(value.text) ? [value] : [];
}

export function keyedSpans(text: string, testOf: TestOf): Span[] {
  const spans: Span[] = [];
  const isSecretKey = (key: string): boolean => testOf(key) !== undefined || isHeader(key);
  // A text has few different keys, and nearly all of them are of no interest.
  const relevant = new Map<string, boolean>();
  const isRelevant = (key: string): boolean => isSecretKey(key) || PAIR_NAME.test(key) || PAIR_VALUE.test(key);
  const pair: { name?: Value; values?: Value[] } = {};
  const inOneRecord = (from: number, to: number): boolean =>
    to - from < MAX_PAIR_GAP && !/[{}<]|\\u003c/.test(text.slice(from, to));
  const hide = (key: string, values: Value[]): void => {
    for (const value of values) spans.push(...spansUnder(key, value, testOf));
  };
  const hideGroup = (key: string, match: RegExpExecArray | null, group: number): void => {
    const [start, end] = match?.indices?.[group] ?? [];
    if (start !== undefined && end !== undefined) hide(key, [{ start, end, text: text.slice(start, end).trim() }]);
  };

  for (const { 0: separator, index } of text.matchAll(SEPARATOR)) {
    const isListPair = separator.endsWith(',');
    const found = keyBefore(text, isListPair ? index + 1 : index);
    if (!found || !relevant.getOrInsertComputed(found.key, isRelevant)) continue;
    const { key, start, quote } = found;
    const read = (): Value[] => valuesAfter(text, index + separator.length, quote);
    if (isSecretKey(key)) {
      if (isListPair && !/[[(]\s?\\*["']$/.test(text.slice(Math.max(0, start - 10), start))) continue;
      for (const value of read()) hide(key, asValue(text, value, found, separator));
    }
    if (separator !== ':' && separator !== '=') continue;
    if (PAIR_VALUE.test(key)) {
      pair.values = read().flatMap((value) => (value.isQuoted || !quote ? value : asValue(text, value, found, ':')));
      if (pair.name && inOneRecord(pair.name.end, start)) hide(pair.name.text, pair.values);
    } else if (PAIR_NAME.test(key)) {
      const [name] = read();
      if (!name || name.text.length > MAX_KEY || !isSecretKey(name.text)) continue;
      pair.name = name;
      const earlier = pair.values?.at(-1);
      if (earlier && inOneRecord(earlier.end, start)) hide(name.text, pair.values ?? []);
      const named = key === 'name' && !quote ? matchAt(NAMED_TEXT, text, name.end) : null;
      for (const group of [1, 2]) hideGroup(name.text, named, group);
    }
  }
  for (const match of text.matchAll(ELEMENT_TEXT))
    // What HTML's own `<code>` holds is for people.
    if (match[1] !== 'code' && testOf(match[1] as string)) hideGroup(match[1] as string, match, 2);
  return spans;
}
