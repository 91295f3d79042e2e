/** Stopping and restarting a tab's JavaScript, as the pause button of DevTools does. */
import { GONE } from '../../cdp/errors.ts';
import type { CdpSession } from '../../cdp/session.ts';
import { ignoring } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import type { Tab } from './tab.ts';

function sessionsOf(tab: Tab): CdpSession[] {
  return [...tab.browser.targets].filter((target) => target.tab === tab).map(({ cdp }) => cdp);
}

export async function pause(tab: Tab, task: Task): Promise<void> {
  tab.requireResponsive();
  task.waitingFor = 'the page to pause';
  const stop = async (cdp: CdpSession): Promise<void> => {
    const { promise: stopped, resolve } = Promise.withResolvers<unknown>();
    using _ = cdp.on('Debugger.paused', resolve);
    await cdp.send('Debugger.enable', {}, task);
    await cdp.send('Debugger.pause', {}, task);
    // The pause comes at the next statement, so an idle page is given one. In a process already stopped, it returns.
    await task.race(Promise.race([stopped, cdp.request('Runtime.evaluate', { expression: '0' })]));
  };
  try {
    await Promise.all(sessionsOf(tab).map((cdp) => stop(cdp).catch(ignoring(...GONE))));
    tab.paused = true;
  } catch (error) {
    for (const cdp of sessionsOf(tab)) cdp.post('Debugger.disable', {});
    throw error;
  }
}

export async function resume(tab: Tab, task: Task): Promise<void> {
  await Promise.all(sessionsOf(tab).map((cdp) => cdp.send('Debugger.disable', {}, task).catch(ignoring(...GONE))));
  tab.paused = false;
}
