/** What the lists of requests and of console messages have in common. */
import { plural } from '../../core/text.ts';
import type { History } from '../../devtools/history.ts';
import type { OnPage, Scope } from '../../devtools/pages.ts';
import { arg } from '../args.ts';
import type { Contexts } from '../define.ts';

/** These read what has been captured, so they answer while an action runs or a dialog is open. */
export const READS_CAPTURE = { scope: 'tab', effect: 'read', immediate: true } as const;

/** Scripts count and filter its lines, so other news goes to stderr. */
export const LISTS_CAPTURE = { ...READS_CAPTURE, bare: true } as const;

export const preserved = () => arg.switch().describe('Earlier pages too');

export const paging = () => ({
  limit: arg.integer(1).optional().describe('At most this many'),
  offset: arg.integer().optional().describe('Skip this many'),
});

export function slice<T>(
  all: T[],
  { offset = 0, limit = Infinity }: { offset?: number; limit?: number },
  note: (text: string) => void,
): T[] {
  const left = all.length - offset - limit;
  if (left > 0) note(`${left} more of ${all.length}; go on with --offset ${offset + limit}`);
  return all.slice(offset, offset + limit);
}

/** The tab's entries, with a note of those that the bounds have cost. */
export function kept<Entry extends OnPage & { id: string }>(
  history: History<Entry>,
  noun: string,
  scope: Scope,
  { tab, note }: Contexts['tab'],
): Entry[] {
  const dropped = history.dropped(tab, scope);
  if (dropped > 0) note(`${plural(dropped, `older ${noun}`)} dropped to bound memory`);
  return history.list(tab, scope);
}
