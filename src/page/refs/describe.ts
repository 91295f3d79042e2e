/** Describes the element that an action has found, with just enough context to set it apart from its duplicates. */
import { MAX_NAME_LENGTH, type Described, type Description } from '../../protocol/flow-api.ts';
import type { Locator } from '../../protocol/page-api.ts';
import { oneLine, truncate } from '../../base/text.ts';
import { controlName } from '../aria/identify.ts';
import { selectAll, selectIn } from '../locators/css.ts';
import { editorInput, isCodeInput, isTerminal } from '../forms/editors.ts';
import { nameOf } from '../aria/names.ts';
import {
  CONTROL_ROLES,
  controlAround,
  DIALOG_ROLES,
  isControl,
  NAMED_ROLES,
  roleOf,
  STRUCTURE_ROLES,
} from '../aria/roles.ts';
import { ownSelectors, scopedSelectors, uniqueSelector } from '../locators/selectors.ts';
import { pageTree } from '../snapshot/page-tree.ts';
import { asRecord, isDeclared } from '../snapshot/records.ts';
import { closest, contains, matches, parentOf } from '../dom/tree.ts';
import { domTexts, duplicates, isShown, isWithin, lastingName, mayShow } from './find-described.ts';
import { addressOf, scopesOf, type Scope } from './fingerprint.ts';

/** Beyond this, a selector that finds the element alone spares the search for its namesakes. */
const MAX_ELEMENTS = 2500;
const WORDED_CONTROL = /^(button|link|tab|option|menuitem)/;
const STANDARD_CONTROL = '[role],a,button,input,select,textarea,option';

/** What is known of the element as the action begins, which may be the last that is seen of it. */
interface Facts {
  element: Element;
  own: Description;
  row?: Scope;
  containers: NonNullable<Description['within']>[];
  selectors: string[];
  /** For other tools: within its row, and within the page. */
  css?: (inRow: boolean) => string;
}

let latest: Described | undefined;

export function takeDescribed(): Described | undefined {
  const described = latest;
  latest = undefined;
  return described;
}

/** Namesakes are compared now, since the action may rename or remove them. */
export function describe(found: Element, locator: Locator, typed: string): void {
  if (latest?.typed === typed) return;
  pageTree.update();
  const facts = factsOf(subjectOf(found), locator);
  const { element, own } = facts;
  const shown = isShown(element);

  // The tree knows the names of the controls that are shown. For the rest there is only a search.
  const known =
    shown && own.role && own.name && isControl(element)
      ? pageTree.controlsNamed(controlName(element, own.role)).map(({ target }) => target as Element)
      : null;
  const proof = !known && document.getElementsByTagName('*')[MAX_ELEMENTS] && proofOf(facts, locator);
  if (proof) {
    latest = { typed, description: { ...narrow(facts, []), selector: proof } };
    return;
  }
  const namesakes = known?.filter((other) => roleOf(other) === own.role) ?? duplicates(own, pageTree.roots);
  const candidates = namesakes.filter((other) => !contains(element, other) && (!shown || isShown(other)));
  latest = { typed, description: narrow(facts, candidates) };
}

/** The words or the icon of a button stand for the button. */
function subjectOf(element: Element): Element {
  const control = controlAround(element);
  return control && WORDED_CONTROL.test(roleOf(control)) ? control : element;
}

/** A selector that is known to find it alone. */
function proofOf({ element, selectors }: Facts, locator: Locator): string | undefined {
  const typed = locator.by === 'css' || locator.by === 'bare' ? locator.value : undefined;
  const isAlone =
    typed !== undefined &&
    locator.nth === undefined &&
    !locator.within &&
    selectIn(typed, pageTree.roots)?.length === 1;
  return selectors.find((selector) => (isAlone && selector === typed) || selector === `#${CSS.escape(element.id)}`);
}

function factsOf(element: Element, locator: Locator): Facts {
  const role = roleOf(element);
  const words = lastingName(element, role);
  const control = CONTROL_ROLES.has(role);
  const name = control || words.split(' ').every((word) => mayShow(element, word)) ? words : '';
  const plain = isNamedPlainly(element, role, name);
  const row = scopesOf(element)
    .map((scope) => ({ ...scope, texts: findableTexts(scope).filter((text) => text !== name || !plain) }))
    .find(({ texts }) => texts.length > 0);
  const isCss = locator.by === 'css' || locator.by === 'bare';
  const typed = isCss && selectIn(locator.value, pageTree.roots)?.includes(element) ? [locator.value] : [];
  const css = plain ? undefined : [uniqueSelector(element), row && uniqueSelector(element, row.element)];
  const selectors = ownSelectors(element);
  // An address with a secret in it has no selector.
  const href =
    role === 'link' && selectors.some((each) => each.startsWith('a[href=')) && addressOf({ tag: 'a', element });
  return {
    element,
    own: { ...(role ? { role } : { tag: element.localName }), ...(name && { name }), ...(name && href && { href }) },
    row,
    containers: containersOf(element),
    selectors: [...selectors, ...typed, ...scopedSelectors(element)],
    css: css && ((inRow) => css[Number(inRow)] as string),
  };
}

