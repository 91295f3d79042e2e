/**
 * Addresses that are for another program, such as `tel:` and `zoommtg:`. Chrome asks before it opens one, in a prompt
 * that the protocol cannot answer, and drops all input to the tab meanwhile.
 */
import { APP_LINK_BINDING, FOR_BROWSER } from '../../protocol/features/app-links.ts';
import { ignore, PagehandError } from '../../base/errors.ts';
import { WORLD } from '../../protocol/page-api.ts';
import type { Task } from '../../base/task.ts';
import { shortUrl } from './navigation.ts';
import type { Tab, TabOwner } from '../tabs/tab.ts';

/** The tabs in which Chrome may have put up its prompt. */
const prompting = new WeakSet<Tab>();

/** For a browser with nobody at it: has the page stop these navigations where it can, and reports each. */
export function holdBackAppLinks(browser: TabOwner): void {
  const report = (tab: Tab, url: string, outcome: string): void =>
    browser.activity.report(tab, { kind: 'note', text: `${shortUrl(url)} is for another program${outcome}` });

  browser.eachTarget(({ cdp, kind, tab }) => {
    if (!tab || (kind !== 'page' && kind !== 'iframe')) return;
    cdp.post('Runtime.addBinding', { name: APP_LINK_BINDING, executionContextName: WORLD });
    cdp.on('Runtime.bindingCalled', ({ name, payload }) => {
      if (name === APP_LINK_BINDING) report(tab, payload, ', and was not opened');
    });
    // A redirect or a new frame gets past the page.
    cdp.on('Network.requestWillBeSent', ({ type, request: { url } }) => {
      if (type !== 'Document' || FOR_BROWSER.test(url)) return;
      prompting.add(tab);
      report(
        tab,
        url,
        `; Chrome may now ignore input to ${tab.id} until it goes to another site, so go on in a new tab`,
      );
    });
  });
}

/** Chrome answers for input that it drops as for any other, so where it may do that, the page is asked. */
export async function withProofOfArrival(tab: Tab, send: () => Promise<void>, task: Task): Promise<void> {
  if (!prompting.has(tab)) return send();
  const documents = tab.frames.all.flatMap(({ document }) => document ?? []);
  const seen = async (): Promise<string> =>
    String(await Promise.all(documents.map((document) => document.call('inputsSeen', [], task).catch(ignore))));
  const before = await seen();
  await send();
  if ((await seen()) !== before) return;
  const cause = `Chrome ignores input to ${tab.id} while it asks whether to open another program`;
  throw new PagehandError('not-delivered', cause, 'pagehand tab new <url>');
}
