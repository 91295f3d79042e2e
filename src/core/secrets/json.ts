/** Finds the secrets in JSON as text, so that it may be cut short, or have a prefix, or hold numbers too big to parse. */
import { MASK } from '../text.ts';
import {
  isKnownPassword,
  isLookAlike,
  isSecretField,
  isSecretName,
  isSecretNumber,
  isSentence,
  looksLikeToken,
  looksRandom,
} from './fields.ts';

/** The keys of a pair such as `{"name": "password", "value": …}`. */
const NAMING_KEY = /^(name|key|field|header|id|type)$/i;
const VALUE_KEY = /^(values?|val)$/i;
/** In `{"errors": {"password": "is too short"}}` a field's name heads words about it. */
const WORDING_KEY = /(errors?|messages|labels|hints|placeholders|translations)$/i;

interface Scalar {
  start: number;
  end: number;
  value: string;
  isNumber: boolean;
}

interface Level {
  /** The key of the value being read. An array's items go by the array's. */
  key: string;
  isArray?: boolean;
  /** What a key further out says of the text in here: that all of it is secret, or what looks it. */
  under?: 'secret' | 'look-alike';
  isWording?: boolean;
  /** The name in a pair, once it is known to be a secret's. */
  named?: string;
  /** A pair's value, whose name may be yet to come. */
  unnamed?: Scalar;
  items: number;
}

function inner(outer: Level, isArray: boolean): Level {
  const key = outer.named && VALUE_KEY.test(outer.key) ? outer.named : outer.key;
  const isWording = outer.isWording || WORDING_KEY.test(key.slice(-12));
  if (isArray) return { key, isArray, under: outer.under, isWording, items: 0 };
  const own = isSecretName(key) ? (isLookAlike(key) || isWording ? 'look-alike' : 'secret') : undefined;
  return { key: '', under: outer.under === 'secret' ? 'secret' : (own ?? outer.under), isWording, items: 0 };
}

function isSecretAs(name: string, { value, isNumber }: Scalar): boolean {
  return isNumber ? isSecretNumber(name, value) : isSecretField(name, value);
}

function isSecretIn({ key, under, isWording, isArray, named, items }: Level, scalar: Scalar): boolean {
  const { value, isNumber } = scalar;
  if (isWording && isSentence(value) && !isKnownPassword(value)) return false;
  if (isSecretAs(key, scalar) || (named && VALUE_KEY.test(key) && isSecretAs(named, scalar))) return true;
  // `["token", "a1b2c3d4"]` is a pair, where `["password", "email"]` is a list of names.
  if (named && isArray && items === 1 && looksLikeToken(value, 8)) return true;
  if (isNumber) return under === 'secret' && VALUE_KEY.test(key);
  return under === 'secret' ? value !== '' : under === 'look-alike' && (VALUE_KEY.test(key) || looksRandom(value));
}

/** `maskInside` is for the strings that are no secret themselves. */
export function maskJsonWith(text: string, maskInside: (value: string) => string): string {
  const tokens = /["[\]{}]|-?\d[\d.eE+-]*/g;
  const colon = /\s*:/y;
  const outer: Level[] = [];
  const edits = new Map<Scalar, string>();
  let level: Level = { key: '', items: 0 };
  for (let match; (match = tokens.exec(text));) {
    const [token] = match;
    if (token === '{' || token === '[') {
      outer.push(level);
      level = inner(level, token === '[');
    } else if (token === '}' || token === ']') level = outer.pop() ?? level;
    else {
      const [start, isNumber] = [match.index, token !== '"'];
      if (!isNumber) tokens.lastIndex = endOfString(text, start);
      const end = (colon.lastIndex = tokens.lastIndex);
      const value = isNumber ? token : stringValue(text.slice(start, end));
      if (!isNumber && colon.test(text)) {
        // It is read again for each item of an array.
        level.key = value.slice(-200);
        continue;
      }
      const scalar = { start, end, value, isNumber };
      const masked = isSecretIn(level, scalar) ? MASK : isNumber ? value : maskInside(value);
      if (masked !== value) edits.set(scalar, masked);
      if (VALUE_KEY.test(level.key)) level.unnamed = scalar;
      if ((level.isArray ? level.items === 0 : NAMING_KEY.test(level.key)) && /^[\w.[\]-]{1,64}$/.test(value)) {
        if (isSecretName(value)) level.named = value;
        if (level.named && !level.isArray && level.unnamed && isSecretAs(level.named, level.unnamed))
          edits.set(level.unnamed, MASK);
      }
      level.items++;
    }
  }
  return edited(text, edits);
}

function edited(text: string, edits: Map<Scalar, string>): string {
  let result = '';
  let copied = 0;
  for (const [{ start, end }, value] of [...edits].sort(([a], [b]) => a.start - b.start)) {
    // In a page, a string with a bare `</script>` in it would end its script.
    result += text.slice(copied, start) + JSON.stringify(value).replace(/<\/(?=script)/gi, '<\\/');
    copied = end;
  }
  return result + text.slice(copied);
}

function endOfString(text: string, opening: number): number {
  let at = opening + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === '\\' ? 2 : 1;
  return Math.min(at + 1, text.length);
}

function stringValue(literal: string): string {
  try {
    return JSON.parse(literal) as string;
  } catch {
    return literal.slice(1);
  }
}
