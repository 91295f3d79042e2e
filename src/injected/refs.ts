/** Local ids for elements. An id means one element showing one thing; when it shows another, it gets a new id. */
import { refMark, type ElementInfo, type Found, type PageReply } from '../core/page-api.ts';
import { truncate } from '../core/text.ts';
import { withoutNumbers } from './drift.ts';
import { flatRowOf } from './flat-rows.ts';
import { identify, type Identity } from './identity.ts';
import { fail } from './problem.ts';
import { noteAct, otherRecord, shownBy, type Shown } from './records.ts';
import { hasOtherLead, isNamesake, keepsItsName, namesItsRow, noteActIn } from './row-names.ts';
import { beginEdit, sampleData, showsSameData } from './row-data.ts';
import { hasOnlyTicked, isInEveryRow, isPanel, rowContext, rowData, rowOf, showsKey, type Row } from './rows.ts';
import { contains, enclosing } from './tree.ts';
import { decidesOnOther, isSameLabel, namesOtherRecord, purposeOf } from './wording.ts';

/** An element as the agent last saw it. */
interface Sighting extends Identity {
  id: number;
  element: WeakRef<Element>;
  row?: Omit<Row, 'element' | 'holder'> & { element: WeakRef<Element>; holder?: WeakRef<Element> };
  href?: string;
  flatRow?: string;
  record?: Shown;
}

const sightings = new Map<number, Sighting>();
const latest = new WeakMap<Element, Sighting>();
let lastId = 0;
let sweepAt = 20_000;
let marked: PageReply<unknown>['marked'] = [];
let actedOn: Element | undefined;

export function noteActedOn(element: Element): void {
  actedOn = element;
  noteAct(element);
  noteActIn(rowOf(element)?.element);
  beginEdit(element, rowOf(element)?.holder);
}

export function takeMarked(): PageReply<unknown>['marked'] {
  const all = marked;
  marked = [];
  return all;
}

export function hasRef(element: Element): boolean {
  return latest.has(element);
}

/** The agent holds a ref to it, for data that it no longer shows. */
export function isOutdated(element: Element): boolean {
  const seen = latest.get(element);
  return seen !== undefined && !unchanged(seen, element, seen.name, true);
}

