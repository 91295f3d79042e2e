/**
 * Addresses that are for another program, such as `tel:` and `zoommtg:`. Chrome asks before it opens one, in a prompt
 * that the protocol cannot answer, and drops all input to the tab meanwhile.
 */
import { WORLD } from '../core/page-api.ts';
import type { Browser } from './browser.ts';
import { shortUrl } from './navigation.ts';
import type { Tab } from './tab.ts';

const BINDING = '__pagehandAppLink';
const FOR_BROWSER = /^(https?|about|blob|data|file|filesystem|javascript|view-source|devtools|chrome[\w-]*):/;
const CANCEL = `globalThis.navigation?.addEventListener('navigate', (event) => {
  const { url } = event.destination;
  if (${FOR_BROWSER}.test(url) || url.startsWith(location.protocol) || !event.cancelable) return;
  event.preventDefault();
  ${BINDING}(url);
})`;

/** For a browser with nobody at it: stops these navigations where the page can, and tells of each. */
export function holdBackAppLinks(browser: Browser): void {
  const tell = (tab: Tab, url: string, outcome: string): void =>
    browser.activity.report(tab, { kind: 'note', text: `${shortUrl(url)} is for another program${outcome}` });

  browser.eachTarget(({ cdp, kind, tab }) => {
    if (!tab || (kind !== 'page' && kind !== 'iframe')) return;
    cdp.post('Runtime.addBinding', { name: BINDING, executionContextName: WORLD });
    cdp.post('Page.addScriptToEvaluateOnNewDocument', { source: CANCEL, worldName: WORLD });
    cdp.on('Runtime.bindingCalled', ({ name, payload }) => {
      if (name === BINDING) tell(tab, payload, ', and was not opened');
    });
    // A redirect or a new frame gets past the page.
    cdp.on('Network.requestWillBeSent', ({ type, request: { url } }) => {
      if (type !== 'Document' || FOR_BROWSER.test(url)) return;
      tell(tab, url, `; Chrome may now ignore input to ${tab.id} until it goes to another site, so go on in a new tab`);
    });
  });
}
