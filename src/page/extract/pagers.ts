/** Signs, in any language, that a list goes on beyond its page. */
import type { ListContent } from '../../protocol/extract-api.ts';
import type { InPage } from '../../protocol/page-api.ts';
import { disabledPart } from '../aria/disabled.ts';
import { allRoots } from '../dom/roots.ts';
import { contains, matches } from '../dom/tree.ts';
import { clickables } from '../aria/identify.ts';
import { labelWithRef } from '../refs/refs.ts';
import { isVisible } from '../visibility/visibility.ts';

/** In px. */
const NEAR = 150;
const MAX_NAMED = 4;
const CONTROLS =
  'a,button,select,input[type=button],input[type=submit],[role=button],[role=link],[onclick],[tabindex="0"]';

/** It has the page's own address, with one number raised by one, or with a 2 added. */
function leadsOn(element: Element): boolean {
  if (!(element instanceof HTMLAnchorElement) || element.origin !== location.origin) return false;
  if (element.relList.contains('next')) return true;
  const partsOf = (url: string): string[] => url.split(/[/?&=#]/).filter(Boolean);
  const [here, there] = [partsOf(location.href), partsOf(element.href)];
  const added = there.filter((part) => !here.includes(part));
  const dropped = here.filter((part) => !there.includes(part));
  const isRaised = (part: string): boolean =>
    dropped.length === 0 ? part === '2' : dropped.includes(String(Number(part) - 1));
  const keepsPath = element.pathname.startsWith(location.pathname.replace(/\d+\/?$/, ''));
  return keepsPath && added.length <= 2 && added.some(isRaised);
}

export function pagersOf(
  root: Element,
  rows: Element[],
): InPage<Pick<ListContent, 'pagers' | 'hasControls' | 'linksOn'>> {
  const box = root.getBoundingClientRect();
  const bottom = Math.min(box.bottom, rows.at(-1)?.getBoundingClientRect().bottom ?? box.bottom);
  const inRows = new Set(rows);
  const isBeside = (element: Element): boolean => {
    const { top, left, right, bottom: end } = element.getBoundingClientRect();
    return top < box.bottom + NEAR && end > box.top - NEAR && left < box.right + NEAR && right > box.left - NEAR;
  };
  const isOutside = (element: Element): boolean => {
    for (let each: Element | null = element; each; each = each.parentElement) if (inRows.has(each)) return false;
    return !contains(element, root) && !matches(element, 'th *,[role=columnheader] *');
  };
  const controls = allRoots()
    .flatMap((each) => [...each.querySelectorAll('*')])
    .filter((each) => (matches(each, CONTROLS) || clickables.has(each)) && isOutside(each))
    .filter((each) => (leadsOn(each) || isBeside(each)) && isVisible(each) && !disabledPart(each));
  const links = controls.filter(leadsOn);
  const below = controls.filter(
    (each) => each.getBoundingClientRect().top >= bottom - 1 && !matches(each, 'select,a[href]:not([href="#"])'),
  );
  const pagers = (links.length > 0 ? links : below).slice(-MAX_NAMED).map(labelWithRef);
  return { pagers, hasControls: controls.length > 0, linksOn: links.length > 0 };
}
