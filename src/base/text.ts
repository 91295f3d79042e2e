/** Text helpers for both the daemon and the page. */

export function truncate(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).toWellFormed()}…`;
}

// oxlint-disable-next-line no-control-regex
const CONTROL_CODES = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Drops what a terminal would obey. Line feeds and tabs stay. */
export function printable(text: string): string {
  return text.replace(CONTROL_CODES, '');
}

// oxlint-disable-next-line no-control-regex
const UNTIDY = /[\0-\x1f\x7f-\xa0\u2028-\u202e\u2066-\u2069]| {2}/;

/** Page text as one printable line. */
export function oneLine(text: string): string {
  return (UNTIDY.test(text) ? printable(text.replace(/\s+/g, ' ')).replace(/ {2,}/g, ' ') : text).trim();
}

/** Page text in quotes, on one line. */
export function quoted(text: string, length = 100): string {
  return JSON.stringify(truncate(oneLine(text), length));
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1000).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** Stands in for a secret unless `--reveal` is given. */
export const MASK = '[hidden]';
