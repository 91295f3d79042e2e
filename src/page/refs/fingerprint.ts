/**
 * What an element stands for: its role and name, with the text that tells its record from the others, or else its
 * section's labels, headings and first lines. Refs, redraws and flows all go by it.
 */
import { FIELD_ROLE } from '../aria/roles.ts';
import { truncate } from '../../base/text.ts';
import { memoize } from '../dom/cache.ts';
import { labelsOf } from '../aria/names.ts';
import { ancestry, isNode, type PageNode } from '../snapshot/nodes.ts';
import { pageTree } from '../snapshot/page-tree.ts';
import { contentOf, isDeclared, recordsAround, type DataRecord } from '../snapshot/records.ts';
import { attributeOf, closest, contains } from '../dom/tree.ts';
import { isRendered } from '../visibility/visibility.ts';
import { firstOfList, sectionOf, titleOf, type Lead, type Section } from './section.ts';

export interface Fingerprint {
  role: string;
  /** Absent for a container, which is named after content that is free to change. */
  name?: string;
  /** For a record, or the part of one that takes its clicks: its tag and first class, by which it is found again. */
  kind?: string;
  /** Where a link leads. */
  href?: string;
  /** Nearest first. */
  records: RecordPrint[];
  /** The page's own ids for what it acts on. */
  pageIds: string;
  titles: string[];
  leads: (Pick<Lead, 'first' | 'all'> & { level: number })[];
  /** What holds its record. */
  list?: WeakRef<Element>;
  /** It is in a row that has its like beside it, so the first lines of its section are left out. */
  isInRow: boolean;
  /** Outside a list: the controls of its name that stood beside it, and so have not taken its place. */
  twins?: WeakSet<Element>;
  /** Nothing tells it from another control, so only the element itself can be it. */
  isAmbiguous: boolean;
}

export interface RecordPrint {
  /** How many nodes above the control it is. */
  depth: number;
  texts: string[];
  values: string[];
  distinct: string[];
  key: string[];
  /** The distinct texts of the records beside it. */
  neighbours: string[][];
  count: number;
}

const PAGE_ID = /^data-(?!test)(?:.*-)?(?:id|key)$/;
const MAX_RECORDS = 2;
const MAX_MENU_ITEMS = 20;
const MAX_ID_LEVELS = 4;

/** The element's node, or that of the label or the block that shows it. The tree must be up to date. */
export function nodeFor(element: Element): PageNode | undefined {
  const own = pageTree.nodeOf(element);
  if (own && own.kind !== 'absent' && own.kind !== 'invisible') return own;
  if (isRendered(element)) return pageTree.nodeAround(element);
  return labelsOf(element)
    .map((label) => pageTree.nodeOf(label))
    .find((node) => node?.target === element);
}

export const isControlFor = (node: PageNode, element: Element): boolean =>
  node.kind === 'control' && node.target === element;

/** The records that say which thing the node is for, nearest first. */
const identifyingRecords = memoize((node: PageNode): DataRecord[] => {
  const records: DataRecord[] = [];
  for (const record of recordsAround(node)) {
    const isRow =
      repeatsIn(record, node) || (records.length === 0 && (isDeclared(record.node) || record.list.records.length > 2));
    if (!isRow) continue;
    // The fields of a form and the headers of an accordion go by their own names.
    const leads = FIELD_ROLE.test(node.role) || record.content.inOrder[0] === node.name;
    if (leads && record.list.countOf(node.name) === 1) continue;
    if (!isDeclared(record.node) && record.texts.every((text) => text === node.name)) continue;
    if (records.push(record) === MAX_RECORDS) break;
  }
  return records;
});

function repeatsIn({ node, neighbours }: DataRecord, { name }: PageNode): boolean {
  return neighbours.some(({ content }) => isDeclared(node) || content.inOrder.includes(name));
}

/** A part of the page that says what an element is for, with the texts by which it does, the best first. */
export interface Scope {
  element: Element;
  texts: string[];
  record?: DataRecord;
}

/** The element's records and then its section, in the form that a flow keeps. */
export function* scopesOf(element: Element): Generator<Scope> {
  const node = nodeFor(element);
  if (!node) return;
  for (const record of identifyingRecords(node)) {
    const texts = [...record.key, ...record.content.words].filter((text) => record.content.words.includes(text));
    if (record.children.length === 1) yield { element: record.holder, texts, record };
  }
  const { headings, leads } = sectionAround(node, undefined);
  const [heading] = headings;
  const titled = heading && closest(element, (outer) => contains(outer, heading.element));
  if (titled) yield { element: titled, texts: contentOf([heading]).words };
  for (const { root, first } of leads.values()) yield { element: root, texts: first };
}

/** Its record's text. A control that is in no record goes by so many texts of its section: the heading, then the first line. */
export function contextOf(element: Element, sectionTexts = 0): string {
  const node = nodeFor(element);
  if (!node) return '';
  const name = isControlFor(node, element) ? node.name : '';
  const text = identifyingRecords(node)
    .map((record) => record.context(name))
    .find(Boolean);
  if (text || sectionTexts === 0 || !name) return text ?? '';
  const { headings, leads } = sectionAround(node, undefined);
  const texts = [headings[0] && titleOf(headings[0]), leads.values().next().value?.first[0]];
  return truncate(texts.slice(0, sectionTexts).filter(Boolean).join(' '), 60);
}

