/** Waiting for something to show in a page. */
import { hasCode } from '../core/errors.ts';
import { looksLikeTarget, parseTarget, type Target } from '../core/target.ts';
import { discoverShadowRoots } from './discovery.ts';
import { PageError } from './document.ts';
import { isInSight } from './element.ts';
import type { Operation, Page } from './page.ts';

export type Presence = 'attached' | 'visible' | 'gone';

/** Polls `check` for as long as the command may take. `what` completes "timed out waiting for …". */
export function waitFor<T>(
  page: Page,
  what: string | (() => string),
  check: () => T | Promise<T>,
  patience = page.longPatience,
): Promise<NonNullable<T>> {
  return page.retry(async () => {
    const result = await check();
    if (result) return result;
    const cause = `timed out waiting for ${typeof what === 'string' ? what : what()}`;
    throw new PageError({ code: 'timeout', cause, next: 'pagehand snapshot', passing: true });
  }, patience);
}

/** Returns the one of `texts` that showed. */
export function waitForText(page: Page, texts: string[], patience?: number): Promise<string> {
  const shown = async (): Promise<string | undefined> => {
    const results = await page.inEachDocument(async (document) => {
      const check = async (): Promise<string | undefined> => {
        const shows = await Promise.all(texts.map((text) => document.call('showsText', [text], page.task)));
        return texts[shows.indexOf(true)];
      };
      const text = (await check()) ?? ((await discoverShadowRoots(document, page.task)) ? await check() : undefined);
      return text && (await isInSight(document, page.task)) ? text : undefined;
    });
    return results.find(Boolean);
  };
  return waitFor(page, `the text ${texts.map((text) => JSON.stringify(text)).join(' or ')}`, shown, patience);
}

export async function waitForElement(page: Page, target: Target, presence: Presence, patience?: number): Promise<void> {
  const what = `${target.typed} to ${{ attached: 'be in the page', visible: 'be visible', gone: 'go' }[presence]}`;
  await waitFor(
    page,
    what,
    async () =>
      (await countMatches(page, target, presence !== 'attached', presence === 'gone')) > 0 !== (presence === 'gone'),
    patience,
  );
}

/** In all frames. A stale ref is an error unless `staleIsNone`. */
export async function countMatches(
  page: Page,
  target: Target,
  visibleOnly: boolean,
  staleIsNone = false,
): Promise<number> {
  const { task, settings } = page;
  const countIn: Operation<number> = async (document, locator) => {
    const count = await document.call('count', [locator, visibleOnly], task);
    return count > 0 && visibleOnly && !(await isInSight(document, task)) ? 0 : count;
  };
  if (target.by === 'ref') {
    return page
      .onTarget(target, countIn)
      .catch((error: unknown) => (staleIsNone && hasCode(error, 'stale') ? 0 : Promise.reject(error)));
  }
  const counts = await page.inEachDocument(async (document) => {
    if (target.by === 'point' && document.frame !== page.frame) return 0;
    await discoverShadowRoots(document, task);
    return countIn(document, { ...target, nth: settings.nth });
  });
  return counts.reduce((sum, count) => sum + count, 0);
}

/** `--until`, whose value is a target when it looks like one, and otherwise text. */
export async function waitUntil(page: Page, expected: string, patience?: number): Promise<void> {
  const own = page.with({ nth: undefined, frame: undefined });
  if (looksLikeTarget(expected)) await waitForElement(own, parseTarget(expected), 'visible', patience);
  else await waitForText(own, [expected], patience);
}
