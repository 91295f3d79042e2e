/** An action is done, unverified or failed. */
import { GONE } from '../../cdp/errors.ts';
import { ignoring, PagehandError } from '../../base/errors.ts';
import type { ElementInfo, PageApi } from '../../protocol/page-api.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';

export interface Acted {
  element: ElementInfo;
  /** The input arrived, and this is why its result could not be read back. */
  unverified?: string;
}

/** What an action returns once its input is sent. Call it when the page has settled, since that may undo the input. */
export type ReadBack<Result> = () => Promise<Result>;

/** A call that gives nothing if the document is being left, or a dialog blocks it. */
export async function tryCall<M extends keyof PageApi>(
  { task }: TabScope,
  document: PageDocument,
  method: M,
  ...args: Parameters<PageApi[M]>
): Promise<ReturnType<PageApi[M]> | undefined> {
  if (document.gone || document.frame.navigation.pending) return undefined;
  return document.call(method, args, task).catch(ignoring('stale', 'dialog', ...GONE));
}

/** Returns the way to ask whether the page has begun a request or a navigation since now. */
export function watchRequests({ tab }: TabScope): () => boolean {
  const { activity } = tab.browser;
  const [finished, began] = [activity.finished, performance.now()];
  return () => activity.finished > finished || activity.pending(tab, began).length > 0;
}

/** Why `tryCall` found no element. */
export function whyUnread({ tab }: TabScope): string {
  return tab.dialogs.open
    ? 'a dialog opened before it could be read back'
    : 'it left the page before it could be read back';
}

/** For `.catch()`: a failure says what the page got before it. */
export function failAfter(done: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof PagehandError
      ? new PagehandError(error.code, `${done}, but ${error.message}`, error.next)
      : error;
  };
}
