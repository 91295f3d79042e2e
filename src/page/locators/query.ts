/** The one resolver from a locator to elements, shared by every command. */
import type { Locator } from '../../protocol/page-api.ts';
import { followChain } from './chain.ts';
import { search } from './search.ts';
import type { Query } from '../../protocol/target.ts';
import { clickables } from '../aria/identify.ts';
import { labelsOf } from '../aria/names.ts';
import { fail, failForNow, message } from '../rpc/problem.ts';
import { describe } from '../refs/describe.ts';
import { findDescribed, isShown } from '../refs/find-described.ts';
import { labelWithRef, resolveRef } from '../refs/refs.ts';
import { controlAround } from '../aria/roles.ts';
import { allRoots } from '../dom/roots.ts';
import { pageTree } from '../snapshot/page-tree.ts';
import { closest, elementAt, enclosing, focusedElement } from '../dom/tree.ts';
import { hiddenState } from '../visibility/visibility.ts';

const MAX_LISTED = 10;

/** The one element that the locator means. */
export function locate(locator: Locator): Element {
  const element = locator.by === 'id' ? resolveRef(locator.id) : onlyMatch(locator);
  if (locator.describe !== undefined) describe(element, locator, locator.describe);
  return element;
}

function onlyMatch(locator: Query & { nth?: number }): Element {
  // The tree knows the rendered shadow roots, which spares a look at every element.
  if (pageTree.isBuilt && locator.by !== 'focus') pageTree.update();
  const known = pageTree.isBuilt && locator.by !== 'chain' ? bestMatches(locator, pageTree.roots) : [];
  const matches = known.length > 0 ? known : bestMatches(locator, allRoots());
  if (matches.length === 0) failForNow('not-found', 'nothing matches');
  if (locator.nth !== undefined) {
    return (
      matches[locator.nth] ??
      failForNow('no-such-match', `--nth ${locator.nth} counts from 0, and there are ${matches.length} matches`)
    );
  }
  if (matches.length === 1) return matches[0] as Element;
  const isStrict = locator.by === 'chain' && locator.strict;
  const onPage =
    locator.by === 'css' || isStrict || matches.length > MAX_LISTED
      ? []
      : matches.filter((each) => !isOffThePage(each));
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
  switch (query.by) {
    case 'description':
      return [findDescribed(query.description, roots)];
    case 'point':
    case 'focus':
      return [
        [query.by === 'point' ? elementAt(query.x, query.y) : focusedElement()].filter((element) => element !== null),
      ];
    case 'chain': {
      const scopes = query.root === undefined ? undefined : [resolveRef(query.root)];
      return [followChain(query.parts, { roots, scopes, strict: query.strict })];
    }
    default:
      return search(query, { roots, loose });
  }
}
