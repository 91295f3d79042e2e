/** Whether an element stands for what a fingerprint says. Texts are compared and never read. When in doubt, it does not. */
import { ageless } from '../../protocol/volatile-text.ts';
import { memoize } from '../dom/cache.ts';
import type { Action } from '../effects/action.ts';
import { ancestry, type PageNode } from '../snapshot/nodes.ts';
import { asRecord, loneRecord, recordsAround, type DataRecord } from '../snapshot/records.ts';
import { valueOf } from '../aria/state.ts';
import { isTicker } from '../effects/tickers.ts';
import { attributeOf, contains } from '../dom/tree.ts';
import {
  type Fingerprint,
  goesByAddress,
  isControlFor,
  kindOf,
  nodeFor,
  pageIdsOf,
  type RecordPrint,
  sectionAround,
} from './fingerprint.ts';
import { sectionOf, type Lead } from './section.ts';

export interface MatchOptions {
  /** It is not the element that the fingerprint was taken from, so less may differ. */
  replaced?: boolean;
  /** The action under way. What it changes where it acts is the agent's own doing. */
  action?: Action;
  /** A button may say something else under the pointer. */
  hovered?: boolean;
}

const MAX_TICKER_SEARCH = 200;

/** Without counts, times and amounts. A long number on its own is more likely an id. */
const blurNumbers = (text: string): string => text.replace(/\d+(?:[.,:]\d+)+|(?<!\d)\d\d?(?!\d)/g, '#');
const blurAges = (text: string): string => blurNumbers(ageless(text, document.documentElement.lang));
const blurClocks = (text: string): string => text.replace(/\d+:\d\d:\d\d/g, '#');
const blurDigits = (text: string): string => text.replace(/[\d.,]+/g, '#');

/** Those of `wanted` that are not among `texts`. */
function missing(wanted: string[], texts: string[], blur?: (text: string) => string): string[] {
  const left = wanted.filter((text) => !texts.includes(text));
  return blur && left.length > 0 ? left.filter((text) => !texts.some((each) => blur(each) === blur(text))) : left;
}

const hasAll = (texts: string[], wanted: string[], blur?: (text: string) => string): boolean =>
  missing(wanted, texts, blur).length === 0;

/** A target that the page has since drawn anew was in the part that it redrew. */
const actedIn = (root: Element, { action }: MatchOptions): boolean =>
  action?.targets.keys().some((target) => contains(root, target) || (action.edited && !target.isConnected)) === true;

const ticks = memoize(
  (root: Element): boolean =>
    isTicker(root) || Iterator.from(root.getElementsByTagName('*')).take(MAX_TICKER_SEARCH).some(isTicker),
);

export function standsFor(element: Element, print: Fingerprint, options: MatchOptions = {}): boolean {
  const node = nodeFor(element);
  // What is not rendered takes no input, and is asked again once it is.
  if (!node) return !options.replaced;
  if (options.replaced && print.kind !== undefined && kindOf(node) !== print.kind) return false;
  if (print.name !== undefined) {
    if (!isControlFor(node, element) || node.role !== print.role) return false;
    if (node.name !== print.name && !mayBeRenamed(node, options)) return false;
    if (print.href ? attributeOf(element, 'href') !== print.href : pageIdsOf(node) !== print.pageIds) return false;
    if (goesByAddress(print)) return true;
  }
  const above = ancestry(node);
  const records = print.records.map(
    ({ depth }) => above[depth] && (asRecord(above[depth]) ?? loneRecord(above[depth])),
  );
  const [[was], [record]] = [print.records, records];
  if (was && !(record && isSameRecord(record, was, print.isAmbiguous, options))) return false;
  if (print.records.some(({ key }, at) => at > 0 && !hasAll(records[at]?.texts ?? [], key))) return false;
  const list = print.list?.deref();
  const movedToOtherList = !options.replaced && list?.isConnected && !contains(list, element);
  return print.name === undefined || movedToOtherList === true || isSameSection(node, record, print, options);
}

function mayBeRenamed(node: PageNode, { action, hovered, replaced }: MatchOptions): boolean {
  if (replaced) return false;
  const isNamedByIt = ({ content, isListed }: DataRecord): boolean => isListed && content.inOrder[0] === node.name;
  // A field's placeholder or counter follows what is typed into it.
  return hovered ? !recordsAround(node).some(isNamedByIt) : action?.edited === true && action.targets.has(node.element);
}

