/** Describes the element that an action has found, with just enough context to set it apart from its namesakes. */
import { LONGEST_NAME, type Described, type Description } from '../core/flow-api.ts';
import type { Locator } from '../core/page-api.ts';
import { oneLine, truncate } from '../core/text.ts';
import { selectAll } from './css.ts';
import { isShown, isWithin, lastingName, mayShow, namesakes, rowTexts } from './described.ts';
import { controlName, lastNamed } from './identity.ts';
import { model } from './model.ts';
import { nameOf } from './names.ts';
import {
  CONTROL_ROLES,
  controlAround,
  DIALOG_ROLES,
  isControl,
  NAMED_ROLES,
  roleOf,
  STRUCTURE_ROLES,
} from './roles.ts';
import { rowOf } from './rows.ts';
import { ownSelectors, scopedSelectors, uniqueSelector } from './selectors.ts';
import { contains, matches, parentOf } from './tree.ts';

/** Beyond these, the comparison waits until a flow is recorded, so that no action pays for the size of its page. */
const MOST_RIVALS = 60;
const MOST_ELEMENTS = 2500;
const MOST_UNFINISHED = 200;
const WORDED_CONTROL = /^(button|link|tab|option|menuitem)/;
const STANDARD_CONTROL = '[role],a,button,input,select,textarea,option';
const REAL_ROW = 'tr,li,article,[role=row],[role=listitem]';

/** What is known of the element as the action begins, which may be the last that is seen of it. */
interface Facts {
  element: Element;
  own: Description;
  row?: { tag: string; texts: string[]; real: boolean };
  containers: NonNullable<Description['within']>[];
  selectors: string[];
  /** For other tools: within its row, and within the page. */
  css?: (inRow: boolean) => string;
}

let latest: Described | undefined;
let lastTicket = 0;
const unfinished = new Map<number, () => Description | null>();

export function takeDescribed(): Described | undefined {
  const described = latest;
  latest = undefined;
  return described;
}

export function finishDescribing(ticket: number): Description | null {
  return unfinished.get(ticket)?.() ?? null;
}

export function describe(found: Element, locator: Locator, typed: string): void {
  if (latest?.typed === typed) return;
  if (!model.isCurrent) model.update();
  const facts = factsOf(subjectOf(found), locator);
  const { element, own } = facts;
  const shown = isShown(element);
  const rivalsAmong = (all: Element[]): Element[] =>
    all.filter((other) => !contains(element, other) && other.isConnected && (!shown || isShown(other)));
  const search = (): Element[] => namesakes(own, roots());

  // The outline knows the names of the controls that are shown. For the rest there is only a search.
  const known = shown && own.role && own.name && isControl(element) ? lastNamed(controlName(element, own.role)) : null;
  const alike = (all: Element[]): Element[] => all.filter((other) => roleOf(other) === own.role);
  const pool = known ?? (document.getElementsByTagName('*')[MOST_ELEMENTS] ? undefined : search());
  const rivalsIn = (some: Element[]): Element[] => rivalsAmong(known ? alike(some) : some);
  if (pool && pool.length <= MOST_RIVALS) {
    latest = { typed, description: narrow(facts, rivalsIn(pool)) };
    return;
  }

  const description = narrow(facts, rivalsIn(pool?.slice(0, 10) ?? []));
  const proof = proofOf(facts, locator);
  if (proof) Object.assign(description, { selector: proof, nth: undefined, of: undefined });
  unfinished.delete(++lastTicket - MOST_UNFINISHED);
  unfinished.set(lastTicket, () => {
    const finished = narrow(facts, rivalsIn(pool ?? search()));
    // What has left the page has no place among the others any more.
    return finished.nth !== undefined && !element.isConnected ? null : finished;
  });
  latest = { typed, description, unfinished: proof && !pool ? undefined : lastTicket };
}

function roots(): ParentNode[] {
  return [document, ...model.roots].filter((root) => root.isConnected);
}

/** The words or the icon of a button stand for the button. */
function subjectOf(element: Element): Element {
  const control = controlAround(element);
  return control && WORDED_CONTROL.test(roleOf(control)) ? control : element;
}

/** A selector that is known to find it alone. */
function proofOf({ element, selectors }: Facts, locator: Locator): string | undefined {
  const typed = locator.by === 'css' && locator.nth === undefined ? locator.value : undefined;
  return selectors.find((selector) => selector === typed || selector === `#${CSS.escape(element.id)}`);
}

