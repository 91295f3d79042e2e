/** Lists: work them as a person would, then see that they took it. */
import { Keyboard } from '../../browser/input/keyboard.ts';
import { GONE } from '../../cdp/errors.ts';
import { hasCode, ignoring, PagehandError } from '../../base/errors.ts';
import type { ListState, Option } from '../../protocol/field-api.ts';
import type { Target } from '../../protocol/target.ts';
import { PageError, type PageDocument } from '../../browser/frames/document.ts';
import { elementText, pin, type Pinned } from '../../browser/frames/element.ts';
import { tryCall, whyUnread, type Acted, type ReadBack } from './outcome.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { click } from './pointer.ts';
import { followReload } from './check.ts';

/** How long a list that has been opened may take to show the option before it is searched or scrolled for. */
const OPTION_TIMEOUT_MS = 300;

export async function select(
  page: TabScope,
  target: Target | Pinned,
  wanted: string[],
): Promise<ReadBack<Acted & { chosen: string[] }>> {
  const { task } = page;
  const { document, list } = await page.for('select').actOnField(target, async (at, locator) => ({
    document: at,
    list: await at.call('beginSelect', [locator, wanted], task),
  }));
  const { element, id, labels } = list;
  const afterReload = followReload(page, document, element);
  const { chosen, clicked } = labels ? { chosen: labels } : await chooseFromWidget(page, document, id, wanted);
  return async () => {
    const unverified = { element, chosen, unverified: whyUnread(page) };
    for (const [listId, option] of clicked ?? []) {
      const { name } = option.element;
      const shown = await tryCall(page, document, 'showsChoice', listId, option.id, name);
      if (shown === undefined) return unverified;
      const cause = `${JSON.stringify(name)} was clicked, and ${elementText(element)} does not show it`;
      if (!shown) throw new PagehandError('not-selected', cause, 'pagehand snapshot');
    }
    if (!labels) return { element, chosen };
    const now = (await tryCall(page, document, 'fieldValue', id))?.value ?? (await afterReload())?.value;
    if (now === undefined) return unverified;
    if (now === labels.join(', ')) return { element, chosen };
    throw new PagehandError('not-selected', `the page put ${elementText(element)} back to ${JSON.stringify(now)}`);
  };
}

/** As with a native list, a multiple choice is left with just these, and closed if it was. */
async function chooseFromWidget(
  page: TabScope,
  document: PageDocument,
  id: number,
  wanted: string[],
): Promise<{ chosen: string[]; clicked?: [list: number, Option][] }> {
  const { task } = page;
  let state = await document.call('listState', [id], task);
  const wasOpen = state.open;
  const look = async (): Promise<ListState> => (state = await document.call('listState', [state.id], task));
  const chosen: string[] = [];
  const clicked: [number, Option][] = [];
  let selected: string[] | undefined;
  for (const text of wanted) {
    if (chosen.length > 0) await look();
    const option = await findInWidget(page, document, state, text);
    const { name } = option.element;
    selected = option.multiple;
    chosen.push(name);
    if (option.selected) continue;
    await click(page, pin(document, option));
    clicked.push([state.id, option]);
  }
  const stays = async (): Promise<boolean> =>
    !document.frame.navigation.pending && (await look().catch(ignoring('stale', 'dialog', ...GONE)))?.open === true;
  if (!selected) return { chosen, clicked };
  for (const other of selected.filter((label) => !chosen.includes(label))) {
    await look();
    const option = await findInWidget(page, document, state, other);
    if (option.selected) await click(page, pin(document, option));
    await page.retry(async () => {
      if (!(await stays()) || !(await document.call('findOption', [state.id, other], task)).selected) return;
      const cause = `${elementText(option.element)} was clicked, and is still selected`;
      throw new PageError({ code: 'not-selected', cause, next: 'pagehand snapshot', retryable: true });
    });
  }
  if (!wasOpen && (await stays())) await close(page, document, state);
  return { chosen, clicked };
}

/** Escape may close the dialog around a list as well. */
async function close(page: TabScope, document: PageDocument, list: ListState): Promise<void> {
  const keyboard = page.tab.use(Keyboard);
  const byClick = list.inDialog && !list.editable;
  if (byClick && (await click(page.with({ wait: 0 }), pin(document, list)).catch(ignoreRetryable))) return;
  await keyboard.press('Escape', page.task);
}

async function findInWidget(page: TabScope, document: PageDocument, state: ListState, text: string): Promise<Option> {
  const { tab, task } = page;
  const keyboard = tab.use(Keyboard);
  const list = pin(document, state);
  const find = (waitMs?: number) => page.retry(() => document.call('findOption', [list.id, text], task), waitMs);
  if (!state.open) await open(page, document, list, state.editable);

  let option = await find(OPTION_TIMEOUT_MS).catch(ignoring('no-option'));
  if (!option && state.editable) {
    // What is typed may filter everything out, so the error is the one from before.
    const { hasOptions } = await document.call('listState', [list.id], task);
    const miss = hasOptions && (await find(0).catch((error: unknown) => error));
    await document.call('focus', [{ by: 'id', id: list.id }, 'all'], task);
    await keyboard.insert(text, task);
    option = await find().catch((error: unknown) => Promise.reject(hasCode(miss, 'no-option') ? miss : error));
  }
  return option ?? find();
}

/** For what stands in the way of a click, and not of a key. */
function ignoreRetryable(error: unknown): undefined {
  if (!(error instanceof PageError)) throw error;
}

/** By a click, else by the arrow key: a widget may draw over its input, or open only for the keyboard. */
async function open(page: TabScope, document: PageDocument, list: Pinned, editable: boolean): Promise<void> {
  const { tab, task } = page;
  const locator = { by: 'id', id: list.id } as const;
  const focus = () => page.actOn(list, () => document.call('focus', [locator, 'keep'], task));
  if (!editable) {
    if (await click(page.with({ wait: 0 }), list).catch(ignoreRetryable)) return;
    const focused = await focus().catch(ignoring('not-focusable'));
    // A read-only input under the tags of a multiple choice.
    if (focused?.editable) return tab.use(Keyboard).press('ArrowDown', task);
    return void (await click(page, list));
  }
  await focus();
  await click(page.with({ wait: 0 }), list).catch(ignoreRetryable);
  await document.call('nextFrame', [], task);
  if ((await document.call('read', [locator, 'expanded'], task)) === false)
    await tab.use(Keyboard).press('ArrowDown', task);
}
