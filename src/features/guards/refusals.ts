import type { Browser } from '../../browser/tabs/browser.ts';
import type { PausedRequest, Source, InterceptDecision } from '../intercept/interceptor.ts';

/** Where a guard listens. The browser's own session sees every request, but in a borrowed one its owner's too. */
export function seesAll({ cdp }: Source, { root, endpoint }: Browser): boolean {
  return endpoint.attached ? cdp !== root : cdp === root;
}

/** Fails the requests that a guard refuses, and has the next reply say so, once for each reason. */
export class Refusals {
  readonly #unreported = new Set<string>();

  constructor(private readonly browser: Browser) {}

  refuse({ frameId }: PausedRequest, reason: string): InterceptDecision {
    const { tabs, activity } = this.browser;
    const tab = tabs.find(({ frames }) => frames.get(frameId));
    // A popup's first request is the doing of the tab that opened it.
    const reader = tab?.url === 'about:blank' ? (tab.opener ?? tab) : tab;
    const key = `${reader?.id} ${reason}`;
    if (!this.#unreported.has(key)) {
      this.#unreported.add(key);
      activity.report(reader, () => {
        this.#unreported.delete(key);
        return { kind: 'note', text: `blocked: ${reason}`, blocked: true };
      });
    }
    return { fail: 'BlockedByClient' };
  }
}
