/** The changes that `network resend --set path=value` makes. */
import { isUtf8 } from 'node:buffer';
import { usageError } from '../../../base/errors.ts';
import { maybeJson } from '../../../base/maybe-json.ts';
import type { HeaderMap } from '../capture/request.ts';

export interface Draft {
  url: string;
  headers: HeaderMap;
  body: Buffer;
  /** What its form or query is encoded in, where that was said. */
  charset?: string;
}

type Container = Record<string, unknown>;

const FORBIDDEN_HEADER =
  /^(sec-|proxy-|(cookie|host|origin|referer|user-agent|content-length|connection|accept-encoding)$)/;
const json = JSON as typeof JSON & { rawJSON(text: string): unknown; isRawJSON(value: unknown): boolean };

export function splitEdit(edit: string): [path: string, value: string] {
  const at = edit.indexOf('=');
  if (at < 1)
    throw usageError(
      '--set is written path=value',
      'like --set items[0].qty=2, query.page=3 or header.accept=text/csv',
    );
  return [edit.slice(0, at), edit.slice(at + 1)];
}

/** A path without a prefix is in the body, or in the query of a request that has none. */
export function edited(draft: Draft, edit: string): Draft {
  const [whole, value] = splitEdit(edit);
  const text = draft.body.toString();
  const [, prefix, rest = whole] = /^(query|headers?|body)\.(.+)/s.exec(whole) ?? [];
  // A body may have a field of that name, as a search's `query.size` is.
  const field: unknown = prefix && Object(maybeJson(text))[prefix];
  const [part, path] = prefix && typeof field !== 'object' ? [prefix, rest] : [text ? 'body' : 'query', whole];
  if (part === 'query') {
    const url = new URL(draft.url);
    url.search = editedForm(url.search.slice(1), path, value, draft.charset);
    return { ...draft, url: url.href };
  }
  if (part !== 'body') return { ...draft, headers: { ...draft.headers, [settableHeader(path)]: value } };
  return { ...draft, body: editedBody(draft, path, value) };
}

function settableHeader(path: string): string {
  const name = path.toLowerCase();
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw usageError(`"${path}" is not a header name`);
  if (FORBIDDEN_HEADER.test(name))
    throw usageError(`a page cannot set the ${name} header`, 'pagehand cookies set, or pagehand set headers');
  return name;
}

function editedBody({ body, headers, charset }: Draft, path: string, value: string): Buffer {
  const { 'content-type': contentType = '' } = headers;
  if (typeof maybeJson(body.toString()) === 'object') {
    if (!isUtf8(body)) throw usageError('this JSON body is not UTF-8, so --set would damage its other fields');
    return Buffer.from(editedJson(body.toString(), path, value));
  }
  if (!contentType.includes('urlencoded'))
    throw usageError(
      `--set ${path} needs a JSON or URL-encoded body, and this one is ${contentType.split(';')[0] || 'neither'}`,
    );
  return Buffer.from(editedForm(body.toString('latin1'), path, value, charset), 'latin1');
}

/** The other fields keep their bytes, whatever their encoding. `form` has a character for each byte. */
function editedForm(form: string, name: string, value: string, charset = ''): string {
  const bytesOf = (text: string): Buffer =>
    Buffer.from(unescape(text.replace(/%u/g, '%25u').replaceAll('+', ' ')), 'latin1');
  if (/[^\0-~]/.test(name + value) && !(/^(utf-?8)?$/i.test(charset) && isUtf8(bytesOf(form))))
    throw usageError('this form is not in UTF-8, so --set can give it only ASCII', 'fill the field in the page');
  const pairs = form ? form.split('&') : [];
  const isNamed = (pair: string): boolean => bytesOf(pair.split('=', 1)[0] as string).toString() === name;
  const at = pairs.findIndex(isNamed);
  const others = pairs.filter((pair) => !isNamed(pair));
  return others.toSpliced(at < 0 ? others.length : at, 0, new URLSearchParams([[name, value]]).toString()).join('&');
}

/** Numbers keep their digits, however many. */
function parseExactly(text: string): unknown {
  return JSON.parse(text, (_, value: unknown, context?: { source?: string }) =>
    typeof value === 'number' ? json.rawJSON(context?.source ?? String(value)) : value,
  );
}

function editedJson(text: string, path: string, value: string): string {
  const root = parseExactly(text.trim());
  const keys = path
    .replace(/^\$(?=[.[])/, '')
    .split(/[.[\]]+/)
    .filter(Boolean);
  const last = keys.pop();
  let parent = root;
  for (const key of keys) parent = isContainer(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined;
  const fits = !Array.isArray(parent) || (/^\d+$/.test(last ?? '') && Number(last) <= parent.length);
  if (last === undefined || !isContainer(parent) || !fits)
    throw usageError(`the body has no place for ${path}`, 'pagehand network get <id> shows the body');
  // A field that holds text goes on holding text, so that 007 stays as it is.
  const isText = maybeJson(value) === undefined || (typeof parent[last] === 'string' && !/^(".*"|null)$/s.test(value));
  Object.defineProperty(parent, last, {
    value: isText ? value : parseExactly(value),
    enumerable: true,
    writable: true,
    configurable: true,
  });
  return JSON.stringify(root);
}

function isContainer(value: unknown): value is Container {
  return typeof value === 'object' && value !== null && !json.isRawJSON(value);
}
