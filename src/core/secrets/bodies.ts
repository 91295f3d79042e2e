/** Whole bodies, by their type: forms, code and markup. */
import { MASK } from '../text.ts';
import { isSecretField, looksLikeToken } from './fields.ts';
import { maskField, maskForm, maskJsonText, maskText } from './values.ts';
import { maskQuotedFields, maskSelfEvident, maskTags, type SecretTest } from './written.ts';

const LOOKS_LIKE_JSON = /^\s*\d*(\{\s*["}]|\[\s*([["{\]]|-?[\d.]+\s*[,\]]|true|false|null))/;
const PARAMETER =
  /(?<=[?&;#"'`]|\\u0026)([\w.-]{1,64})=([\w%.~+/=-]{1,8192})(?=["'`#\\]|<\/|&(?!&)|; ?(?:path|max-age|expires)=)/gi;
const PAIR_IN_CALL = /(\((["'])([\w:= -]{1,64})\2, ?\2)([^"'\\\n]{1,8192})(?=\2\))/g;
const JSON_SCRIPT = /(<script\s[^<>]{0,200}json[^<>]{0,200}>)([^<]+)/gi;
const JSON_ATTRIBUTE = /(?<==")\[?[[{](?:&quot;|&#0?34;)[^"]*(?=")|(?<==')\[?[[{]"[^']*(?=')/g;
const QUOTE_ENTITY = /&quot;|&#0?34;/g;

function maskMultipart(body: string): string {
  const boundary = /^--\S+/.exec(body)?.[0];
  if (!boundary) return maskText(body);
  const maskPart = (part: string): string => {
    const [, head, value = '', end = ''] = /^(.*?\r\n\r\n)(.*?)(\r\n)?$/s.exec(part) ?? [];
    if (!head) return part;
    const name = /\bname="([^"]*)"/.exec(head)?.[1] ?? '';
    return value.includes('\0') && !isSecretField(name, value) ? part : head + maskField(name, value) + end;
  };
  return body.split(boundary).map(maskPart).join(boundary);
}

/** The secrets in string literals. The code still runs, so that a page can be played back. */
function maskCode(code: string, isSecret: SecretTest): string {
  return maskSelfEvident(
    maskQuotedFields(code, isSecret)
      .replace(PARAMETER, (whole, name: string, value: string) => (isSecret(name, value) ? `${name}=${MASK}` : whole))
      .replace(PAIR_IN_CALL, (whole, call: string, _, name: string, value: string) =>
        isSecret(name, value) ? call + MASK : whole,
      )
      .replace(/(?<=["'`]Bearer )[\w.~+/=-]+(?=["'`\\])/g, MASK),
  );
}

/** Libraries are full of the likes of `token: "keyword"`, and would break if those were hidden. */
function isSecretInLibrary(name: string, value: string): boolean {
  return looksLikeToken(value.toLowerCase(), 7) && isSecretField(name, value);
}

/** An attribute's JSON, with its quotes spelled as they were. */
function maskAttribute(value: string): string {
  const [quote] = value.match(QUOTE_ENTITY) ?? [];
  if (!quote || value.includes('"')) return maskJsonText(value);
  const json = value.replace(QUOTE_ENTITY, '"');
  const masked = maskJsonText(json);
  return masked === json ? value : masked.replaceAll('"', quote);
}

/** HTML, XML, or a line of source code. */
export function maskMarkup(markup: string, isXml = false): string {
  const withData = markup
    .replace(JSON_SCRIPT, (_, tag: string, json: string) => tag + maskJsonText(json))
    .replace(JSON_ATTRIBUTE, maskAttribute);
  return maskCode(maskTags(withData, isXml), isSecretField);
}

/** A request body, a response body or a socket message. Servers mislabel these, so its look counts before its type. */
export function maskBody(body: string, contentType = ''): string {
  if (/multipart\//i.test(contentType)) return maskMultipart(body);
  if (/script|css/i.test(contentType)) return maskCode(body, isSecretInLibrary);
  if (LOOKS_LIKE_JSON.test(body)) return maskJsonText(body);
  if (/^[\w.%[\]-]+=\S*$/.test(body)) return maskForm(body);
  if (/html|xml/i.test(contentType)) return maskMarkup(body, !/html|svg/i.test(contentType));
  if (/^\s*</.test(body)) return maskText(maskMarkup(body, !/^\s*<(!doctype )?html/i.test(body)));
  return /urlencoded/i.test(contentType) ? maskForm(body) : maskText(body);
}