function isSameRecord(record: DataRecord, was: RecordPrint, isAmbiguous: boolean, options: MatchOptions): boolean {
  const { texts, list, content } = record;
  const count = list.records.length;
  // With one of several like rows gone, the rest may have moved up.
  if (texts.length === was.texts.length && hasAll(texts, was.texts)) return !isAmbiguous || count >= was.count;
  const inPlace = !options.replaced && count === was.count;
  const own = actedIn(record.node.element, options);
  const lost = missing(was.key, texts);
  if (lost.length > 0) {
    if (hasAll(was.values, lost))
      return count === was.count && ((own && options.action?.edited) || (inPlace && content.values.length === 0));
    // A count in its name, provided that the name alone tells it from the others.
    const isNamed = (text: string): boolean =>
      record.neighbours.length > 0 &&
      list.records.every((other) => other === record || !hasAll(other.texts, [text], blurDigits));
    const blur = own ? blurNumbers : ticks(record.holder) ? blurDigits : undefined;
    return inPlace && hasAll(texts, lost, blur) && was.distinct.some((text) => /\p{L}/u.test(text) && isNamed(text));
  }
  // A form that adds a blank row as its only one is typed into.
  if (was.count === 1 && own && options.action?.edited && !options.replaced) return true;
  if (was.distinct.length > 0 && was.key.every((text) => list.countOf(text) > 1)) return false;
  // Where the key only numbers the rows, the data moves under it.
  const changed = missing(was.distinct, texts, was.key.some((text) => /\d/.test(text)) ? undefined : blurNumbers);
  if (changed.some((text) => count !== was.count || list.countOf(text) > 0)) return false;
  if (options.replaced && !hasAll(texts, [...was.distinct, ...was.texts.slice(0, 1)], blurNumbers)) return false;
  // The rest of a record may change, unless the whole list has, as it does when a page is turned.
  const stayed = (other: string[]): boolean =>
    other.length > 0 && list.records.some((each) => hasAll(each.texts, other, blurDigits));
  return (
    (own && !options.replaced) || (was.count > 1 ? was.neighbours.some(stayed) : hasAll(texts, was.texts, blurNumbers))
  );
}

function isSameSection(
  node: PageNode,
  record: DataRecord | undefined,
  print: Fingerprint,
  options: MatchOptions,
): boolean {
  const { titles, headings, leads } = sectionAround(node, print.isInRow ? record : undefined);
  const blurTitles = headings.some(({ element }) => ticks(element)) ? blurDigits : undefined;
  const lost = missing(print.titles, titles, blurTitles).filter((title) => !isRetyped(title, titles, options));
  if (lost.length > 0 || (options.replaced && titles.length !== print.titles.length)) return false;

  const isTyped = ({ root }: Lead): boolean => options.action?.edited === true && actedIn(root, options);
  // With no heading, the first line is all that names the section, and its numbers count.
  const blurFor = ({ root }: Lead): typeof blurNumbers =>
    ticks(root) ? blurDigits : headings.length > 0 || actedIn(root, options) ? blurAges : blurClocks;
  if (options.replaced && leads.size !== print.leads.length && !leads.values().some(isTyped)) return false;
  return print.leads.every((was) => {
    const lead = leads.get(was.level);
    if (!lead) return !options.replaced || leads.values().some(isTyped);
    if (isTyped(lead) || String(lead.first) === String(was.first)) return true;
    const [came, gone] = [!hasAll(was.all, lead.first, blurFor(lead)), !hasAll(lead.all, was.first, blurFor(lead))];
    // A line may come or go, as an error message does. One that takes another's place reports another record.
    return options.replaced ? !came && !gone : !came || !gone;
  });
}

/** A heading may show what the agent types into a field under it. */
function isRetyped(title: string, titles: string[], { action }: MatchOptions): boolean {
  return [...(action?.targets ?? [])].some(([field, before]) => {
    const [node, retyped] = [nodeFor(field), before ? title.replace(before, () => valueOf(field) ?? '') : title];
    return node && retyped !== title && titles.includes(retyped) && sectionOf(node, false).titles.includes(retyped);
  });
}
