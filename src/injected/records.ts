/** Tells when a control that stands in no row, as in a detail panel or a dialog, has come to be for another record. */
import { factsAfter, factsBefore, isLaidOut, keysOf, textOf, titlesOver, valuesFrom, type Fact } from './facts.ts';
import { lastNameOf, type Identity } from './identity.ts';
import { CONTROL_ROLES, roleOf } from './roles.ts';
import { isListed, rowOf, rowText, type Row } from './rows.ts';
import { isTextField, valueOf } from './state.ts';
import { isTicker } from './tickers.ts';
import { closest, contains, enclosing, matches, parentOf } from './tree.ts';
import { isNews, isStatusWord, namesOtherRecord, namingWords, purposeOf, type Purpose } from './wording.ts';

/** The record as the agent last saw it. */
export interface Shown {
  purpose: Purpose;
  facts: Fact[];
  /** The control is in a list, which tells its rows apart itself. Only whose list it is matters here. */
  listed: boolean;
  keys: string;
  address: string;
  /** The action that opened the menu or the dialog which holds the control. */
  opener?: Act;
  /** How many actions had been made. */
  acts: number;
}

interface Act {
  target: WeakRef<Element>;
  /** It changed a field, or chose for one. */
  edits: boolean;
  purpose: Purpose;
  name: string;
  row: string;
  /** What the target and its row said. */
  words: string[];
  /** What a text field held before, and when the next action began. */
  found?: string;
  left?: string;
}

const FIELD =
  'input:not([type=button],[type=submit],[type=image]),select,textarea,label,[contenteditable],[role=combobox],[role=radio],[role=checkbox],[role=switch]';
/** Buttons that stand for a list or a radio button. */
const CHOOSER = '[aria-haspopup=listbox],[aria-pressed]';
const POPUP = 'dialog,[popover],[role=dialog],[role=alertdialog],[role=menu]';
const SITE_WIDE = 'nav,body > header,body > footer,[role=navigation],[role=banner],[role=contentinfo]';
const WIZARD_STEP = /^step \d/i;
const DAY = /^\d\d?$/;
const MOST_ACTS = 40;
/** More facts are read than were kept, since new ones push the old ones along. */
const MOST_COMPARED = 30;
const LONGEST_STATUS = { title: 3, text: 8 };

let acts: Act[] = [];
let actCount = 0;

export function noteAct(element: Element): void {
  const last = acts.at(-1);
  const field = last?.target.deref();
  // What is chosen from a list of suggestions goes into the field that opened it.
  if (last?.edits && enclosing(element, '[role=option]')) return;
  if (last && field && isTextField(field)) last.left = textOf(field);
  const [name, row] = [lastNameOf(element) ?? '', rowText(rowOf(element))];
  const [purpose, words] = [purposeOf(roleOf(element) || 'clickable', name), namingWords(`${name} ${row}`, true)];
  const found = isTextField(element) ? textOf(element) : undefined;
  const edits = matches(element, FIELD) || (purpose === 'other' && matches(element, CHOOSER));
  acts = [...acts.slice(1 - MOST_ACTS), { target: new WeakRef(element), edits, purpose, name, row, words, found }];
  actCount++;
}

export function shownBy(control: Element, { role, name }: Identity, row: Row | undefined): Shown | undefined {
  if (!CONTROL_ROLES.has(role) && role !== 'clickable') return undefined;
  const purpose = purposeOf(role, name);
  if (purpose === 'moves') return undefined;
  // The rows of a form are the parts of one record.
  const listed =
    row !== undefined &&
    isListed(row) &&
    (row.holder !== undefined || !matches(control, 'form :not(tr *,li *)') || !isTextField(control));
  if (listed && purpose === 'other' && !(role === 'radio' || isTextField(control) || DAY.test(name))) return undefined;
  const isExact = purpose !== 'other' && !listed && (!row || row.bare || !row.place) && !enclosing(control, SITE_WIDE);
  return {
    purpose,
    facts: factsFor(control, purpose, listed ? row : undefined),
    listed,
    keys: isExact ? keysOf(control) : '',
    address: isExact ? location.href : '',
    opener: isExact ? openerOf(control) : undefined,
    acts: actCount,
  };
}

