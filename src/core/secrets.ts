/** Hides secrets by the field that holds them. Everything else in the text stays as it was, byte for byte. */
import { MASK } from './text.ts';

const SECRET_WORD =
  /^(pass(word|wd|phrase|code)?|pwd?|secrets?|token|jwt|bearer|apikey|auth|authorization|credentials?|signature|sig|otp|totp|cvv|cvc|csrf|xsrf|sid|cookies?)$/;
const SECRET_PAIR = /(api|access|private|secret|subscription)key|sess(ion)?id|password|(token|secret)$|cardnumber/;
/** `token_type` and `passwordLength` tell of a secret and hold none. */
const ABOUT_A_SECRET =
  /^(type|url|uri|endpoint|count|length|at|in|expiry|expires|method|mode|provider|scheme|policy|required|enabled|error|status|name)$/;
/** Names that hold a secret only when the value looks like one. */
const DOUBTFUL_WORD = /^(key|code|session|ticket|access|refresh|tokens|verifier|assertion)$/;
const JWT_IN_TEXT = /(?<![\w-])eyJ[\w-]+\.[\w-]+\.[\w-]*/g;
const JWT = /^eyJ[\w-]+\.[\w-]+\.[\w-]*$/;

/** Any name that the patterns above could match has one of these in it. Most have none, and cost no more. */
const TELLING =
  /pass|pw|secret|token|jwt|bearer|key|auth|cred|sig|otp|cv[vc]|srf|sid|cookie|sess|card|code|ticket|access|refresh|verif|assert/i;

function kindOf(name: string): 'secret' | 'doubtful' | 'plain' {
  if (!TELLING.test(name)) return 'plain';
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
  const last = words.at(-1) ?? '';
  if (ABOUT_A_SECRET.test(last)) return 'plain';
  if (words.some((word) => SECRET_WORD.test(word)) || SECRET_PAIR.test(words.join(''))) return 'secret';
  return DOUBTFUL_WORD.test(last) ? 'doubtful' : 'plain';
}

/** Whether a field, parameter or header of this name holds a secret. */
export function isSecretName(name: string): boolean {
  return kindOf(name) === 'secret';
}

/** One long word with digits and small letters in it, unlike prose or a constant such as `ERROR_404`. */
function looksLikeToken(value: string, shortest = 16): boolean {
  return value.length >= shortest && /^[\w.~+/=%:|-]+$/.test(value) && /\d/.test(value) && /[a-z]/.test(value);
}

const passwords = new Set<string>();

/** From now on a field that holds exactly this is secret, whatever its name. */
export function rememberPassword(value: string): void {
  passwords.add(value);
}

/** Like `isSecretName`, with the value to settle doubtful names. */
export function isSecretField(name: string, value: string): boolean {
  if (value === '') return false;
  const kind = kindOf(name);
  return kind === 'secret' || JWT.test(value) || passwords.has(value) || (kind === 'doubtful' && looksLikeToken(value));
}

function decoded(text: string): string {
  return /[%+]/.test(text) ? (new URLSearchParams(`_=${text}`).get('_') ?? text) : text;
}

