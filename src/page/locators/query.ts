/** The one resolver from a locator to elements, shared by every command. */
import type { Locator } from '../../protocol/page-api.ts';
import { TEST_IDS, type Query } from '../../protocol/target.ts';
import { oneLine } from '../../base/text.ts';
import { clickables, identify } from '../aria/identify.ts';
import { selectAll } from './css.ts';
import { labelsOf } from '../aria/names.ts';
import { fail, failForNow, message } from '../rpc/problem.ts';
import { describe } from '../refs/describe.ts';
import { findDescribed, isShown } from '../refs/find-described.ts';
import { labelWithRef, resolveRef } from '../refs/refs.ts';
import { controlAround, roleOf, selectorFor } from '../aria/roles.ts';
import { allRoots } from '../dom/roots.ts';
import { pageTree } from '../snapshot/page-tree.ts';
import { builtIn, closest, elementAt, enclosing, focusedElement } from '../dom/tree.ts';
import { hiddenState } from '../visibility/visibility.ts';

const MAX_LISTED = 10;
const LABELLED =
  'input:not([type=hidden]),select,textarea,[contenteditable],[aria-label],[aria-labelledby],[role=textbox]';
const WITHIN_WORD = /^(\p{LC}\p{Ll}|\p{Lu}{2}|\d{2})$/u;
const WITHIN_NUMBER = /^\d{2}$/;
const ENDS_WORD = /[\p{L}\p{N}] ?$/u;
const NO_TEXT = /^(script|style|noscript|template|head|title|textarea)$/;

/** The one element that the locator means. */
export function locate(locator: Locator): Element {
  const element = locator.by === 'id' ? resolveRef(locator.id) : onlyMatch(locator);
  if (locator.describe !== undefined) describe(element, locator, locator.describe);
  return element;
}

function onlyMatch(locator: Query & { nth?: number }): Element {
  // The tree knows the rendered shadow roots, which spares a look at every element.
  if (pageTree.isBuilt && locator.by !== 'focus') pageTree.update();
  const known = pageTree.isBuilt ? bestMatches(locator, pageTree.roots) : [];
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
    locator.by === 'css' || matches.length > MAX_LISTED ? [] : matches.filter((each) => !isOffThePage(each));
  if (onPage.length === 1) return onPage[0] as Element;
  const [control, ...alternatives] = locator.by === 'text' ? onPage.filter((each) => !isPlainHeading(each)) : [];
  if (control && alternatives.length === 0 && controlAround(control)) return control;
  const listed = matches
    .slice(0, MAX_LISTED)
    .map((match, index) => message`\n  ${index}: ${labelWithRef(match)}${isShown(match) ? '' : ' (hidden)'}`);
  const rest = matches.length > MAX_LISTED ? `\n  and ${matches.length - MAX_LISTED} more` : '';
  return fail(
    'ambiguous',
    message`${matches.length} elements match:${listed}${rest}`,
    'use one of these refs, or add --nth N',
  );
}

/** As a link in a shut drawer is, or a field that is a trap for robots. */
function isOffThePage(element: Element): boolean {
  return [element, ...labelsOf(element)].every((each) => hiddenState(each)?.reason === 'off-page');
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
  const tiers: Element[][] = [[], [], [], [], [], []];
  for (const element of elements) {
    const text = oneLine(textOf(element));
    const bare = text.replace(/[\s*:]+$/, '');
    const rank = [
      text === exact || bare === exact,
      bare.toLowerCase() === lower,
      text.toLowerCase().includes(lower) && (loose || hasPhrase(text, exact)),
    ].indexOf(true);
    if (rank >= 0) tiers[rank + (isShown(element) ? 0 : 3)]?.push(element);
  }
  const shown = tiers.slice(0, 3);
  return shown.some((tier) => tier.length > 0) ? shown : tiers;
}

/**
 * `Saved` is no part of `Unsaved`, nor `Order 1` of `Order 12`. Scripts without case have no spaces to go by.
 * A capital says that the phrase begins there, so `Saved` is no part of `Not saved` either.
 */
export function hasPhrase(text: string, phrase: string): boolean {
  const around = (index: number): string => text.charAt(index - 1) + text.charAt(index);
  const startsLater = (index: number): boolean =>
    /^\p{Lu}\P{Lu}/u.test(phrase) &&
    /\p{Ll}/u.test(text.charAt(index)) &&
    ENDS_WORD.test(text.slice(Math.max(0, index - 2), index));
  return text
    .matchAll(new RegExp(textPattern(phrase), 'gi'))
    .some(
      ({ index, 0: match }) =>
        !WITHIN_WORD.test(around(index)) && !WITHIN_NUMBER.test(around(index + match.length)) && !startsLater(index),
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
