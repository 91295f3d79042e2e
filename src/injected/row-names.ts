/** A closer look at a row whose texts have changed: the rest of its list says whether it is still the same record. */
import { withoutNumbers } from './drift.ts';
import { HEADING } from './facts.ts';
import { lastNameOf } from './identity.ts';
import { BUTTON, isAlike, isName, leadOf, textsOf, type Row } from './rows.ts';
import { matches } from './tree.ts';
import { isState, stemOf } from './wording.ts';

type Seen = Pick<Row, 'key' | 'texts' | 'beside' | 'count'>;

const FIELD = 'input:not([type=checkbox],[type=radio]),select,textarea';
const ORDINAL = /^\d+[.)] /;
const FEWEST_SECTIONS = 3;
/** On each side of the row. */
const MOST_SEARCHED = 100;

let actedIn: Element | undefined;
/** What a row said once the agent's last action in it was over. */
const leftAs = new WeakMap<Element, string>();

/** An action begins, so the one before it is over. */
export function noteActIn(row: Element | undefined): void {
  if (actedIn) leftAs.set(actedIn, textsOf(actedIn).join());
  actedIn = row;
}

/** Other numbers may mean another record, unless they number the rows or the agent changed them. */
function hasOwnNumbers(seen: Seen, { element, texts }: Row): boolean {
  const numbersOf = (all: string[]): string =>
    all.slice(0, seen.key.length).join(' ').replace(ORDINAL, '').match(/\d+/g)?.join() ?? '';
  return numbersOf(seen.texts) === numbersOf(texts) || element === actedIn || leftAs.get(element) === texts.join();
}

function othersOf(row: Element): Element[] {
  const others: Element[] = [];
  for (const step of ['previousElementSibling', 'nextElementSibling'] as const)
    for (let other = row[step], seen = 0; other && seen < MOST_SEARCHED; other = other[step], seen++)
      if (isAlike(row, other)) others.push(other);
  return others;
}

const startOf = (texts: string[], length: number): string => texts.slice(0, length).join('\n');

/** Whether another record with the same key, such as its department, has come by sorting or paging. */
export function isNamesake({ key, texts, beside, count }: Seen, now: Row): boolean {
  const tells = (text: string, at: number): boolean =>
    at >= key.length && !isState(text) && beside.some((other) => other.length > 0 && other[at] !== text);
  const next = texts.findIndex(tells);
  const [was = '', text = was] = [texts[next], now.texts[next]];
  if (next < 0 || text === was) return false;
  const keyOf = (all: string[] = []): string => startOf(all, key.length);
  const sharesKey = (other: string[]): boolean => keyOf(other) === keyOf(key);
  const namesakes = othersOf(now.element).map(textsOf).filter(sharesKey);
  const turned = beside.flatMap((other, side) => (other.length > 0 ? keyOf(other) !== keyOf(now.beside[side]) : []));
  if (isName(was) && isName(text)) return namesakes.length > 0 || turned.includes(true);
  // An amount often changes in place, so it takes more.
  if (count !== now.count) return beside.some((other) => sharesKey(other) && other[next] === text);
  return (
    namesakes.some((other) => other[next] === was) ||
    (!turned.includes(false) && !keepsItsName({ key, texts, beside, count }, now))
  );
}

/** Whether only counts, states and symbols have changed, in a row that no other is named like and that is among its old neighbours. */
export function keepsItsName(seen: Seen, now: Row): boolean {
  const stemsOf = (texts: string[]): string[] => texts.map(stemOf).filter(Boolean);
  const own = stemsOf(seen.texts);
  const beside = seen.beside.filter((texts) => texts.length > 0).map(stemsOf);
  const length = 1 + own.findIndex((_, at) => beside.every((other) => startOf(other, at + 1) !== startOf(own, at + 1)));
  const name = startOf(own, length);
  if (!name || startOf(stemsOf(now.texts), length) !== name || !hasOwnNumbers(seen, now)) return false;
  const others = othersOf(now.element).map((other) => startOf(stemsOf(textsOf(other)), length));
  return !others.includes(name) && beside.some((other) => others.includes(startOf(other, length)));
}

/** In a list whose rows are a button with the record's name and buttons that act on it, that name has changed. */
export function hasOtherLead(lead: string | undefined, row: Element, name: string): boolean {
  if (lead === undefined || leadOf(row) === lead) return false;
  return othersOf(row).some((other) =>
    [...other.querySelectorAll(BUTTON)].slice(1).some((button) => lastNameOf(button) === name),
  );
}

/** The control's own name says which row it is in, as with the fields of a form and the headers of an accordion. */
export function namesItsRow(control: Element, name: string, row: Element): boolean {
  const others = othersOf(row);
  if (matches(control, FIELD)) {
    // A part with a heading may be a record of its own.
    if (row.querySelector(HEADING)) return false;
    const names = others.flatMap((other) =>
      [...other.querySelectorAll(FIELD)].map((field) => lastNameOf(field) ?? name),
    );
    return names.length > 0 && !names.map(withoutNumbers).includes(withoutNumbers(name));
  }
  const rows = [row, ...others];
  if (rows.length < FEWEST_SECTIONS || row.querySelector(BUTTON) !== control) return false;
  const headers = rows.map((each) => each.querySelector(BUTTON)?.textContent.trim() ?? '');
  const leads = (header: string, at: number): boolean =>
    /\p{L}/u.test(header) && Boolean(rows[at]?.textContent.trim().startsWith(header));
  return new Set(headers).size === headers.length && headers.every(leads);
}
