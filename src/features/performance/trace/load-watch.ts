import type { TabScope } from '../../../browser/frames/tab-scope.ts';
import { bundleInjected } from '../../../browser/frames/page-scripts.ts';
import { GONE } from '../../../cdp/errors.ts';
import { ignore, ignoring } from '../../../base/errors.ts';
import { WORLD } from '../../../protocol/page-api.ts';
import { LOAD_TIMERS } from '../../../protocol/features/screenshot-api.ts';
import { plural } from '../../../base/text.ts';
import type { FeatureHost } from '../../../session/feature.ts';
import { Interceptor } from '../../intercept/interceptor.ts';
import { Network } from '../../network/network.ts';
import { QUIET_MS, Traffic } from '../../network/capture/traffic.ts';

/** After the load event. Some pages are never quiet. */
const QUIET_TIMEOUT_MS = 5000;
const LOAD_TIMEOUT_MS = 30_000;

let timerScript: Promise<string> | undefined;

/** Tells when a page has finished loading: no request is open, and no timer that it set is still to fire. */
export class LoadWatch implements AsyncDisposable {
  readonly #held = new AsyncDisposableStack();
  readonly #traffic: Traffic;

  constructor(
    private readonly host: FeatureHost,
    private readonly page: TabScope,
  ) {
    this.#traffic = this.#held.use(new Traffic(host.use(Network), page.tab));
  }

  /** Call it before the page loads. */
  async watchTimers(): Promise<void> {
    const { tab, task } = this.page;
    const source = await (timerScript ??= bundleInjected('features/load-timers.ts'));
    const params = { source, worldName: WORLD };
    const { identifier } = await tab.send(tab.cdp, 'Page.addScriptToEvaluateOnNewDocument', params, task);
    this.#held.defer(() => tab.cdp.post('Page.removeScriptToEvaluateOnNewDocument', { identifier }));
  }

  /** Makes the load a first visit, and leaves the cache as it is. */
  async bypassCache(): Promise<void> {
    const { tab, task } = this.page;
    const interceptor = this.host.use(Interceptor);
    const remove = interceptor.add('rule', {
      needs: ({ cdp }) => (cdp === tab.cdp ? { urls: [], noCache: true } : undefined),
    });
    this.#held.defer(() => {
      remove();
      return interceptor.refresh(task).catch(ignore);
    });
    await interceptor.refresh(task);
  }

  /** Returns what was still going on, if it gave up. */
  async quiet(): Promise<string | undefined> {
    const { tab, task } = this.page;
    const { navigation } = tab.frames.main;
    const loaded = (): boolean => !tab.isResponsive || (!navigation.pending && navigation.current.state === 'loaded');
    task.waitingFor = 'the page to finish loading';
    task.progress('waiting for the page to go quiet');
    if (!(await tab.browser.activity.changed.until(loaded, task, Math.min(LOAD_TIMEOUT_MS, task.remaining / 2))))
      return 'the page was still loading';
    const deadline = performance.now() + Math.min(QUIET_TIMEOUT_MS, task.remaining / 2);
    const left = (): number => deadline - performance.now();
    const traffic = this.#traffic;
    while (left() > QUIET_MS && (await traffic.quiet(task, left()))) {
      tab.requireResponsive();
      const { latest } = traffic;
      const waited = await task.within(Math.max(left(), QUIET_MS), this.#timersDone());
      if (waited === false && traffic.latest === latest && loaded()) return undefined;
    }
    const open = traffic.pending.length;
    return open > 0 ? `${plural(open, 'request')} had not ended` : 'the page was still at work';
  }

  /** Whether there was a timer to wait for. The answer also waits for a busy main thread, and for the next paint. */
  async #timersDone(): Promise<boolean> {
    const { tab, task } = this.page;
    const ask = async (): Promise<boolean> => {
      const document = await tab.document(task);
      const params = {
        expression: `globalThis.${LOAD_TIMERS}?.()`,
        uniqueContextId: document.context.uniqueId,
        awaitPromise: true,
      };
      const { result } = await tab.send(document.cdp, 'Runtime.evaluate', params, task);
      await document.call('nextFrame', [], task);
      return result.value === true;
    };
    return (await ask().catch(ignoring(...GONE))) ?? true;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#held.disposeAsync();
  }
}
