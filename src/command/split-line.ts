import { split } from 'shlex';
import { usageError } from '../base/errors.ts';

/** The words of a line with shell quoting. Nothing is expanded. */
export function splitLine(line: string): string[] {
  try {
    const words = split(line.trim());
    return words[0] === 'pagehand' ? words.slice(1) : words;
  } catch {
    throw usageError('the line has an unclosed quote, or ends in a backslash', 'close the quote, or escape it with \\');
  }
}
