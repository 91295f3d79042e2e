/** What the lists of requests and of console messages have in common. */
import { plural } from '../../base/text.ts';
import type { History } from '../shared/history.ts';
import { Rules } from '../intercept/rules.ts';
import { Pages, type OnPage, type PageScope } from '../shared/pages.ts';
import { arg } from '../../command/args.ts';
import type { Contexts } from '../../command/define.ts';

/** These read what has been captured, so they answer while an action runs or a dialog is open. */
export const READS_CAPTURE = { scope: 'tab', effect: 'read', immediate: true } as const;

/** Scripts count and filter its lines, so other reports goes to stderr. */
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
  scope: PageScope,
  { session, tab, note }: Contexts['tab'],
): Entry[] {
  const dropped = history.dropped(tab, scope);
  if (dropped > 0) note(`${plural(dropped, `older ${noun}`)} dropped to bound memory`);
  const expired = scope.preserved ? history.expired(tab) : 0;
  if (expired > 0)
    note(
      `${plural(expired, noun)} dropped with the pages before the last ${session.use(Pages).kept + 1}; a session started with --keep-navigations N keeps more`,
    );
  return history.list(tab, scope);
}

/** For when a request was looked for in vain. Only interception sees what a page sends from `pagehide`. */
export function noteUnseenOnLeaving({ session, tab, note }: Contexts['tab'], leftSince = 0): void {
  const { number, startedAt } = session.use(Pages).of(tab);
  if (number > 1 && startedAt >= leftSince && !session.peek(Rules)?.list(tab).length)
    note('what a page sends as it is left is seen only under a rule, such as: intercept delay <pattern> 0');
}
