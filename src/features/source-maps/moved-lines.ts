/** Follows a line through an edit. Loaded only once a file has changed under the page. */
import { diffArrays } from 'diff';

const DIFF_TIMEOUT_MS = 300;

/** Returns where a line of `before` is in `after`, from 0. Lines that were rewritten one for one keep their places. */
export function lineMover(before: string[], after: string[]): (line: number) => number | undefined {
  const moved = new Map<number, number>();
  const hunks = diffArrays(before, after, { timeout: DIFF_TIMEOUT_MS }) ?? [];
  let [from, to] = [0, 0];
  for (const [index, { added, removed, count }] of hunks.entries()) {
    const next = hunks[index + 1];
    const isKept = removed ? next?.added && next.count === count : !added;
    if (isKept) for (let offset = 0; offset < count; offset++) moved.set(from + offset, to + offset);
    if (!added) from += count;
    if (!removed) to += count;
  }
  return (line) => moved.get(line);
}
