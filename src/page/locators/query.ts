/** The one resolver from a locator to elements, shared by every command. */
import type { Locator } from '../../protocol/page-api.ts';
import type { Purpose } from '../../protocol/target.ts';
import { controlAround } from '../aria/roles.ts';
import { allRoots } from '../dom/roots.ts';
import { contains, elementAt, focusedElement } from '../dom/tree.ts';
import { describe } from '../refs/describe.ts';
import { findDescribed, isShown } from '../refs/find-described.ts';
import { resolveRef } from '../refs/refs.ts';
import { fail, failForNow, message } from '../rpc/problem.ts';
import { pageTree } from '../snapshot/page-tree.ts';
import { isVisible } from '../visibility/visibility.ts';
import { asSelector, isLandmark, isWrittenAsCss } from './bare.ts';
import { listed } from './candidates.ts';
import { followChain } from './chain.ts';
import { doTheSame, isInFront, isOffThePage, isPlainHeading, namesItsRecord, openModal } from './preference.ts';
import type { Area } from './ranking.ts';
import { search } from './search.ts';
import { isForFields, isUsable } from './usable.ts';
import { nearText } from './within.ts';

/** With more matches than this, none is looked at to see whether it is off the page. */
const MAX_WEIGHED = 10;

/** The one element that the locator means. */
export function locate(locator: Locator): Element {
  const element = locator.by === 'id' && !locator.within ? resolveRef(locator.id) : onlyMatch(locator);
  if (locator.describe !== undefined) describe(element, locator, locator.describe);
  return element;
}

function onlyMatch(locator: Locator): Element {
  const { nth, purpose = 'read' } = locator;
  // The tree knows the rendered shadow roots, which spares a look at every element.
  if (pageTree.isBuilt && locator.by !== 'focus') pageTree.update();
  const tiersIn = (roots: ParentNode[]): Element[][] => tiersOf(locator, { roots, purpose });
  const known = pageTree.isBuilt && locator.by !== 'chain' ? tiersIn(pageTree.roots) : [];
  const tiers = known.length > 0 ? known : tiersIn(allRoots());
  const [best] = tiers;
  if (!best) return failForNow('not-found', 'nothing matches');

  // Playwright's own forms and a flow's descriptions leave nothing to choose.
  const isLiteral = (locator.by === 'chain' && locator.strict) || locator.by === 'description';
  const modal = isLiteral || tiers.flat().length === 1 ? undefined : openModal(pageTree.roots);
  // A dialog's prose does not stand in for a control behind it.
  const wins = (each: Element): boolean =>
    modal !== undefined &&
    isShown(each) &&
    isInFront(each, modal) &&
    (best.includes(each) || isUsable(controlAround(each) ?? each, 'click'));
  const matches = tiers.find((tier) => tier.some(wins)) ?? best;
  if (nth !== undefined) {
    const cause = `--nth ${nth} counts from 0, and there are ${matches.length} matches:`;
    return matches[nth] ?? failForNow('no-such-match', message`${cause}${listed(matches, undefined, matches)}`);
  }
  const left = isLiteral ? matches : preferred(matches.some(wins) ? matches.filter(wins) : matches, locator, purpose);
  if (left.length === 1) return left[0] as Element;
  return fail(
    'ambiguous',
    message`${left.length} elements match:${listed(left, undefined, matches)}`,
    'use one of these refs, or add --in <text of its record> or --nth N',
  );
}

function preferred(matches: Element[], locator: Locator, purpose: Purpose): Element[] {
  if (matches.length === 1) return matches;
  let left = matches;
  const prefer = (test: (element: Element) => boolean): void => {
    if (left.length > 1 && left.some(test)) left = left.filter(test);
  };
  const last = locator.by === 'chain' ? locator.parts.at(-1) : locator;
  if (last?.by === 'bare' && isLandmark(last.value)) prefer(isVisible);
  else if (last?.by !== 'css' && !(last?.by === 'bare' && isSelector(last.value))) {
    if (isForFields(purpose) && last?.by === 'label') prefer((each) => isUsable(each, purpose));
    if (left.length <= MAX_WEIGHED) prefer((each) => !isOffThePage(each));
    // A clickable row and the text in it are one thing to click.
    if (left.length <= MAX_WEIGHED && purpose === 'click')
      prefer((outer) => !left.some((each) => each !== outer && contains(outer, each)));
    if (purpose === 'click' && left.length <= MAX_WEIGHED && left.filter(namesItsRecord).length === 1)
      prefer(namesItsRecord);
    const [control, other] = last?.by === 'text' ? left.filter((each) => !isPlainHeading(each)) : [];
    if (control && !other && controlAround(control)) return [control];
  }
  if (left.length === 1 || !doTheSame(left, purpose)) return left;
  prefer(isVisible);
  return left.slice(0, 1);
}

const isSelector = (word: string): boolean => isWrittenAsCss(word) && asSelector(word, [document]) !== undefined;

/** All that the locator finds. Unlike a target, a search keeps the looser matches beside the exact ones. */
export function locateAll(locator: Locator, loose = false): Element[] {
  if (locator.by === 'id' && !locator.within) return [locate(locator)];
  const tiers = tiersOf(locator, { roots: allRoots(), loose, purpose: locator.purpose });
  const all = loose ? tiers.flat() : (tiers[0] ?? []);
  const matches = loose && locator.by !== 'testid' && all.some(isShown) ? all.filter(isShown) : all;
  return locator.nth === undefined ? matches : matches.slice(locator.nth, locator.nth + 1);
}

/** Matches, the closest kind first. No tier is empty. */
function tiersOf(locator: Locator, area: Area): Element[][] {
  const narrow = locator.within && narrowing(locator.within, area.roots);
  if (locator.by === 'chain') {
    const { root, from } = locator;
    const scopes = root === undefined ? from && findDescribed(from, area.roots) : [resolveRef(root)];
    return [followChain(locator.parts, { ...area, scopes, strict: locator.strict }, narrow)].filter(hasAny);
  }
  const tiers = searchFor(locator, area).filter(hasAny);
  return narrow ? tiers.map(narrow).filter(hasAny) : tiers;
}

const hasAny = (tier: Element[]): boolean => tier.length > 0;

function searchFor(locator: Exclude<Locator, { by: 'chain' }>, area: Area): Element[][] {
  switch (locator.by) {
    case 'id':
      return [[resolveRef(locator.id)]];
    case 'description':
      return [findDescribed(locator.description, area.roots)];
    case 'point':
    case 'focus': {
      const element = locator.by === 'point' ? elementAt(locator.x, locator.y) : focusedElement();
      return element ? [[element]] : [];
    }
    default:
      return search(locator, area);
  }
}

/** What `--in` does to some matches. A bare word is text, unless it is written as a selector and finds something. */
function narrowing(within: Locator, roots: ParentNode[]): (elements: Element[]) => Element[] {
  const isBare = within.by === 'bare';
  const scopes = isBare ? (isWrittenAsCss(within.value) && asSelector(within.value, roots)) || [] : locateAll(within);
  if (isBare && !scopes.some(isShown)) return nearText(within.value, roots);
  return (elements) => elements.filter((each) => scopes.some((scope) => contains(scope, each)));
}
