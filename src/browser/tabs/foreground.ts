/** Which tab is in front. All that raises one goes through here. */
import { ignore } from '../../base/errors.ts';
import type { Tab, TabOwner } from './tab.ts';

/** The id of the target that is known to be in front. */
const foreground = new WeakMap<TabOwner, string>();

export function raise(tab: Tab): Promise<unknown> {
  foreground.set(tab.browser, tab.targetId);
  return tab.cdp.request('Page.bringToFront', {});
}

/** A tab behind another draws about one frame a second, and the pointer waits for frames. */
export function raiseForPointer(tab: Tab): void {
  const { browser } = tab;
  if (foreground.get(browser) === tab.targetId) return;
  if (!browser.endpoint.attached && browser.version.userAgent.includes('Headless')) raise(tab).catch(ignore);
}

/** That of a new tab, or of one that hung, may come in front or behind. */
export function noteNewTarget(tab: Tab): void {
  if (tab.browser.tabs.length > 1) foreground.delete(tab.browser);
  else foreground.set(tab.browser, tab.targetId);
}
