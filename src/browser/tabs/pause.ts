/** Stopping and restarting a tab's JavaScript, as the pause button of DevTools does. */
import { type DebuggerHold, holdDebugger } from '../../cdp/debugger.ts';
import { GONE } from '../../cdp/errors.ts';
import type { CdpSession } from '../../cdp/session.ts';
import { ignoring } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import type { Tab } from './tab.ts';

const holdsOf = new WeakMap<Tab, DebuggerHold[]>();

export async function pause(tab: Tab, task: Task): Promise<void> {
  tab.requireResponsive();
  task.waitingFor = 'the page to pause';
  const holds = holdsOf.getOrInsert(tab, []);
  const stop = async (cdp: CdpSession): Promise<void> => {
    const { promise: stopped, resolve } = Promise.withResolvers<unknown>();
    const hold = holdDebugger(cdp, { onPause: resolve, keepsPause: true });
    holds.push(hold);
    await task.race(hold.ready);
    await cdp.send('Debugger.pause', {}, task);
    // The pause comes at the next statement, so an idle page is given one. In a process already stopped, it returns.
    await task.race(Promise.race([stopped, cdp.request('Runtime.evaluate', { expression: '0' })]));
  };
  const targets = [...tab.browser.targets].filter((target) => target.tab === tab);
  try {
    await Promise.all(targets.map(({ cdp }) => stop(cdp).catch(ignoring(...GONE))));
    tab.paused = true;
  } catch (error) {
    for (const hold of holds.splice(0)) hold[Symbol.dispose]();
    throw error;
  }
}

export async function resume(tab: Tab, task: Task): Promise<void> {
  const holds = holdsOf.get(tab)?.splice(0) ?? [];
  await task.race(Promise.all(holds.map((hold) => hold.release().catch(ignoring(...GONE)))));
  tab.paused = false;
}
