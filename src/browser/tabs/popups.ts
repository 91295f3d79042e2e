import { ignore } from '../../base/errors.ts';
import { noteNewTarget } from './foreground.ts';
import { arrivalText } from '../navigation/navigation.ts';
import type { Tab, TabOwner } from './tab.ts';

/** A window that was asked for and has not come by now was refused. An attached browser's must be attached to first. */
const OPEN_TIMEOUT_MS = { own: 300, attached: 1000 };
/** These leave a new window blank. */
const NO_PAGE = /^(about:blank|javascript:|$)/;

/**
 * Reports the tabs that pages open and close, and has the action behind one wait for its page.
 * Returns the way to ask whether a page has asked for a tab that has yet to come.
 */
export function announcePopups(browser: TabOwner): () => boolean {
  const { activity } = browser;
  const awaited: { opener: Tab; url: string; end: () => void }[] = [];
  /** The tabs that a reply has named. */
  const named = new WeakSet<Tab>();
  const expect = (opener: Tab, url: string): void => {
    const entry = { opener, url, end: activity.begin(opener, () => 'a new tab') };
    awaited.push(entry);
    const giveUp = (): void => void (awaited.includes(entry) && awaited.splice(awaited.indexOf(entry), 1)[0]?.end());
    setTimeout(giveUp, OPEN_TIMEOUT_MS.attached);
    // Counted from when the script that asked has ended, so that a busy machine does not lose the tab.
    if (!browser.endpoint.attached)
      opener.cdp
        .request('Runtime.evaluate', { expression: '0' })
        .then(() => setTimeout(giveUp, OPEN_TIMEOUT_MS.own), ignore);
  };

  browser.eachTarget(({ cdp, kind, tab }) => {
    if (!tab) return;
    if (kind === 'page') noteNewTarget(tab);
    cdp.on('Page.windowOpen', ({ url }) => expect(tab, url));
    cdp.on('Page.frameRequestedNavigation', ({ disposition, url }) => {
      if (disposition === 'newTab' || disposition === 'newWindow') expect(tab, url);
    });
  });

  browser.tabOpened.on((tab) => {
    const { navigation } = tab.frames.main;
    const announced = awaited.splice(0);
    const opener = tab.opener ?? announced[0]?.opener;
    // A download, a 204 or an address for another program ends the loading with no page.
    let pageless = false;
    if (opener && announced.some(({ url }) => !NO_PAGE.test(url))) {
      const end = activity.begin(opener, () => `the page in ${tab.id}`);
      const arrived = (): boolean =>
        tab.url === 'about:blank' ? pageless && !navigation.pending : navigation.current.state !== 'committed';
      // In an attached browser the page may be ahead of us, and its state is known only after the set-up.
      let known = !browser.endpoint.attached;
      const check = (): void => {
        if (!tab.closed && !tab.dialogs.open && !(known && arrived())) return;
        stop();
        stopListening();
        end();
      };
      const stop = activity.changed.on(check);
      const stopListening = tab.cdp.on('Page.frameStoppedLoading', () => {
        pageless = tab.url === 'about:blank';
        check();
      });
      void tab.setUp.then(() => {
        known = true;
        check();
      });
    }
    for (const { end } of announced) end();
    followForRelatives(tab);
    activity.log('tab', tab, 'opened');
    activity.report(undefined, async (reportOptions) => {
      if (tab.requested || (tab.closed && tab.url === 'about:blank')) return undefined;
      named.add(tab);
      const arrival = await navigation.arrival(reportOptions);
      const advice =
        pageless && tab.url === 'about:blank' ? '; it got no page' : `; to work in it: tab switch ${tab.id}`;
      const text = `new tab ${tab.id} ${arrivalText(arrival)}${tab.closed ? '' : advice}`;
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
      (other) => (other.opener === tab || tab.opener === other) && (other.action.runningSince ?? 0) > openedAt,
    );
    if (!actor || following || tab.action.runningSince !== undefined) return;
    following = true;
    const { current } = navigation;
    const end = activity.begin(actor, () => `the page in ${tab.id}`);
    const stop = activity.changed.on(() => {
      if (tab.isResponsive && (navigation.pending || navigation.current.state === 'committed')) return;
      stop();
      following = false;
      activity.report(actor, async (reportOptions) => {
        if (navigation.current === current || navigation.current.told) return undefined;
        const arrival = await navigation.arrival(reportOptions);
        const text = `tab ${tab.id} navigated ${arrivalText({ ...arrival, loading: false })}`;
        return { kind: 'tab', text, event: 'navigated', tab: tab.id, ...arrival };
      });
      end();
    });
  });
}