function factsFor(control: Element, purpose: Purpose, row: Row | undefined, most?: number): Fact[] {
  if (row) return titlesOver(parentOf(row.element) ?? row.element);
  const before = factsBefore(control, purpose !== 'other', most);
  if (isTextField(control)) return [...before, ...valuesFrom(control)];
  const mayLead = purpose !== 'other' && !before.some(({ kind }) => kind === 'field') && !enclosing(control, SITE_WIDE);
  if (!mayLead) return before;
  const isNear = (fact: Fact): boolean => contains(parentOf(parentOf(control) ?? control) ?? control, elementOf(fact));
  if (before.some((fact) => fact.rank && elementOf(fact)?.parentNode === control.parentNode)) return before;
  return [...before, ...factsAfter(control, purpose === 'decides' && !before.some(isNear))];
}

function openerOf(control: Element): Act | undefined {
  const popup = enclosing(control, POPUP);
  return popup ? acts.findLast(({ target }) => !contains(popup, target.deref() ?? null)) : undefined;
}

/** What the control's record is called now, if it is another than the one `seen`. */
export function otherRecord(seen: Shown, control: Element): string | undefined {
  const facts = factsFor(control, seen.purpose, seen.listed ? rowOf(control) : undefined, MOST_COMPARED);
  const keys = seen.keys && keysOf(control);
  const opener = seen.opener && openerOf(control);
  if (
    opener?.row &&
    opener.name === seen.opener?.name &&
    opener.row !== seen.opener.row &&
    opener.target.deref() !== seen.opener.target.deref()
  )
    return opener.row;
  const moved = keys !== seen.keys || (seen.address !== '' && namesOtherRecord(seen.address, location.href));
  const same = facts.length === seen.facts.length && facts.every(({ text }, at) => text === seen.facts[at]?.text);
  const since = actCount > seen.acts ? acts.slice(seen.acts - actCount) : [];
  if (same && !moved && !since.some(({ left }) => left)) return undefined;
  const change = changeOf(seen, facts, control, since);
  const named = change.came.find(({ kind }) => kind === 'title') ?? change.came.find(({ kind }) => kind !== 'key');
  return moved || isTelling(change, seen, control, since) ? (named?.text ?? '') : undefined;
}

interface Change {
  /** The facts that were there, and those of them that are no more. */
  was: Fact[];
  gone: Fact[];
  came: Fact[];
  now: Fact[];
}

const wordsIn = ({ text, kind }: Fact): string[] => (kind === 'key' ? [text] : namingWords(text, kind === 'title'));
const within = (some: string[], all: string[]): boolean => some.every((word) => all.includes(word));
const elementOf = ({ source }: Fact): Element | null => {
  const node = source.deref();
  return node instanceof Element ? node : node ? parentOf(node) : null;
};

