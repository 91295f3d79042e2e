/** What a page says around a control, and so which record the control is for. */
import { isSecret } from './secret-fields.ts';
import { oneLine } from '../core/text.ts';
import { isTextField } from './state.ts';
import { attributeOf, builtIn, childrenOf, matches, parentOf, shadowOf } from './tree.ts';

export interface Fact {
  kind: 'title' | 'text' | 'field' | 'image' | 'key';
  text: string;
  source: WeakRef<Node>;
  /** A title's level. */
  rank?: number;
}

export const HEADING = 'h1,h2,h3,h4,h5,h6,legend,[role=heading]';
/** What is outside one of these says nothing of the controls in it. */
const REGION =
  'body,main,nav,aside,dialog,[role=main],[role=navigation],[role=complementary],[role=dialog],[role=alertdialog],[role=banner],[role=contentinfo],[role=search]';
const NO_FACT = `${REGION},script,style,svg,button,select,label,.label,dt,th,td:first-child:nth-last-child(2),time,output,summary,[contenteditable],[role=button],[role=tablist],[role=tabpanel],[role=listbox],[role=combobox],[role=menu],[role=tree],[role=grid],[role=status],[role=alert],[role=log],[role=timer],[role=tooltip]`;
const MESSAGE_NAME =
  /(?:^|[\s_-])(?:status|state|errors?|alert|toast|hint|help|feedback|result|out|output|log|msg|count|counter|timer|clock|badge|notice|tip)(?:$|[\s_-])/i;
const LOG_NAME = /(?:^|[\s_-])(?:messages|log|history|feed|comments|activity)(?:$|[\s_-])/i;
const PHRASE = ':is(a,b,strong,em,i,span,code,q):not([role],:has(*))';
const MOST_IN_SENTENCE = 4;
const KEY_ATTRIBUTE = /^data-(?!test|qa|cy)(?:.*-)?(?:id|key|uid|uuid|sku|slug)$/;
const KEY_FIELD = /(?:^|[_[.-])id\]?$|[a-z]Id$/;
const KEY_LEVELS = 4;
const MOST_FACTS = 10;
const MOST_LEVELS = 10;
const MOST_SIBLINGS = 30;
const MOST_VISITS = 80;
/** A part with more facts than this is a section of its own, and no header of what follows. */
const MOST_IN_HEADER = 4;
const LEVELS_AFTER = 3;
/** In px. */
const LARGEST_ICON = 40;

interface Memo {
  within: Map<Node, Fact[]>;
  titles: Map<Element, Fact[]>;
}
let memo: Memo | undefined;

function remembered(): Memo {
  if (!memo) queueMicrotask(() => (memo = undefined));
  return (memo ??= { within: new Map(), titles: new Map() });
}

/** The facts between a control and its heading, and the headings that it stands under, in reading order. */
export function factsBefore(control: Element, intoSections: boolean, most = MOST_FACTS): Fact[] {
  const facts: Fact[] = [];
  let rank = Infinity;
  for (const node of nodesBeside(control, builtIn.previousSibling, MOST_LEVELS)) {
    const inner = factsIn(node);
    const isSection = inner.length > MOST_IN_HEADER;
    if (isSection && (rank < Infinity || (!intoSections && builtIn.parentNode(node) !== parentOf(control)))) continue;
    // A section is about what its first heading says.
    const first = inner.findIndex((fact) => fact.rank);
    const title = inner[first];
    if (rank === Infinity && facts.length < most) facts.unshift(...inner.slice(first + 1));
    if (title?.rank && title.rank < rank) {
      facts.unshift(title);
      rank = title.rank;
    }
    if (rank === 1) break;
  }
  return facts;
}

export function titlesOver(list: Element): Fact[] {
  const { titles } = remembered();
  let found = titles.get(list);
  if (!found) titles.set(list, (found = factsBefore(list, false, 0)));
  return found;
}

/** A toolbar stands above what it acts on: its title, or with none its first words. */
export function factsAfter(control: Element, orWords: boolean): Fact[] {
  const words: Fact[] = [];
  for (const node of nodesBeside(control, builtIn.nextSibling, LEVELS_AFTER)) {
    const inner = factsIn(node);
    const title = inner.find((fact) => fact.rank);
    if (title) return [title];
    if (orWords && words.length < MOST_IN_HEADER) words.push(...inner);
  }
  // One line under a button tells what it did.
  return words.length > 1 ? words : [];
}

/** The value of a field, and of the few that follow it. */
export function valuesFrom(field: Element): Fact[] {
  const values = [...factsIn(field)];
  for (const node of nodesBeside(field, builtIn.nextSibling, LEVELS_AFTER))
    if (values.push(...factsIn(node).filter(({ kind }) => kind === 'field')) >= MOST_IN_HEADER) break;
  return values;
}

/** The page's own ids for what the control acts on. */
export function keysOf(control: Element): string {
  let keys = '';
  let element: Element | null = control;
  for (let level = 0; element && level < KEY_LEVELS; level++, element = parentOf(element))
    for (const name of Element.prototype.getAttributeNames.call(element))
      if (KEY_ATTRIBUTE.test(name)) keys += `${attributeOf(element, name)}\n`;
  return keys.trim();
}

