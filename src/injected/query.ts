/** The one resolver from a locator to elements, shared by every command. */
import type { Locator } from '../core/page-api.ts';
import { TEST_IDS, type Query } from '../core/target.ts';
import { oneLine } from '../core/text.ts';
import { selectAll } from './css.ts';
import { findDescribed, isShown } from './described.ts';
import { describe } from './describing.ts';
import { clickables, identify } from './identity.ts';
import { model } from './model.ts';
import { fail, failForNow } from './problem.ts';
import { labelWithRef, pinned } from './refs.ts';
import { labelsOf } from './names.ts';
import { controlAround, roleOf, selectorFor } from './roles.ts';
import { allRoots } from './roots.ts';
import { builtIn, closest, elementAt, enclosing, focusedElement } from './tree.ts';
import { hiddenBy, OFF_THE_PAGE } from './visibility.ts';

const MOST_LISTED = 10;
const LABELLED =
  'input:not([type=hidden]),select,textarea,[contenteditable],[aria-label],[aria-labelledby],[role=textbox]';
const WITHIN_WORD = /^(\p{LC}\p{Ll}|\p{Lu}{2}|\d{2})$/u;
const WITHIN_NUMBER = /^\d{2}$/;
const DENIAL = /(?:\b(?:not|cannot|never|failed to|unable to)|n['’]t)(?: yet)?(?: be| been)? $/i;
const LONGEST_DENIAL = 24;
const NO_TEXT = /^(script|style|noscript|template|head|title|textarea)$/;

/** The one element that the locator means. */
export function locate(locator: Locator): Element {
  const element = locator.by === 'id' ? pinned(locator.id) : onlyMatch(locator);
  if (locator.describe !== undefined) describe(element, locator, locator.describe);
  return element;
}

function onlyMatch(locator: Query & { nth?: number }): Element {
  // The model knows the rendered shadow roots, which spares a look at every element.
  if (model.isBuilt && locator.by !== 'focus') model.update();
  const known = model.isBuilt
    ? bestMatches(
        locator,
        [document, ...model.roots].filter((root) => root.isConnected),
      )
    : [];
  const matches = known.length > 0 ? known : bestMatches(locator, allRoots());
  if (matches.length === 0) failForNow('not-found', 'nothing matches');
  if (locator.nth !== undefined) {
    return (
      matches[locator.nth] ??
      failForNow('no-such-match', `--nth ${locator.nth} counts from 0, and there are ${matches.length} matches`)
    );
  }
  if (matches.length === 1) return matches[0] as Element;
  const onPage =
    locator.by === 'css' || matches.length > MOST_LISTED ? [] : matches.filter((each) => !isOffThePage(each));
  if (onPage.length === 1) return onPage[0] as Element;
  const [control, ...rivals] = locator.by === 'text' ? onPage.filter((each) => !isPlainHeading(each)) : [];
  if (control && rivals.length === 0 && controlAround(control)) return control;
  const listed = matches
    .slice(0, MOST_LISTED)
    .map((match, index) => `\n  ${index}: ${labelWithRef(match)}${isShown(match) ? '' : ' (hidden)'}`);
  const rest = matches.length > MOST_LISTED ? `\n  and ${matches.length - MOST_LISTED} more` : '';
  return fail(
    'ambiguous',
    `${matches.length} elements match:${listed.join('')}${rest}`,
    'use one of these refs, or add --nth N',
  );
}

/** As a link in a shut drawer is, or a field that is a trap for robots. */
function isOffThePage(element: Element): boolean {
  return [element, ...labelsOf(element)].every((each) => hiddenBy(each)?.reason === OFF_THE_PAGE);
}

/** As the "Sign in" over a form with a "Sign in" button is. */
function isPlainHeading(element: Element): boolean {
  if (!enclosing(element, 'h1,h2,h3,h4,h5,h6,legend') || controlAround(element)) return false;
  return !closest(element, (each) => clickables.has(each)) && getComputedStyle(element).cursor !== 'pointer';
}

/** All that the locator finds. Unlike a target, a search keeps the looser matches beside the exact ones. */
export function locateAll(locator: Locator, loose = false): Element[] {
  if (locator.by === 'id') return [locate(locator)];
  const matches = loose ? tiersOf(locator, allRoots(), true).flat() : bestMatches(locator, allRoots());
  return locator.nth === undefined ? matches : matches.slice(locator.nth, locator.nth + 1);
}

function bestMatches(query: Query, roots: ParentNode[]): Element[] {
  return tiersOf(query, roots).find((tier) => tier.length > 0) ?? [];
}

/** Matches, the closest kind first. */
function tiersOf(query: Query, roots: ParentNode[], loose = false): Element[][] {
  const all = (selector: string): Element[] => roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  switch (query.by) {
    case 'css':
      return [selectAll(query.value, roots)];
    case 'description':
      return [findDescribed(query.description, roots)];
    case 'xpath':
      return [byXPath(query.value)];
    case 'testid':
      return TEST_IDS.map((attribute) => all(`[${attribute}="${CSS.escape(query.value)}"]`));
    case 'point':
    case 'focus':
      return [
        [query.by === 'point' ? elementAt(query.x, query.y) : focusedElement()].filter((element) => element !== null),
      ];
    case 'placeholder':
      return ranked(
        all('[placeholder],[aria-placeholder]'),
        query.value,
        loose,
        (field) => field.getAttribute('placeholder') ?? field.ariaPlaceholder ?? '',
      );
    case 'label':
      return ranked(all(LABELLED), query.value, loose, (field) => identify(field).name);
    case 'text': {
      const pattern = textPattern(query.value);
      const holders = [
        ...roots.flatMap((root) => smallestHolders(root, pattern)),
        ...all('input:is([type=button],[type=submit],[type=reset])'),
      ];
      return ranked(holders, query.value, loose, (holder) =>
        holder instanceof HTMLInputElement ? holder.value : textWithin(holder),
      );
    }
    case 'role': {
      const role = query.value === 'image' ? 'img' : query.value;
      const holders = all(selectorFor(role)).filter(
        (each) => (roleOf(each) || (clickables.has(each) && 'clickable')) === role,
      );
      return ranked(holders, query.name ?? '', loose, (holder) => (query.name ? identify(holder).name : ''));
    }
  }
}

/** Exact, then in any case, then as a part. What is hidden counts only when nothing shown matches. */
function ranked(
  elements: Element[],
  wanted: string,
  loose: boolean,
  textOf: (element: Element) => string,
): Element[][] {
  const exact = oneLine(wanted);
  const lower = exact.toLowerCase();
  const pattern = textPattern(exact);
  const tiers: Element[][] = [[], [], [], [], [], []];
  for (const element of elements) {
    const text = oneLine(textOf(element));
    const bare = text.replace(/[\s*:]+$/, '');
    const rank = [
      text === exact || bare === exact,
      bare.toLowerCase() === lower,
      text.toLowerCase().includes(lower) && (loose || hasPhrase(text, pattern)),
    ].indexOf(true);
    if (rank >= 0) tiers[rank + (isShown(element) ? 0 : 3)]?.push(element);
  }
  const shown = tiers.slice(0, 3);
  return shown.some((tier) => tier.length > 0) ? shown : tiers;
}

/**
 * `Saved` is no part of `Unsaved` or of `Not saved`, nor `Order 1` of `Order 12`.
 * Scripts without case have no spaces to go by.
 */
export function hasPhrase(text: string, pattern: RegExp): boolean {
  const around = (index: number): string => text.charAt(index - 1) + text.charAt(index);
  const isDenied = (index: number): boolean => DENIAL.test(text.slice(Math.max(0, index - LONGEST_DENIAL), index));
  return text
    .matchAll(new RegExp(pattern, 'gi'))
    .some(
      ({ index, 0: match }) =>
        !WITHIN_WORD.test(around(index)) && !WITHIN_NUMBER.test(around(index + match.length)) && !isDenied(index),
    );
}

export function textPattern(text: string): RegExp {
  const words = oneLine(text).split(' ');
  return new RegExp(words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('\\s*'), 'i');
}

function textWithin(holder: Element): string {
  return (
    (holder instanceof HTMLElement && holder.innerText) || holder.textContent || (holder.shadowRoot?.textContent ?? '')
  );
}

/** The innermost elements whose text has the pattern. */
export function smallestHolders(parent: ParentNode, pattern: RegExp, found: Element[] = []): Element[] {
  let inChild = false;
  let inOwnText = false;
  for (let node = builtIn.firstChild(parent); node; node = builtIn.nextSibling(node)) {
    if (!pattern.test(builtIn.textContent(node) ?? '')) continue;
    inOwnText ||= node instanceof Text;
    if (!(node instanceof Element)) continue;
    inChild = true;
    if (!NO_TEXT.test(node.localName)) smallestHolders(node, pattern, found);
  }
  if (parent instanceof Element && (inOwnText || !inChild)) found.push(parent);
  else if (parent instanceof ShadowRoot && inOwnText) found.push(parent.host);
  return found;
}

function byXPath(path: string): Element[] {
  try {
    const result = document.evaluate(path, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    const nodes = Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index));
    return nodes.filter((node) => node instanceof Element);
  } catch {
    return fail('usage', `"${path}" is not an XPath to elements`);
  }
}
