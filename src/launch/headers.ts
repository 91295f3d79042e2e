import { usageError } from '../base/errors.ts';

/** Each is `Name: value`, or a JSON object of several. An error names `label` and never repeats the text. */
export function parseHeaders(given: string[], label: string): Record<string, string> {
  try {
    const pairs = given.flatMap((text) =>
      text.trimStart().startsWith('{') ? Object.entries(JSON.parse(text) as object) : [text.trim().split(/:(.*)/s, 2)],
    );
    return Object.fromEntries(new Headers(pairs as [string, string][]));
  } catch {
    throw usageError(`${label} needs "Name: value" or a JSON object of headers`);
  }
}
