/** Lists that the page draws itself, and file inputs. */
import { allIn, isChosen, isMultiple, labelOf, nameOf, onlyOne, OPTIONS, optionsIn } from './options.ts';
import { chooseNative, suggestionsOf } from './native-lists.ts';
import { toggleApi } from './toggles.ts';
import { searchPages, type Search } from './virtual-lists.ts';
import { MAX_DEBOUNCE_MS, type ChooseApi } from '../../protocol/field-api.ts';
import type { Implementation } from '../../protocol/page-api.ts';
import { oneLine } from '../../base/text.ts';
import { label } from '../aria/identify.ts';
import { requireEnabled, requireNotInert } from '../pointer/field-checks.ts';
import { isMirror, rowsBeside, standInFor, tagsBefore, textHolders, wrappersOf } from './drawn-lists.ts';
import { fieldOf } from './edit.ts';
import { currentAction } from '../effects/action.ts';
import { arm, hasArrived } from '../effects/settle.ts';
import { nextFrame } from '../effects/work.ts';
import { wordsOf } from '../aria/names.ts';
import { fail, failForNow } from '../rpc/problem.ts';
import { locate, locateAll } from '../locators/query.ts';
import { mayOpenList } from '../locators/usable.ts';
import { found, idOf, peek } from '../refs/refs.ts';
import { DIALOG_ROLES, roleOf } from '../aria/roles.ts';
import { checkedState, isDisabled, isReadOnly, isTextField, valueOf } from '../aria/state.ts';
import { closest, contains, matches, placeFinder, referenced } from '../dom/tree.ts';
import { isRendered } from '../visibility/visibility.ts';

const LISTS = 'select,[role=combobox],[role=listbox],[role=radiogroup],[role=tablist],[aria-haspopup]';
const OPENERS = '[aria-expanded][aria-controls]';
/** What stands for an option in a popup that has none. */
const ITEMS = 'button,[role=button],a[href],[role=gridcell]';

/** What `select` knows of the widget that it works. */
export interface ListChoice {
  /** It may be named after its choice, which ends its ref. */
  list?: Element;
  /** The options that were showing before the list was opened belong to other lists. */
  foreignOptions: Set<Element>;
  /** What the list's widget said before it was opened. */
  wordsBefore: string[];
  /** The labels of the options that were not wanted. */
  otherLabels: string[];
  /** How many options it showed as the wanted one was found. */
  offered?: number;
  search?: Search;
  /** The text of the option that was found. Its name may change as buttons come to show in it. */
  foundText?: string;
  /** Finds it if the page draws it anew. */
  findAgain?: () => Element | undefined;
  /** The options of a multiple choice as they last showed, before its list was closed. */
  lastChosen?: { labels: string[]; words: string };
}

const currentChoice = (): ListChoice =>
  ((currentAction() ?? arm()).list ??= { foreignOptions: new Set(), wordsBefore: [], otherLabels: [] });

