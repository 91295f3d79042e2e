/** Checkboxes, lists and file inputs. */
import { MAX_DEBOUNCE_MS, type ChooseApi } from '../../protocol/field-api.ts';
import type { Implementation } from '../../protocol/page-api.ts';
import { oneLine, truncate } from '../../base/text.ts';
import { clickables, identify, label, quote } from '../aria/identify.ts';
import { requireEnabled, requireNotInert, requireUsable } from '../pointer/field-checks.ts';
import {
  drawNextOptions,
  isMirror,
  rowsBeside,
  standInFor,
  tagsBefore,
  textHolders,
  wrappersOf,
} from './drawn-lists.ts';
import { announceChange, fieldOf } from './edit.ts';
import { currentAction } from '../effects/action.ts';
import { arm, hasArrived } from '../effects/settle.ts';
import { nextFrame } from '../effects/work.ts';
import { wordsOf } from '../aria/names.ts';
import { fail, failForNow } from '../rpc/problem.ts';
import { locate, locateAll } from '../locators/query.ts';
import { asDrawn } from '../locators/text-match.ts';
import { follow, found, idOf, infoOf, isStillTarget, peek } from '../refs/refs.ts';
import { DIALOG_ROLES, roleOf } from '../aria/roles.ts';
import { checkedState, isDisabled, isReadOnly, isTextField, valueOf } from '../aria/state.ts';
import { closest, contains, enclosing, matches, placeFinder, referenced, rootsIn } from '../dom/tree.ts';
import { isRendered } from '../visibility/visibility.ts';

const MAX_LISTED = 20;
const TOGGLES = 'input:is([type=checkbox],[type=radio]),[aria-checked]';
const OPTIONS =
  '[role=option],[role=menuitemradio],[role=menuitemcheckbox],[role=menuitem],[role=treeitem],[role=radio]';
const LISTS = 'select,[role=combobox],[role=listbox],[role=radiogroup],[aria-haspopup]';
const OPENERS = '[aria-expanded][aria-controls]';
/** What stands for an option in a popup that has none. */
const ITEMS = 'button,[role=button],a[href],[role=gridcell]';
const MULTIPLE = '[aria-multiselectable=true]';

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
  /** How often the search of a virtual list has come to its end. It may have begun anywhere. */
  search?: { wanted: string; ends: number };
  /** Finds it if the page draws it anew. */
  findAgain?: () => Element | undefined;
  /** The options of a multiple choice as they last showed, before its list was closed. */
  lastChosen?: { labels: string[]; words: string };
}

const currentChoice = (): ListChoice =>
  ((currentAction() ?? arm()).list ??= { foreignOptions: new Set(), wordsBefore: [], otherLabels: [] });

/** The checkbox, radio button or switch that the element is, labels, holds or is in. */
export function toggleFor(given: Element): Element {
  const control = enclosing<HTMLLabelElement>(given, 'label')?.control;
  const around = closest(given, (each) => matches(each, '[aria-checked]'));
  const toggle = [given, control, onlyOne(given, TOGGLES), around].find(
    (each) => each && checkedState(each) !== undefined,
  );
  return toggle ?? fail('not-checkable', `${label(given)} is not a checkbox, a radio button or a switch`);
}

