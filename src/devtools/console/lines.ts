/** Console messages as people read them. */
import { isSecretField, isSecretName, maskText } from '../../core/secrets.ts';
import { MASK, oneLine, truncate } from '../../core/text.ts';
import { formatted } from './format.ts';
import type { ConsoleMessage } from './message.ts';

const LONGEST_LINE = 300;

/** In `console.log('token', value)`, one argument names the next. */
export function argumentTexts({ args, text }: ConsoleMessage, reveal = false): string[] {
  if (reveal) return args ?? [text];
  return (args ?? [text]).map((arg, index, all) => {
    const label = /([\w-]+)[:= ]*$/.exec(all[index - 1]?.slice(-80) ?? '')?.[1] ?? '';
    const isValue = /^[^\s{[]+$/.test(arg);
    return isValue && isSecretName(label) && isSecretField(label, arg) ? MASK : maskText(arg);
  });
}

export function messageText(message: ConsoleMessage, reveal = false): string {
  if (reveal) return message.text;
  return maskText(message.args ? formatted(argumentTexts(message)) : message.text);
}

/** `c4 warning`. An uncaught error's own name says what it is. */
export function messageHead({ id, level, type, uncaught, worker }: ConsoleMessage): string {
  return [id, !uncaught && (type === 'issue' ? type : level), worker && `(${worker})`].filter(Boolean).join(' ');
}

/** `c4 warning The image is too large ×3` */
export function messageLine(
  message: ConsoleMessage,
  reveal = false,
  { text = messageText(message, reveal), count = message.count } = {},
): string {
  return `${messageHead(message)} ${truncate(oneLine(text), LONGEST_LINE)}${count > 1 ? ` ×${count}` : ''}`;
}
