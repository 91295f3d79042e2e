import type { ErrorCode } from './error-codes.ts';

/** The one error class: a stable code for programs, the cause for readers, and what to try next. */
export class PagehandError extends Error {
  constructor(
    readonly code: ErrorCode,
    cause: string,
    readonly next?: string,
  ) {
    super(cause);
  }

  get exitCode(): 1 | 2 {
    return this.code === 'usage' ? 2 : 1;
  }

  get text(): string {
    return `error ${this.code}: ${this.message}${this.next ? `\nnext: ${this.next}` : ''}`;
  }
}

export function usageError(cause: string, next?: string): PagehandError {
  return new PagehandError('usage', cause, next);
}

export function versionMismatch(): PagehandError {
  const cause = "the session's daemon is of another version of Pagehand";
  return new PagehandError(
    'version-mismatch',
    cause,
    'pagehand state save NAME keeps the sign-in; then pagehand close',
  );
}

/** Ours, or an `errno` name such as `ENOENT`. */
type AnyCode = ErrorCode | `E${Uppercase<string>}`;

export function hasCode(error: unknown, ...codes: AnyCode[]): error is PagehandError {
  return error instanceof Error && 'code' in error && codes.includes(error.code as AnyCode);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toPagehandError(error: unknown): PagehandError {
  if (error instanceof PagehandError) return error;
  const isSystemError = error instanceof Error && 'syscall' in error;
  return new PagehandError(isSystemError ? 'system' : 'internal', messageOf(error));
}

/** For `.catch()`: turns the named failures into `undefined` and lets the rest through. */
export function ignoring(...codes: AnyCode[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasCode(error, ...codes)) throw error;
    return undefined;
  };
}

/** For `.catch()` on work that nobody waits for and whose failure changes nothing. */
export function ignore(): undefined {
  return undefined;
}
