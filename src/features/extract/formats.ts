import { stringify } from 'csv-stringify/sync';
import { oneLine } from '../../base/text.ts';
import type { Table } from './table.ts';

export type Format = 'json' | 'csv' | 'md';

/** A signed amount, which a spreadsheet reads as a number. */
const AMOUNT = /^[-+]\p{Sc}?(\d[\d,.]*|\.\d+)(e[-+]?\d+)?( ?[%\p{Sc}])?$/iu;

export function formatted({ columns, records }: Table, format: Format): string {
  if (format === 'json') return `[${records.map((record) => `\n${JSON.stringify(record)}`).join(',')}\n]`;
  const rows = [columns, ...records.map((record) => columns.map((name) => record[name] ?? ''))];
  if (format === 'csv')
    return stringify(rows, {
      eof: false,
      // Some spreadsheets split at these, which would start a new cell. A lone empty cell would be no row.
      quoted_match: columns.length > 1 ? /[;\t\r]/ : /[;\t\r]|^$/,
      cast: { string: (value) => ({ value, escape_formulas: !AMOUNT.test(value) }) },
    });
  const lines = rows.map((cells) => `| ${cells.map((text) => oneLine(text).replaceAll('|', '\\|')).join(' | ')} |`);
  return lines.toSpliced(1, 0, `|${'---|'.repeat(columns.length)}`).join('\n');
}
