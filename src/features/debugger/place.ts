/** A place in the source, as it is typed: `src/cart.ts:17 total, items.length`. */
import { messageOf, usageError } from '../../base/errors.ts';
import { truncate } from '../../base/text.ts';

const FORM = /^(.+?):([1-9]\d{0,7})(?::([1-9]\d{0,7}))?(?:\s+(.*))?$/s;
const MAX_PLACE_LENGTH = 2000;
export const MAX_PLACES = 20;

export interface Place {
  /** Without the expressions. */
  label: string;
  file: string;
  line: number;
  column?: number;
  expressions: string[];
}

export function parsePlace(typed: string): Place {
  const [, path, line, column, rest = ''] = (typed.length <= MAX_PLACE_LENGTH && FORM.exec(typed.trim())) || [];
  if (!path)
    throw usageError(
      `--at needs a file and a line; it was ${JSON.stringify(truncate(typed, 60))}`,
      'write --at src/cart.ts:17, or --at "src/cart.ts:17 total"',
    );
  const file = /^https?:\/\//.test(path) ? (URL.parse(path)?.pathname ?? path) : path;
  return {
    label: [path, line, column].filter(Boolean).join(':'),
    file: file.replaceAll('\\', '/').replace(/^(\.\/)+/, ''),
    line: Number(line),
    column: column ? Number(column) : undefined,
    expressions: splitExpressions(rest),
  };
}

/** The page would take a faulty one for a condition that is never met. It is compiled here, and not run. */
function faultIn(expression: string): string | undefined {
  try {
    // oxlint-disable-next-line typescript/no-implied-eval
    for (const [open, close] of ['()', '[]']) new Function(`return ${open}${expression}\n${close}`);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** At each comma that ends a whole expression. */
function splitExpressions(text: string): string[] {
  const expressions: string[] = [];
  let open: string[] = [];
  for (const piece of text ? text.split(',') : []) {
    open.push(piece);
    if (faultIn(open.join())) continue;
    expressions.push(open.join().trim());
    open = [];
  }
  if (open.length > 0)
    throw usageError(`--at has no JavaScript expression after its line: ${faultIn(open.join())}`, 'leave out types');
  return expressions;
}

/** Whether one path is the other, or its end. */
export function namesFile({ file }: Place, known: string): boolean {
  const [a, b] = [file, known.replace(/\?.*/s, '')].map((path) => `/${path.replace(/^\//, '')}`) as [string, string];
  return b.endsWith(a) || (a.endsWith(b) && (b.lastIndexOf('/') > 0 || /^([a-z]:)?\//i.test(file)));
}
