import type { Browser } from './browser.ts';
import { arrivalText } from './navigation.ts';
import type { Tab } from './tab.ts';

/** A window that was asked for and has not come by now was refused. */
const OPEN_WITHIN = 1000;

/**
 * Tells of the tabs that pages open and close, and has the action behind one wait for its page.
 * Returns the way to ask whether a page has asked for a tab that has yet to come.
 */
export function announcePopups(browser: Browser): () => boolean {
  const { activity } = browser;
  const awaited: { opener: Tab; url: string; end: () => void }[] = [];
  const expect = (opener: Tab, url: string): void => {
    const entry = { opener, url, end: activity.begin(opener, () => 'a new tab') };
    awaited.push(entry);
    setTimeout(() => awaited.includes(entry) && awaited.splice(awaited.indexOf(entry), 1)[0]?.end(), OPEN_WITHIN);
  };

  browser.eachTarget(({ cdp, tab }) => {
    if (!tab) return;
    cdp.on('Page.windowOpen', ({ url }) => expect(tab, url));
    cdp.on('Page.frameRequestedNavigation', ({ disposition, url }) => {
      if (disposition === 'newTab' || disposition === 'newWindow') expect(tab, url);
    });
  });

  browser.tabOpened.on((tab) => {
    const { navigation } = tab.frames.main;
    const announced = awaited.splice(0);
    const opener = tab.opener ?? announced[0]?.opener;
    if (opener && announced.some(({ url }) => url && url !== 'about:blank')) {
      const end = activity.begin(opener, () => `the page in ${tab.id}`);
      const arrived = (): boolean => tab.url !== 'about:blank' && navigation.current.state !== 'committed';
      // In a borrowed browser the page may be ahead of us, and its state is known only after the set-up.
      let known = !browser.endpoint.borrowed;
      const check = (): void => {
        if (!tab.closed && !tab.dialogs.open && !(known && arrived())) return;
        stop();
        end();
      };
      const stop = activity.changed.on(check);
      void tab.setUp.then(() => {
        known = true;
        check();
      });
    }
    for (const { end } of announced) end();
    activity.log('tab', tab, 'opened');
    activity.report(undefined, async (telling) => {
      if (tab.requested || (tab.closed && tab.url === 'about:blank')) return undefined;
      const arrival = await navigation.arrival(telling);
      const text = `new tab ${tab.id} ${arrivalText(arrival)}${tab.closed ? '' : `; to work in it: tab switch ${tab.id}`}`;
      return { kind: 'tab', text, event: 'opened', tab: tab.id, ...arrival };
    });
  });

  browser.tabClosed.on((tab) => {
    // A tab that only fetched a download never had a page.
    if (tab.dismissed || (tab.url === 'about:blank' && tab !== browser.selected)) return;
    activity.report(undefined, { kind: 'tab', text: `tab ${tab.id} closed`, event: 'closed', tab: tab.id });
  });
  return () => awaited.length > 0;
}
