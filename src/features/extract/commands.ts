import { extname } from 'node:path';
import { PagehandError } from '../../base/errors.ts';
import { plural } from '../../base/text.ts';
import { arg } from '../../command/args.ts';
import { command } from '../../command/define.ts';
import { formatted, type Format } from './formats.ts';

const DEFAULT_LIMIT = 10_000;
const MAX_LIMIT = 100_000;
const TIMEOUT_MS = 120_000;
const FORMATS = ['json', 'csv', 'md'] as const;

interface Extracted {
  columns: string[];
  /** Absent when they went to a file. */
  records?: Record<string, string>[];
  path?: string;
  count: number;
  pages: number;
  /** True only when nothing suggests that there is more. */
  complete: boolean;
  summary: string;
}

const failures = new WeakMap<Extracted, PagehandError>();

function formatOf(format: Format | undefined, out: string | undefined): Format {
  return (
    format ?? (out === undefined ? 'md' : (FORMATS.find((each) => extname(out).toLowerCase() === `.${each}`) ?? 'csv'))
  );
}

export const extracting = {
  extract: command({
    summary: 'The records of a table, grid or list, by default the largest.',
    details:
      'It scrolls through virtual and endless lists, and says how many records it got and whether that is all. A column with links is followed by one with their addresses. It stops after two minutes unless --timeout says otherwise, and --limit is at most 100,000.',
    scope: 'tab',
    effect: 'read',
    sideEffects: true,
    // Each click on --next takes the tab's turn.
    immediate: true,
    bare: true,
    showsPage: true,
    timeout: TIMEOUT_MS,
    input: () => ({
      target: arg.target().optional(),
      next: arg.target().optional().describe('Click this for each further page, until it is gone or disabled'),
      limit: arg.integer(1, MAX_LIMIT).optional().describe(`At most this many records (${DEFAULT_LIMIT})`),
      format: arg
        .choice(...FORMATS)
        .optional()
        .describe("By default md, or what the file's name says"),
      out: arg.outputFile().optional().describe('Write the records to this file'),
    }),
    positional: ['target'],
    examples: ['', 'table --next "Next page" --out orders.csv', '--limit 50 --format json'],
    async run({ target, next, limit = DEFAULT_LIMIT, format, out }, context): Promise<Extracted> {
      const { files, redactor, note } = context;
      const output = out === undefined ? undefined : files.output(out, 'result');
      const { columns, records, pages, ending } = await (
        await import('./extract.ts')
      ).extract(context, limit, target, next);
      const amount = `${plural(records.length, 'record')}, ${plural(columns.length, 'column')}${pages > 1 ? `, from ${pages} pages` : ''}`;
      const summary = `${amount}: ${ending.text}`;
      // A column's name may say that its values are secrets, which a CSV's lines no longer show.
      if (output)
        await files.write(output, `${formatted(redactor.data({ columns, records }), formatOf(format, out))}\n`);
      const data = {
        columns,
        ...(output ? { path: output.path } : { records }),
        count: records.length,
        pages,
        complete: ending.kind === 'all',
        summary,
      };
      if (ending.kind === 'failed') failures.set(data, new PagehandError('incomplete', summary, ending.next));
      else if (!output) note(summary);
      return data;
    },
    text: ({ columns, records, path, summary }, { format }) =>
      records ? formatted({ columns, records }, formatOf(format, undefined)) : `saved ${path}: ${summary}`,
    failure: (data) => failures.get(data),
  }),
};
