import type { Attached } from '../../browser/tabs/tab.ts';
import type { Browser } from '../../browser/tabs/browser.ts';
import type { Allowlist } from '../../security/allowlist.ts';
import { holdDebugger } from '../../cdp/debugger.ts';
import { ignore } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import { broadcast } from '../shared/broadcast.ts';
import { injectedFunction } from '../../browser/frames/page-scripts.ts';

/** Runs `page/main-world/seal.ts` in every document and worker, ahead of its first script. */
export class Seal {
  #source?: string;

  constructor(private readonly browser: Browser) {}

  async apply(list: Allowlist, task: Task): Promise<void> {
    const source = `(${await injectedFunction('main-world/seal.ts', 'allowlist')})(${JSON.stringify(list.urlPatterns)})`;
    if (!this.#source) this.browser.eachTarget((target) => this.#sealNew(target));
    this.#source = source;
    await broadcast(this.browser.targets, (target) => run(source, target), task);
  }

  #sealNew(target: Attached): void {
    const source = this.#source;
    if (!source) return;
    if (hasDocuments(target)) return void run(source, target).catch(ignore);
    // A new worker gets its globals only as its script is about to run.
    const { cdp } = target;
    const hold = holdDebugger(cdp, {
      onPause() {
        run(source, target).catch(ignore);
        hold[Symbol.dispose]();
      },
    });
    cdp.post('Debugger.setInstrumentationBreakpoint', { instrumentation: 'beforeScriptExecution' });
  }
}

function run(source: string, target: Attached): Promise<unknown> {
  return hasDocuments(target)
    ? target.cdp.request('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true })
    : target.cdp.request('Runtime.evaluate', { expression: source });
}

function hasDocuments({ kind }: Attached): boolean {
  return kind === 'page' || kind === 'iframe';
}