/** Other tools find a row by whole texts of the DOM, and a link's name may be made of several. */
function findableTexts({ element, texts }: Scope): string[] {
  const all = domTexts(element).filter((part) => !part.includes('*') && /[\p{L}\p{N}]/u.test(part));
  return [...new Set(texts.flatMap((text) => (all.includes(text) ? text : all.filter((part) => text.includes(part)))))];
}

/** Whether other tools would find it by this role and name. */
function isNamedPlainly(element: Element, role: string, name: string): boolean {
  if (!/[\p{L}\p{N}]/u.test(name)) return false;
  if (!CONTROL_ROLES.has(role)) return !element.firstElementChild && name === oneLine(element.textContent);
  return matches(element, STANDARD_CONTROL) && name === truncate(nameOf(element, role), MAX_NAME_LENGTH);
}

/** A selector that pierces shadow roots, or has Playwright's pseudo-classes, is not valid for `matches`. */
function isSelectedBy(element: Element, selector: string): boolean {
  return element.getRootNode() === document && !/>>>|:/.test(selector)
    ? matches(element, selector)
    : selectAll(selector, pageTree.roots).includes(element);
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

/** Adds its record, a container, a selector, its section and a position, each only while candidates are left. */
function narrow({ element, own, row, containers, selectors, css }: Facts, all: Element[]): Description {
  const description = { ...own };
  let candidates = all;
  /** The first clue that leaves the fewest candidates, if any leaves fewer. */
  const best = <Clue>(clues: Clue[], fits: (other: Element, clue: Clue) => boolean): Clue | undefined => {
    let chosen: Clue | undefined;
    const before = candidates;
    for (const clue of clues) {
      if (candidates.length === 0) break;
      const left = before.filter((other) => fits(other, clue));
      if (left.length < candidates.length) [chosen, candidates] = [clue, left];
    }
    return chosen;
  };

  const addRow = ({ element: holder, texts: shown, record }: Scope, always: boolean): void => {
    const tag = holder.localName;
    // Numbers are often ids that the next run will not have.
    const { words = [], numbers = [] } = Object.groupBy(shown, (text) =>
      /\p{L}/u.test(text) && !/\d/.test(text) ? 'words' : 'numbers',
    );
    const ownText = record ? holder.textContent : '';
    const isRecord = (outer: Element): boolean => {
      const node = pageTree.nodeOf(outer);
      return node !== undefined && asRecord(node) !== undefined;
    };
    // Spares most rows of a long list the cost of being told apart. `textContent` leaves out shadow roots.
    const lacks = (other: Element, word: string): boolean =>
      ownText.includes(word) &&
      !closest(other, (outer) => outer.localName === tag && isRecord(outer) && outer.textContent.includes(word));
    const shows = (other: Element, text: string): boolean =>
      contains(holder, other) ||
      (!text.split(' ').some((word) => lacks(other, word)) &&
        scopesOf(other).some(
          (scope) =>
            scope.element.localName === tag &&
            Boolean(scope.record) === Boolean(record) &&
            domTexts(scope.element).includes(text),
        ));
    const texts = new Set(always ? words.slice(0, 1) : []);
    for (let text; (text = best([...words, ...numbers], shows));) texts.add(text);
    if (texts.size > 0) description.row = { tag, texts: [...texts] };
  };

  // A lone row may have company in the next run.
  if (row?.record) addRow(row, isDeclared(row.record.node) && all.length === 0 && own.role !== 'link');
  description.within = best(containers, isWithin);
  const selector = best(selectors, isSelectedBy);
  if (row && !row.record) addRow(row, false);
  // With no name, only a selector says what it is.
  description.selector = selector ?? (own.name || description.row ? undefined : selectors[0]);
  if (candidates.length > 0) {
    const precedes = (other: Element): number =>
      element.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_PRECEDING;
    Object.assign(description, { nth: candidates.filter(precedes).length, of: candidates.length + 1 });
  }
  return { ...description, css: css?.(description.row !== undefined), editor: editorKindOf(element) };
}

function editorKindOf(element: Element): Description['editor'] {
  const field = editorInput(element) ?? element;
  if (!isCodeInput(field)) return undefined;
  return isTerminal(field) ? 'terminal' : 'code';
}
