/** A picture cannot be masked, so its reply says when the page showed a secret. */
import type { Tab } from '../../browser/tabs/tab.ts';
import { GONE } from '../../cdp/errors.ts';
import { ignore, ignoring, PagehandError } from '../../base/errors.ts';
import { Task } from '../../base/task.ts';
import { secrets } from '../../security/secrets.ts';

const TIMEOUT_MS = 1000;
const SHOWN_TEXT = `[document.body?.innerText, ...[...document.querySelectorAll('textarea, input:not([type=password i])')]
  .map((field) => field.checkVisibility() ? field.value : '')].join('\\n')`;

export async function showsSecret(tab: Tab): Promise<boolean> {
  if (secrets.known.isEmpty) return false;
  using task = new Task(TIMEOUT_MS);
  const checks = tab.frames.all.map(async ({ document }) => {
    const params = { expression: SHOWN_TEXT, uniqueContextId: document?.context.uniqueId };
    const answer = document && (await tab.send(document.cdp, 'Runtime.evaluate', params, task).catch(ignore));
    return secrets.known.spans(String(answer?.result.value)).length > 0;
  });
  return (await Promise.all(checks)).includes(true);
}

/** Such a password is not the caller's, so no picture is taken of it. Throws if the page cannot say. */
export async function showsPersonsPassword(tab: Tab, task: Task): Promise<boolean> {
  const checks = tab.frames.all.flatMap(({ document }) =>
    document?.hasPersonsSecret ? document.call('showsTypedPassword', [], task).catch(ignoring(...GONE)) : [],
  );
  return (await Promise.all(checks)).includes(true);
}

export async function refusePersonsPassword(tab: Tab, task: Task): Promise<void> {
  if (!(await showsPersonsPassword(tab, task))) return;
  const cause = 'the page shows a password that a person typed, so no picture is taken';
  throw new PagehandError('not-allowed', cause, 'hide it again or send the form first; pagehand snapshot');
}

export function shownSecretNote(path: string): string {
  return `the page showed a password or a token, which is not hidden in ${path}`;
}
