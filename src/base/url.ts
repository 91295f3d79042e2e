import { domainToUnicode } from 'node:url';
import { usageError } from './errors.ts';

const LOCAL_HOST = /^(localhost|[^/:]+\.localhost|\d{1,3}(\.\d{1,3}){3}|\[[\da-f:]+\])(:\d+)?([/?#]|$)/i;
/** Digits after the colon are a port, unless they are a telephone number. */
const HAS_SCHEME = /^(tel|sms):|^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i;

/** A whole URL from what a person would type in the address bar. */
export function completeUrl(typed: string): string {
  const text = typed.trim();
  const url = URL.parse(HAS_SCHEME.test(text) ? text : `${LOCAL_HOST.test(text) ? 'http' : 'https'}://${text}`);
  if (!url || /^([./\\]|[a-z]:[/\\])/i.test(text)) {
    throw usageError(`"${typed}" is not a URL`, 'write it like example.com, localhost:3000/path or file:///path');
  }
  return url.href;
}

/** A pattern is a substring, or a glob over the whole text when it has `*`. A glob may leave out the origin and query. */
export function matchesPattern(pattern: string, url: string): boolean {
  if (matchesAsWritten(pattern, url)) return true;
  return /%|xn--|\+/.test(url) && matchesAsWritten(readable(pattern), readable(url));
}

/** As a person would type it: `/café` and `?q=a b`. What would change a URL's structure stays encoded. */
function readable(url: string): string {
  return url
    .replace(/(?<=^[a-z]+:\/\/)[^/:?#]*xn--[^/:?#]*/, (host) => domainToUnicode(host) || host)
    .replace(/\?.*/s, (query) => query.replaceAll('+', ' '))
    .replace(/(%(?!2[356f]|3[df])[\da-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll('%', ''), 'hex').toString())
    .normalize();
}

function matchesAsWritten(pattern: string, url: string): boolean {
  if (!pattern.includes('*')) return url.includes(pattern);
  const parts = pattern.split(/\*+/);
  const withoutScheme = url.replace(/^[a-z]+:\/\//, '');
  return [url, withoutScheme, withoutScheme.replace(/^[^/]*/, '')].some(
    (form) => matchesGlob(parts, form) || matchesGlob(parts, form.replace(/[?#].*/s, '')),
  );
}

/** Linear, where a regular expression could backtrack for ever. */
function matchesGlob([first = '', ...rest]: string[], text: string): boolean {
  const last = rest.pop() ?? '';
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}
