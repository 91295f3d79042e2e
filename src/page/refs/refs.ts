/** Local ids for elements. An id belongs to a fingerprint, and follows it to whichever element has it now. */
import type { ElementInfo, Found, InPage, PageReply, RefText } from '../../protocol/page-api.ts';
import { truncate } from '../../base/text.ts';
import { identify, label, quote, type Identity } from '../aria/identify.ts';
import { memoize } from '../dom/cache.ts';
import { currentAction } from '../effects/action.ts';
import { fail, message } from '../rpc/problem.ts';
import { ancestry, isNode, type PageNode } from '../snapshot/nodes.ts';
import { pageTree } from '../snapshot/page-tree.ts';
import { contextOf, type Fingerprint, fingerprintOf, goesByAddress, kindOf, nodeFor } from './fingerprint.ts';
import { standsFor } from './matching.ts';
import { POPUP } from './section.ts';

interface Entry {
  id: number;
  /** Where it was last found. */
  element: WeakRef<Element>;
  /** Without one, the id means the element, whatever that shows. */
  print?: Fingerprint;
  /** It was seen not to match, so no later action can account for the difference. */
  ended?: boolean;
}

const MIN_SWEEP_SIZE = 20_000;

const entries = new Map<number, Entry>();
const byElement = new WeakMap<Element, Entry>();
const byName = new Map<string | undefined, Entry[]>();
/** For an element, the entries whose fingerprint has some of its text. */
const dependents = new WeakMap<Element, Set<Entry>>();
const issued: PageReply<unknown>['refs'] = [];
let lastId = 0;
let sweepAt = MIN_SWEEP_SIZE;

/** The id, role and name of each element that the reply gives a ref. */
export function takeIssued(): PageReply<unknown>['refs'] {
  return issued.splice(0);
}

/** An id to reach the element again, which the agent is not shown. */
export function idOf(element: Element): number {
  const entry = byElement.get(element);
  if (entry?.print) pageTree.update();
  return (entry && holds(entry, element) ? entry : createEntry(element)).id;
}

/** An id for `peek` alone. Unlike `idOf` it never ends a ref, so an onlooker may ask in the middle of an action. */
export function handleOf(element: Element): number {
  const entry = byElement.get(element);
  return entry?.element.deref() === element ? entry.id : idOf(element);
}

/** The element's ref, for a reply: the one that it has, else the one of the control that it replaced, else a new one. */
export function issueRef(element: Element, { role, name }: Identity = identify(element)): number {
  pageTree.update();
  const sources: Element[] = [];
  const print = fingerprintOf(element, sources);
  const entry = currentEntry(element, print) ?? createEntry(element);
  remember(entry, print, sources);
  issued.push([entry.id, role, name]);
  return entry.id;
}

function holds(entry: Entry, element: Element, hovered = false): boolean {
  if (entry.element.deref() !== element) return false;
  return (
    !entry.print || standsFor(element, entry.print, { action: entry.ended ? undefined : currentAction(), hovered })
  );
}

function currentEntry(element: Element, print: Fingerprint | undefined): Entry | undefined {
  const own = byElement.get(element);
  if (own?.print && holds(own, element)) return own;
  const inherited = print && predecessorOf(element, print);
  if (inherited) bind(inherited, element);
  return inherited ?? (own?.element.deref() === element && !own.print ? own : undefined);
}

const indexOf = (print: Fingerprint | undefined): string | undefined => print?.name ?? print?.kind;

/** What is quick to look a fingerprint up by. */
const cluesOf = ({ href = '', records: [record] }: Fingerprint): string[] => record?.texts ?? [href];

const earlierEntries = memoize((name: string) =>
  Map.groupBy(byName.get(name) ?? [], ({ print }) => print?.records[0]?.key[0] ?? print?.href ?? ''),
);

function predecessorOf(element: Element, print: Fingerprint): Entry | undefined {
  const name = indexOf(print);
  if (name === undefined || print.isAmbiguous) return undefined;
  const earlier = earlierEntries(name);
  for (const clue of earlier.size > 0 ? cluesOf(print) : []) {
    const candidates = earlier.get(clue) ?? [];
    // Links to one place are all alike, and each is taken once.
    for (let entry; goesByAddress(print) && (entry = candidates.shift());) if (hasMovedTo(element, entry)) return entry;
    const entry = candidates.findLast((each) => hasMovedTo(element, each));
    if (entry) return entry;
  }
  return undefined;
}

function hasMovedTo(element: Element, entry: Entry): boolean {
  const { print, ended } = entry;
  const old = entry.element.deref();
  if (!print || print.isAmbiguous || (old?.isConnected && old !== element && holds(entry, old))) return false;
  if (old !== element && print.twins?.has(element)) return false;
  return standsFor(element, print, { replaced: old !== element, action: ended ? undefined : currentAction() });
}

/** The element that has the entry's fingerprint now, where there can be no doubt. */
function elementOf(entry: Entry): Element | undefined {
  const { element, print } = entry;
  const old = element.deref();
  if (old?.isConnected && holds(entry, old)) return old;
  if (!print || indexOf(print) === undefined) return undefined;
  const alike =
    print.name === undefined
      ? pageTree.nodesWhere((node) => kindOf(node) === print.kind)
      : pageTree.controlsNamed(print.name);
  const duplicates = alike.map((node) => node.target ?? node.element);
  const [match, other] = duplicates.filter((each) => hasMovedTo(each, entry));
  const own = match && byElement.get(match);
  // One with a ref of its own was there beside it all along.
  if (!match || (!goesByAddress(print) && (other || (own?.print && holds(own, match))))) return undefined;
  bind(entry, match);
  return match;
}