function factsOf(element: Element, locator: Locator): Facts {
  const role = roleOf(element);
  const words = lastingName(element, role);
  const control = CONTROL_ROLES.has(role);
  const name = control || words.split(' ').every((word) => mayShow(element, word)) ? words : '';
  const plain = isNamedPlainly(element, role, name);
  const row = rowOf(element);
  const texts = rowTexts(element).filter((text) => !text.includes('*') && !(plain && text === name));
  const typed = locator.by === 'css' && isSelectedBy(element, locator.value) ? [locator.value] : [];
  const css = plain ? undefined : [uniqueSelector(element), row && uniqueSelector(element, row.element)];
  return {
    element,
    own: { ...(role ? { role } : { tag: element.localName }), ...(name && { name }) },
    row: row && { tag: row.element.localName, texts, real: matches(row.element, REAL_ROW) },
    containers: containersOf(element),
    selectors: [...ownSelectors(element), ...typed, ...scopedSelectors(element)],
    css: css && ((inRow) => css[Number(inRow)] as string),
  };
}

/** Whether other tools would find it by this role and name. */
function isNamedPlainly(element: Element, role: string, name: string): boolean {
  if (!/[\p{L}\p{N}]/u.test(name)) return false;
  if (!CONTROL_ROLES.has(role)) return !element.firstElementChild && name === oneLine(element.textContent);
  return matches(element, STANDARD_CONTROL) && name === truncate(nameOf(element, role), LONGEST_NAME);
}

/** A selector that pierces shadow roots is not valid for `matches`. */
function isSelectedBy(element: Element, selector: string): boolean {
  return element.getRootNode() === document && !selector.includes('>>>')
    ? matches(element, selector)
    : selectAll(selector, roots()).includes(element);
}

function containersOf(element: Element): Facts['containers'] {
  const containers: Facts['containers'] = [];
  for (let outer = parentOf(element); outer; outer = parentOf(outer)) {
    const role = roleOf(outer);
    if (!DIALOG_ROLES.has(role) && !STRUCTURE_ROLES.has(role) && !NAMED_ROLES.has(role)) continue;
    const name = nameOf(outer, '');
    if (name || !NAMED_ROLES.has(role)) containers.push({ role, ...(name && { name }) });
  }
  return containers;
}

/** Adds the row, a container, a selector and a position, each only while rivals are left. */
function narrow({ element, own, row, containers, selectors, css }: Facts, all: Element[]): Description {
  const description = { ...own };
  let rivals = all;
  /** The first clue that leaves the fewest rivals, if any leaves fewer. */
  const best = <Clue>(clues: Clue[], fits: (rival: Element, clue: Clue) => boolean): Clue | undefined => {
    let chosen: Clue | undefined;
    const before = rivals;
    for (const clue of clues) {
      if (rivals.length === 0) break;
      const left = before.filter((rival) => fits(rival, clue));
      if (left.length < rivals.length) [chosen, rivals] = [clue, left];
    }
    return chosen;
  };

  if (row) {
    // Numbers are often ids that the next run will not have.
    const { words = [], numbers = [] } = Object.groupBy(row.texts, (text) =>
      /\p{L}/u.test(text) && !/\d/.test(text) ? 'words' : 'numbers',
    );
    const shows = (rival: Element, text: string): boolean => rowTexts(rival).includes(text);
    const texts = new Set(row.real && all.length === 0 && own.role !== 'link' ? words.slice(0, 1) : []);
    for (let text; (text = best([...words, ...numbers], shows));) texts.add(text);
    if (texts.size > 0) description.row = { tag: row.tag, texts: [...texts] };
  }
  description.within = best(containers, isWithin);
  // With no name, only a selector says what it is.
  description.selector = best(selectors, isSelectedBy) ?? (own.name || description.row ? undefined : selectors[0]);
  if (rivals.length > 0) {
    const precedes = (rival: Element): number =>
      element.compareDocumentPosition(rival) & Node.DOCUMENT_POSITION_PRECEDING;
    Object.assign(description, { nth: rivals.filter(precedes).length, of: rivals.length + 1 });
  }
  return { ...description, css: css?.(description.row !== undefined) };
}
