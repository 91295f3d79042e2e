import type { ErrorCode } from '../base/error-codes.ts';
import { hasCode, PagehandError } from '../base/errors.ts';

/** Chrome's message texts are matched here and nowhere else. */
const CODES: [RegExp, ErrorCode][] = [
  [
    /Cannot find (default execution )?context|context was destroyed|uniqueContextId not found|Inspected target navigated|Promise was collected|Could not find object with given id|Not attached to an active page/,
    'document-gone',
  ],
  [/Session with given id not found|No target with given id|Target closed|No session with given id/, 'target-closed'],
  [/Target crashed/, 'crashed'],
  [
    /No node (found|with given id)|Could not find node|does not belong to the document|Frame with the given id/,
    'node-gone',
  ],
  [/No dialog is showing/, 'no-dialog'],
  [/Execution was terminated/, 'terminated'],
  [
    /wasn't found|is only supported on the Browser target|can only be executed on top-level|^Not supported|context management is not supported/,
    'unsupported',
  ],
];

export function protocolError(method: string, error: { message: string; data?: string }): PagehandError {
  const code = CODES.find(([pattern]) => pattern.test(error.message))?.[1] ?? 'protocol';
  return new PagehandError(code, `${method}: ${error.message}${error.data ? ` (${error.data})` : ''}`);
}

/** The codes of a call whose frame, document or node went away under it. */
export const GONE: ErrorCode[] = ['document-gone', 'target-closed', 'node-gone'];

/** Whether the browser lacks the method, or has it with other parameters. */
export function isUnknownCall(error: unknown): boolean {
  return hasCode(error, 'unsupported') || (hasCode(error, 'protocol') && error.message.includes('Invalid parameters'));
}

export function isUndefinedName(description: string | undefined, name: string): boolean {
  return description?.startsWith(`ReferenceError: ${name} is not defined`) ?? false;
}

/** Whether V8 refused to compile a script only because it has a top-level `return`. */
export function isTopLevelReturn(description: string): boolean {
  return description.startsWith('SyntaxError: Illegal return statement');
}

/** Whether a line of the browser's log may mean that a service worker's script had an untrusted certificate. On a new connection Chrome gives no cause. */
export function isWorkerFetchError(text: string): boolean {
  return /^An (SSL certificate|unknown) error occurred when fetching the script/.test(text);
}

/** Chrome ends a navigation this way when it became a download, had no content or was overtaken. */
export const ABORTED = 'net::ERR_ABORTED';
/** An HTTP error with an empty body: Chrome shows its own page, but the server did answer. */
export const EMPTY_ERROR_RESPONSE = 'net::ERR_HTTP_RESPONSE_CODE_FAILURE';
