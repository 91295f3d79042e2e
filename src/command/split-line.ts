import { split } from 'shlex';
import { usageError } from '../base/errors.ts';

/** The words of a line with shell quoting. Nothing is expanded. */
export function splitLine(line: string, platform = process.platform): string[] {
  try {
    const words = split(platform === 'win32' ? keepingPaths(line.trim()) : line.trim());
    return words[0] === 'pagehand' ? words.slice(1) : words;
  } catch {
    throw usageError('the line has an unclosed quote, or ends in a backslash', 'close the quote, or escape it with \\');
  }
}

/** A quoted part, a backslash before a quote, or any other backslash. */
const PARTS = /\$'(?:\\.|[^'\\])*'|'[^']*'|"(?:\\.|[^"\\])*"|\\['"]|\\/gs;

/** On Windows a backslash outside quotes is part of a path, unless it escapes a quote. So are the two that begin a share. */
function keepingPaths(line: string): string {
  return line.replace(PARTS, (part) =>
    part === '\\' ? '\\\\' : part.replace(/^"\\\\(?=[\w.$?-]+\\[^\\"])/, '$&\\\\'),
  );
}
