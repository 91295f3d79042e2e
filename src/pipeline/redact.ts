/** Every reply passes here and loses its known secrets. Only a field's own value is hidden earlier, in the page. */
import type { Invocation, Outcome } from '../command/define.ts';
import { PagehandError } from '../base/errors.ts';
import type { Redactor } from '../security/redactor.ts';

/** An outcome that may be shown. */
export interface Redacted extends Omit<Outcome, 'result'> {
  result?: never;
  text?: string;
  fields?: { data: unknown };
}

export function redactError(error: PagehandError, redactor: Redactor): PagehandError {
  return new PagehandError(error.code, redactor.text(error.message), error.next && redactor.text(error.next));
}

/** Gives the result its final form, as `text` or as the `fields` of an envelope, since nothing may be added after this. */
export function redactOutcome(
  outcome: Outcome,
  invocation: Invocation,
  redactor: Redactor,
  form: 'text' | 'fields' | 'both',
): Redacted {
  const { result, error, late, effects, notes, debug, unverified, ...rest } = outcome;
  const hiddenBefore = redactor.count;
  const shown = result && {
    ...(form !== 'text' && { fields: fieldsOf(result.data, invocation, redactor) }),
    ...(form !== 'fields' && { text: textOf(result.data, invocation, redactor) }),
  };
  const isHidden = invocation.command.bare && redactor.count > hiddenBefore;
  const allNotes = isHidden ? [...notes, 'secrets in the result are hidden; --reveal shows them'] : notes;
  return {
    ...rest,
    ...shown,
    ...redactor.data({ late, effects, notes: allNotes, debug, unverified }),
    error: error && redactError(error, redactor),
  };
}

function fieldsOf(raw: unknown, { command, input }: Invocation, redactor: Redactor): { data: unknown } {
  const { data, ...more } = command.json?.(raw) ?? { data: raw };
  return { data: redactor.data(data ?? null, command.resultKey?.(input)), ...redactor.data(more) };
}

/** The data is redacted first, since its keys say more than the text that is made from it. */
function textOf(raw: unknown, { command, input }: Invocation, redactor: Redactor): string {
  const data = redactor.data(raw, command.resultKey?.(input));
  return redactor.text(command.text?.(data, input) ?? (typeof data === 'string' ? data : JSON.stringify(data)));
}
