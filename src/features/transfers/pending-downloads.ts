/** The browser announces a download some time after the page is done with it. Actions must wait through that gap. */
import type { Browser } from '../../browser/tabs/browser.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import { ABORTED } from '../../cdp/errors.ts';
import { DOWNLOAD_BINDING } from '../../protocol/inspect-api.ts';
import { WORLD } from '../../protocol/page-api.ts';
import type { Signal } from '../../base/signal.ts';
import type { Download } from './downloads.ts';

/** A link's download is announced only once its server has answered. */
const ANSWER_TIMEOUT_MS = 3000;
/** A response that was dropped and has not become a download by now never will. */
const ANNOUNCED_TIMEOUT_MS = 500;

/** A tab that was opened for a download closes again, so the download belongs to its opener. */
export function ownerOf(tab: Tab): Tab {
  return (tab.url === 'about:blank' && !tab.requested && (tab.opener ?? tab.browser.selected)) || tab;
}

export function awaitComingDownloads(browser: Browser, changed: Signal<Download>): void {
  const expected = new Set<{ tab: Tab; end: () => void }>();
  let begun = 0;

  const expect = (tab: Tab, within: number): void => {
    const endWork = browser.activity.begin(tab, () => 'a download that has yet to begin (see: wait download)');
    const entry = { tab, end: () => void (expected.delete(entry) && endWork()) };
    expected.add(entry);
    setTimeout(entry.end, within);
  };

  changed.on(({ tab, state }) => {
    if (state !== 'inProgress') return;
    begun++;
    [...expected].find((entry) => entry.tab === tab)?.end();
  });

  browser.eachTarget(({ cdp, kind, tab }) => {
    if (!tab || kind === 'worker') return;
    cdp.post('Runtime.addBinding', { name: DOWNLOAD_BINDING, executionContextName: WORLD });
    cdp.on('Runtime.bindingCalled', ({ name }) => name === DOWNLOAD_BINDING && expect(tab, ANSWER_TIMEOUT_MS));

    let answered: { requestId: string; begun: number } | undefined;
    cdp.on('Network.responseReceived', ({ type, requestId, response }) => {
      if (type === 'Document' && response.status === 200) answered = { requestId, begun };
    });
    cdp.on('Network.loadingFailed', ({ requestId, errorText }) => {
      if (errorText !== ABORTED || requestId !== answered?.requestId || answered.begun !== begun) return;
      const committed = tab.frames.all.some(({ navigation }) => navigation.current.loaderId === requestId);
      if (!committed) expect(ownerOf(tab), ANNOUNCED_TIMEOUT_MS);
    });
  });
}