/** `sources` gets the elements whose text it is made from. What is no control has one only in a record. */
export function fingerprintOf(element: Element, sources: Element[] = []): Fingerprint | undefined {
  const node = nodeFor(element);
  // The daemon knows a frame by its element's id, which must never change.
  if (!node || node.kind === 'frame') return undefined;
  const isControl = isControlFor(node, element);
  const href = isControl ? addressOf(node) : undefined;
  const name = isControl ? node.name : undefined;
  const print: Fingerprint = {
    role: node.role,
    name,
    href,
    records: [],
    pageIds: '',
    titles: [],
    leads: [],
    isInRow: false,
    isAmbiguous: false,
  };
  // An address with no id in it may be the same in every row.
  const repeats = (record: DataRecord): boolean =>
    record.neighbours.some(({ content }) => content.words.includes(node.name));
  if (href && (/[#\d]/.test(href) || !recordsAround(node).take(MAX_RECORDS).some(repeats))) return print;
  const records = identifyingRecords(node);
  print.records = records.map((record) => printOf(record, node));
  sources.push(...records.map(({ holder }) => holder));
  if (!isControl) {
    const [record] = records;
    const standsForRecord =
      record?.node === node || (node.target === element && record?.node === node.parent && isOnlyOfKind(node));
    const kind = standsForRecord && node.element === element ? kindOf(node) : undefined;
    return record && Object.assign(print, { kind, isAmbiguous: kind !== undefined && record.distinct.length === 0 });
  }
  const row = rowAmongOthers(node, records);
  const { titles, headings, leads } = sectionAround(node, row);
  print.isInRow = row !== undefined;
  sources.push(...headings.map((each) => each.element), ...leads.values().flatMap((lead) => lead.sources));
  print.leads = [...leads].map(([level, { first, all }]) => ({ level, first, all }));
  const [nearest] = recordsAround(node);
  print.list = nearest && weakly((nearest.node.parent as PageNode).element);
  return Object.assign(print, {
    twins: records.length === 0 ? elementsNamed(node.name) : undefined,
    pageIds: href ? '' : pageIdsOf(node),
    titles,
    isAmbiguous: isAmbiguous(node, records),
  });
}

/** It begins with a character that no name has, since both are keys of one index. */
export const kindOf = ({ tag, element }: PageNode): string => `\n${tag}.${element.classList[0]}`;

const isOnlyOfKind = (node: PageNode): boolean =>
  node.parent?.children.filter((other) => isNode(other) && kindOf(other) === kindOf(node)).length === 1;

/** Whether the address is all that says what the link stands for. */
export const goesByAddress = ({ href, records }: Fingerprint): boolean => href !== undefined && records.length === 0;

const elementsNamed = memoize(
  (name: string) => new WeakSet(pageTree.controlsNamed(name).map(({ target }) => target as Element)),
);

const weakly = memoize((element: Element) => new WeakRef(element));

function printOf(record: DataRecord, control: PageNode): RecordPrint {
  const { node, texts, content, distinctData: distinct, key, neighbours, list } = record;
  return {
    depth: ancestry(control).indexOf(node),
    texts,
    values: content.values,
    distinct,
    key,
    neighbours: neighbours.map(({ distinctData, key: own }) => (distinctData.length > 0 ? distinctData : own)),
    count: list.records.length,
  };
}

/** Items of one list share their section. One that its own text sets apart needs no more of it than the headings. */
export function sectionAround(node: PageNode, row: DataRecord | undefined): Section {
  if (row) return titledSection(firstOfList(row.node));
  const [record] = recordsAround(node);
  if (!record?.isListed || record.content.inOrder[0] !== node.name) return wholeSection(node);
  // A short list of names may be a menu of what can be done to the thing above it.
  return (record.list.records.length > MAX_MENU_ITEMS ? titledSection : wholeSection)(firstOfList(record.node));
}

const titledSection = memoize((node: PageNode) => sectionOf(node, false));
const wholeSection = memoize((node: PageNode) => sectionOf(node, true));

const rowAmongOthers = (node: PageNode, [record]: DataRecord[]): DataRecord | undefined =>
  record && repeatsIn(record, node) ? record : undefined;

/** None for a link that only runs a script. */
export function addressOf({ tag, element }: Pick<PageNode, 'tag' | 'element'>): string | undefined {
  const href = tag === 'a' ? attributeOf(element, 'href') : null;
  if (!href || /^(#!?$|javascript:)/.test(href)) return undefined;
  return /^#[a-z-]+$/i.test(href) && !document.getElementById(href.slice(1)) ? undefined : href;
}

export function pageIdsOf(node: PageNode): string {
  const idsOn = ({ element }: PageNode): string[] =>
    Element.prototype.getAttributeNames
      .call(element)
      .flatMap((name) => (PAGE_ID.test(name) && attributeOf(element, name)) || []);
  return ancestry(node).slice(0, MAX_ID_LEVELS).flatMap(idsOn).join();
}

function isAmbiguous(node: PageNode, [record]: DataRecord[]): boolean {
  if (record && record.content.inOrder.filter((text) => text === node.name).length > 1) return true;
  if (record && repeatsIn(record, node)) return record.distinct.length === 0;
  return (controlsBySignature(node.name).get(signatureOf(node))?.length ?? 0) > 1;
}

const controlsBySignature = memoize((name: string) => Map.groupBy(pageTree.controlsNamed(name), signatureOf));

const signatureOf = memoize((node: PageNode): string => {
  const records = identifyingRecords(node);
  const { titles, leads } = sectionAround(node, rowAmongOthers(node, records));
  return JSON.stringify([node.role, records[0]?.key, titles, ...leads.values().map(({ first }) => first)]);
});
