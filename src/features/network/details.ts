/** All that is known of one request. */
import { formatDuration } from '../../base/duration.ts';
import type { Task } from '../../base/task.ts';
import { oneLine, plural, truncate } from '../../base/text.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { describeStack, stackLines, type DescribedFrame } from '../source-maps/stack-lines.ts';
import { FILES_LEFT_OUT, lacksFiles, type Body } from './capture/bodies.ts';
import { bodyText } from './lines.ts';
import { Network } from './network.ts';
import { headerPairs, type CapturedRequest, type HeaderMap, type Timings } from './capture/request.ts';
import { summarize, type RequestSummary } from './summary.ts';

/** So that a large upload leaves room on the first page for the response. */
const MAX_EXCERPT_LENGTH = 4000;
const MAX_MESSAGE_LENGTH = 2000;
const INITIATOR_FRAMES = 8;

export interface RequestDetails extends RequestSummary {
  requestHeaders: HeaderMap;
  responseHeaders: HeaderMap;
  /** The text, or in brackets why there is none. */
  requestBody?: string;
  responseBody?: string;
  redirectedFrom?: string;
  redirectedTo?: string;
  timings?: Timings;
  initiator: DescribedFrame[];
  messages?: { sent: boolean; time: number; event?: string; data: string }[];
  droppedMessages?: number;
}

export async function detailsOf(
  host: FeatureHost,
  request: CapturedRequest,

  task: Task,
): Promise<RequestDetails> {
  const { bodies } = host.use(Network);
  const [sent, received, initiator] = await Promise.all([
    bodies.read(request, 'request', task),
    request.status === undefined ? undefined : bodies.read(request, 'response', task),
    describeStack(host, request.stack.slice(0, INITIATOR_FRAMES), request, task),
  ]);
  const text = (body: Body | undefined): string | undefined => (body && bodyText(body)) || undefined;
  const { redirectedFrom, redirectedTo, timings, droppedMessages } = request;
  return {
    ...summarize(request),
    requestHeaders: request.requestHeaders,
    responseHeaders: request.responseHeaders,
    requestBody: lacksFiles(sent) ? `${text(sent)}(${FILES_LEFT_OUT})` : text(sent),
    responseBody: text(received),
    redirectedFrom,
    redirectedTo,
    timings,
    initiator,
    messages: request.messages?.map((message) => {
      const { sent: isSent, time, event } = message;
      return { sent: isSent, time, event, data: bodyText(bodies.message(message)) };
    }),
    droppedMessages: droppedMessages || undefined,
  };
}

export function detailsText(details: RequestDetails): string {
  const { id, line, url, redirectedFrom, redirectedTo, timings, requestBody = '', messages = [] } = details;
  const phases = Object.entries(timings ?? {}).filter(([, ms]) => ms >= 0.5);
  const sent = excerptOf(requestBody, `network get ${id} --request-file F`);
  const frames = messages.map(({ sent: isSent, event = 'message', data }) => {
    return `${isSent ? '→' : '←'} ${event === 'message' ? '' : `${oneLine(event)}: `}${truncate(oneLine(data), MAX_MESSAGE_LENGTH)}`;
  });
  if (details.droppedMessages) frames.unshift(`(${plural(details.droppedMessages, 'earlier message')} dropped)`);
  return [
    line,
    !line.includes(url) && `url: ${url}`,
    redirectedFrom && `redirected from: ${redirectedFrom}`,
    redirectedTo && `redirected to: ${redirectedTo}`,
    phases.length > 0 && `timing: ${phases.map(([phase, ms]) => `${phase} ${formatDuration(ms)}`).join(', ')}`,
    section('initiator', stackLines(details.initiator)),
    section('request headers', headerLines(details.requestHeaders)),
    sent && `request body:\n${sent}`,
    section('response headers', headerLines(details.responseHeaders)),
    details.responseBody && `response body:\n${details.responseBody}`,
    section('messages', frames),
  ]
    .filter(Boolean)
    .join('\n');
}

/** The start of a long body, with the command that gives all of it. */
export function excerptOf(body: string, command: string): string {
  return body.length > MAX_EXCERPT_LENGTH ? `${truncate(body, MAX_EXCERPT_LENGTH)}\n(all of it: ${command})` : body;
}

function headerLines(headers: HeaderMap): string[] {
  return headerPairs(headers).flatMap(([name, value]) => (name.startsWith(':') ? [] : `${name}: ${value}`));
}

function section(title: string, lines: string[]): string | undefined {
  return lines.length > 0 ? `${title}:\n  ${lines.join('\n  ')}` : undefined;
}
