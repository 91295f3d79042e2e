/** From the text of a flag, a variable or a config key to its value. */
import { resolve } from 'node:path';
import { parseDuration } from '../base/duration.ts';
import { hasCode, usageError } from '../base/errors.ts';
import type { FlagSpec, Settings } from './flags.ts';
import { specOf, type Spelling } from './spellings.ts';
import { checkName } from '../store/stored-names.ts';

type Value = Settings[keyof Settings];

/** Where a value was given: `label` is for errors, and `base` is the folder that paths are relative to. */
export interface Source {
  label: string;
  base: string;
}

export function parseSwitch(text: string, label: string): boolean {
  if (/^(true|1|on|yes)$/i.test(text)) return true;
  if (/^(false|0|off|no)$/i.test(text)) return false;
  throw usageError(`${label} is true or false, not "${text}"`);
}

/** Puts one value into `settings`. A list grows, and anything else is replaced. */
export function assign(settings: Settings, spelling: Spelling, text: string, { label, base }: Source): void {
  const { name, convert } = spelling;
  let value: Value;
  try {
    value = parseValue(specOf(spelling), convert ? convert(text) : text, base);
    if (name === 'session') checkName(text, 'session');
  } catch (error) {
    throw hasCode(error, 'usage') ? usageError(`${label}: ${error.message}`, error.next) : error;
  }
  if (!name) return;
  const before = settings[name];
  Object.assign(settings, { [name]: Array.isArray(before) ? before.concat(value as string[]) : value });
}

function parseValue({ kind, range }: FlagSpec, text: string, base: string): Value {
  const lines = text.split(/\r?\n/).filter(Boolean);
  if (!text) throw usageError('it is empty');
  switch (kind) {
    case 'switch':
      return parseSwitch(text.trim(), 'it');
    case 'count':
      if (!/^\d{1,15}$/.test(text.trim())) throw usageError(`it needs a whole number, not "${text}"`);
      if (range && (Number(text) < range[0] || Number(text) > range[1]))
        throw usageError(`it is from ${range.join(' to ')}, not ${text}`);
      return Number(text);
    case 'duration':
      return parseDuration(text);
    case 'seconds':
      return parseDuration(text, 's');
    case 'path':
      // A bare word is a name: a program on PATH, or a profile.
      return /[/\\]|^\.\.?$/.test(text) ? resolve(base, text) : text;
    case 'list':
      return lines;
    case 'paths':
      return lines.map((path) => resolve(base, path));
    case 'text':
      return text;
  }
}
