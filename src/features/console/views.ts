/** Console messages as the commands give them. */
import type { Task } from '../../base/task.ts';
import type { FeatureHost } from '../../session/feature.ts';
import { SourceMaps } from '../source-maps/source-maps.ts';
import { describeStack, frameLine, stackLines, type DescribedFrame } from '../source-maps/stack-lines.ts';
import { messageHead, messageLine } from './lines.ts';
import type { ConsoleMessage } from './message.ts';

/** Only the latest errors of a long list get their source lines. */
const MAX_LOCATED = 50;
const READING_TIMEOUT_MS = 500;

export interface MessageRow extends Pick<ConsoleMessage, 'id' | 'level' | 'type' | 'uncaught' | 'count' | 'worker'> {
  text: string;
  line: string;
  /** Where an error came from, with the source line. */
  source?: string;
  stack?: DescribedFrame[];
}

export interface MessageDetails extends MessageRow {
  args: string[];
  time: string;
}

export async function rowsOf(
  host: FeatureHost,
  messages: ConsoleMessage[],
  { stacks = false },
  task: Task,
): Promise<MessageRow[]> {
  await task.within(READING_TIMEOUT_MS, Promise.all(messages.flatMap(({ reading }) => reading ?? [])));
  const located = new Set(messages.filter(({ level }) => stacks || level === 'error').slice(-MAX_LOCATED));
  const locate = async (message: ConsoleMessage, row: MessageRow): Promise<void> => {
    if (message.source) row.source = message.source;
    else if (stacks) row.stack = await describeStack(host, message.stack, message, task);
    else {
      const origin = await host.use(SourceMaps).origin(message.stack, message, task);
      row.source = origin && frameLine(origin);
    }
  };
  const locating: Promise<void>[] = [];
  const rows = messages.map((message) => {
    const { id, level, type, uncaught, count, worker, text } = message;
    message.shown = count;

    const row = { id, level, type, uncaught, count, worker, text, line: messageLine(message) };
    if (located.has(message)) locating.push(locate(message, row));
    return row;
  });
  await Promise.all(locating);
  return rows;
}

/** A list has a line for each message. Unless all are to, only an uncaught error earns a second, with its code. */
export function rowsText(rows: MessageRow[], withCode = false): string {
  const rowText = ({ line, source, stack, uncaught }: MessageRow): string => {
    if (stack) return [line, ...stackLines(stack)].join('\n  ');
    if (!source) return line;
    return uncaught || withCode ? `${line}\n  ${source}` : `${line}  at ${source.split(' ', 1)[0]}`;
  };
  return rows.map(rowText).join('\n');
}

export async function detailsOf(
  host: FeatureHost,
  message: ConsoleMessage,

  task: Task,
): Promise<MessageDetails> {
  const [row] = (await rowsOf(host, [message], { stacks: true }, task)) as [MessageRow];
  const line = `${messageHead(message)} ${row.text.replaceAll('\n', '\n    ')}${row.count > 1 ? ` ×${row.count}` : ''}`;
  return { ...row, line, args: message.args ?? [message.text], time: new Date(message.time).toISOString() };
}

export function detailsText({ line, args, source, stack = [] }: MessageDetails): string {
  const listed =
    args.length > 1 ? args.map((arg, index) => `argument ${index + 1}: ${arg.replaceAll('\n', '\n    ')}`) : [];
  return [line, ...(source ? [source] : []), ...listed, ...stackLines(stack)].join('\n  ');
}
