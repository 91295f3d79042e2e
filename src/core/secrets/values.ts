/** URLs, forms, JSON and free text, any of which may hold another. */
import { MASK } from '../text.ts';
import { isKnownPassword, isSecretField, JWT, looksLikeToken, looksRandom } from './fields.ts';
import { maskJsonWith } from './json.ts';
import { maskBareFields, maskQuotedFields, maskSelfEvident, maskTags } from './written.ts';

const URL_IN_TEXT = /(?<![\w/])(?:[a-z]{2,10}:\/)?\/[^\s"'<>`)\\]+/gi;
/** Each level of nesting is escaped once more, so real values are never deeper than this. */
const DEEPEST = 4;
let depth = 0;

function decoded(text: string): string {
  return /[%+]/.test(text) ? (new URLSearchParams(`_=${text}`).get('_') ?? text) : text;
}

/** A URL-encoded form or query. A value may itself be a URL or JSON with a secret in it. */
export function maskForm(form: string): string {
  return form.replace(/(^|[?&#])([^=&#?]+)=([^&#]+)/g, (whole, lead: string, name: string, value: string) => {
    const inner = decoded(value);
    const masked = maskField(decoded(name), inner);
    if (masked === inner) return whole;
    return `${lead}${name}=${encodeURIComponent(masked.toWellFormed()).replaceAll(encodeURIComponent(MASK), MASK)}`;
  });
}

/** The URL with its password and its token-like parameters hidden. */
export function maskUrl(url: string): string {
  if (url.startsWith('data:')) return url;
  if (!/[?#@;]|eyJ/.test(url)) return url;
  const start = url.search(/[?#]|$/);
  const address = url
    .slice(0, start)
    .replace(/^([a-z][a-z\d+.-]*:\/\/[^/:@]*):[^/]*@/i, `$1:${MASK}@`)
    .replace(/(?<=^[a-z]{2,10}:\/\/)[^/:@]+(?=@)/i, (user) => (looksRandom(user) ? MASK : user))
    .replace(/(;\w{0,20}sessionid=)[^/;]+/i, `$1${MASK}`)
    .replace(/[^/]+/g, (segment) => (JWT.test(segment) ? MASK : segment));
  return address + maskForm(url.slice(start));
}

/** A value that has a name: all hidden if it is a secret, and else the secrets inside it. */
export function maskField(name: string, value: string): string {
  return isSecretField(name, value) ? MASK : maskInside(value);
}

/** A value may be a URL, JSON, markup, or a message that quotes any of those. */
function maskInside(value: string): string {
  if (depth >= DEEPEST || !/[/"'=<]|^Bearer |eyJ/.test(value) || value.startsWith('data:')) return value;
  depth++;
  try {
    if (/^([a-z]+:\/)?\/\S*$/i.test(value)) return maskUrl(value);
    if (/^Bearer \S+$/.test(value) && looksLikeToken(value.slice(7), 8)) return `Bearer ${MASK}`;
    return maskWritten(value.includes('<') ? maskTags(value) : value, true);
  } finally {
    depth--;
  }
}

function maskWritten(text: string, onlyAssigned: boolean): string {
  const quoted = maskQuotedFields(/[[{]\s*"/.test(text) ? maskJsonText(text) : text);
  return maskBareFields(maskSelfEvident(quoted.replace(URL_IN_TEXT, maskUrl)), onlyAssigned);
}

/** Free text such as a console line, in which fields are written as `name=value`, `name: value`, JSON or URLs. */
export function maskText(text: string): string {
  return maskWritten(text, false);
}

export function maskJsonText(text: string): string {
  return maskJsonWith(text, maskInside);
}

/** A copy of a JSON value with its secret fields hidden, or the value itself if it has none. */
export function maskJson<T>(value: T): T {
  const text = JSON.stringify(value) ?? '';
  const masked = maskJsonText(text);
  return masked === text ? value : (JSON.parse(masked) as T);
}

/** What a script returned. Bare text has no name and was asked for, so it stays unless it is JSON or a known password. */
export function maskReturned(value: unknown): unknown {
  if (typeof value !== 'string') return typeof value === 'object' ? maskJson(value) : value;
  if (isKnownPassword(value)) return MASK;
  return /^\s*[[{]\s*["[{]/.test(value) ? maskJsonText(value) : value;
}