/** A URL-encoded form or query. A value may itself be a URL or JSON with a secret in it. */
function maskForm(form: string): string {
  return form.replace(/(^|[?&#])([^=&#?]+)=([^&#]+)/g, (whole, lead: string, name: string, value: string) => {
    const inner = decoded(value);
    if (isSecretField(decoded(name), inner)) return `${lead}${name}=${MASK}`;
    const masked = maskNested(inner);
    if (masked === inner) return whole;
    return `${lead}${name}=${encodeURIComponent(masked).replaceAll(encodeURIComponent(MASK), MASK)}`;
  });
}

/** The URL with its password and its token-like parameters hidden. */
export function maskUrl(url: string): string {
  if (url.startsWith('data:')) return url;
  if (!/[?#@;]|eyJ/.test(url)) return url;
  const start = url.search(/[?#]|$/);
  const address = url
    .slice(0, start)
    .replace(/^([a-z]+:\/\/[^/:@]*):[^/]*@/i, `$1:${MASK}@`)
    .replace(/(;\w*sessionid=)[^/;]+/i, `$1${MASK}`)
    .replace(/[^/]+/g, (segment) => (JWT.test(segment) ? MASK : segment));
  return address + maskForm(url.slice(start));
}

/** Each level of nesting is escaped once more, so real values are never deeper than this. */
const DEEPEST = 4;
let depth = 0;

function maskNested(value: string): string {
  if (depth >= DEEPEST) return value;
  depth++;
  try {
    if (/^([a-z]+:\/)?\/\S*$/i.test(value)) return maskUrl(value);
    if (/^Bearer \S+$/.test(value) && looksLikeToken(value.slice(7), 8)) return `Bearer ${MASK}`;
    if (!value.includes('"')) return value;
    return maskQuotedFields(/^\s*[[{]/.test(value) ? maskJsonText(value) : value);
  } finally {
    depth--;
  }
}

/** In `'?token=' + token`, the quote ends a string and what follows is code. */
const NOT_CLOSING = String.raw`(?!(?<=[?&;"'][\w-]{1,64}=["'])\s?[+,)])`;
const QUOTED_FIELD = new RegExp(
  String.raw`(?<![\w-])([\w-]{1,64})(["']?\s{0,4}(?::|=>?)\s{0,4})(["'])${NOT_CLOSING}((?:\\.|(?!\3)[^\\\n]){1,8192})\3`,
  'g',
);

/** `password: "…"`, `token = '…'` and `"token" => "…"`, as in GraphQL, scripts and printed objects. */
function maskQuotedFields(text: string, isSecret = isSecretField): string {
  return text.replace(
    QUOTED_FIELD,
    (_, name: string, between: string, quote: string, value: string) =>
      `${name}${between}${quote}${isSecret(name, value) ? MASK : maskQuotedFields(value, isSecret)}${quote}`,
  );
}

interface JsonLevel {
  /** The key of the value being read. An array's items go by the array's. */
  key: string;
  /** Everything in here is under a secret key. */
  secret: boolean;
  /** This object is a pair such as `{"name": "password", "value": …}`. */
  namesSecret?: boolean;
}

/** JSON as text, so that it may be cut short, or have a prefix, or hold numbers too big to parse. */
export function maskJsonText(text: string): string {
  const tokens = /["[\]{}]|-?\d[\d.eE+-]*/g;
  const colon = /\s*:/y;
  const outer: JsonLevel[] = [];
  let level: JsonLevel = { key: '', secret: false };
  let result = '';
  let copied = 0;
  for (let match; (match = tokens.exec(text));) {
    const [token] = match;
    if (token === '{' || token === '[') {
      outer.push(level);
      level = { key: token === '[' ? level.key : '', secret: level.secret || isSecretName(level.key) };
    } else if (token === '}' || token === ']') level = outer.pop() ?? level;
    else {
      if (token === '"') tokens.lastIndex = endOfString(text, match.index);
      const end = (colon.lastIndex = tokens.lastIndex);
      const value = token === '"' ? stringValue(text.slice(match.index, end)) : token;
      if (token === '"' && colon.test(text)) {
        level.key = value;
        continue;
      }
      const hidden = level.secret || (level.namesSecret && level.key === 'value') || isSecretField(level.key, value);
      if (/^(name|key)$/.test(level.key)) level.namesSecret = isSecretName(value);
      const masked = hidden && value ? MASK : maskNested(value);
      if (masked === value) continue;
      result += text.slice(copied, match.index) + JSON.stringify(masked);
      copied = end;
    }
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

/** A copy of a JSON value with its secret fields hidden. */
export function maskJson<T>(value: T): T {
  return value === undefined ? value : (JSON.parse(maskJsonText(JSON.stringify(value))) as T);
}

/** A header's value. An authentication scheme, and the names and attributes of cookies, stay readable. */
export function maskHeader(name: string, value: string): string {
  const header = name.toLowerCase();
  if (header.startsWith('access-control-')) return value;
  if (header === 'cookie') return value.replace(/(^|;\s*)([^=;]*=)?[^;]+/g, `$1$2${MASK}`);
  if (header === 'set-cookie') return value.replace(/^([^=;\n]*=)?[^;\n]+/gm, `$1${MASK}`);
  if (header.endsWith('authorization')) return value.replace(/^([a-z][\w-]{2,20} )?.+/is, `$1${MASK}`);
  if (isSecretField(name, value)) return MASK;
  return maskText(maskNested(value));
}

export function maskHeaders(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, maskHeader(name, value)]));
}

const URL_IN_TEXT = /(?<![\w/])(?:[a-z]{2,10}:\/)?\/[^\s"'<>`)]+/gi;

/** Free text such as a console line, in which fields are written as `name=value`, `name: value`, JSON or URLs. */
export function maskText(text: string): string {
  return maskBareFields(
    maskQuotedFields(/[[{]\s*"/.test(text) ? maskJsonText(text) : text)
      .replace(URL_IN_TEXT, maskUrl)
      .replace(JWT_IN_TEXT, MASK),
  );
}

function maskBareFields(text: string): string {
  const names = /(?<![\w-])([a-z_][\w-]{0,63})( ?[:=] ?| )/gi;
  const values = /((?:Bearer|Basic) )?([^\s"'`,;&<>(){}[\]]{1,8192})( [a-z])?/iy;
  let result = '';
  let copied = 0;
  for (let match; (match = names.exec(text));) {
    const [, name = '', between = ''] = match;
    if (kindOf(name) === 'plain') continue;
    values.lastIndex = names.lastIndex;
    const [, scheme = '', value = '', nextWord] = values.exec(text) ?? [];
    const isProse =
      between === ' '
        ? !/^\w(?=.{5})(?=.*([\d_]|-.+-))/.test(value)
        : /^(true|false|null|undefined|Bearer|Basic)$/.test(value) ||
          (between.includes(':') && !scheme && nextWord && /^[a-z]+$/i.test(value));
    const start = names.lastIndex + scheme.length;
    // Reading a long value again for each name inside it would take quadratic time.
    if (value.length > 256) names.lastIndex = start + value.length;
    if (isProse || !isSecretField(name, value)) continue;
    result += text.slice(copied, start) + MASK;
    copied = names.lastIndex = start + value.length;
  }
  return result + text.slice(copied);
}

function maskMultipart(body: string): string {
  const boundary = /^--\S+/.exec(body)?.[0];
  if (!boundary) return maskText(body);
  const maskPart = (part: string): string => {
    const [, head, value = '', end = ''] = /^(.*?\r\n\r\n)(.*?)(\r\n)?$/s.exec(part) ?? [];
    if (!head) return part;
    return head + (isSecretField(/\bname="([^"]*)"/.exec(head)?.[1] ?? '', value) ? MASK : maskNested(value)) + end;
  };
  return body.split(boundary).map(maskPart).join(boundary);
}

/** The secrets in string literals. The code still runs, so that a page can be played back. */
function maskCode(code: string, isSecret: typeof isSecretField): string {
  return maskQuotedFields(code, isSecret)
    .replace(/(?<=[?&;#"'`])([\w.-]{1,64})=([\w%.~+-]{1,8192})(?=[&"'`#])/g, (whole, name: string, value: string) =>
      isSecret(name, value) ? `${name}=${MASK}` : whole,
    )
    .replace(
      /(\((["'])([\w:= -]{1,64})\2, ?\2)([^"'\\\n]{1,8192})(?=\2\))/g,
      (whole, call: string, _, name: string, value: string) => (isSecret(name, value) ? call + MASK : whole),
    )
    .replace(/(?<=["'`]Bearer )[\w.~+/=-]+(?=["'`])/g, MASK)
    .replace(JWT_IN_TEXT, MASK);
}

/** Libraries are full of the likes of `token: "keyword"`, and would break if those were hidden. */
function isSecretInLibrary(name: string, value: string): boolean {
  return looksLikeToken(value, 7) && isSecretField(name, value);
}

function isSecretInPage(name: string, value: string): boolean {
  return !/^(include|same-origin|omit|Bearer ?|Basic ?)$/.test(value) && isSecretField(name, value);
}

/** HTML, XML, or a line of source code. */
export function maskMarkup(markup: string): string {
  const maskTag = (tag: string): string => {
    const name = /\sname=["']?([^\s"'>]+)/i.exec(tag)?.[1] ?? '';
    if (!isSecretName(name) && !/\stype=["']?password/i.test(tag)) return tag;
    return tag.replace(/(\s(?:value|content)=)("[^"]+"|'[^']+'|[^\s"'>]+)/i, `$1"${MASK}"`);
  };
  return maskCode(markup.replace(/<(?:input|meta)\s[^<>]*>/gi, maskTag), isSecretInPage).replace(
    /(<([\w:-]+)(?:\s[^<>]*)?>)([^<]+)(?=<\/\2>)/g,
    // A name with a hyphen is a custom element, whose text is for people.
    (whole, tag: string, name: string) => (!name.includes('-') && isSecretName(name) ? tag + MASK : whole),
  );
}

/** A request body, a response body or a socket message. Servers mislabel JSON, so its look counts before its type. */
export function maskBody(body: string, contentType = ''): string {
  if (/multipart\//i.test(contentType)) return maskMultipart(body);
  if (/script|css/i.test(contentType)) return maskCode(body, isSecretInLibrary);
  if (/^\s*\d*[[{]/.test(body) || /json/i.test(contentType)) return maskJsonText(body);
  if (/urlencoded/i.test(contentType) || /^[\w.%[\]-]+=\S*$/.test(body)) return maskForm(body);
  return /html|xml/i.test(contentType) ? maskMarkup(body) : maskText(body);
}