function* nodesBeside(start: Element, step: (node: Node) => Node | null, levels: number): Generator<Node> {
  let from: Element | null = start;
  for (let level = 0; from && level < levels && !matches(from, REGION); level++, from = parentOf(from)) {
    let node = step(from);
    for (let seen = 0; node && seen < MOST_SIBLINGS; seen++, node = step(node))
      if (!isOtherCard(node, from)) yield node;
  }
}

function isOtherCard(node: Node, own: Element): boolean {
  if (!(node instanceof Element) || !own.className || node.className !== own.className) return false;
  return node.childElementCount === own.childElementCount && node.querySelector('button') !== null;
}

function factsIn(node: Node): Fact[] {
  const { within } = remembered();
  let facts = within.get(node);
  if (facts) return facts;
  within.set(node, (facts = []));
  collect(node, facts, { visits: MOST_VISITS });
  return facts;
}

function collect(node: Node, facts: Fact[], budget: { visits: number }): void {
  const add = (kind: Fact['kind'], text: string, rank?: number): void =>
    void (text && !text.endsWith(':') && facts.push({ kind, text, source: new WeakRef(node), rank }));
  if (node instanceof Text) return add('text', textOf(node));
  if (!(node instanceof Element)) return;
  if (node instanceof HTMLInputElement && node.type === 'hidden')
    return add('key', KEY_FIELD.test(node.name) && !isSecret(node) ? node.value : '');
  if (node.localName === 'label')
    return void [...node.querySelectorAll('input,textarea')].map((field) => collect(field, facts, budget));
  if (matches(node, NO_FACT) || isMessage(node) || isList(node) || !isLaidOut(node)) return;
  if (isTextField(node)) return add('field', isSecret(node) || node.type === 'search' ? '' : textOf(node));
  if (node instanceof HTMLImageElement) return add('image', node.width > LARGEST_ICON ? textOf(node) : '');
  if (matches(node, HEADING)) return add('title', textOf(node), Number(node.ariaLevel ?? node.localName[1]) || 6);
  if (isSentence(node)) return add('text', textOf(node));
  const few = !shadowOf(node) && !(node instanceof HTMLSlotElement) ? undefined : childrenOf(node);
  let child: Node | null | undefined = few ? few.shift() : builtIn.firstChild(node);
  for (
    ;
    child && facts.length < MOST_FACTS && budget.visits-- > 0;
    child = few ? few.shift() : builtIn.nextSibling(child)
  )
    collect(child, facts, budget);
}

/** What the source of a fact says now. */
export function textOf(node: Node): string {
  if (node instanceof HTMLImageElement)
    return node.alt || (attributeOf(node, 'src') ?? '').replace(/\?.*|^(data|blob):.*/s, '');
  if (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) return oneLine(node.value.slice(0, 200));
  const text = oneLine(slottedText(node).slice(0, 200));
  if (!(node instanceof Text) || !/^#?\d+$/.test(text)) return text;
  // A number is often a node of its own, and the word before it says whether it counts or names.
  const before = node.previousSibling ?? node.parentNode?.previousSibling;
  return oneLine(
    `${before instanceof Text || before?.childNodes.length === 1 ? before.textContent?.slice(-30) : ''} ${text}`,
  );
}

function slottedText(node: Node): string {
  const hasSlots = node instanceof HTMLSlotElement || (node instanceof Element && node.querySelector('slot'));
  return hasSlots
    ? childrenOf(node as Element)
        .map(slottedText)
        .join('')
    : (node.textContent ?? '');
}

/** Words with a name or a number set in them. */
function isSentence(element: Element): boolean {
  const { childElementCount } = element;
  if (!(childElementCount > 0 && childElementCount <= MOST_IN_SENTENCE)) return false;
  const parts = childrenOf(element);
  const isWord = (part: Node): boolean => !(part instanceof Element) || (matches(part, PHRASE) && !isMessage(part));
  return parts.every(isWord) && parts.some((part) => part instanceof Text && part.data.trim());
}

export function isLaidOut(element: Element): boolean {
  return Element.prototype.checkVisibility.call(element) || getComputedStyle(element).display === 'contents';
}

function isMessage(element: Element): boolean {
  const names = `${attributeOf(element, 'id')} ${attributeOf(element, 'class')}`;
  if (element.childElementCount > 1) return LOG_NAME.test(names);
  if (matches(element, `[aria-live]:not(${HEADING}),:is(p,span):is(#message,.message)`) && !element.firstElementChild)
    return true;
  return MESSAGE_NAME.test(names);
}

/** Rows with controls are records of their own. */
function isList(element: Element): boolean {
  const [first, row] = [element.firstElementChild, element.lastElementChild];
  if (!first || !row) return false;
  if (/^(ul|ol|tbody)$/.test(element.localName)) return matches(row, '[onclick],:has(a,button,[type=checkbox])');
  const isRepeated =
    first !== row && first.className === row.className && first.childElementCount === row.childElementCount;
  return isRepeated && [first, row].every((each) => matches(each, ':has(button,:is(h2,h3,h4) > a,a > :is(h2,h3,h4))'));
}
