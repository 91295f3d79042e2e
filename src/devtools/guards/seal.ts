import type { Attached, Browser } from '../../browser/browser.ts';
import { bundleInjected } from '../../browser/page-scripts.ts';
import type { Task } from '../../core/task.ts';
import { broadcastForGood } from '../broadcast.ts';

/** Takes WebRTC and WebTransport from every document and worker, before its first script. */
export async function seal(browser: Browser, task: Task): Promise<void> {
  const source = await bundleInjected('seal.ts');
  const running = new WeakSet(browser.targets);
  const sealTarget = (target: Attached): Promise<unknown> => {
    const { cdp, kind } = target;
    if (kind === 'page' || kind === 'iframe')
      return cdp.request('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true });
    if (running.has(target)) return cdp.request('Runtime.evaluate', { expression: source });
    // A new worker gets these globals only as its script is about to run.
    const stop = cdp.on('Debugger.paused', () => {
      stop();
      cdp.post('Runtime.evaluate', { expression: source });
      cdp.post('Debugger.disable', {});
    });
    cdp.post('Debugger.enable', {});
    return cdp.request('Debugger.setInstrumentationBreakpoint', { instrumentation: 'beforeScriptExecution' });
  };
  await broadcastForGood(browser, sealTarget, task);
}
