/** A target with no prefix: a CSS selector, a landmark, or the name, label or text of what the command can act on. */
import { recordAround } from './within.ts';
import { oneLine } from '../../base/text.ts';
import { guessedModals } from '../aria/backdrops.ts';
import { clickables } from '../aria/identify.ts';
import { hasAuthoredName, labelText } from '../aria/names.ts';
import { controlAround, DIALOG_ROLES, LANDMARK_ROLES, MAYBE_CONTROL, roleOf, selectorFor } from '../aria/roles.ts';
import { isTextField } from '../aria/state.ts';
import { attributeOf, contains, enclosing, inPageOrder, matches, parentOf, queryAll, referenced } from '../dom/tree.ts';
import { isShown } from '../refs/find-described.ts';
import { pageTree } from '../snapshot/page-tree.ts';
import { failAsCss, selectIn } from './css.ts';
import { ranked, textHolders, textWithin, type Area } from './ranking.ts';
import { asDrawn } from './text-match.ts';
import { isForFields, isUsable, shownName } from './usable.ts';

/** No name is written so, and a count of 0 would hide the slip. */
const MEANT_AS_CSS = /^[#.]?[a-z][\w.#-]*(\[|::?[a-z])|^\[[\w-]+[=~^$*|]|^[#.][a-z][\w-]* ?>/;
const NAMED = `${MAYBE_CONTROL},[aria-label],[aria-labelledby],[title],img[alt]`;
/** How far above a text a field may be that the page never tied to it. */
const MAX_LABEL_LEVELS = 3;
const MAX_OTHER_TEXT = 500;

export const isLandmark = (word: string): boolean => LANDMARK_ROLES.has(word) || DIALOG_ROLES.has(word);

/** What the word finds as a selector or a landmark, and nothing if it is neither. */
export function asSelector(word: string, roots: ParentNode[], scopes?: Element[]): Element[] | undefined {
  const selected = selectIn(word, roots, scopes);
  if (!selected || !isLandmark(word)) return selected;
  const roles = word === 'dialog' ? DIALOG_ROLES : new Set([word]);
  if (word === 'dialog') pageTree.update();
  const guessed =
    word === 'dialog' ? [...guessedModals].filter((each) => pageTree.nodeOf(each)?.role === 'dialog') : [];
  return inPageOrder([
    ...selected,
    ...guessed,
    ...queryAll(roots, selectorFor(word)).filter((each) => roles.has(roleOf(each))),
  ]);
}

export function byBareWord(word: string, roots: ParentNode[], area: Area): Element[][] {
  const { purpose, scopes } = area;
  const selected = asSelector(word, roots, scopes);
  const isCapitalised = /^\p{Lu}/u.test(word);
  const acts = purpose !== undefined && purpose !== 'read';
  const isFit = (element: Element): boolean =>
    isShown(element) &&
    (!isForFields(purpose) || [element, ...queryAll([element], MAYBE_CONTROL)].some((each) => isUsable(each, purpose)));

  if (selected?.length && !isCapitalised && (!acts || selected.some(isFit))) {
    if (!acts) return [selected];
    pageTree.update();
    const namesakes = pageTree
      .controlsNamed(word)
      .map(({ target }) => target as Element)
      .filter((each) => isUsable(each, purpose) && (!scopes || scopes.some((scope) => contains(scope, each))));
    return [[...selected, ...apartFrom(selected, namesakes)]];
  }

  pageTree.update();
  const named = queryAll(roots, '*').filter((each) => clickables.has(each) || matches(each, NAMED));
  const usable = named.filter((each) => isUsable(each, purpose));
  // `li` is no part of "list", and a `dialog` that has gone is not the button "Open dialog".
  if (selected && (isWrittenAsCss(word) || (!purpose && /^[a-z]\S*$/.test(word)))) {
    const [exact = [], anyCase = []] = ranked(usable, word, namesOf);
    return [exact, acts ? anyCase : [], selected];
  }

  const tiers = isForFields(purpose)
    ? fieldTiers(word, roots, usable, named, area)
    : tiersOf(word, roots, usable, named, purpose === 'click');
  if (!tiers.some((tier) => tier.length > 0)) {
    if (!selected && MEANT_AS_CSS.test(word)) failAsCss(word);
    // A missing "Code" or "Select" is not the element with that tag.
    return /^\p{Lu}\p{Ll}*$/u.test(word) ? [] : [selected ?? []];
  }
  const rivals = acts ? (selected ?? []).filter((each) => isShown(each) && isUsable(each, purpose)) : [];
  // Both readings agree on the list that is labelled "Select".
  const isContested = (tier: Element[]): boolean => tier.length > 0 && !tier.some((each) => rivals.includes(each));
  return tiers.map((tier) => (isContested(tier) ? [...tier, ...apartFrom(tier, rivals)] : tier));
}

const apartFrom = (elements: Element[], others: Element[]): Element[] =>
  others.filter((other) => !elements.some((each) => contains(each, other) || contains(other, each)));

/** Whether each tag in a valid selector is one that HTML has, or could be a component's. */
export function isWrittenAsCss(selector: string): boolean {
  const tags = selector.replace(/\[.*?\]|\(.*\)/gs, '').match(/(?<=^|[\s>+~,])[^\s>+~,.#:*]+/g) ?? [];
  const isTag = (tag: string): boolean =>
    /^[a-z][a-z\d-]*$/.test(tag) && (tag.includes('-') || !(document.createElement(tag) instanceof HTMLUnknownElement));
  return isLandmark(selector) || tags.every(isTag);
}

function namesOf(element: Element): string[] {
  const others = 'labels' in element ? [labelText(element), attributeOf(element, 'placeholder') ?? ''] : [];
  return [shownName(element), ...others];
}

/** A whole text comes before a part of a name, so that `Ada` is the cell and not the button "Delete Ada". */
function tiersOf(word: string, roots: ParentNode[], usable: Element[], named: Element[], clicks: boolean): Element[][] {
  const controls = ranked(usable, word, namesOf).map(withoutLabels);
  // A click in the middle of a long text is not on the words that were named, nor on what was meant.
  const holders = textHolders(word, roots).filter(
    (each) => !clicks || textWithin(each).length <= word.length + MAX_OTHER_TEXT || controlAround(each),
  );
  const texts = ranked(holders, word, (holder) => [textWithin(holder)]).map((tier) => tier.map(controlFor));
  const others = ranked(named, word, (each) =>
    ['aria-label', 'title', 'alt'].map((name) => attributeOf(each, name) ?? ''),
  ).map((tier) => tier.map(controlFor));
  const begins = (element: Element): boolean =>
    asDrawn(shownName(element)).toLowerCase().startsWith(asDrawn(word).toLowerCase());
  // A sentence that tells what to click is not the thing itself.
  const isQuoted = (element: Element): boolean =>
    clicks &&
    matches(element, 'p > :is(b,strong,em,i,code,kbd,q)') &&
    !usable.includes(element) &&
    textWithin(parentOf(element) as Element).length > textWithin(element).length;
  const at = (tiers: Element[][], index: number): Element[] => tiers[index] ?? [];
  return [0, 3]
    .flatMap((first) => [
      ...[first, first + 1].flatMap((whole) => [
        // The button "Search" is meant, and not the field beside it.
        at(controls, whole).filter((each) => !isTextField(each)),
        at(controls, whole),
      ]),
      ...[texts, others].flatMap((tiers) =>
        [first, first + 1].map((whole) => at(tiers, whole).filter((each) => !isQuoted(each))),
      ),
      at(controls, first + 2).filter(begins),
      at(texts, first),
      at(texts, first + 1),
      [...at(controls, first + 2), ...at(texts, first + 2)],
    ])
    .map((tier) => [...new Set(tier)]);
}

/** A label that passes its clicks on by script is no second control. */
function withoutLabels(controls: Element[]): Element[] {
  const labels = new Set(
    controls.flatMap((each) => referenced(each, 'aria-labelledby').filter((label) => label !== each)),
  );
  return controls.filter((each) => !labels.has(each) || !clickables.has(each));
}

/** The words of a button or a label stand for the control. */
function controlFor(holder: Element): Element {
  const control = controlAround(holder);
  if (control) return /^(textbox|listbox)$/.test(roleOf(control)) ? holder : control;
  return enclosing<HTMLLabelElement>(holder, 'label')?.control ?? holder;
}

function fieldTiers(word: string, roots: ParentNode[], usable: Element[], named: Element[], area: Area): Element[][] {
  const [exact = [], anyCase = [], ...rest] = ranked(usable, word, namesOf);
  // A dropdown may have no role that says so.
  const controls = area.purpose === 'select' ? named.filter((each) => isUsable(each, 'click')) : [];
  const whole = (tiers: Element[][]): Element[] => tiers.slice(0, 2).flat();
  const labels = whole(ranked(textHolders(word, roots), word, (holder) => [textWithin(holder)]));
  const beside = (fields: Element[]): Element[] => [
    ...new Set(labels.flatMap((label) => fieldBeside(label, fields, area) ?? [])),
  ];
  return [
    exact,
    anyCase,
    beside(usable),
    rest[0] ?? [],
    whole(ranked(controls, word, namesOf)),
    beside(controls),
    ...rest.slice(1),
  ];
}

/** The only field near the text, unless a label says that it is for something else. A row's checkbox is for the row. */
function fieldBeside(text: Element, fields: Element[], { purpose }: Area): Element | undefined {
  let outer: Element | null = text;
  for (let level = 0; outer && outer !== document.body && level <= MAX_LABEL_LEVELS; level++) {
    const around: Element = outer;
    const [field, other] = fields.filter((each) => contains(around, each) && isShown(each));
    const isRow = matches(around, 'tr,li,[role=row],[role=listitem]');
    if (field) {
      const isLabelled = hasAuthoredName(field) || labelText(field).trim() !== '';
      return !other && (!isLabelled || (isRow && purpose === 'check')) ? field : undefined;
    }
    // What stands between them makes it no label of a field further off.
    const isApart = asDrawn(textWithin(around)).length > asDrawn(textWithin(text)).length + 2;
    if (isRow || (isApart && !beginsRecord(text, around))) return undefined;
    outer = parentOf(around);
  }
  return undefined;
}

/** A setting's description stands between its title and its control. */
function beginsRecord(text: Element, around: Element): boolean {
  const record = recordAround(text);
  return (
    record !== undefined && contains(record.holder, around) && record.content.inOrder[0] === oneLine(textWithin(text))
  );
}