export const chooseApi: Implementation<ChooseApi> = {
  undeclared(locator) {
    const given = locate(locator);
    const element = enclosing<HTMLLabelElement>(given, 'label')?.control ?? given;
    return element.localName.includes('-') && !matches(element, '[aria-checked],[aria-pressed]')
      ? idOf(element)
      : undefined;
  },

  toggleState(locator) {
    const toggle = toggleFor(locate(locator));
    return { ...found(toggle), checked: checkedState(toggle) ?? false, radio: /radio/.test(roleOf(toggle)) };
  },

  checkedNow(id) {
    const given = peek(id);
    // A switch may be named after its state. In a list, another name may be another record's.
    const toggle = follow(id) ?? (given && isStillTarget(id, given) ? given : undefined);
    return toggle && checkedState(toggle);
  },

  stateOfLike({ role, name, context }) {
    const [control, ...others] = allIn(document, `select,${TOGGLES}`).filter((each) => {
      const own = identify(each);
      return own.role === role && truncate(own.name, 100) === name && infoOf(each).context === context;
    });
    if (!control || others.length > 0) return undefined;
    if (control instanceof HTMLSelectElement) return { value: control.value ? valueOf(control) : undefined };
    return { checked: checkedState(control) };
  },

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
    if (!open && !standIn && !clickables.has(list) && !/^(combobox|button|textbox|searchbox)$/.test(roleOf(list)))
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
      paging: choice.search !== undefined && choice.search.ends < 2,
      hearsEscapeAlone:
        document.activeElement !== document.body && !closest(list, (each) => DIALOG_ROLES.has(roleOf(each))),
    };
  },

  findOption(id, wanted) {
    const list = listWith(id);
    const options = optionsOf(list, wanted);
    if (options.length === 0) currentChoice().search = undefined;
    if (options.length === 0)
      failForNow('no-option', `${label(list)} shows no options`, 'pagehand snapshot, then click the choice');
    let option: Element;
    try {
      option = pick(list, options, wanted, (each) => [
        nameOf(each),
        // A second line often describes the option.
        (each as HTMLElement).innerText.trim().split('\n')[0],
        each.getAttribute('data-value') ?? each.getAttribute('value'),
      ]);
    } catch (miss) {
      const turn = drawNextOptions(options);
      const choice = currentChoice();
      const ends = (choice.search?.wanted === wanted ? choice.search.ends : 0) + Number(turn === 'wrapped');
      choice.search = turn && { wanted, ends };
      throw miss;
    }
    const choice = currentChoice();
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
    const option = isIt(clicked) ? clicked : optionsOf(list).find(isIt);
    const { lastChosen, otherLabels, wordsBefore } = currentChoice();
    const multiple = lastChosen !== undefined;
    if (option && isChosen(option) && (multiple || roleOf(list) !== 'combobox')) return true;
    if (/^(listbox|radiogroup)$/.test(roleOf(list))) return false;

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

function chooseNative(select: HTMLSelectElement | HTMLInputElement, wanted: string[]): string[] {
  requireUsable(select);
  if (wanted.length > 1 && !select.matches('select[multiple]'))
    fail('invalid-value', `${label(select)} takes one option, not ${wanted.length}`);
  if (select instanceof HTMLInputElement) return [chooseSuggestion(select, wanted[0] as string)];
  const chosen = wanted.map((text) =>
    pick(select, [...select.options].filter(isOffered), text, (option) => [option.label, option.value]),
  );
  choose(select, chosen);
  return chosen.toSorted((a, b) => a.index - b.index).map((option) => option.label);
}

function currentList(id: number): Element | undefined {
  const { list } = currentChoice();
  return list?.isConnected ? list : peek(id);
}

const listWith = (id: number): Element => currentList(id) ?? fail('stale', 'the list is no longer in the page');
const nameOf = (option: Element): string =>
  (roleOf(option) && identify(option).name) || wordsOf(option) || identify(option).name;
const labelOf = (option: Element): string => truncate(nameOf(option), 100);
const isMultiple = (option: Element): boolean => closest(option, (each) => matches(each, MULTIPLE)) !== undefined;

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

/** A click on an option of a native list. */
export function chooseOption(option: HTMLOptionElement): boolean {
  const select = option.closest('select');
  if (!select) return false;
  requireUsable(select);
  choose(select, [option]);
  if (!option.selected) fail('not-selected', `the page put ${label(select)} back to ${quote(valueOf(select) ?? '')}`);
  return true;
}

function choose(select: HTMLSelectElement, chosen: HTMLOptionElement[]): void {
  chosen.forEach(requireEnabled);
  arm(select, true);
  select.focus({ preventScroll: true });
  for (const option of select.options) option.selected = chosen.includes(option);
  announceChange(select);
}

/** Lists that depend on another field hide the options that do not apply. */
function isOffered(option: HTMLOptionElement): boolean {
  return [option, option.closest('optgroup')].every((each) => !each || getComputedStyle(each).display !== 'none');
}

function suggestionsOf(field: Element): HTMLOptionElement[] | undefined {
  return field instanceof HTMLInputElement && field.list && !isReadOnly(field) ? [...field.list.options] : undefined;
}

function chooseSuggestion(input: HTMLInputElement, text: string): string {
  const { value } = pick(input, suggestionsOf(input) ?? [], text, (option) => [option.value, option.label]);
  arm(input, true);
  input.focus({ preventScroll: true });
  input.value = value;
  announceChange(input);
  return value;
}

function isChosen(option: Element): boolean {
  return option.getAttribute('aria-selected') === 'true' || option.getAttribute('aria-checked') === 'true';
}

function allIn(scope: ParentNode, selector: string): Element[] {
  return rootsIn(scope).flatMap((root) => [...root.querySelectorAll(selector)]);
}

function onlyOne(scope: Element, selector: string): Element | undefined {
  const inner = allIn(scope, selector);
  return inner.length === 1 ? inner[0] : undefined;
}

function optionsIn(scope: ParentNode): Element[] {
  const slotted =
    scope instanceof Element ? [...scope.querySelectorAll('slot')].flatMap((slot) => slot.assignedElements()) : [];
  const candidates = [
    ...allIn(scope, OPTIONS),
    ...slotted.flatMap((each) => (matches(each, OPTIONS) ? each : allIn(each, OPTIONS))),
  ];
  return candidates.filter(isRendered);
}

/**
 * The option with that label or value: as typed, else in any case. Never one that only resembles it.
 * The label comes first, since that is what a snapshot shows.
 */
function pick<Option extends Element>(
  list: Element,
  options: Option[],
  wanted: string,
  textsOf: (option: Option) => (string | null | undefined)[],
): Option {
  const texts = options.map(textsOf);
  for (const tidy of [oneLine, asDrawn, (text: string) => asDrawn(text).toLowerCase()]) {
    for (const place of texts[0]?.keys() ?? []) {
      const index = texts.findIndex((each) => typeof each[place] === 'string' && tidy(each[place]) === tidy(wanted));
      if (index < 0) continue;
      requireOneGroup(
        list,
        options.filter((_, at) => texts[at]?.[place] === texts[index]?.[place]),
      );
      return options[index] as Option;
    }
  }
  const names = texts.map(([name]) => truncate(oneLine(name ?? ''), 60));
  const near = names.filter((name) => name.toLowerCase().includes(wanted.toLowerCase()));
  const listed = [...new Set([...near, ...names])].slice(0, MAX_LISTED).map(quote).join(', ');
  const rest = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : '';
  return failForNow('no-option', `${label(list)} has no option ${quote(wanted)}; it has ${listed || 'none'}${rest}`);
}

/** Paris in Texas is not Paris in France. A list may also repeat one option at its top. */
function requireOneGroup(list: Element, duplicates: Element[]): void {
  const native = duplicates.filter((each) => each instanceof HTMLOptionElement).filter((each) => !isDisabled(each));
  const groups = new Map(native.map((each) => [each.value, each.closest('optgroup')?.label ?? '']));
  if (new Set(groups.values()).size < 2) return;
  const listed = [...groups].map(([value, group]) => `${quote(value)} under ${quote(group)}`).join(', ');
  fail(
    'ambiguous',
    `${label(list)} has several options of that name, with the values ${listed}`,
    'select by the value',
  );
}
