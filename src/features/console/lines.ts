/** Console messages as people read them. */
import { oneLine, truncate } from '../../base/text.ts';
import type { ConsoleMessage } from './message.ts';

const MAX_LINE_LENGTH = 300;

/** `c4 warning`. An uncaught error's own name says what it is. */
export function messageHead({ id, level, type, uncaught, worker }: ConsoleMessage): string {
  return [id, !uncaught && (type === 'issue' ? type : level), worker && `(${worker})`].filter(Boolean).join(' ');
}

/** `c4 warning The image is too large ×3` */
export function messageLine(message: ConsoleMessage, count = message.count): string {
  return `${messageHead(message)} ${truncate(oneLine(message.text), MAX_LINE_LENGTH)}${count > 1 ? ` ×${count}` : ''}`;
}
