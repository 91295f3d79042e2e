/** Lists: work them as a person would, then see that they took it. */
import { Keyboard } from '../../browser/input/keyboard.ts';

import { hasCode, ignoring, PagehandError } from '../../base/errors.ts';
import type { ListState, Option } from '../../protocol/field-api.ts';
import type { Target } from '../../protocol/target.ts';
import { PageError, type PageDocument } from '../../browser/frames/document.ts';
import { elementText, pin, type Pinned } from '../../browser/frames/element.ts';
import { tryCall, whyUnread, type Acted, type ReadBack } from './outcome.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { watchIdleness } from '../../browser/frames/misses.ts';
import { enterForSuggestions } from './focus.ts';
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
      const name = option.label;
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
  const widget = new Widget(page, document, await document.call('listState', [id], page.task));
  const tags = widget.first.tags.map(({ label }) => label);
  const tagFor = (text: string): string | undefined => tags.find((tag) => tag.toLowerCase() === text.toLowerCase());
  const chosen: string[] = [];
  const clicked: [number, Option][] = [];
  const kept: string[] = [];
  let selected: string[] | undefined;
  // All are looked for first, so that a miss changes nothing.
  for (const text of wanted.length > 1 ? wanted : []) if (!tagFor(text)) await widget.find(text);
  for (const text of wanted) {
    const option = tagFor(text) ? undefined : await widget.find(text);
    const label = option?.label ?? (tagFor(text) as string);
    chosen.push(label);
    selected = option?.multiple ?? selected;
    // A tag may give the label in short.
    if (option?.selected) kept.push(...tags.filter((tag) => label.startsWith(tag) && !selected?.includes(tag)));
    if (!option || option.selected || tags.includes(label)) continue;
    await widget.click(option);
    clicked.push([widget.first.id, option]);
  }
  const tagsNow = (await widget.lookIfThere())?.tags ?? [];
  if (!selected && !tagsNow.some(({ label }) => chosen.includes(label))) {
    // One that takes several without saying so covers what is under it, and may save only as it closes.
    const [listId, last] = clicked.at(-1) ?? [];
    if (listId && last && (await tryCall(page, document, 'lingers', listId, last.id))) await widget.tidy();
    return { chosen, clicked };
  }
  for (const other of new Set([...tags, ...(selected ?? [])]).difference(new Set([...chosen, ...kept])))
    await (tags.includes(other) ? widget.removeTag(other) : widget.deselect(other));
  await widget.tidy();
  return { chosen, clicked };
}

/** A list that is not the browser's own, for the length of one `select`. */
class Widget {
  /** Its field holds what was typed to search it. */
  #searched = false;

  constructor(
    private readonly page: TabScope,
    private readonly document: PageDocument,
    readonly first: ListState,
  ) {}

  #look(): Promise<ListState> {
    return this.document.call('listState', [this.first.id], this.page.task);
  }

  /** A choice may lead to a dialog or to another page. */
  lookIfThere(): Promise<ListState | undefined> {
    return tryCall(this.page, this.document, 'listState', this.first.id);
  }

  /** A miss leaves the field as it was. */
  find(text: string): Promise<Option> {
    return this.#find(text).catch(async (error: unknown) => {
      if (hasCode(error, 'no-option')) await this.tidy();
      throw error;
    });
  }

  async #find(text: string): Promise<Option> {
    const { page, document } = this;
    const state = await this.#look();
    const { activity } = page.tab.browser;
    let [finished, paging] = [activity.finished, false];
    const ask = (): Promise<Option> => {
      // The rows that a search has passed may have been waiting for an answer.
      const afresh = !paging && finished !== activity.finished;
      if (afresh) finished = activity.finished;
      return document.call('findOption', [state.id, text, afresh], page.task);
    };
    const find = (waitMs?: number, isInVain?: Parameters<TabScope['retry']>[2]) => page.retry(ask, waitMs, isInVain);
    const findAtLength = (): Promise<Option> => {
      const isIdle = watchIdleness(page.tab, page.task);
      const { wait, timeout } = page.settings;
      const isInVain = async (error: unknown, leftMs: number): Promise<boolean> => {
        ({ paging } = await this.#look());
        return wait === undefined && timeout === undefined && (await isIdle(error, leftMs)) && !paging;
      };
      return find(undefined, isInVain);
    };
    if (!state.open) await open(page, document, pin(document, state), state.editable);
    const option = await find(OPTION_TIMEOUT_MS).catch(ignoring('no-option'));
    if (option || !state.editable) return option ?? findAtLength();
    // What is typed may filter everything out, so the error is the one from before.
    const miss = (await this.#look()).hasOptions && (await find(0).catch((error: unknown) => error));
    await this.#enter(text);
    this.#searched = true;
    return findAtLength().catch((error: unknown) => Promise.reject(hasCode(miss, 'no-option') ? miss : error));
  }

  async #enter(text: string): Promise<void> {
    const { tab, task } = this.page;
    await this.page.onTarget(pin(this.document, await this.#look()), (document, locator) =>
      document.call('focus', [locator, 'all'], task),
    );
    await (text ? enterForSuggestions(this.page, this.document, text) : tab.use(Keyboard).press('Backspace', task));
  }

  async click(option: Option): Promise<void> {
    await click(this.page, pin(this.document, option));
    this.#searched = false;
  }

  async deselect(label: string): Promise<void> {
    const option = await this.find(label);
    if (option.selected) await this.click(option);
    await this.#untilGone(
      label,
      async ({ id, open: isOpen }) =>
        isOpen && (await this.document.call('findOption', [id, label], this.page.task)).selected,
    );
  }

  async removeTag(label: string): Promise<void> {
    const tagIn = ({ tags }: ListState) => tags.find((tag) => tag.label === label);
    const tag = tagIn(await this.#look());
    if (tag) await click(this.page, pin(this.document, tag.remover));
    await this.#untilGone(label, async (state) => tagIn(state) !== undefined);
  }

  #untilGone(label: string, isThere: (state: ListState) => Promise<boolean>): Promise<void> {
    return this.page.retry(async () => {
      const state = await this.lookIfThere();
      if (!state || !(await isThere(state))) return;
      const cause = `${JSON.stringify(label)} was clicked to remove it, and is still selected`;
      throw new PageError({ code: 'not-selected', cause, next: 'pagehand snapshot', retryable: true });
    });
  }

  /** Takes back what was typed, and closes the list if it was closed. */
  async tidy(): Promise<void> {
    const { page, document, first } = this;
    // In an empty field, Backspace would remove a tag.
    if (this.#searched && ((await this.lookIfThere())?.text ?? first.text) !== first.text)
      await this.#enter(first.text);
    const state = await this.lookIfThere();
    if (first.open || !state?.open) return;
    const byClick = !state.hearsEscapeAlone && !state.editable;
    if (byClick && (await click(page.with({ wait: 0 }), pin(document, state)).catch(ignoreRetryable))) return;
    await page.tab.use(Keyboard).press('Escape', page.task);
  }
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
