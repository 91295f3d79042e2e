/** What makes a page wider than its screen. */
import type { InspectApi } from '../../protocol/inspect-api.ts';
import type { Implementation } from '../../protocol/page-api.ts';
import { builtIn, parentOf, shadowOf } from '../dom/tree.ts';
import { found, idOf } from '../refs/refs.ts';

const MAX_CULPRITS = 3;
const MAX_LEVELS = 200;

interface Sticking {
  element: Element;
  /** How far its box, and how far its content, reach from where the page's lines begin. */
  box: number;
  content: number;
}

export const overflow: Implementation<InspectApi>['overflow'] = () => {
  const { clientWidth: screen, clientHeight, scrollWidth } = document.scrollingElement ?? document.documentElement;
  if (scrollWidth <= screen) return undefined;
  const isRtl = getComputedStyle(document.body ?? document.documentElement).direction === 'rtl';

  function measure(element: Element): Sticking[] {
    const { position, display, overflowX } = getComputedStyle(element);
    if (position === 'fixed' || display === 'none') return [];
    if (display === 'contents') return inside(element);
    const { left, right, width } = element.getBoundingClientRect();
    const start = isRtl ? screen - right - scrollX : left + scrollX;
    // The body's overflow is the viewport's.
    const spills = overflowX === 'visible' || element === document.body;
    const box = start + width;
    const content = spills ? start + element.scrollWidth : box;
    return Math.max(box, content) >= screen + 1 ? [{ element, box, content }] : [];
  }

  const inside = (parent: Element): Sticking[] =>
    [...builtIn.children(parent), ...(shadowOf(parent)?.children ?? [])].flatMap(measure);
  const reach = ({ box, content }: Sticking): number => Math.max(box, content);
  const farthest = (all: Sticking[]): Sticking[] => all.toSorted((a, b) => reach(b) - reach(a)).slice(0, MAX_CULPRITS);

  /** A box that sticks out may only have been stretched, so one in it that sets its own width comes first. */
  function blame(each: Sticking, level: number): Sticking[] {
    const sticksOut = each.box >= screen + 1;
    if (level > MAX_LEVELS || (sticksOut && setsWidth(each.element))) return [each];
    const inner = farthest(inside(each.element)).flatMap((child) => blame(child, level + 1));
    const blamed = sticksOut ? inner.filter(({ element }) => setsWidth(element)) : inner;
    return blamed.length > 0 ? blamed : [each];
  }

  const culprits = farthest(inside(document.documentElement).flatMap((each) => blame(each, 0)));
  return {
    // A phone zooms out to fit the page, and its window grows with that.
    screen: { width: screen, height: clientHeight },
    isZoomedOut: innerWidth >= scrollWidth - 1,
    culprits: culprits.map((each) => ({
      ...found(each.element),
      parent: idOf(parentOf(each.element) ?? each.element),
      reach: Math.round(reach(each)),
      isContent: each.box < screen + 1,
    })),
  };
};

function setsWidth(element: Element): boolean {
  const style = element.computedStyleMap();
  const isFixed = (name: string): boolean => /^[1-9][\d.]*px$/.test(String(style.get(name)));
  return element instanceof HTMLImageElement || isFixed('width') || isFixed('min-width');
}
