/** `find`: every match, in every frame. */
import { PageError, type PageDocument } from '../../browser/frames/document.ts';
import { isInSight } from '../../browser/frames/element.ts';
import { shortUrl } from '../../browser/navigation/navigation.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import type { Match } from '../../protocol/inspect-api.ts';
import type { Locator } from '../../protocol/page-api.ts';
import type { Query } from '../../protocol/target.ts';
import { withShadowRoots } from './content.ts';

export interface Matches {
  total: number;
  matches: (Match & { frame?: string })[];
}

/** Waits for a match only when `--wait` asks for that. `typed` is the query as the error names it. */
export function findAll(page: TabScope, query: Query, typed: string, most: number): Promise<Matches> {
  const { task, settings } = page;
  const listIn = async (document: PageDocument, within?: Locator): Promise<Matches> => {
    const { frame } = document;
    const limit = most + (settings.nth ?? 0);
    const { total, matches } = await withShadowRoots(
      document,
      () => document.call('list', [{ ...query, within }, limit, settings.reveal], task),
      task,
    );
    if (total === 0 || !frame.parent) return { total, matches };
    page.tab.seenFrames.add(frame);
    const place = {
      frame: shortUrl(frame.url),
      ...((await isInSight(document, task)) ? {} : { hidden: true as const }),
    };
    return { total, matches: matches.map((match) => ({ ...match, ...place })) };
  };
  return page.retry(
    async () => {
      const { within, only } = await page.within();
      const lists = only
        ? [await listIn(only, within)]
        : await page.inEachDocument((document) => listIn(document, within));
      const all = lists.flatMap(({ matches }) => matches).toSorted((a, b) => Number(!b.hidden) - Number(!a.hidden));
      const total = lists.reduce((sum, list) => sum + list.total, 0);
      const { nth } = settings;
      const matches = nth === undefined ? all.slice(0, most) : all.slice(nth, nth + 1);
      if (matches.length > 0) return { total: nth === undefined ? total : 1, matches };
      const cause =
        total > 0 ? `--nth ${nth} counts from 0, and there are ${total} matches` : `nothing matches ${typed}`;
      throw new PageError({ code: 'not-found', cause, next: 'pagehand snapshot', retryable: true });
    },
    Math.min(settings.wait ?? 0, page.remainingMs),
  );
}
