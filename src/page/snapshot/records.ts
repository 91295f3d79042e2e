/** Records are siblings of one shape: table rows, list items, cards, and rows made of `div`s. */
import { oneLine, truncate } from '../../base/text.ts';
import { LANDMARK_ROLES } from '../aria/roles.ts';
import { attributeOf } from '../dom/tree.ts';
import { isNode, type Child, type PageNode } from './nodes.ts';

const RECORD_ROLE = /^(row|listitem|article|option|treeitem)$/;
/** As an avatar shows. */
const INITIALS = /^\p{Lu}{1,2}$/u;
const NAMED_BY_DATA = /^(link|img|clickable|option|treeitem)$/;
const WORD = /[\p{L}\p{N}]/u;
const MAX_TEXTS = 30;
const MAX_TEXT_LENGTH = 300;
const MAX_VISITS = 200;
const MAX_CONTEXT_TEXTS = 3;
const MIN_LIKENESS = 0.6;
/** How many nested records are tried in the search for the one that a node belongs to. */
export const MAX_RECORD_LEVELS = 4;
/** From this many records on, what they have in common is given once. */
export const MIN_LONG_LIST = 8;

/** What a part of the tree shows, text by text. */
export interface Content {
  /** Its texts, and the names of its links and images. */
  words: string[];
  /** The names of its other controls. */
  names: string[];
  /** What its fields hold, secrets aside. */
  values: string[];
  /** The words and names together, in the order of the page. */
  inOrder: string[];
  /** Where its images without a name come from. */
  images: string[];
  hasControl: boolean;
}

interface Derived {
  shape?: Set<string>;
  content?: Content;
  /** Of its children, by their tag. */
  records?: Map<string, Map<PageNode, DataRecord>>;
}

const derivedOf = (node: PageNode): Derived => (node.derived ??= {});

/** `skip` leaves out a node with all that it holds. */
export function contentOf(children: Child[], skip?: (node: PageNode) => boolean, limit = MAX_TEXTS): Content {
  const content: Content = { words: [], names: [], values: [], inOrder: [], images: [], hasControl: false };
  const { words, names, values, inOrder } = content;
  let visits = 0;
  const add = (raw: string | undefined, to: string[]): void => {
    // A tick or an arrow reports a state, and not of which record it is.
    if (!raw || !WORD.test(raw)) return;
    const text = oneLine(raw.slice(0, MAX_TEXT_LENGTH));
    to.push(text);
    if (to !== values) inOrder.push(text);
  };
  const visit = (siblings: Child[], shown: boolean): void => {
    for (const child of siblings) {
      if (inOrder.length >= limit || visits++ > MAX_VISITS) return;
      if (!isNode(child)) add(shown ? child : '', words);
      if (!isNode(child) || skip?.(child)) continue;
      // In a part that is hidden as a whole, the content is what it will show.
      const shows =
        shown && (child.readable || !child.parent?.readable || (children.length === 1 && siblings === children));
      if (child.kind === 'control' || child.role === 'img') {
        content.hasControl ||= child.kind === 'control';
        // A name that was guessed from a class says nothing of the data.
        add(child.name, shows && NAMED_BY_DATA.test(child.role) && !child.guessed ? words : names);
        if (child.tag === 'img' && !child.name)
          content.images.push(attributeOf(child.element, 'src')?.split('?')[0]?.slice(-80) ?? '');
        if (!child.secret) add(child.value, values);
      } else visit(child.children, shows);
    }
  };
  visit(children, true);
  return content;
}

export const ownContent = (node: PageNode): Content => (derivedOf(node).content ??= contentOf([node]));
const sharesControl = (a: Content, b: Content): boolean => a.names.some((name) => b.names.includes(name));
export const classOf = ({ element }: PageNode): string => attributeOf(element, 'class')?.trim().split(/\s/, 1)[0] ?? '';

export class DataRecord {
  #content?: Content;
  #texts?: string[];
  #distinct?: string[];

  constructor(
    /** The record's own node. In a list with no element for its rows, the row's control. */
    readonly node: PageNode,
    readonly list: RecordList,
    readonly index: number,
    readonly children: Child[] = [node],
  ) {}

  /** The element that holds all of it. */
  get holder(): Element {
    return (this.children.length > 1 ? (this.node.parent as PageNode) : this.node).element;
  }

