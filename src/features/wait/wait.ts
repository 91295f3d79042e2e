/** Waiting for something to show in a page. */
import { hasCode, ignoring } from '../../base/errors.ts';
import { looksLikeTarget, parseTarget, type Target } from '../../protocol/target.ts';
import { discoverShadowRoots } from '../../browser/frames/discovery.ts';
import { PageError, type PageDocument } from '../../browser/frames/document.ts';
import { isInSight } from '../../browser/frames/element.ts';
import type { Frame } from '../../browser/frames/frame.ts';
import { isAnchored, type Operation, type TabScope } from '../../browser/frames/tab-scope.ts';
import { silenceError, silenceRemedy, silenceText, type Survey } from '../../browser/frames/unresponsive-frames.ts';

export type Presence = 'attached' | 'visible' | 'gone';

/** Polls `check` for as long as the command may take. `what` completes "timed out waiting for …". */
export function waitFor<T>(
  page: TabScope,
  what: string | (() => string),
  check: () => T | Promise<T>,
  waitMs = page.remainingMs,
): Promise<NonNullable<T>> {
  return page.retry(async () => {
    const result = await check();
    if (result) return result;
    throw notYet(typeof what === 'string' ? what : what());
  }, waitMs);
}

function notYet(what: string, silent: Frame[] = []): PageError {
  const [why, next] =
    silent.length > 0 ? [`; ${silenceText(silent)}`, silenceRemedy(silent)] : ['', 'pagehand snapshot'];
  return new PageError({ code: 'timeout', cause: `timed out waiting for ${what}${why}`, next, retryable: true });
}

/** Returns the one of `texts` that showed. */
export function waitForText(page: TabScope, texts: string[], waitMs?: number): Promise<string> {
  const what = `the text ${texts.map((text) => JSON.stringify(text)).join(' or ')}`;
  const shown = async (): Promise<string | undefined> => {
    const { results, silent } = await page.survey(async (document) => {
      const check = async (): Promise<string | undefined> => {
        const shows = await Promise.all(texts.map((text) => document.call('showsText', [text], page.task)));
        return texts[shows.indexOf(true)];
      };
      const text = (await check()) ?? ((await discoverShadowRoots(document, page.task)) ? await check() : undefined);
      return text && (await isInSight(document, page.task)) ? text : undefined;
    });
    const found = results.find(Boolean);
    if (!found && silent.length > 0) throw notYet(what, silent);
    return found;
  };
  return waitFor(page, what, shown, waitMs);
}

export async function waitForElement(
  page: TabScope,
  target: Target,
  presence: Presence,
  waitMs?: number,
): Promise<void> {
  const what = `${target.typed} to ${{ attached: 'be in the page', visible: 'be visible', gone: 'go' }[presence]}`;
  const holds = async (): Promise<boolean> => {
    const { results, silent } = await countInEach(page, target, presence !== 'attached', presence === 'gone');
    const found = results.some((count) => count > 0);
    if (!found && silent.length > 0) throw notYet(what, silent);
    return found !== (presence === 'gone');
  };
  await waitFor(page, what, holds, waitMs);
}

/** In all frames, so it fails if one of them does not answer in time. */
export function countMatches(page: TabScope, target: Target, visibleOnly: boolean): Promise<number> {
  const count = async (): Promise<number> => {
    const { results, silent } = await countInEach(page, target, visibleOnly);
    if (silent.length > 0) throw silenceError(`how many match ${target.typed}`, silent);
    return results.reduce((sum, each) => sum + each, 0);
  };
  return page.retry(count);
}

/** A stale ref is an error unless `staleIsNone`. */
export async function countInEach(
  page: TabScope,
  target: Target,
  visibleOnly: boolean,
  staleIsNone = false,
): Promise<Survey<number>> {
  const { task, settings } = page;
  const countIn: Operation<number> = async (document, locator) => {
    const count = await document.call('count', [locator, visibleOnly], task);
    return count > 0 && visibleOnly && !(await isInSight(document, task)) ? 0 : count;
  };
  if (target.by === 'ref') {
    const count = await page
      .onTarget(target, countIn)
      .catch((error: unknown) => (staleIsNone && hasCode(error, 'stale') ? 0 : Promise.reject(error)));
    const silent = page.tab.frames.all.filter(({ crashed, lostRefs }) => crashed && lostRefs.has(target.ref));
    return { results: [count], silent };
  }
  const ifStale = staleIsNone ? ignoring('stale') : undefined;
  // Nothing matches in a frame or a record that is not there.
  if (isAnchored(target)) return { results: [(await page.ifPresent(target, countIn).catch(ifStale)) ?? 0], silent: [] };
  const scope = await page.within().catch(ignoring('not-found')).catch(ifStale);
  if (!scope) return { results: [0], silent: [] };
  const countAll = async (document: PageDocument): Promise<number> => {
    if (scope.only && scope.only !== document) return 0;
    await discoverShadowRoots(document, task);
    return countIn(document, { ...target, nth: settings.nth, within: scope.within });
  };
  if (target.by === 'point') return { results: [await page.inDocument(countAll)], silent: [] };
  return page.survey(countAll);
}

/** `--until`, whose value is a target when it looks like one, and otherwise text. */
export async function waitUntil(page: TabScope, expected: string, waitMs?: number): Promise<void> {
  const own = page.with({ in: undefined, nth: undefined, frame: undefined });
  if (looksLikeTarget(expected)) await waitForElement(own, parseTarget(expected), 'visible', waitMs);
  else await waitForText(own, [expected], waitMs);
}
