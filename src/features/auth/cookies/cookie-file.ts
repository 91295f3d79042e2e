/** The files that `cookies import` reads: JSON, Netscape's cookies.txt, a Cookie header, or a copied cURL command. */
import { split } from 'shlex';
import { z } from 'zod';
import { checkShape, checkVersion, damaged, parseJson } from '../../../store/json-file.ts';
import { jsonCookie, parseExpiry, type LooseCookie } from './cookie-json.ts';
import { STATE_VERSION } from '../state/state-file.ts';

const WHAT = 'cookie';
const MAX_COOKIES = 10_000;
const NETSCAPE_LINE = /^\S+[ \t]+(true|false)[ \t]/i;
const HTTP_ONLY = /^#HttpOnly_/i;
const ATTRIBUTE = /^(path|domain|expires|max-age|samesite)$/i;
const BARE_ADDRESS = /^(localhost|\w[\w-]*(\.[\w-]+)+)(:\d+)?([/?]|$)/i;
/** The options of cURL whose value could be taken for the address or for another option. */
const CURL_VALUED =
  /^(-[AcdDeEFmoTuxX]|--(data.*|json|form|referer|user-agent|user|proxy|request|output|cookie-jar|max-time|cacert))$/;

/** Raised with the cause, before the file's name is known. */
class Fault extends Error {}

/** Errors name the place and never quote a value. */
export function parseCookieFile(text: string, path: string): LooseCookie[] {
  try {
    const cookies = parseAny(text, path);
    if (cookies.length === 0) throw new Fault('it holds no cookies');
    if (cookies.length > MAX_COOKIES)
      throw new Fault(`it holds ${cookies.length} cookies, and the limit is ${MAX_COOKIES}`);
    return cookies;
  } catch (error) {
    throw error instanceof Fault ? damaged(path, WHAT, error.message) : error;
  }
}

