/** Console messages as people read them. */
import { oneLine, truncate } from '../../base/text.ts';
import type { ConsoleMessage } from './message.ts';

const MAX_LINE_LENGTH = 300;
const DIFF_LINE = /^[+-] {2,}\S.*/gm;

/** `c4 warning`. An uncaught error's own name says what it is. */
export function messageHead({ id, level, type, uncaught, worker }: ConsoleMessage): string {
  return [
    id,
    !uncaught && (type === 'issue' ? type : type === 'compile' ? 'compile error' : level),
    worker && `(${worker})`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** `c4 warning The image is too large ×3` */
export function messageLine(message: ConsoleMessage, count = message.count, length = MAX_LINE_LENGTH): string {
  return `${messageHead(message)} ${gist(message.text, length)}${count > 1 ? ` ×${count}` : ''}`;
}

/** A hydration mismatch has its diff after a page of advice. */
function gist(text: string, length: number): string {
  const diff = text.match(DIFF_LINE)?.join(' ');
  if (!diff) return truncate(oneLine(text), length);
  const [sentence = ''] = text.split(/(?<=\.) |\n/, 1);
  return [sentence, diff].map((part) => truncate(oneLine(part), length)).join(' … ');
}
