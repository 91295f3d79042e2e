/** What every command that runs the caller's commands does after the last of them. */
import { line } from '../../base/command-line.ts';
import type { PagehandError } from '../../base/errors.ts';
import type { BaseContext } from '../../command/define.ts';
import { looksLikeTarget } from '../../protocol/target.ts';

/** The view is due even when the steps have used all their time. */
export const VIEW_TIMEOUT_MS = 5000;

/** Waits for `--until`, and gives the error if it does not come. */
export async function awaitUntil(
  until: string,
  ms: number,
  { runStep, task }: BaseContext,
): Promise<PagehandError | undefined> {
  const timeout = `${Math.ceil(ms)}ms`;
  const wait = looksLikeTarget(until)
    ? line('wait element', [until], { visible: true, timeout })
    : line('wait text', [until], { timeout });
  return (await runStep(wait, task.signal)).error;
}

/** Adds what the steps have held back to the reply, and says whether there was anything. */
export async function reportChanges({ runStep, task, report, note }: BaseContext): Promise<boolean> {
  const changes = await runStep(line('changes', [], { timeout: `${VIEW_TIMEOUT_MS}ms` }), task.signal);
  report(changes);
  if (changes.error) note(`the page's changes could not be read: ${changes.error.message}`);
  return changes.effects.length > 0;
}
