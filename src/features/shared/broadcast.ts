import type { Attached } from '../../browser/tabs/tab.ts';
import type { Browser } from '../../browser/tabs/browser.ts';
import { GONE } from '../../cdp/errors.ts';
import { ignore, ignoring } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';

/** A target that is busy in a script takes the change when that ends, and must not hold up the rest. */
const ANSWER_TIMEOUT_MS = 3000;

/** Sends a change to many targets at once, and waits for those that can answer. */
export async function broadcast(
  targets: Iterable<Attached>,
  send: (target: Attached) => Promise<unknown>,
  task: Task,
): Promise<void> {
  const answers = [...targets].flatMap((target) => {
    const answer = send(target).catch(target.kind === 'page' ? ignoring(...GONE, 'crashed') : ignore);
    const hasCrashed = target.tab?.frames.all.some(({ cdp, crashed }) => crashed && cdp === target.cdp);
    if (target.tab?.isResponsive !== false && !hasCrashed) return answer;
    answer.catch(ignore);
    return [];
  });
  await task.within(ANSWER_TIMEOUT_MS, Promise.all(answers));
}

/** As `broadcast`, for all the targets that there are, and it goes on for each new one. */
export function broadcastForGood(
  browser: Browser,
  send: (target: Attached) => Promise<unknown>,
  task: Task,
): Promise<void> {
  const answers = new WeakMap<Attached, Promise<unknown>>();
  browser.eachTarget((target) => {
    const answer = send(target);
    answer.catch(ignore);
    answers.set(target, answer);
  });
  return broadcast(browser.targets, async (target) => answers.get(target), task);
}
