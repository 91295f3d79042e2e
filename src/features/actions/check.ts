/** Checkboxes, radio buttons and switches: click them as a person would, then see that they took it. */
import { ignoring, PagehandError } from '../../base/errors.ts';
import { GONE } from '../../cdp/errors.ts';
import { discoverRoles } from '../../browser/frames/discovery.ts';
import type { ControlState } from '../../protocol/field-api.ts';
import type { ElementInfo } from '../../protocol/page-api.ts';
import type { Target } from '../../protocol/target.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import { elementText, pin, type Pinned } from '../../browser/frames/element.ts';
import { failAfter, tryCall, whyUnread, type Acted, type ReadBack } from './outcome.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { click } from './pointer.ts';

export async function setChecked(
  page: TabScope,
  target: Target | Pinned,
  wanted: boolean,
): Promise<ReadBack<Acted & { changed: boolean }>> {
  const { task } = page;
  const [document, toggle, custom] = await page.for('check').onTarget(target, async (at, locator) => {
    const undeclared = await at.call('undeclared', [locator], task);
    if (undeclared) await discoverRoles(at, [undeclared], task);
    return [at, await at.call('toggleState', [locator], task), undeclared] as const;
  });
  const { element, id } = toggle;
  if (toggle.checked === wanted) return async () => ({ element, changed: false });
  if (toggle.radio && !wanted) {
    throw new PagehandError(
      'not-checkable',
      `${elementText(element)} cannot be unchecked`,
      'check another button of its group',
    );
  }
  const state = async () => {
    // A state that is set through `ElementInternals` shows in no attribute.
    if (custom && !document.gone)
      await discoverRoles(document, [custom], task).catch(ignoring('stale', 'dialog', 'protocol', ...GONE));
    return tryCall(page, document, 'checkedNow', id);
  };
  const afterReload = followReload(page, document, element);
  await click(page, pin(document, toggle));
  // From mixed, a click leads to one of the two.
  if (toggle.checked === 'mixed' && (await state()) === !wanted) await click(page, pin(document, toggle));
  return async () => {
    const { error } = page.tab.dialogs;
    if (error) failAfter(`${elementText(element)} was clicked`)(error);
    const now = (await state()) ?? (await afterReload())?.checked;
    if (now === undefined) return { element, changed: true, unverified: whyUnread(page) };
    if (now === wanted) return { element, changed: true };
    const cause = `${elementText(element)} was clicked, and is ${wanted ? 'not' : 'still'} checked`;
    throw new PagehandError(
      'not-toggled',
      cause + (document.gone ? ' in the page that loaded' : ''),
      'pagehand snapshot',
    );
  };
}

/** Returns what reads the control in the next document, if that is the same page with the same control in it. */
export function followReload(
  page: TabScope,
  document: PageDocument,
  element: ElementInfo,
): () => Promise<ControlState | undefined> {
  const { frame } = document;
  const place = (): string | undefined => frame.url.split(/[?#]/)[0];
  const from = place();
  return async () =>
    document.gone && frame.document && place() === from
      ? tryCall(page, frame.document, 'stateOfLike', element)
      : undefined;
}
