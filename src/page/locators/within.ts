/** `--in <text>`: the matches in the smallest record or section that has the text. */
import { DIALOG_ROLES, roleOf } from '../aria/roles.ts';
import { isSecret } from '../aria/secret-fields.ts';
import { valueOf } from '../aria/state.ts';
import { memoize } from '../dom/cache.ts';
import { attributeOf, builtIn, closest, matches, queryAll } from '../dom/tree.ts';
import { contextOf } from '../refs/fingerprint.ts';
import { pageTree } from '../snapshot/page-tree.ts';
import { asRecord, contentOf, isDeclared, type DataRecord } from '../snapshot/records.ts';
import { isRendered } from '../visibility/visibility.ts';
import { ranked, textHolders, textWithin } from './ranking.ts';

const HEADING = 'h1,h2,h3,h4,h5,h6,[role=heading]';
const SECTION =
  'nav,aside,dialog,fieldset,section,article,details,[role=navigation],[role=complementary],[role*=dialog],[role=region],[role=tabpanel]';

/** The elements that show the text, or are labelled or filled with it: exactly, in any case, and as a part. */
export function placesOf(text: string, roots: ParentNode[]): Element[][] {
  const shown = ranked(textHolders(text, roots), text, (holder) => [textWithin(holder)]);
  const named = ranked(queryAll(roots, '[aria-label],img[alt],input,textarea'), text, (each) => [
    attributeOf(each, 'aria-label') ?? attributeOf(each, 'alt') ?? '',
    (matches(each, 'input,textarea') && !isSecret(each) && valueOf(each)) || '',
  ]);
  return shown.slice(0, 3).map((tier, rank) => [...tier, ...(named[rank] ?? [])]);
}

/** Returns what narrows some matches to those that belong with the text. */
export function nearText(text: string, roots: ParentNode[]): (elements: Element[]) => Element[] {
  pageTree.update();
  const [exact = [], anyCase = [], partial = []] = placesOf(text, roots);
  const whole = [...exact, ...anyCase];
  // Where one record is "Ada", that of "Adam" is not meant.
  const lists = new Set(whole.map((place) => recordAround(place)?.list));
  const records = new Set(whole.map((place) => recordAround(place)));
  const parts = partial.filter((place) => {
    const record = recordAround(place);
    return !record || records.has(record) || !lists.has(record.list);
  });

  return (elements) => {
    // A reply's `in "…"` may join texts that stand apart.
    if (whole.length + partial.length === 0) return elements.filter((each) => contextOf(each, 2) === text);
    const below = new Map<Element, Element[]>();
    for (const element of elements)
      for (const outer of ancestryOf(element)) below.getOrInsertComputed(outer, () => []).push(element);
    const byScope = Map.groupBy([...whole, ...parts], (place) => scopeAround(place, below));
    const deepestFirst = [...byScope.keys()]
      .filter((scope) => scope !== undefined)
      .toSorted((a, b) => ancestryOf(b).size - ancestryOf(a).size);
    const [kept, holdsSmaller] = [new Set<Element>(), new Set<Element>()];
    for (const scope of deepestFirst) {
      if (holdsSmaller.has(scope)) continue;
      const members =
        below.get(scope)?.filter((each) => byScope.get(scope)?.some((place) => !standApart(place, each))) ?? [];
      for (const member of members) kept.add(member);
      if (members.length > 0) for (const outer of ancestryOf(scope)) holdsSmaller.add(outer);
    }
    return elements.filter((each) => kept.has(each));
  };
}

/** The element and those above it, nearest first. */
const ancestryOf = memoize((start: Element): Set<Element> => {
  const ancestry = new Set<Element>();
  closest(start, (each) => void ancestry.add(each));
  return ancestry;
});

/** The nearest element around the place that holds a match, or all of the record that that is a part of. */
function scopeAround(place: Element, below: Map<Element, Element[]>): Element | undefined {
  const lowest = ancestryOf(place)
    .values()
    .find((each) => below.has(each));
  const record = closest(place, (each) => matches(each, `${HEADING},legend`)) ? undefined : recordAround(place)?.holder;
  return lowest && record && ancestryOf(lowest).has(record) ? record : lowest;
}

function recordOf(element: Element): DataRecord | undefined {
  const node = pageTree.nodeOf(element);
  const record = node && asRecord(node);
  return record && (record.isListed || isDeclared(node)) ? record : undefined;
}

/** The nearest row, item or card that the element is or is in. */
export function recordAround(element: Element): DataRecord | undefined {
  const holder = closest(element, recordOf);
  return holder && recordOf(holder);
}

/** Whether they are in different records or sections. A row that lacks the button must never borrow its neighbour's. */
function standApart(place: Element, match: Element): boolean {
  const [abovePlace, aboveMatch] = [ancestryOf(place), ancestryOf(match)];
  const common = abovePlace.values().find((each) => aboveMatch.has(each)) as Element;
  const [toPlace, toMatch] = [[...abovePlace.difference(aboveMatch)], [...aboveMatch.difference(abovePlace)]];
  const [own, other] = [toPlace.at(-1), toMatch.at(-1)];
  if (!own || !other) return false;

  const [ownRecord, otherRecord] = [recordOf(own), recordOf(other)];
  if (ownRecord && ownRecord.list === otherRecord?.list) return true;
  if (recordOf(common)) return false;
  if (arePeers(own, other)) return true;
  if (recordAround(common)) return false;
  const inDialog = closest(common, (each) => DIALOG_ROLES.has(roleOf(each))) !== undefined;
  if (toPlace.some(recordOf) && (!inDialog || toMatch.some(recordOf))) return true;
  if (!inDialog && toPlace.some((each) => matches(each, SECTION))) return true;
  const isInside = (each: Element): boolean => ancestryOf(each).has(common);
  const heading = headingsOver(place).find(isInside);
  const overMatch = headingsOver(match).filter(isInside);
  return heading !== undefined && overMatch.length > 0 && !overMatch.includes(heading);
}

/** Two cards, of which one has lost its buttons and with them the other's shape. */
function arePeers(own: Element, other: Element): boolean {
  const node = pageTree.nodeOf(other);
  if (!node || node.kind === 'cell' || builtIn.localName(own) !== node.tag) return false;
  return (
    own.classList[0] === other.classList[0] &&
    node.block &&
    contentOf(node.children, ({ kind }) => kind === 'control').words.length > 0
  );
}

const headingsOf = memoize((root: ParentNode) => queryAll([root], HEADING).filter(isRendered).toReversed());

/** The headings that the element is or stands under, nearest first. */
const headingsOver = memoize((element: Element): Element[] => {
  const levelOf = (heading: Element): number => Number(attributeOf(heading, 'aria-level') ?? heading.localName[1]) || 2;
  const over: Element[] = [];
  for (const heading of headingsOf(element.getRootNode() as ParentNode)) {
    const precedes = heading === element || element.compareDocumentPosition(heading) & Node.DOCUMENT_POSITION_PRECEDING;
    const last = over.at(-1);
    if (precedes && (!last || levelOf(heading) < levelOf(last))) over.push(heading);
  }
  return over;
});
