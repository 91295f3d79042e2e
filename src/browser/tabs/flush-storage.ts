/** Chrome writes local storage seconds late, or when its last page goes, and does not wait for that as it quits. */
import { ended } from '../../ipc/processes.ts';
import type { Task } from '../../base/task.ts';
import type { Browser } from './browser.ts';

/** An extension or a service worker keeps its process. */
const RENDERERS_END_TIMEOUT_MS = 500;

export async function flushStorage(browser: Browser, task: Task): Promise<void> {
  const { tabs, root } = browser;
  const { processInfo } = await root.send('SystemInfo.getProcessInfo', {}, task);
  const blank = await browser.newTab({}, task);
  await Promise.all(tabs.map((tab) => browser.closeTab(tab, task)));
  const renderers = processInfo.filter(({ type }) => type === 'renderer');
  await Promise.all(renderers.map(({ id }) => ended(id, task, RENDERERS_END_TIMEOUT_MS)));
  // It queues behind those writes, and no such origin can exist.
  const nothing = { origin: 'http://pagehand.invalid', storageTypes: 'local_storage' };
  await blank.cdp.send('Storage.clearDataForOrigin', nothing, task);
}