export const chooseApi: Implementation<ChooseApi> = {
  ...toggleApi,

  beginSelect(locator, wanted) {
    const named = locate(locator);
    const standIn = named instanceof HTMLSelectElement ? standInFor(named) : undefined;
    const given = standIn ?? named;
    const list = matches(given, `${LISTS},${OPENERS}`)
      ? given
      : (onlyOne(given, '[role=combobox]') ?? onlyOne(given, LISTS) ?? onlyOne(given, OPENERS) ?? fieldOf(given));
    if (list instanceof HTMLSelectElement || suggestionsOf(list))
      return { ...found(list), labels: chooseNative(list as HTMLSelectElement | HTMLInputElement, wanted) };
    const open = isOpen(list);
    if (!open && !standIn && !mayOpenList(list))
      fail('not-a-list', `${label(list)} is not a list to choose from`, 'pagehand snapshot -i, to find the combobox');
    const foreignOptions = new Set(open ? [] : optionsIn(document));
    arm().list = {
      list,
      foreignOptions,
      wordsBefore: widgetAround(list).map(saidAndDrawn),
      otherLabels: [],
      findAgain: placeFinder(list),
    };
    return found(list);
  },

  listState(id) {
    const list = listWith(id);
    const choice = currentChoice();
    if (choice.lastChosen && isOpen(list))
      choice.lastChosen = { labels: optionsOf(list).filter(isChosen).map(labelOf), words: wordsOf(list) };
    return {
      ...found(list),
      open: isOpen(list),
      hasOptions: optionsOf(list).length > 0,
      editable: isTextField(list) && !isReadOnly(list),
      text: isTextField(list) ? list.value : '',
      tags: tagsBefore(list).map((tag) => ({ ...tag, remover: found(tag.remover) })),
      paging: choice.search?.isOver === false,
      hearsEscapeAlone:
        document.activeElement !== document.body && !closest(list, (each) => DIALOG_ROLES.has(roleOf(each))),
    };
  },

  async findOption(id, wanted, afresh) {
    const list = listWith(id);
    const choice = currentChoice();
    const drawn = (): Element[] => optionsOf(list, wanted);
    if (afresh || choice.search?.wanted !== wanted || drawn().length === 0) choice.search = undefined;
    if (drawn().length === 0)
      failForNow('no-option', `${label(list)} shows no options`, 'pagehand snapshot, then click the choice');
    const search = (choice.search ??= { wanted, names: new Set(), seenTo: 0 });
    const { option, options } = await searchPages(list, drawn, search);
    choice.search = undefined;
    choice.foundText = option.textContent;
    choice.otherLabels = options.filter((each) => each !== option).map((each) => nameOf(each).toLowerCase());
    choice.offered = optionsOf(list).length;
    const multiple = isMultiple(option);
    if (multiple) choice.lastChosen = { labels: [], words: '' };
    return {
      ...found(option),
      label: labelOf(option),
      selected: (multiple || roleOf(list) !== 'combobox') && isChosen(option),
      multiple: multiple ? options.filter((each) => isChosen(each) && !isDisabled(each)).map(labelOf) : undefined,
    };
  },

  async lingers(listId, optionId) {
    const isUnchanged = (): boolean => {
      const [list, option] = [currentList(listId), peek(optionId)];
      if (list?.ariaExpanded !== 'true' || !option || !isRendered(option)) return false;
      const options = optionsOf(list);
      // A further level, or a button that applies the choice, is for the next command.
      const isOption = (button: Element): boolean => options.some((each) => contains(each, button));
      return (
        options.length <= (currentChoice().offered ?? 0) &&
        referenced(list, 'aria-controls').every((popup) => allIn(popup, 'button').filter(isRendered).every(isOption))
      );
    };
    if (!isUnchanged()) return false;
    await currentAction()?.work.inputTimersEnded(MAX_DEBOUNCE_MS);
    await nextFrame();
    return isUnchanged();
  },

  showsChoice(listId, optionId, text) {
    const [list, clicked] = [currentList(listId), peek(optionId)];
    if (!list?.isConnected) return redrawnShows(text);
    // A list may draw its options anew, or give their elements to others.
    const isIt = (each?: Element): boolean => each?.isConnected === true && labelOf(each) === text;
    const isSame =
      clicked?.isConnected &&
      clicked.textContent.trim() &&
      clicked.textContent === currentChoice().foundText &&
      labelOf(clicked).length > text.length &&
      namesWhole(labelOf(clicked), text);
    const option = isIt(clicked) || isSame ? clicked : optionsOf(list).find(isIt);
    const { lastChosen, otherLabels, wordsBefore } = currentChoice();
    const multiple = lastChosen !== undefined;
    if (option && isChosen(option) && (multiple || roleOf(list) !== 'combobox')) return true;
    if (/^(listbox|radiogroup|tablist)$/.test(roleOf(list))) return false;

    // Closed, a multiple choice may say no more than how many it has.
    if (!option && lastChosen?.labels.includes(text) && lastChosen.words === wordsOf(list)) return true;
    if (option && multiple && !namesWhole(wordsOf(list), text)) return false;
    const wanted = oneLine(text).toLowerCase();
    const shown = oneLine(valueOf(list) ?? '').toLowerCase();
    if (shown !== wanted && otherLabels.includes(shown) && !multiple) return false;
    const isClosed = list.getAttribute('aria-expanded') !== 'true' || optionsOf(list).length === 0;
    if (shown && isClosed && (shown.includes(wanted) || wanted.startsWith(shown))) return true;
    // Many widgets draw the choice beside an input that they empty. Beside another value, it must be new.
    return widgetAround(list).some((widget, level) => {
      const words = saidAndDrawn(widget);
      const pieces = textHolders(widget).map((each) => wordsOf(each).toLowerCase());
      // New Ulm is not Ulm.
      if (!pieces.includes(wanted) && pieces.some((each) => each.includes(wanted) && otherLabels.includes(each)))
        return false;
      const marked = [clicked, option].some((each) => each && isChosen(each));
      const countIn = (all = ''): number => all.toLowerCase().split(wanted).length - 1;
      if (countIn(words) > countIn(wordsBefore[level])) return true;
      // It was there already, perhaps in the list beside this one.
      return (
        countIn(words) > 0 && (marked || ((!shown || words !== wordsBefore[level]) && !holdsAnother(widget, list)))
      );
    });
  },

  uploadState(locator) {
    const given = locate(locator);
    const input = [given, (given as HTMLLabelElement).control, onlyOne(given, 'input[type=file]')].find(
      (each): each is HTMLInputElement => each instanceof HTMLInputElement && each.type === 'file',
    );
    if (!input) return found(given);
    requireEnabled(input);
    requireNotInert(input);
    arm(input, true);
    return { ...found(given), input: { id: idOf(input), multiple: input.multiple } };
  },
};

