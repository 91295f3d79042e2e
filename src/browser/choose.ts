/** Checkboxes and lists: work them as a person would, then see that they took it. */
import { GONE } from '../cdp/errors.ts';
import { hasCode, ignoring, PagehandError } from '../core/errors.ts';
import type { ElementInfo } from '../core/page-api.ts';
import type { Target } from '../core/target.ts';
import { PageError, type PageDocument } from './document.ts';
import { elementText, pin } from './element.ts';
import type { Page, Pinned } from './page.ts';
import { click } from './pointer.ts';

/** How long a list that has been opened may take to show the option before it is searched or scrolled for. */
const OPTION_WITHIN = 300;

export async function setChecked(
  page: Page,
  target: Target | Pinned,
  wanted: boolean,
): Promise<{ element: ElementInfo; changed: boolean }> {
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
  const state = async (): Promise<boolean | 'mixed'> => {
    if (document.frame.navigation.pending) return wanted;
    return (await document.call('checkedNow', [id], task).catch(ignoring('stale', 'dialog', ...GONE))) ?? wanted;
  };

  await click(page, pin(document, toggle));
  // From mixed, a click leads to one of the two.
  if (toggle.checked === 'mixed' && (await state()) === !wanted) await click(page, pin(document, toggle));
  page.afterSettling.push(async () => {
    const { error } = page.tab.dialogs;
    if (error)
      throw new PagehandError(
        error.code,
        `${elementText(element)} was clicked, and its state cannot be read: ${error.message}`,
        error.next,
      );
    if ((await state()) === wanted) return;
    throw new PagehandError(
      'not-toggled',
      `${elementText(element)} was clicked, and is ${wanted ? 'not' : 'still'} checked`,
      'pagehand snapshot',
    );
  });
  return { element, changed: true };
}

export async function select(
  page: Page,
  target: Target | Pinned,
  wanted: string[],
): Promise<{ element: ElementInfo; chosen: string[] }> {
  const { task } = page;
  const { document, list, labels } = await page.actOnField(target, async (at, locator) => {
    const state = await at.call('listState', [locator], task);
    return {
      document: at,
      list: state,
      labels: state.native ? await at.call('chooseNative', [state.id, wanted], task) : undefined,
    };
  });
  const { element } = list;
  if (!labels) {
    const chosen: string[] = [];
    for (const text of wanted) chosen.push(await chooseFromWidget(page, document, pin(document, list), text));
    return { element, chosen };
  }
  page.afterSettling.push(async () => {
    const now = document.frame.navigation.pending
      ? undefined
      : await document.call('fieldValue', [list.id], task).catch(ignoring('dialog', ...GONE));
    if (now?.value === undefined || now.value === labels.join(', ')) return;
    throw new PagehandError(
      'not-selected',
      `the page put ${elementText(element)} back to ${JSON.stringify(now.value)}`,
    );
  });
  return { element, chosen: labels };
}

async function chooseFromWidget(page: Page, document: PageDocument, list: Pinned, text: string): Promise<string> {
  const { tab, task } = page;
  const { keyboard } = tab;
  const state = await document.call('listState', [{ by: 'id', id: list.id }], task);
  const find = (patience?: number) => page.retry(() => document.call('findOption', [list.id, text], task), patience);
  if (!state.open) await open(page, document, list, state.editable);

  let option = await find(OPTION_WITHIN).catch(ignoring('no-option'));
  if (!option && state.editable) {
    // What is typed may filter everything out, so the error is the one from before.
    const miss = await find(0).catch((error: unknown) => error);
    await document.call('focus', [{ by: 'id', id: list.id }, 'all'], task);
    await keyboard.insert(text, task);
    option = await find().catch((error: unknown) =>
      Promise.reject(hasCode(miss, 'no-option') && miss.message.includes('; it has') ? miss : error),
    );
  }
  option ??= await find();
  const { name } = option.element;
  if (option.selected) return name;
  await click(page, pin(document, option));
  const optionId = option.id;
  page.afterSettling.push(async () => {
    const shown =
      document.frame.navigation.pending ??
      (await document.call('showsChoice', [list.id, optionId, name], task).catch(ignoring('dialog', ...GONE)));
    if (shown === false)
      throw new PagehandError(
        'not-selected',
        `${JSON.stringify(name)} was clicked, and ${list.typed} does not show it`,
        'pagehand snapshot',
      );
  });
  return name;
}

/** For what stands in the way of a click, and not of a key. */
function ignorePassing(error: unknown): undefined {
  if (!(error instanceof PageError)) throw error;
}

/** By a click, else by the arrow key: a widget may draw over its input, or open only for the keyboard. */
async function open(page: Page, document: PageDocument, list: Pinned, editable: boolean): Promise<void> {
  const { tab, task } = page;
  const locator = { by: 'id', id: list.id } as const;
  const focus = () => page.actOn(list, () => document.call('focus', [locator, 'keep'], task));
  if (!editable) {
    if (await click(page.with({ wait: 0 }), list).catch(ignorePassing)) return;
    const focused = await focus().catch(ignoring('not-focusable'));
    // A read-only input under the tags of a multiple choice.
    if (focused?.editable) return tab.keyboard.press(tab.keyboard.chord('ArrowDown'), task);
    return void (await click(page, list));
  }
  await focus();
  await click(page.with({ wait: 0 }), list).catch(ignorePassing);
  await document.call('nextFrame', [], task);
  if ((await document.call('read', [locator, 'expanded'], task)) === false)
    await tab.keyboard.press(tab.keyboard.chord('ArrowDown'), task);
}
