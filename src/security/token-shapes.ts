/** Secrets that say what they are. The lint libraries for these are asynchronous, and too slow for every reply. */
import { looksRandom } from './secret-keys.ts';
import type { Span } from './span.ts';

const PREFIXES =
  '[sr]k_(?:live|test)_|whsec_|sk-|gh[pousr]_|github_pat_|glpat-|xox[abeps]-|npm_|hf_|shpat_|AIza|ya29\\.|SG\\.';
const TOKEN = new RegExp(
  [
    String.raw`(?:${PREFIXES})[\w.-]{15,}[\w-]`,
    String.raw`A[KS]IA[A-Z2-7]{16}\b`,
    // A JWT. A reply may have cut it short.
    String.raw`eyJ[\w-]{4,2000}(?:\.[\w-]{2,}(?:\.[\w-]*|(?=…))|(?=…))`,
  ].join('|'),
  'g',
);
/** A word's end, as `risk-` has `sk-` in it. An escape such as `\n` or `%20` is none. */
const INSIDE_WORD = /(?<!\\|%[\dA-F]?|\\u[\dA-F]{0,3})[a-z\d]$/i;

const PEM_LINES = String.raw`(?:[\w+/=:,\s]|\\+[nr/])`;
const PEM_KEY = new RegExp(
  String.raw`-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?=${PEM_LINES}{20})(?:[^"]{0,16000}?-----END [A-Z ]+-----|${PEM_LINES}*[\w+/=])`,
  'g',
);
/** The password in `postgres://app:…@db`, or a token in the user's place. */
const USER_INFO = /:\/\/([^\s/:@"'`<>?#{}\\]{0,256})(?::([^\s/"'`<>?#{}\\]{1,256}))?@/g;

export function tokenSpans(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    // `sk-folding-cube-spinner` is a class name.
    const isWords = /^sk-[a-z-]+$/.test(token) && !token.startsWith('sk-proj-');
    if (!isWords && !INSIDE_WORD.test(text.slice(Math.max(0, index - 6), index)))
      spans.push({ start: index, end: index + token.length });
  }
  for (const { 0: key, index } of text.matchAll(PEM_KEY)) spans.push({ start: index, end: index + key.length });
  for (const { 0: whole, 1: user = '', 2: password, index } of text.matchAll(USER_INFO)) {
    const secret = password ?? (looksRandom(user) ? user : '');
    const end = index + whole.length - 1;
    if (secret) spans.push({ start: end - secret.length, end });
  }
  return spans;
}