function parseAny(text: string, path: string): LooseCookie[] {
  if (text.includes('\0')) throw new Fault('it is not UTF-8 text');
  if (/^\s*([[{]|\/[/*])/.test(text)) return fromJson(parseJson(text, path, WHAT), path);
  const lines = text
    .split(/\r\n|\r|\n/)
    .map((line, index): Line => ({ text: unquoted(line.trimStart()), number: index + 1 }))
    .filter((line) => line.text && (!line.text.startsWith('#') || HTTP_ONLY.test(line.text)));
  const first = lines[0]?.text ?? '';
  if (/^(\$ )?curl(\.exe)?\s/i.test(first)) return fromCurl(lines.map((line) => line.text.trimEnd()).join('\n'));
  const isNetscape = lines.some((line) => NETSCAPE_LINE.test(line.text)) || /^[^=:\t]+\t/.test(first);
  return isNetscape ? lines.map(fromNetscape) : fromHeaders(lines);
}

/** A spreadsheet may put every field of a row in quotes. */
function unquoted(line: string): string {
  if (!/^"[^"\t]*"(\t|$)/.test(line)) return line;
  return line.replace(
    /(^|\t)"([^\t]*)"(?=\t|$)/g,
    (_, lead: string, field: string) => lead + field.replaceAll('""', '"'),
  );
}

interface Line {
  text: string;
  number: number;
}

function fromJson(value: unknown, path: string): LooseCookie[] {
  if (Array.isArray(value)) return checkShape(value, z.array(jsonCookie), path, WHAT);
  const object = value as Record<string, unknown>;
  if (object?.origins) checkVersion(value, path, { what: 'state', version: STATE_VERSION });
  if (object?.cookies) return checkShape(value, z.object({ cookies: z.array(jsonCookie) }), path, WHAT).cookies;
  return [checkShape(value, jsonCookie, path, WHAT)];
}

function fromNetscape({ text, number }: Line): LooseCookie {
  const fault = (cause: string): Fault => new Fault(`line ${number}: ${cause}`);
  const row = text.replace(HTTP_ONLY, '');
  // An editor or a web page may have turned the tabs into spaces, and dropped the one before an empty value.
  const [domain = '', wide = '', path = '', secure = '', expiry = '', name, ...rest] = row
    .split(row.includes('\t') ? '\t' : / +/)
    .map((field) => field.trim());
  const values = rest.filter(Boolean);
  if (name === undefined || (row.includes('\t') && values.length > 1))
    throw fault('expected seven fields with tabs between them');
  if (![wide, secure].every((word) => /^(true|false)$/i.test(word)))
    throw fault('expected TRUE or FALSE in fields 2 and 4');
  if (!path.startsWith('/')) throw fault('expected a path in field 3');
  const expires = /^-?[\d.]*(e\+?\d+)?$/i.test(expiry) ? parseExpiry(expiry) : NaN;
  if (Number.isNaN(expires)) throw fault('expected Unix seconds in field 5');
  return {
    name,
    value: values.join(' '),
    domain: domain.replace(/^\.?/, /true/i.test(wide) ? '.' : ''),
    path,
    expires,
    httpOnly: row !== text,
    secure: /true/i.test(secure),
  };
}

/** A Cookie header with or without its name, alone or among a request's other headers. */
function fromHeaders(lines: Line[]): LooseCookie[] {
  const named = lines.filter(({ text }) => /^cookie\s*:/i.test(text));
  return (named.length > 0 ? named : lines).flatMap(({ text, number }) => {
    const header = text
      .replace(/^cookie\s*:/i, '')
      .trim()
      .replace(/^(["'])(.*)\1$/, '$2');
    if (named.length === 0 && !/^[^\s=:;,]+ *=/.test(header))
      throw new Fault(`line ${number}: expected JSON, cookies.txt, a Cookie header or a cURL command`);
    const cookies = fromHeader(header);
    if (named.length === 0 && cookies.slice(1).some(({ name }) => ATTRIBUTE.test(name)))
      throw new Fault(`line ${number}: this looks like Set-Cookie; if it is a Cookie header, start it with "Cookie:"`);
    return cookies;
  });
}

/** Values stay as they were sent: a parser that decoded them would change what the server gets. */
function fromHeader(header: string, url?: string): LooseCookie[] {
  const pairs = header.split(';').filter((pair) => pair.trim());
  return pairs.map((pair) => {
    const at = pair.indexOf('=');
    return { name: pair.slice(0, Math.max(at, 0)).trim(), value: pair.slice(at + 1).trim(), url };
  });
}

function fromCurl(command: string): LooseCookie[] {
  const headers: string[] = [];
  const loose: string[] = [];
  const words = curlWords(command.replace(/^\$ /, '')).slice(1).values();
  for (const word of words) {
    if (word === 'curl') throw new Fault('it holds several cURL commands; keep one');
    const [, option, inline] = /^(-[bH]|--cookie(?!-)|--header|--url(?!-))=?(.*)$/s.exec(word) ?? [];
    const value = option ? inline || (words.next().value ?? '') : word;
    if (option === '-b' || option === '--cookie') {
      if (value && !value.includes('='))
        throw new Fault('the cURL command takes its cookies from a file; import that one');
      headers.push(value);
    } else if (option === '-H' || option === '--header') headers.push(/^cookie\s*:(.*)/is.exec(value)?.[1] ?? '');
    else if (CURL_VALUED.test(word)) words.next();
    else loose.push(value);
  }
  const address = loose.find((word) => /^https?:\/\//i.test(word)) ?? loose.find((word) => BARE_ADDRESS.test(word));
  // As in cURL, an address with no scheme is http.
  const url = address && URL.parse(BARE_ADDRESS.test(address) ? `http://${address}` : address)?.href;
  if (!url) throw new Fault('the cURL command has no address');
  return headers.flatMap((header) => fromHeader(header, url));
}

function curlWords(command: string): string[] {
  // Chrome's copy for cmd.exe puts a caret before each special character.
  const plain = /\^"|\^\n/.test(command) && !/^\S+ +\$?'/.test(command) ? command.replace(/\^(.)/gs, '$1') : command;
  try {
    return split(plain);
  } catch {
    throw new Fault('the cURL command has a quote that is never closed');
  }
}
