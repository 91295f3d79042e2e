/** What a script, its worker and the daemon say to each other. The script's side speaks JSON only. */
import type { ErrorCode } from '../../base/error-codes.ts';
import type { Dialog } from '../../browser/tabs/dialogs.ts';

/** The name under which stacks show the caller's code. */
export const SCRIPT_FILE = 'script.js';

/** Gives Playwright's meaning to a target that has none of its `internal:` forms. Replies leave it out. */
export const STRICT_MARK = ' >> internal:describe=script';

export interface Place {
  line: number;
  column: number;
}

export interface Failure {
  code: ErrorCode;
  message: string;
  next?: string;
  place?: Place;
}

export interface StepRequest {
  id: number;
  /** The words of a command, or a line as someone typed it. */
  command: string[] | string;
  place?: Place;
  /** Failures that are an answer, as a missing attribute is. */
  expected?: ErrorCode[];
  /** It only leads up to another step, or answers a plain question, so the reply need not tell of it. */
  silent?: boolean;
}

/** What `page` can tell without being awaited. */
export interface TabState {
  url: string;
  dialog?: Dialog;
}

export interface StepResponse {
  id: number;
  value?: unknown;
  failure?: Failure;
  tab: TabState;
}

export interface Ending {
  value?: unknown;
  failure?: Failure;
}

export type GuestMessage =
  | { step: StepRequest }
  | { log: string }
  | { timer: number; ms: number }
  | { clearTimer: number }
  | { end: Ending };

export type ToGuest = { response: StepResponse } | { timer: number };

export type ToWorker = { start: { api: string; source: string; tab: TabState } } | { response: StepResponse };
export type FromWorker = Extract<GuestMessage, { step: unknown } | { log: unknown } | { end: unknown }>;

/** The innermost frame of the caller's code. The source is compiled with one line before it. */
export function placeIn(stack: unknown): Place | undefined {
  const [, line, column] = /\bscript\.js:(\d+):(\d+)/.exec(typeof stack === 'string' ? stack : '') ?? [];
  return line ? { line: Math.max(1, Number(line) - 1), column: Number(column) } : undefined;
}
