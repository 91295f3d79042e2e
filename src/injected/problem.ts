import type { Problem } from '../core/page-api.ts';

/** Thrown in the page, and raised again by the daemon as its own error. */
export class PageProblem extends Error {
  constructor(readonly problem: Problem) {
    super(problem.cause);
  }
}

export function fail(code: string, cause: string, next?: string): never {
  throw new PageProblem({ code, cause, next });
}

/** Fails in a way that the daemon tries again until its deadline. */
export function failForNow(code: string, cause: string, next?: string): never {
  throw new PageProblem({ code, cause, next, passing: true });
}