/** Leaves out what counts, ticks or tells of a state, and what the agent typed. */
function changeOf(seen: Shown, now: Fact[], control: Element, since: Act[]): Change {
  const editOf = (fact: Fact): Act | undefined =>
    since.findLast(({ target }) => target.deref() === fact.source.deref());
  const typedInto = now.filter(
    (fact) => fact.kind === 'field' && !seen.facts.some((old) => elementOf(old) === elementOf(fact)),
  );
  const was = [...seen.facts, ...typedInto.filter(editOf)]
    .map((fact) => (fact.kind === 'field' && editOf(fact) ? { ...fact, text: editOf(fact)?.left ?? '' } : fact))
    .filter((fact) => wordsIn(fact).length > 0);
  const [oldWords, newWords] = [was.flatMap(wordsIn), now.flatMap(wordsIn)];
  const isStatus = (fact: Fact, others: string[]): boolean => {
    if (fact.kind !== 'title' && fact.kind !== 'text') return false;
    const words = wordsIn(fact);
    const fresh = words.filter((word) => !others.includes(word));
    if (fresh.length > 0 && fresh.every(isStatusWord)) return true;
    // "Failed build" may be what a record is called.
    if (fact.kind === 'title' && seen.purpose === 'decides') return false;
    return WIZARD_STEP.test(fact.text) || (words.length <= LONGEST_STATUS[fact.kind] && fresh.some(isNews));
  };
  const isAmong = (fact: Fact, others: Fact[]): boolean =>
    others.some((other) => {
      const [own, theirs] = [wordsIn(fact), wordsIn(other)];
      if (other.kind !== fact.kind || theirs.length === 0) return false;
      const [fewer = [], more = []] = [own, theirs].toSorted((a, b) => a.length - b.length);
      // "Report" and "Report copy" are two records, but a line of text may grow.
      return within(fewer, more) && (!fact.rank || more.every((word) => fewer.includes(word) || isStatusWord(word)));
    });
  const typed = acts.slice(-since.length - 1).flatMap(({ target, found, left }) => {
    const field = target.deref();
    if (!field || found === undefined) return [];
    // A field elsewhere is more likely to look a record up than to rename this one.
    const renames = found !== '' && within(namingWords(found, false), oldWords);
    const isOwn = field === control || now.some((fact) => fact.source.deref() === field);
    const words = namingWords(left ?? textOf(field), false);
    return (renames || isOwn) && words.length > 0 ? [words] : [];
  });
  const choices = seen.purpose === 'other' ? since.map(choiceOf).filter((words) => words.length > 0) : [];
  const ticks = (fact: Fact): boolean =>
    (fact.kind !== 'title' || seen.purpose === 'other') && isTicker(fact.source.deref() ?? control);
  return {
    was,
    now,
    gone: was.filter((fact) => !isAmong(fact, now) && !isStatus(fact, newWords) && !stillStands(fact, seen.purpose)),
    came: now.filter((fact) => {
      const words = wordsIn(fact);
      if (words.length === 0 || isAmong(fact, was) || ticks(fact)) return false;
      // The next record may be on its way.
      if (fact.kind === 'title' && words[0] === 'loading') return seen.purpose === 'decides';
      // "Pro plan" sums up a choice, where a record that is picked from a list goes by just that name.
      if (fact.kind === 'title' && choices.some((choice) => within(choice, words) && !within(words, choice)))
        return false;
      return !isStatus(fact, oldWords) && !typed.some((text) => within(text, words));
    }),
  };
}

/** The option that an act chose, or the radio button that it checked. */
function choiceOf({ target, edits, found, name }: Act): string[] {
  const field = target.deref();
  if (!field || !edits || found !== undefined) return [];
  return namingWords(field instanceof HTMLSelectElement ? (valueOf(field) ?? '') : name, true);
}

/** Something has only come between it and the control, or a form shows another of its tabs. */
function stillStands(fact: Fact, purpose: Purpose): boolean {
  const [node, element] = [fact.source.deref(), elementOf(fact)];
  return Boolean(
    node?.isConnected && element && textOf(node) === fact.text && (purpose === 'commits' || isLaidOut(element)),
  );
}

/** How much of the record was replaced. */
function extentOf(
  { was, gone, came }: Change,
  panel: Element,
): Record<'titled' | 'led' | 'several', boolean> & { changed: number } {
  const replaced = (kind: Fact['kind']): number =>
    Math.min(...[gone, came].map((facts) => facts.filter((fact) => fact.kind === kind).length));
  const titled = replaced('title') + replaced('key') > 0;
  const all = was.filter(({ kind }) => kind === 'text' || kind === 'field');
  // With no heading to begin at, the facts may reach into the pane before.
  const details = was.some(({ rank }) => rank)
    ? all
    : all.filter((fact) => gone.includes(fact) || contains(panel, elementOf(fact)));
  const lead = details[0] ?? was.find(({ kind }) => kind === 'image');
  const changed = replaced('text') + replaced('field') + (details.length === 0 ? replaced('image') : 0);
  const led = changed > 0 && (enclosing(panel, POPUP) !== null || (lead !== undefined && gone.includes(lead)));
  return { titled, changed, led, several: changed > 1 && (led || changed * 2 >= details.length) };
}

