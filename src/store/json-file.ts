/** Reading the JSON files that people keep: states, flows, cookies and config. */
import { readFileSync, statSync } from 'node:fs';
import type { ParseError } from 'jsonc-parser';
import type { z } from 'zod';
import { messageOf, PagehandError } from '../base/errors.ts';
import { decodeText, unreadable } from './files.ts';
import { kebabCase } from '../config/flags.ts';
import { formatBytes, truncate } from '../base/text.ts';

export interface Format {
  /** Such as `state`. */
  what: string;
  /** The newest that this Pagehand reads. A file with no `version` is read as that one. */
  version: number;
}

export const MAX_FILE_BYTES = 200e6;
const MAX_DEPTH = 500;

export function damaged(path: string, what: string, cause: string): PagehandError {
  return new PagehandError('bad-file', `${path} is not a usable ${what} file: ${cause}`, 'mend it or remove it');
}

/** The text of a file in Pagehand's own folder, or of a config file. One of over `largest` bytes is refused unread. */
export function readBounded(path: string, what: string, largest = MAX_FILE_BYTES): string {
  try {
    const { size } = statSync(path);
    if (size <= largest) return decodeText(readFileSync(path), path);
    throw damaged(path, what, `it has ${formatBytes(size)}, and the limit is ${formatBytes(largest)}`);
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** Comments and trailing commas are allowed. An error never quotes the text, which may be a secret. */
export function parseJson(text: string, path: string, what: string): unknown {
  try {
    const value = parseOrLocate(text);
    if (!isTooDeep(value)) return value;
  } catch (error) {
    // Each parser runs out of stack on text that is nested deeply enough.
    if (!(error instanceof RangeError)) throw damaged(path, what, messageOf(error));
  }
  throw damaged(path, what, `it is nested over ${MAX_DEPTH} levels deep`);
}

function parseOrLocate(text: string): unknown {
  try {
    return Bun.JSON5.parse(text);
  } catch (error) {
    throw error instanceof RangeError ? error : new SyntaxError(syntaxFault(text));
  }
}

/** Bun's parser does not say where it stopped, so a second one is loaded to find out. */
function syntaxFault(text: string): string {
  if (!text.trim()) return 'it is empty';
  if (text.includes('\0')) return 'it is not UTF-8 text';
  const { parse, printParseErrorCode } = require('jsonc-parser') as typeof import('jsonc-parser');
  const errors: ParseError[] = [];
  parse(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return 'it is not JSON';
  const lines = text.slice(0, first.offset).split(/\r\n|\r|\n/);
  const fault = kebabCase(printParseErrorCode(first.error)).replaceAll('-', ' ').trim();
  return `line ${lines.length}, column ${(lines.at(-1) as string).length + 1}: ${fault}`;
}

function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth >= MAX_DEPTH || Object.values(value).some((child) => isTooDeep(child, depth + 1));
}

export function checkVersion(value: unknown, path: string, { what, version }: Format): void {
  const found = Number((value as { version?: unknown } | null)?.version ?? version);
  if (!Number.isInteger(found) || found < 1) throw damaged(path, what, 'version: expected a whole number from 1');
  if (found <= version) return;
  const cause = `${path} is a ${what} file of version ${found}, and this Pagehand reads up to version ${version}`;
  throw new PagehandError('newer-file', cause, 'upgrade Pagehand');
}

/** `value` as `schema` makes it. An error names the place, such as `cookies[2].name`. */
export function checkShape<T>(value: unknown, schema: z.ZodType<T>, path: string, what: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues as [z.core.$ZodIssue];
  const place = issue.path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`)).join('');
  const cause = issue.message.replace(/^Invalid (input|option): /, '');
  throw damaged(path, what, truncate(place ? `${place.replace(/^\./, '')}: ${cause}` : cause, 300));
}

export function parseVersioned<T>(text: string, path: string, format: Format & { schema: z.ZodType<T> }): T {
  const value = parseJson(text, path, format.what);
  checkVersion(value, path, format);
  return checkShape(value, format.schema, path, format.what);
}
