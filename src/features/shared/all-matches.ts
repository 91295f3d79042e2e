import { ignoring } from '../../base/errors.ts';
import type { Operation, TabScope } from '../../browser/frames/tab-scope.ts';
import type { Target } from '../../protocol/target.ts';

/** Runs `operation` in the document that has the target's matches. That there are none is an answer, so it does not wait. */
export function onAllMatches<T>(page: TabScope, target: Target, operation: Operation<T>): Promise<T | undefined> {
  return page.onTarget(target, operation, page.settings.wait ?? 0).catch(ignoring('not-found'));
}
