/** `<meta http-equiv=refresh>` and the `Refresh` header. */
import { shortUrl } from './navigation.ts';
import type { Tab } from '../tabs/tab.ts';

/** In seconds. A refresh that comes this soon is a redirect. */
const MAX_REDIRECT_DELAY_S = 1;

/** Has an action wait for a refresh that is a redirect, and reports a later one that leads elsewhere. */
export function followRefreshes(tab: Tab): void {
  const { cdp, browser, frames } = tab;
  let endWork: (() => void) | undefined;
  const end = (): void => endWork?.();

  cdp.on('Page.frameScheduledNavigation', ({ frameId, reason, delay, url }) => {
    if (frameId !== tab.targetId || !reason.endsWith('Refresh')) return;
    end();
    if (delay > 0 && url === tab.url) return;
    if (delay <= MAX_REDIRECT_DELAY_S) endWork = browser.activity.begin(tab, () => `a refresh to ${shortUrl(url)}`);
    else {
      const text = `the page goes on to ${shortUrl(url)} after ${delay} s`;
      browser.activity.report(tab, ({ late }) => (late || url === tab.url ? undefined : { kind: 'note', text }));
    }
  });
  cdp.on('Page.frameClearedScheduledNavigation', ({ frameId }) => frameId === tab.targetId && end());
  frames.main.navigation.begun.on(end);
}
