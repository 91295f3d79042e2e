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
  /** The tabs that a reply has named. */
  const named = new WeakSet<Tab>();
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
    followForRelatives(tab);
    activity.log('tab', tab, 'opened');
    activity.report(undefined, async (telling) => {
      if (tab.requested || (tab.closed && tab.url === 'about:blank')) return undefined;
      named.add(tab);
      const arrival = await navigation.arrival(telling);
      const text = `new tab ${tab.id} ${arrivalText(arrival)}${tab.closed ? '' : `; to work in it: tab switch ${tab.id}`}`;
      return { kind: 'tab', text, event: 'opened', tab: tab.id, ...arrival };
    });
  });

  browser.tabClosed.on((tab) => {
    // A tab that only fetched a download never had a page.
    if (tab.dismissed || (tab.url === 'about:blank' && tab !== browser.selected && !named.has(tab))) return;
    activity.report(undefined, { kind: 'tab', text: `tab ${tab.id} closed`, event: 'closed', tab: tab.id });
  });
  return () => awaited.length > 0;
}

/** An action in a popup may send its opener somewhere, and one in the opener a window that it opened before. */
function followForRelatives(tab: Tab): void {
  const { browser } = tab;
  const { activity } = browser;
  const { navigation } = tab.frames.main;
  const openedAt = performance.now();
  let following = false;
  navigation.begun.on(() => {
    const actor = browser.tabs.find(
      (other) => (other.opener === tab || tab.opener === other) && (other.actingSince ?? 0) > openedAt,
    );
    if (!actor || following || tab.actingSince !== undefined) return;
    following = true;
    const { current } = navigation;
    const end = activity.begin(actor, () => `the page in ${tab.id}`);
    const stop = activity.changed.on(() => {
      if (tab.isResponsive && (navigation.pending || navigation.current.state === 'committed')) return;
      stop();
      following = false;
      activity.report(actor, async (telling) => {
        if (navigation.current === current || navigation.current.told) return undefined;
        const arrival = await navigation.arrival(telling);
        const text = `tab ${tab.id} navigated ${arrivalText({ ...arrival, loading: false })}`;
        return { kind: 'tab', text, event: 'navigated', tab: tab.id, ...arrival };
      });
      end();
    });
  });
}
