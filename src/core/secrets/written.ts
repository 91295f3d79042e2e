/** Fields as they are written in code, in logs and in tags. */
import { MASK } from '../text.ts';
import { isSecretField, isSecretName, looksRandom, maySignalSecret } from './fields.ts';

export type SecretTest = typeof isSecretField;

const JWT_IN_TEXT = /(?<![\w-])eyJ[\w-]+\.[\w-]+\.[\w-]*/g;
const PASSWORD_IN_URL = /(:\/\/[^\s/:"'`<>?#{}\\]{0,256}:)[^\s/"'`<>?{}\\]{1,256}@/g;

/** The secrets that need no name, wherever they stand: a JWT, and the password in `postgres://app:…@db`. */
export function maskSelfEvident(text: string): string {
  return text.replace(JWT_IN_TEXT, MASK).replace(PASSWORD_IN_URL, `$1${MASK}@`);
}

/** In `'?token=' + token`, the quote ends a string and what follows is code. */
const NOT_CLOSING = String.raw`(?!(?<=[?&;"'\x60][\w-]{1,64}=["'\x60])\s?[+,)])`;
const ASSIGNS = String.raw`\s{0,4}(?::|=>?)\s{0,4}`;
const QUOTED_FIELD = new RegExp(
  String.raw`(?<![\w-])([\w-]{1,64})((?:["']\]?)?${ASSIGNS})(["'\x60])${NOT_CLOSING}((?:\\.|(?!\3)[^\\\n]){1,8192})\3`,
  'g',
);
/** A quote as it is spelled inside a string or an attribute. */
const ESCAPED_QUOTE = String.raw`(?<!\\)\\{1,7}(?:["']|u002[27]|x2[27])|&(?:amp;)?(?:quot|apos|#0?3[49]|#x2[27]);`;
const HAS_ESCAPED_QUOTE = /\\(["']|u002[27]|x2[27])|&(amp;)?(quot|apos|#0?3[49]|#x2[27]);/;
const ESCAPED_FIELD = new RegExp(
  String.raw`(?<![\w-])([\w-]{1,64})((?:${ESCAPED_QUOTE})?${ASSIGNS})(${ESCAPED_QUOTE})((?:(?!(?<!\\)\3)[^\n]){1,8192})\3`,
  'g',
);

function maskMatches(text: string, field: RegExp, isSecret: SecretTest): string {
  return text.replace(field, (_, name: string, between: string, quote: string, value: string) => {
    const isCode = quote === '`' && value.includes('${');
    // `\u0022token` has a part of its quote in it.
    const hidden = !isCode && isSecret(name.replace(/^(u00|x)2[27]/, ''), value);
    return `${name}${between}${quote}${hidden ? MASK : maskMatches(value, field, isSecret)}${quote}`;
  });
}

/** `password: "…"`, `token = '…'` and `"token" => "…"`, as in GraphQL, scripts and printed objects, escaped or not. */
export function maskQuotedFields(text: string, isSecret: SecretTest = isSecretField): string {
  const masked = maskMatches(text, QUOTED_FIELD, isSecret);
  return HAS_ESCAPED_QUOTE.test(masked) ? maskMatches(masked, ESCAPED_FIELD, isSecret) : masked;
}

/** `token=…`, and unless `onlyAssigned`, `token: …` and `token …` where what follows is not prose. */
export function maskBareFields(text: string, onlyAssigned = false): string {
  const names = onlyAssigned ? /(?<![\w-])([a-z_][\w-]{0,63})(=)/gi : /(?<![\w-])([a-z_][\w-]{0,63})( ?[:=] ?| )/gi;
  const values = /((?:Bearer|Basic) )?([^\s"'`,;&<>(){}[\]]{1,8192})( [a-z])?/iy;
  let result = '';
  let copied = 0;
  for (let match; (match = names.exec(text));) {
    const [, name = '', between = ''] = match;
    if (!maySignalSecret(name)) continue;
    values.lastIndex = names.lastIndex;
    const [, scheme = '', value = '', nextWord] = values.exec(text) ?? [];
    const isProse =
      between === ' '
        ? !/^\w(?=.{5})(?=.*([\d_]|-.+-))/.test(value)
        : value === '\\' || (between.includes(':') && !scheme && nextWord && /^[a-z]+$/i.test(value));
    const start = names.lastIndex + scheme.length;
    // Reading a long value again for each name inside it would take quadratic time.
    if (value.length > 256) names.lastIndex = start + value.length;
    if (isProse || !isSecretField(name, value)) continue;
    result += text.slice(copied, start) + MASK;
    copied = names.lastIndex = start + value.length;
  }
  return result + text.slice(copied);
}

const TAG = /<([a-z][\w:.-]{0,63})(\s(?:[^<>=]|="[^"<]*"|=(?!"[^"<]*"))*)?>/gi;
const NAMING_ATTRIBUTE = /\s(?:name|key|id|type|autocomplete)=["']?([^\s"'>]+)/gi;
const VALUE_ATTRIBUTE = /(\s(?:value|content)=)(?:"([^"]+)"|'([^']+)'|([^\s"'>]+))/i;
/** Their `value` is the page's own wording. */
const BUTTON = /^<(button|option|li)\b|\stype=["']?(submit|button|reset|checkbox|radio)/i;
const ELEMENT_TEXT = /(\s{0,200}<!\[CDATA\[)((?:(?!\]\]>|<!\[CDATA\[)[^]){1,8192})|([^<]+)(?=<\/)/y;

/** The values of secret inputs, metas and settings, and the text of elements that are named as secrets. */
export function maskTags(markup: string, isXml = false): string {
  let result = '';
  let copied = 0;
  for (const { 0: tag, 1: element = '', 2: attributes = '', index } of markup.matchAll(TAG)) {
    const names = BUTTON.test(tag) ? [] : namesIn(attributes);
    if (index < copied || (names.length === 0 && !maySignalSecret(element))) continue;
    const isSecret = (value: string): boolean => names.some((name) => isSecretField(name, value));
    const isPassword = /\stype=["']?password/i.test(tag);
    result += markup.slice(copied, index);
    result += tag.replace(VALUE_ATTRIBUTE, (whole, lead: string, double?: string, single?: string, bare?: string) =>
      isPassword || isSecret(double ?? single ?? bare ?? '') ? `${lead}"${MASK}"` : whole,
    );
    copied = ELEMENT_TEXT.lastIndex = index + tag.length;
    const [whole = '', opening = '', data, plain] = ELEMENT_TEXT.exec(markup) ?? [];
    const text = (data ?? plain ?? '').trim();
    // In HTML, what a custom element or one with such an id holds is for people, and so is `<code>`.
    const hidden =
      isXml || element === 'textarea'
        ? isSecret(text) || isSecretField(element, text)
        : isSecretName(element) && (element.includes('-') ? looksRandom(text) : isSecretField(element, text));
    if (!hidden || tag.endsWith('/>')) continue;
    result += opening + MASK;
    copied += whole.length;
  }
  return result + markup.slice(copied);
}

function namesIn(attributes: string): string[] {
  return [...attributes.matchAll(NAMING_ATTRIBUTE)].map(([, name = '']) => name).filter(maySignalSecret);
}
