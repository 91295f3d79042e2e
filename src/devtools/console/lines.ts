/** Console messages as people read them. */
import { isSecretName, maskCode, maskText } from '../../core/secrets.ts';
import { MASK, oneLine, truncate } from '../../core/text.ts';
import { positionText, type SourcePosition } from '../source-maps/position.ts';
import { formatted } from './format.ts';
import type { ConsoleMessage } from './message.ts';

const LONGEST_LINE = 300;

/** In `console.log('token', value)`, one argument names the next. */
export function argumentTexts({ args, text }: ConsoleMessage, reveal = false): string[] {
  if (reveal) return args ?? [text];
  return (args ?? [text]).map((arg, index, all) => {
    const label = /([\w-]+)[:= ]*$/.exec(all[index - 1]?.slice(-80) ?? '')?.[1] ?? '';
    const isValue = /^[^\s{[]+$/.test(arg) && !/^(true|false|null|undefined)$/.test(arg);
    return isValue && isSecretName(label) ? MASK : maskText(arg);
  });
}

export function messageText(message: ConsoleMessage, reveal = false): string {
  if (reveal) return message.text;
  return maskText(message.args ? formatted(argumentTexts(message)) : message.text);
}

export function messageSummary(message: ConsoleMessage, reveal = false): string {
  return truncate(oneLine(messageText(message, reveal)), LONGEST_LINE);
}

/** `c4 warning The image is too large ×3`. An uncaught error's own name says what it is. */
export function messageLine(message: ConsoleMessage, reveal = false, count = message.count): string {
  const { id, level, type, uncaught, worker } = message;
  const parts = [id, !uncaught && (type === 'issue' ? type : level), worker && `(${worker})`];
  return [...parts, messageSummary(message, reveal), count > 1 && `×${count}`].filter(Boolean).join(' ');
}

/** `src/editor.ts:22:38 saveOrder │ form.qty.title = …` */
export function frameLine(position: SourcePosition, reveal = false): string {
  const { functionName, code } = position;
  const source = code && `│ ${reveal ? code : maskCode(code)}`;
  return [positionText(position), functionName && truncate(oneLine(functionName), 80), source]
    .filter(Boolean)
    .join(' ');
}
