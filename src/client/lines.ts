import { decodeText } from '../store/files.ts';
import { usageError, type PagehandError } from '../base/errors.ts';
import { formatBytes } from '../base/text.ts';

export const MAX_LINE_LENGTH = 4_000_000;
const LINE_FEED = 0x0a;
/** Enough of a line that is too long to find its id in. */
const KEPT_START = 256;

export interface Line {
  text: string;
  /** The line was too long or no UTF-8, and `text` is only its start. */
  error?: PagehandError;
}

/** The id of a JSON request that cannot be parsed, if it comes near the start, so that the error can answer to it. */
export function leadingId(text: string): string | number | undefined {
  const id = /^\s*\{(?:\s*"\w+"\s*:\s*"[^"]*"\s*,)*\s*"id"\s*:\s*(-?[1-9]\d*|0|"[\w .:-]*")\s*[,}]/.exec(text)?.[1];
  return id && (JSON.parse(id) as string | number);
}

/** The lines of a stream as they arrive, in bounded memory, without byte order marks or carriage returns. */
export async function* readLines(chunks: AsyncIterable<Uint8Array>, longest = MAX_LINE_LENGTH): AsyncGenerator<Line> {
  let number = 0;
  let parts: Uint8Array[] = [];
  let size = 0;
  const add = (part: Uint8Array): void => {
    if (size <= longest) parts.push(part);
    size += part.length;
  };
  const take = (): Line => {
    const bytes = Bun.concatArrayBuffers(parts, Math.min(size, longest), true);
    const isTooLong = size > longest;
    [parts, size] = [[], 0];
    number++;
    try {
      if (!isTooLong) return { text: decodeText(bytes, `line ${number} of the input`).replace(/\r$/, '') };
      const cause = `the line is longer than the limit of ${formatBytes(longest)}`;
      throw usageError(cause, 'put long text in a file, and name it with --file');
    } catch (error) {
      return { text: new TextDecoder().decode(bytes.subarray(0, KEPT_START)), error: error as PagehandError };
    }
  };
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, start)) {
      add(chunk.subarray(start, end));
      start = end + 1;
      yield take();
    }
    add(chunk.subarray(start));
  }
  if (size > 0) yield take();
}
