/** A target that is not there: when to stop waiting for it, and what to offer in its place. */
import { hasCode, ignore, PagehandError } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import type { Locator } from '../../protocol/page-api.ts';
import type { Tab } from '../tabs/tab.ts';
import { PageError, type PageDocument } from './document.ts';

/** How long a page must have had no work before a miss is final. Some steps between two pieces of work are not seen. */
const QUIET_MS = 250;
/** A frame that takes longer to answer is busy. */
const ANSWER_MS = 200;
const OFFER_TIMEOUT_MS = 1500;
/** How long an app may take to start. */
const START_MS = 20_000;
/** A try that takes this long was held up by the page's scripts. */
const HELD_UP_MS = 1000;

export class Miss extends PageError {
  constructor(
    typed: string,
    /** Where it was looked for. */
    readonly documents: PageDocument[],
    readonly locator: Locator,
  ) {
    super({ code: 'not-found', cause: `nothing matches ${typed}`, next: 'pagehand snapshot -i', retryable: true });
  }
}

/** Returns what tells, after each failed try, whether more waiting would be in vain. */
export function watchIdleness(tab: Tab, task: Task): (error: unknown, leftMs: number) => Promise<boolean> {
  // From the first look that found no work: on a slow machine, the time between two looks proves nothing.
  let quietSince = Infinity;
  return async (error, leftMs) => {
    if (
      !hasCode(error, 'not-found', 'no-such-match', 'no-option', 'covered', 'hidden') ||
      (await hasWork(tab, leftMs, task))
    )
      quietSince = Infinity;
    else quietSince = Math.min(quietSince, performance.now());
    return performance.now() - quietSince >= QUIET_MS;
  };
}

/** Returns what tells, after each failed try, when a page that is starting last made headway. */
export function watchStart(tab: Tab): () => number {
  let triedAt = performance.now();
  let heldUpAt = 0;
  return () => {
    const now = performance.now();
    if (now - triedAt > HELD_UP_MS) heldUpAt = now;
    triedAt = now;
    const { committedAt = -Infinity } = tab.frames.main.navigation.current;
    const latest = Math.max(committedAt, heldUpAt, tab.browser.activity.lastEndedAt.get(tab) ?? 0);
    return Math.min(latest, committedAt + START_MS);
  };
}

export async function hasWork(tab: Tab, withinMs: number, task: Task): Promise<boolean> {
  const frames = tab.frames.all;
  if (tab.browser.activity.isExpecting(tab) || frames.some(({ navigation }) => navigation.pending)) return true;
  const asked = frames.flatMap(({ document }) => document?.call('hasWorkDue', [withinMs], task).catch(ignore) ?? []);
  const answers = await task.within(ANSWER_MS, Promise.all(asked));
  return answers?.every((answer) => answer === false) !== true;
}

/** The error with what the page has instead, from the first document that has anything. */
export async function withAlternatives(
  error: PagehandError,
  { documents, locator }: Miss,
  task: Task,
): Promise<PagehandError> {
  const ask = async (): Promise<string | undefined> => {
    for (const document of documents) {
      const offer = await document.call('alternatives', [locator], task).catch(ignore);
      if (offer) return offer;
    }
    return undefined;
  };
  const offer = await task.within(Math.min(OFFER_TIMEOUT_MS, task.remaining / 2), ask());
  if (!offer) return error;
  const next = offer.includes('[ref=') ? 'use one of these refs, or pagehand snapshot -i' : error.next;
  return new PagehandError(error.code, error.message + offer, next);
}