/** As in a chat, where the last line moves up and new ones come under it. */
function hasScrolled({ was, came, now }: Change): boolean {
  const at = now.findLastIndex(
    ({ text, kind }) => kind === 'text' && text === was.findLast((old) => old.kind === 'text')?.text,
  );
  return at >= 0 && came.every((fact) => fact.kind === 'text' && now.indexOf(fact) > at);
}

/** The less a control can do to a record, and the more the change is the agent's own doing, the more it takes. */
function isTelling(change: Change, { purpose }: Shown, control: Element, since: Act[]): boolean {
  const { was, gone, came } = change;
  const last = since.at(-1);
  const target = last?.target.deref();
  // The top card of a stack has gone.
  if (
    purpose === 'decides' &&
    last?.purpose === 'decides' &&
    target?.parentNode === control.parentNode &&
    gone.some(({ rank }) => rank)
  )
    return true;
  const panel = closest(control, (each) => came.some((fact) => contains(each, elementOf(fact)))) ?? control;
  const { titled, changed, led, several } = extentOf(change, panel);
  if ((!titled && changed === 0) || hasScrolled(change) || (last?.edits && target === control)) return false;

  const picks = ({ words }: Act): boolean => came.some((fact) => within(wordsIn(fact), words));
  const chooses = (act: Act): boolean =>
    purpose === 'decides' && act.target.deref() instanceof HTMLSelectElement && picks({ ...act, words: choiceOf(act) });
  const isInside = (act: Act): boolean =>
    contains(panel, act.target.deref() ?? null) && (act.edits ? !chooses(act) : !picks(act));
  if (last && since.every((act) => act.edits && isInside(act))) return titled && (purpose !== 'other' || changed > 0);
  const keepsTitle = !titled && was.some(({ rank }) => rank);
  const refilled = came.some(({ kind }) => kind === 'field');
  const fillsIn = (act: Act): boolean => act.edits || (act.purpose === 'commits' && act.target.deref() !== control);
  // A summary follows the form that it sums up.
  if (
    last &&
    purpose !== 'decides' &&
    keepsTitle &&
    !refilled &&
    since.every((act) => fillsIn(act) && !picks({ ...act, words: choiceOf(act) }))
  )
    return false;
  const turns = (act: Act): boolean => act.purpose === 'moves' || act.purpose === 'decides' || !isInside(act);
  if (purpose !== 'other') {
    if (!last || since.some(turns))
      return titled || several || (led && (purpose === 'decides' || !last || !since.every(isInside)));
    return (
      (titled && (purpose === 'decides' || changed > 0)) || (several && led && (!keepsTitle || target === control))
    );
  }
  if (matches(control, FIELD) && keepsTitle && !refilled) return false;
  // The words beside a button name its record, where no heading does.
  const beside = (fact: Fact): boolean => contains(parentOf(control) ?? control, elementOf(fact));
  if (
    led &&
    since.every((act) => act.purpose === 'moves') &&
    came.some(beside) &&
    !was.some((fact) => fact.rank && beside(fact))
  )
    return true;
  // One of a set of buttons that each show a record.
  if (last && target && picks(last) && !matches(control, FIELD) && standTogether(control, target)) return false;
  return since.every(turns) || (last && picks(last)) ? titled || several : titled && changed > 0;
}

function standTogether(one: Element, other: Element): boolean {
  const [a, b] = [one.parentElement, other.parentElement];
  return a === b || (a?.parentElement === b?.parentElement && a?.className === b?.className);
}