function createEntry(element: Element): Entry {
  const entry = { id: ++lastId, element: new WeakRef(element) };
  entries.set(entry.id, entry);
  byElement.set(element, entry);
  if (entries.size > sweepAt) sweep();
  return entry;
}

function bind(entry: Entry, element: Element): void {
  entry.element = new WeakRef(element);
  byElement.set(element, entry);
}

function remember(entry: Entry, print: Fingerprint | undefined, sources: Element[]): void {
  entry.ended = false;
  const textsIn = (each?: Fingerprint): number => each?.leads.reduce((sum, { first }) => sum + first.length, 0) ?? 0;
  // A panel that is blank between two records must not make the second pass for the first.
  // A row that has come to have others beside it goes by its own text instead.
  if (!print || (textsIn(print) < textsIn(entry.print) && !(print.isInRow && print.records[0]?.distinct.length)))
    return;
  const name = indexOf(print);
  if (name !== undefined && name !== indexOf(entry.print)) byName.getOrInsertComputed(name, () => []).push(entry);
  entry.print = print;
  for (const source of sources) dependents.getOrInsertComputed(source, () => new Set()).add(entry);
}

/** Forgets the entries whose element has been collected, or has another entry now. */
function sweep(): void {
  for (const entry of entries.values()) {
    if (byElement.get(entry.element.deref() as Element) === entry) continue;
    entries.delete(entry.id);
    entry.print = undefined;
  }
  byName.clear();
  for (const [name, named] of Map.groupBy(entries.values(), ({ print }) => indexOf(print))) byName.set(name, named);
  sweepAt = Math.max(MIN_SWEEP_SIZE, entries.size * 2);
}

/**
 * Looks again at the refs that go by the text of these nodes, which have changed. Those that hold take in the change.
 * Returns the elements that stand for something else now.
 */
export function reviewRefs(changed: PageNode[]): Element[] {
  const affected = new Set<Entry | undefined>();
  const addControls = (node: PageNode): void => {
    if (node.target) affected.add(byElement.get(node.target));
    node.children.filter(isNode).forEach(addControls);
  };
  for (const node of new Set(changed.flatMap(ancestry)))
    dependents.get(node.element)?.forEach((entry) => affected.add(entry));
  for (const node of changed)
    if (node.kind === 'group' && (node.name || POPUP.test(node.role)) && node.element.isConnected) addControls(node);
  return [...affected].flatMap((entry) => {
    const element = entry?.element.deref();
    if (!entry?.print || entry.ended || !element?.isConnected || !nodeFor(element)) return [];
    entry.ended = !holds(entry, element);
    if (entry.ended) return element;
    const sources: Element[] = [];
    remember(entry, fingerprintOf(element, sources), sources);
    return [];
  });
}

/** The id that the agent was last given for the element, whatever has become of either. */
export function lastIdOf(element: Element | undefined): number | undefined {
  const entry = element && byElement.get(element);
  return entry?.print && entry.id;
}

/** Whether a ref that the agent has been given leads to the element. */
export function hasRef(element: Element): boolean {
  const sources: Element[] = [];
  const print = fingerprintOf(element, sources);
  const entry = currentEntry(element, print);
  if (entry?.print) remember(entry, print, sources);
  return entry?.print !== undefined;
}

/** The element that last had the id, whatever has become of it. */
export function peek(id: number): Element | undefined {
  return entries.get(id)?.element.deref();
}

/** The element that stands for what the id did, if any does. */
export function follow(id: number): Element | undefined {
  const entry = entries.get(id);
  if (entry?.print) pageTree.update();
  return entry && elementOf(entry);
}

/** The control that has taken the place of one that is gone. */
export function redrawnAs(control: Element): Element | undefined {
  return control.isConnected ? undefined : follow(byElement.get(control)?.id ?? 0);
}

/** For the moment at which input arrives. */
export function isStillTarget(id: number, element: Element): boolean {
  const entry = entries.get(id);
  if (entry?.print) pageTree.update(true);
  return entry !== undefined && element.isConnected && holds(entry, element, true);
}

/** As `follow`, or fails with the ref's successor. */
export function resolveRef(id: number): Element {
  const element = follow(id);
  if (element) return element;
  const old = peek(id);
  if (!old?.isConnected) return fail('stale', 'is no longer in the page');
  const cause = message`now stands for something else; in its place is:\n  ${labelWithRef(old)}`;
  return fail('stale', cause, 'use that ref if it is the one you mean');
}

export function refOf(element: Element): RefText {
  return { segments: [issueRef(element)] };
}

export function infoOf(element: Element, sectionTexts = 0): Omit<ElementInfo, 'ref'> & { ref: RefText } {
  const { role, name } = identify(element);
  const ref = { segments: [issueRef(element, { role, name })] };
  const context = contextOf(element, sectionTexts);
  return { ref, role, name: truncate(name, 100), ...(context && !name.includes(context) && { context }) };
}

export function found(element: Element): InPage<Found> {
  const info = infoOf(element);
  return { id: (byElement.get(element) as Entry).id, element: info };
}

/** `button "Save" [ref=e3] in "Order 1002"` */
export function labelWithRef(element: Element): RefText {
  const { ref, context } = infoOf(element, 2);
  return message`${label(element)} [ref=${ref}]${context ? ` in ${quote(context)}` : ''}`;
}
