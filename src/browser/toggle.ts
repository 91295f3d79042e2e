/** Checkboxes, radio buttons and switches: click them as a person would, then see that they took it. */
import { GONE } from '../cdp/errors.ts';
import { ignoring, PagehandError } from '../core/errors.ts';
import type { ControlState } from '../core/field-api.ts';
import type { ElementInfo } from '../core/page-api.ts';
import type { Target } from '../core/target.ts';
import type { PageDocument } from './document.ts';
import { elementText, pin } from './element.ts';
import type { Page, Pinned } from './page.ts';
import { click } from './pointer.ts';

export interface Toggled {
  element: ElementInfo;
  changed: boolean;
  /** It was clicked and then left the page, so its state could not be read. */
  unconfirmed?: boolean;
}

export async function setChecked(page: Page, target: Target | Pinned, wanted: boolean): Promise<Toggled> {
  const { task } = page;
  const [document, toggle] = await page.onTarget(
    target,
    async (at, locator) => [at, await at.call('toggleState', [locator], task)] as const,
  );
  const { element, id } = toggle;
  if (toggle.checked === wanted) return { element, changed: false };
  if (toggle.radio && !wanted) {
    throw new PagehandError(
      'not-checkable',
      `${elementText(element)} cannot be unchecked`,
      'check another button of its group',
    );
  }
  const state = async (): Promise<boolean | 'mixed' | undefined> => {
    if (document.gone || document.frame.navigation.pending) return undefined;
    return document.call('checkedNow', [id], task).catch(ignoring('stale', 'dialog', ...GONE));
  };

  const afterReload = followReload(page, document, element);
  await click(page, pin(document, toggle));
  // From mixed, a click leads to one of the two.
  if (toggle.checked === 'mixed' && (await state()) === !wanted) await click(page, pin(document, toggle));
  const toggled: Toggled = { element, changed: true };
  page.afterSettling.push(async () => {
    const { error } = page.tab.dialogs;
    if (error)
      throw new PagehandError(
        error.code,
        `${elementText(element)} was clicked, and its state cannot be read: ${error.message}`,
        error.next,
      );
    const now = (await state()) ?? (await afterReload())?.checked;
    if (now === undefined) toggled.unconfirmed = true;
    if (now === undefined || now === wanted) return;
    throw new PagehandError(
      'not-toggled',
      `${elementText(element)} was clicked, and is ${wanted ? 'not' : 'still'} checked${document.gone ? ' in the page that loaded' : ''}`,
      'pagehand snapshot',
    );
  });
  return toggled;
}

/** Returns what reads the control in the next document, if that is the same page with the same control in it. */
export function followReload(
  { task }: Page,
  document: PageDocument,
  element: ElementInfo,
): () => Promise<ControlState | undefined> {
  const { frame } = document;
  const place = (): string | undefined => frame.url.split(/[?#]/)[0];
  const from = place();
  return async () => {
    if (!document.gone || frame.navigation.pending || place() !== from) return undefined;
    return frame.document?.call('stateOfLike', [element], task).catch(ignoring('dialog', ...GONE));
  };
}
