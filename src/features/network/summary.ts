/** A request as a row of a list. */
import { formatDuration } from '../../base/duration.ts';
import { formatBytes, plural } from '../../base/text.ts';
import { totalTime } from './resend/exchange.ts';
import { requestLine } from './lines.ts';
import type { CapturedRequest } from './capture/request.ts';

export interface RequestSummary {
  id: string;
  method: string;
  url: string;
  type: string;
  status?: number;
  failure?: string;
  pending: boolean;
  operation?: string;
  mimeType?: string;
  /** Bytes of the decoded body. */
  size: number;
  ms?: number;
  /** All of the above, to read. */
  line: string;
}

/** What has been shown with its outcome is not reported again. */
export function summarize(request: CapturedRequest): RequestSummary {
  const { id, method, url, status, operation, size, timings, messages, redirectedTo, servedBy, worker } = request;
  const pending = request.endedAt === undefined;
  request.shown ||= status !== undefined || !pending;
  const type = request.type.toLowerCase();
  const ms = timings && Math.round(totalTime(timings));

  const facts = [
    requestLine(request),
    redirectedTo ? 'redirect' : type,
    messages ? plural(messages.length + request.droppedMessages, 'message') : size > 0 && formatBytes(size),
    pending ? (messages && status ? 'open' : 'pending') : (servedBy ?? (!messages && formatDuration(ms ?? 0))),
    worker && `(${worker})`,
  ];
  const failure = request.failure ?? (status === undefined ? request.abandoned : undefined);
  const mimeType = request.mimeType || undefined;
  return {
    id,
    method,
    url,
    type,
    status,
    failure,
    pending,
    operation,
    mimeType,
    size,
    ms,
    line: facts.filter(Boolean).join(' '),
  };
}
