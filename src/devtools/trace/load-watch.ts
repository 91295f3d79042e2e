import type { Page } from '../../browser/page.ts';
import { bundleInjected } from '../../browser/page-scripts.ts';
import { GONE } from '../../cdp/errors.ts';
import { ignore, ignoring } from '../../core/errors.ts';
import { WORLD } from '../../core/page-api.ts';
import { LOAD_TIMERS } from '../../core/picture-api.ts';
import { Signal } from '../../core/signal.ts';
import { plural } from '../../core/text.ts';
import type { FeatureHost } from '../feature.ts';
import { Interceptor } from '../intercept/interceptor.ts';

const QUIET_FOR = 500;
/** After the load event. A page that polls or streams is never quiet. */
const QUIET_WITHIN = 5000;
const LOAD_WITHIN = 30_000;
/** These go on for as long as the page does, or end in another process. */
const ENDLESS = /^(EventSource|Media|WebSocket|Ping|Document)$/;

let timerScript: Promise<string> | undefined;

/** Tells when a page has finished loading: no request is open, and no timer that it set is still to fire. */
export class LoadWatch implements AsyncDisposable {
  readonly #held = new AsyncDisposableStack();
  readonly #open = new Set<string>();
  readonly #changed = new Signal();
  #events = 0;

  constructor(private readonly page: Page) {
    const { cdp, browser } = page.tab;
    const track = (change: unknown): void => {
      if (change) this.#events++;
      this.#changed.emit();
    };
    const end = ({ requestId }: { requestId: string }): void => track(this.#open.delete(requestId));
    for (const subscription of [
      cdp.on('Network.requestWillBeSent', ({ requestId, type = 'Other', initiator, loaderId }) => {
        // A worker's script ends in the worker's own session.
        if (!ENDLESS.test(type) && loaderId && initiator.type !== 'preflight') track(this.#open.add(requestId));
      }),
      cdp.on('Network.loadingFinished', end),
      cdp.on('Network.loadingFailed', end),
      cdp.on('Page.frameNavigated', ({ frame }) => !frame.parentId && this.#open.clear()),
      browser.activity.changed.on(() => this.#changed.emit()),
    ])
      this.#held.use(subscription);
  }

  /** Call it before the page loads. */
  async watchTimers(): Promise<void> {
    const { tab, task } = this.page;
    const source = await (timerScript ??= bundleInjected('load-timers.ts'));
    const params = { source, worldName: WORLD };
    const { identifier } = await tab.send(tab.cdp, 'Page.addScriptToEvaluateOnNewDocument', params, task);
    this.#held.defer(() => tab.cdp.post('Page.removeScriptToEvaluateOnNewDocument', { identifier }));
  }

  /** Makes the load a first visit, and leaves the cache as it is. */
  async bypassCache(host: FeatureHost): Promise<void> {
    const { tab, task } = this.page;
    const interceptor = host.use(Interceptor);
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
    if (!(await this.#changed.until(loaded, task, Math.min(LOAD_WITHIN, task.remaining / 2))))
      return 'the page was still loading';
    const deadline = performance.now() + Math.min(QUIET_WITHIN, task.remaining / 2);
    const left = (): number => deadline - performance.now();
    while (left() > 0) {
      tab.requireResponsive();
      await this.#changed.until(() => loaded() && this.#open.size === 0, task, left());
      const events = this.#events;
      if (await this.#changed.until(() => this.#events !== events, task, QUIET_FOR)) continue;
      const waited = await task.within(Math.max(left(), QUIET_FOR), this.#timersDone());
      if (waited === false && this.#events === events && this.#open.size === 0 && loaded()) return undefined;
    }
    return this.#open.size > 0 ? `${plural(this.#open.size, 'request')} had not ended` : 'the page was still at work';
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
