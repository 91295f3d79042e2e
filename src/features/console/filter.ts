import { usageError } from '../../base/errors.ts';
import { valuesOf } from '../network/filter.ts';
import type { ConsoleMessage } from './message.ts';

const LEVELS = ['error', 'warning', 'info', 'log', 'debug', 'issue'];
const METHODS =
  'dir dirxml table trace clear startgroup startgroupcollapsed endgroup assert profile profileend count timeend';
const SPELLINGS: Record<string, string> = { warn: 'warning', verbose: 'debug' };

/** A word is a level, or the console method that wrote the message. */
export function levelTest(flag: string[] | undefined): (message: ConsoleMessage) => boolean {
  const words = valuesOf(flag).map((word) => (Object.hasOwn(SPELLINGS, word) ? (SPELLINGS[word] as string) : word));
  const unknown = words.find((word) => !LEVELS.includes(word) && !METHODS.split(' ').includes(word));
  if (unknown !== undefined) throw usageError(`--level is one of ${LEVELS.join(', ')}, not "${unknown}"`);
  return ({ level, type }) =>
    words.length === 0 || words.includes(type.toLowerCase()) || (type !== 'issue' && words.includes(level));
}