  get content(): Content {
    return (this.#content ??= this.children.length > 1 ? contentOf(this.children) : ownContent(this.node));
  }

  get texts(): string[] {
    const { words, names, values, images } = this.content;
    // An image that loads late changes its address, so that counts only where there are no words.
    return (this.#texts ??= words.concat(names, values, words.length > 0 ? [] : images));
  }

  get neighbours(): DataRecord[] {
    return [this.list.records[this.index - 1], this.list.records[this.index + 1]].filter((each) => each !== undefined);
  }

  /** The texts that no other record of the list has. */
  get distinct(): string[] {
    return (this.#distinct ??= this.texts.filter((text) => this.list.countOf(text) === 1));
  }

  /** Those of them that are data. A button may say something else in each state. */
  get distinctData(): string[] {
    return this.distinct.filter((text) => !this.content.names.includes(text));
  }

  /** What tells it from the others: its distinct texts, up to the first that is more than a number or initials. */
  get key(): string[] {
    const { distinct } = this;
    const name = distinct.findIndex((text) => /\p{L}/u.test(text) && !INITIALS.test(text));
    return name >= 0 ? distinct.slice(0, name + 1) : distinct.length > 0 ? distinct : this.texts;
  }

  /** Whether it is one of a list of things, and not a part of a form or of a panel. */
  get isListed(): boolean {
    const { length } = this.list.records;
    if (length < 2) return false;
    const { names, words, hasControl } = this.content;
    // Rows of two cells, or of one, are more often the details of one thing.
    if (!hasControl) return length > 2 && words.length > 2;
    if (names.length === 0) return length > 2 || isDeclared(this.node);
    return this.neighbours.some(({ content }) => sharesControl(content, this.content));
  }

  /** What a person would call it: its first texts that not every record has, and its key. */
  context(but: string): string {
    const { words, values } = this.content;
    const { length } = this.list.records;
    const tells = (text: string): boolean => text !== but && (length === 1 || this.list.countOf(text) < length);
    // Where the key only numbers the rows, what their fields hold says more.
    const isCounted = this.key.every((text) => /\d/.test(text));
    const key = [...this.key, ...(isCounted ? values.slice(0, 1) : [])].filter(
      (text) => tells(text) && (values.includes(text) || words.includes(text)),
    );
    return truncate([...new Set([...words.filter(tells).slice(0, MAX_CONTEXT_TEXTS), ...key])].join(' '), 60);
  }
}

export class RecordList {
  readonly records: DataRecord[] = [];
  #counts?: Map<string, number>;

  /** How many records have the text. */
  countOf(text: string): number {
    if (!this.#counts) {
      const counts = (this.#counts = new Map<string, number>());
      for (const { texts } of this.records)
        for (const each of new Set(texts)) counts.set(each, (counts.get(each) ?? 0) + 1);
    }
    return this.#counts.get(text) ?? 0;
  }
}

/** The record that the node is, if it is one. */
export function asRecord(node: PageNode): DataRecord | undefined {
  const { parent, tag, kind } = node;
  if (!parent || !tag || kind === 'cell' || kind === 'heading' || LANDMARK_ROLES.has(node.role)) return undefined;
  const byTag = (derivedOf(parent).records ??= new Map<string, Map<PageNode, DataRecord>>());
  return byTag.getOrInsertComputed(tag, () => recordsAmong(parent.children, tag)).get(node);
}

/** The records that the node is or is in, nearest first. */
export function* recordsAround(start: PageNode): Generator<DataRecord> {
  for (let node: PageNode | undefined = start; node; node = node.parent) {
    const record = asRecord(node);
    if (record) yield record;
  }
}

/** The node as a list of one, for a record whose siblings have gone. */
export function loneRecord(node: PageNode): DataRecord {
  const list = new RecordList();
  list.records.push(new DataRecord(node, list, 0));
  return list.records[0] as DataRecord;
}

function recordsAmong(children: Child[], tag: string): Map<PageNode, DataRecord> {
  const siblings = children.filter((child): child is PageNode => isNode(child) && child.tag === tag);
  const flat = flatRecords(children, siblings);
  if (flat.length > 0) return new Map(flat.map((record) => [record.node, record]));
  const list = new RecordList();
  for (const [at, node] of siblings.entries())
    if (isDeclared(node) || [-1, 1, -2, 2].some((step) => isAlike(node, siblings[at + step])))
      list.records.push(new DataRecord(node, list, list.records.length));
  return new Map(list.records.map((record) => [record.node, record]));
}

/** A list may have no element for its rows, as in a CSS grid: cells, a control, cells, the same control again. */
function flatRecords(children: Child[], siblings: PageNode[]): DataRecord[] {
  const controls = siblings.filter(({ kind, role }) => kind === 'control' && !RECORD_ROLE.test(role));
  const places = new Map(controls.length > 1 ? children.map((child, at) => [child, at]) : []);
  const leads = children.find((child) => isNode(child) || child.trim()) === controls[0];
  return [...Map.groupBy(controls, ({ name }) => name).values()].flatMap((duplicates) => {
    const list = new RecordList();
    const placeOf = (index: number): number | undefined => places.get(duplicates[index] as PageNode);
    for (const [index, node] of duplicates.length > 1 ? duplicates.entries() : []) {
      const span = leads
        ? [placeOf(index), placeOf(index + 1)]
        : [(placeOf(index - 1) ?? -1) + 1, (placeOf(index) ?? 0) + 1];
      list.records.push(new DataRecord(node, list, index, children.slice(...span)));
    }
    return list.records;
  });
}

/** It says that it is a row or an item, by its tag or role. */
export function isDeclared({ role, tag }: PageNode): boolean {
  return tag === 'li' || RECORD_ROLE.test(role);
}

/** A badge or a state may set one record's shape a little apart from the next one's. */
function isAlike(node: PageNode, other: PageNode | undefined): boolean {
  if (other?.role !== node.role) return false;
  const [own, theirs] = [shapeOf(node), shapeOf(other)];
  let shared = 0;
  for (const kind of own) if (theirs.has(kind)) shared++;
  if (shared >= Math.max(own.size, theirs.size) * MIN_LIKENESS) return true;
  // A row that has been unfolded has little of the others' shape, and still their class and their buttons.
  return classOf(node) !== '' && classOf(node) === classOf(other) && sharesControl(ownContent(node), ownContent(other));
}

/** The kinds of node that it is built from. */
function shapeOf(root: PageNode): Set<string> {
  const derived = derivedOf(root);
  if (derived.shape) return derived.shape;
  const nodes = [root];
  for (const { children } of nodes)
    for (const child of children.slice(0, MAX_TEXTS))
      if (isNode(child) && child.tag && nodes.length < MAX_TEXTS) nodes.push(child);
  const kindOf = (node: PageNode): string => (node.tag === 'div' && classOf(node)) || node.tag;
  return (derived.shape = new Set(nodes.slice(1).map(kindOf)));
}
