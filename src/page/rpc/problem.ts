import type { ErrorCode } from '../../base/error-codes.ts';
import type { InPage, Problem, RefText, Segment } from '../../protocol/page-api.ts';

export type Message = string | RefText;

/** Thrown in the page, and raised again by the daemon as its own error. */
export class PageProblem extends Error {
  constructor(readonly problem: InPage<Problem>) {
    super('refused');
  }
}

export function fail(code: ErrorCode, cause: Message, next?: Message): never {
  throw new PageProblem({ code, cause, next });
}

/** Fails in a way that the daemon tries again until its deadline. */
export function failForNow(code: ErrorCode, cause: Message, next?: Message): never {
  throw new PageProblem({ code, cause, next, retryable: true });
}

/** A template for text that has refs in it. */
export function message(strings: TemplateStringsArray, ...values: (Message | number | Message[])[]): RefText {
  const segmentsOf = (value: Message | number): Segment[] =>
    typeof value === 'object' ? value.segments : [String(value)];
  return { segments: strings.flatMap((text, at) => [text, ...[values[at] ?? []].flat().flatMap(segmentsOf)]) };
}