/** A link's address says what it is, so the costly look at its row is spared. */
function addressOf(element: Element): string | undefined {
  const href = element.localName === 'a' ? element.getAttribute('href') : null;
  if (!href || /^(#!?\/?$|javascript:)/.test(href)) return undefined;
  if (!/[#\d]/.test(href) && isInEveryRow(element, href)) return undefined;
  // `#delete` leads nowhere, and is the same in every row.
  return /^#[a-z-]+$/i.test(href) && !document.getElementById(href.slice(1)) ? undefined : href;
}

export function rowAround(element: Element): Row | undefined {
  return addressOf(element) ? undefined : rowOf(element);
}

const same = (a: string, b: string): boolean => a === b;
const sameButForNumbers = (a: string, b: string): boolean => withoutNumbers(a) === withoutNumbers(b);

/** Whether the element stands for what it did. `told` is true when the agent is about to be shown its new name. */
function unchanged(seen: Sighting, element: Element, name: string, told: boolean): boolean {
  const ownDoing = actedOn !== undefined && contains(element, actedOn);
  if (seen.href && seen.href !== element.getAttribute('href')) return name === seen.name && isSameLink(seen, element);
  if (seen.record && (decidesOnOther(seen.name, name) || otherRecord(seen.record, element) !== undefined)) return false;
  if (seen.flatRow && seen.flatRow !== flatRowOf(element, true)) return false;
  const rowElement = seen.row?.element.deref();
  if (!seen.row || !rowElement || !contains(rowElement, element))
    return told || ownDoing || isSameLabel(seen.name, name);

  const now = rowOf(element);
  if (now?.element === rowElement && now.id !== seen.row.id) return false;
  if (hasOtherLead(seen.row.lead, rowElement, name)) return false;
  // The last row of a list no longer looks like a row, so it is asked directly.
  const holder = seen.row.holder?.deref();
  if (holder && seen.row.data && !showsSameData(seen.row.data, rowData(holder), holder)) return false;
  const keepsName = (): boolean => name === seen.name && namesItsRow(element, name, rowElement);
  if (now?.element === rowElement && !now.id && isNamesake(seen.row, now)) return keepsName();
  const sameData =
    showsKey(rowElement, seen.row.key, same) ||
    (now?.element === rowElement && (hasOnlyTicked(seen.row, now) || keepsItsName(seen.row, now)));
  if (sameData ? name === seen.name : keepsName()) return true;
  if (sameData && !seen.row.bare && (told || ownDoing)) return true;
  // A counter or a toggle changed in place, while a recycled row has other neighbours too.
  const inPlace =
    now?.place === seen.row.place && (now.place !== '' || (actedOn !== undefined && contains(rowElement, actedOn)));
  if (!inPlace) return false;
  return showsKey(rowElement, seen.row.key, sameButForNumbers) && (ownDoing || isSameLabel(seen.name, name));
}

/** A link that has another address, as a pager's has after each click. */
function isSameLink({ role, name, href = '' }: Sighting, link: Element): boolean {
  if (enclosing(link, 'tr,li,article,[role=row]')) return false;
  const purpose = purposeOf(role, name);
  return purpose === 'moves' || (purpose !== 'decides' && !namesOtherRecord(href, addressOf(link) ?? ''));
}

export function idOf(element: Element, { role, name }: Identity = identify(element)): number {
  let seen = latest.get(element);
  if (!seen || !unchanged(seen, element, name, true)) {
    if (seen) sightings.delete(seen.id);
    seen = { id: ++lastId, element: new WeakRef(element), role, name };
    sightings.set(seen.id, seen);
    latest.set(element, seen);
    if (sightings.size > sweepAt) sweep();
  }
  seen.role = role;
  seen.name = name;
  seen.href = addressOf(element);
  const around = seen.href ? undefined : rowOf(element);
  const row = around && !around.id && !around.holder && isPanel(around, element) ? undefined : around;
  seen.row = row && heldWeakly(row);
  seen.flatRow = seen.href ? undefined : flatRowOf(element);
  seen.record = seen.href ? undefined : shownBy(element, seen, row);
  if (row?.holder) sampleData(row.holder);
  return seen.id;
}

function heldWeakly(row: Row): Sighting['row'] {
  return { ...row, element: new WeakRef(row.element), holder: row.holder && new WeakRef(row.holder) };
}

function sweep(): void {
  for (const [id, seen] of sightings) if (!seen.element.deref()) sightings.delete(id);
  sweepAt = Math.max(sweepAt, sightings.size * 2);
}

/** The mark that the daemon turns into the element's ref. */
export function mark(element: Element, identity: Identity = identify(element)): string {
  const id = idOf(element, identity);
  marked.push([id, identity.role, identity.name]);
  return refMark(id);
}

/** The element, whatever has become of it. */
export function peek(id: number): Element | undefined {
  return sightings.get(id)?.element.deref();
}

/** The element, provided that it is still there and still shows what it did. */
export function pinned(id: number): Element {
  const seen = sightings.get(id);
  const element = seen?.element.deref();
  if (!seen) fail('stale', 'now shows other data');
  if (!element?.isConnected) fail('stale', 'is no longer in the page');
  const { name } = identify(element);
  if (unchanged(seen, element, name, false) || !isNamedStably(seen)) return element;
  sightings.delete(id);
  latest.delete(element);
  const shown =
    (seen.record && otherRecord(seen.record, element)) || flatRowOf(element) || rowContext(rowOf(element)) || name;
  fail('stale', `now shows other data (${quote(truncate(shown, 60))})`);
}

/** A container is named after its content, which is free to change. */
function isNamedStably({ role, row }: Sighting): boolean {
  return (
    row !== undefined ||
    !/[#.]|^(dialog|alertdialog|iframe|scrollable|div|span|p|paragraph|body|html|main|status|alert|canvas)$/.test(role)
  );
}

export function quote(name: string): string {
  return JSON.stringify(name);
}

export function infoOf(element: Element): ElementInfo {
  const identity = identify(element);
  const context = rowContext(rowOf(element));
  const adds = context && !identity.name.includes(context);
  return {
    ref: mark(element, identity),
    role: identity.role,
    name: truncate(identity.name, 100),
    ...(adds ? { context } : {}),
  };
}

export function found(element: Element): Found {
  const info = infoOf(element);
  return { id: (latest.get(element) as Sighting).id, element: info };
}

/** `button "Save"` */
export function label(element: Element): string {
  const { role, name } = identify(element);
  return name ? `${role} ${quote(truncate(name, 100))}` : role;
}

/** `button "Save" [ref=e3] in "Order 1002"` */
export function labelWithRef(element: Element): string {
  const { ref, context } = infoOf(element);
  return `${label(element)} [ref=${ref}]${context ? ` in ${quote(context)}` : ''}`;
}