/** True if the control that has taken the list's place shows the choice. Nothing if that is not known. */
function redrawnShows(text: string): true | undefined {
  const list = currentChoice().findAgain?.();
  const shows = list && isRendered(list) && namesWhole(`${wordsOf(list)} ${valueOf(list) ?? ''}`, text);
  return shows || undefined;
}

/** A label for screen readers may stand in for the text of a tag, or of all the tags. */
const saidAndDrawn = (widget: Element): string => `${wordsOf(widget)} ${oneLine((widget as HTMLElement).innerText)}`;

function holdsAnother(widget: Element, list: Element): boolean {
  const isLike = (other: Element): boolean =>
    other !== list && other.classList[0] === list.classList[0] && roleOf(other) === roleOf(list);
  return [...widget.getElementsByTagName(list.localName)].some(isLike);
}

function currentList(id: number): Element | undefined {
  const { list } = currentChoice();
  return list?.isConnected ? list : peek(id);
}

const listWith = (id: number): Element => currentList(id) ?? fail('stale', 'the list is no longer in the page');

function namesWhole(words: string, name: string): boolean {
  const spaced = (text: string): string =>
    ` ${text
      .split(/[^\p{L}\p{N}]+/u)
      .join(' ')
      .trim()} `;
  return spaced(words).includes(spaced(name));
}

function isOpen(list: Element): boolean {
  const expanded = list.getAttribute('aria-expanded');
  return expanded === 'true' || (expanded === null && optionsIn(list).length > 0);
}

function optionsOf(list: Element, wanted = ''): Element[] {
  const popups = [
    ...referenced(list, 'aria-controls'),
    ...referenced(list, 'aria-owns'),
    ...(list.ariaControlsElements ?? []),
  ];
  const mirror = popups.find(isMirror);
  if (mirror) return rowsBeside(mirror);
  let options = [list, ...popups].flatMap(optionsIn);
  if (options.length === 0) options = newOptions(list, wanted);
  if (options.length === 0) options = popups.flatMap((popup) => allIn(popup, ITEMS)).filter(isRendered);
  return [...new Set(options)];
}

/** The labels of what an ARIA list or a group of radio buttons has chosen. */
export function chosenIn(list: Element): string[] | undefined {
  if (!/^(listbox|radiogroup)$/.test(roleOf(list))) return undefined;
  return allIn(list, `${OPTIONS},input[type=radio]`)
    .filter((each) => isChosen(each) || checkedState(each) === true)
    .map((each) => each.getAttribute('data-value') ?? each.getAttribute('value') ?? labelOf(each));
}

/** Short of any wrapper that shows options. */
function widgetAround(list: Element): Element[] {
  return wrappersOf(list).filter((widget) => optionsIn(widget).length === 0);
}

/** What opening the list has shown: options, or in a widget without roles the wanted words. */
function newOptions(list: Element, wanted: string): Element[] {
  const options = optionsIn(document).filter((option) => !currentChoice().foreignOptions.has(option));
  if (options.length > 0 || !wanted.trim()) return options;
  return locateAll({ by: 'text', value: wanted }).filter(
    (each) => isRendered(each) && !contains(each, list) && hasArrived(each),
  );
}
