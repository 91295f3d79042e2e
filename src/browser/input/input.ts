import { GONE } from '../../cdp/errors.ts';
import type { Method, Params } from '../../cdp/session.ts';
import { ignoring } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import { withProofOfArrival } from '../navigation/app-links.ts';
import { Prompts } from '../tabs/prompts.ts';
import type { Tab } from '../tabs/tab.ts';

const PRESSES = /^(keyUp|mousePressed)$/;

/**
 * Sends input events together, since awaiting each one would wait for a frame each time.
 * Input that opens a dialog or closes the tab gets no answer, and has been delivered all the same.
 */
export async function sendInput<M extends Method>(tab: Tab, method: M, events: Params<M>[], task: Task): Promise<void> {
  beginInput(tab, task);
  const send = async (): Promise<void> =>
    void (await Promise.all(events.map((event) => tab.send(tab.cdp, method, event, task))).catch(
      ignoring('dialog', ...GONE),
    ));
  const presses = events.some((event) => PRESSES.test((event as { type?: string }).type ?? ''));
  await (presses ? withProofOfArrival(tab, send, task) : send());
}

export function beginInput(tab: Tab, task: Task): void {
  tab.requireResponsive();
  tab.use(Prompts).requireNone();
  task.waitingFor = 'the page to finish with the input, which was sent and will not be sent again';
}
