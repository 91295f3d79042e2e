/** Why an element cannot be seen or clicked, by the same checks that a click makes. */
import type { Diagnosis, Hindrance } from '../core/inspect-api.ts';
import type { Locator, Point, Rect } from '../core/page-api.ts';
import { hasArea, intersect } from '../core/rect.ts';
import { disabledPart } from './disabled.ts';
import { pointing } from './pointing.ts';
import { PageProblem } from './problem.ts';
import { locate } from './query.ts';
import { coverOf, reach, type Reach } from './reach.ts';
import { found, idOf, label, mark } from './refs.ts';
import { closest, contains, elementAt, hasAttribute, matches, parentOf } from './tree.ts';
import { clippersOf, hiddenBy, transparentBy, type Obstacle } from './visibility.ts';

const OVERFLOW = ['overflow-x', 'overflow-y'];
const STACKING = ['position', 'z-index'];

const isPlaced = (element: Element): boolean => getComputedStyle(element).position !== 'static';
const named = (element: Element): string => `${label(element)} [ref=${mark(element)}]`;

export function diagnose(locator: Locator, inner?: { point?: Point }): Diagnosis {
  const element = locate(locator);
  const target = found(element);
  const subject = (culprit: Element): string => {
    if (inner && culprit === element) return `its frame ${named(culprit)}`;
    if (culprit === element) return 'it';
    return `its ${contains(culprit, element) ? 'ancestor' : 'control'} ${named(culprit)}`;
  };
  const hindrances: Hindrance[] = [];
  const blame = (prevents: Hindrance['prevents'], obstacle: Obstacle | undefined): void => {
    if (!obstacle) return;
    const { culprit, properties, reason } = obstacle;
    hindrances.push({ prevents, cause: `${subject(culprit)} ${reason}`, culprit: idOf(culprit), properties });
  };

  const hidden = rootCause(hiddenBy(element));
  blame('seeing', hidden);
  blame('seeing', transparentBy(element));
  blame('clicking', disabledBy(element));
  if (hidden || (inner && !inner.point)) return { ...target, hindrances, scrolled: false };

  const { point, cover, scrolled, forced } = unscrolled(element, () =>
    inner?.point ? reachThrough(target.id, inner.point) : reach(element, [element]),
  );
  if (point && forced) blame('seeing', { culprit: forced, properties: OVERFLOW, reason: 'clips it away' });
  const deaf = point ? undefined : deafBy(element);
  blame('clicking', deaf);
  if (!point && !deaf) {
    if (cover) hindrances.push(coveredBy(cover, element));
    else blame('seeing', outOfView(element));
  }
  return { ...target, hindrances, point, scrolled };
}

/** An element has no size, or is off the page, because of whichever ancestor was shrunk or moved. */
function rootCause(obstacle: Obstacle | undefined): Obstacle | undefined {
  if (!obstacle) return undefined;
  const { culprit, properties, reason } = obstacle;
  const isShrunk = (each: Element): boolean => {
    const { transform, scale } = getComputedStyle(each);
    const { a, b, c, d } = new DOMMatrix(transform);
    return a * d === b * c || scale.split(' ').includes('0');
  };
  const shrunk =
    properties.includes('width') || properties.includes('overflow') ? closest(culprit, isShrunk) : undefined;
  if (shrunk) return { culprit: shrunk, properties: ['transform', 'scale'], reason: 'is scaled to nothing' };
  if (properties.includes('width'))
    return { ...obstacle, properties: [...properties, 'max-width', 'max-height', 'font-size'] };
  if (!properties.includes('left')) return obstacle;
  const isMoved = (each: Element): boolean => {
    const { left, top, transform, translate, marginLeft, marginTop } = getComputedStyle(each);
    const offsets = [left, top, marginLeft, marginTop].some((length) => parseFloat(length) < 0);
    return offsets || transform !== 'none' || translate !== 'none';
  };
  const moved = closest(culprit, (each) => isMoved(each) || getComputedStyle(each).position === 'fixed');
  return { culprit: moved ?? culprit, properties: [...properties, 'position', 'margin-left', 'margin-top'], reason };
}

/** Asking why should leave the page where it was. `forced` is an ancestor that only a script could have scrolled. */
function unscrolled(element: Element, look: () => Reach): Reach & { forced?: Element } {
  const places: [Element, ScrollToOptions][] = [];
  for (let each = parentOf(element); each; each = parentOf(each))
    places.push([each, { left: each.scrollLeft, top: each.scrollTop, behavior: 'instant' }]);
  const result = look();
  if (!result.scrolled) return result;
  const moved = places.filter(([each, { left, top }]) => each.scrollLeft !== left || each.scrollTop !== top);
  for (const [each, place] of moved) each.scrollTo(place);
  const box = element.getBoundingClientRect();
  const hides = ([each]: (typeof places)[number]): boolean => {
    const { overflowX, overflowY } = getComputedStyle(each);
    const { width, height } = intersect(box, each.getBoundingClientRect());
    return (overflowX === 'hidden' && width <= 0) || (overflowY === 'hidden' && height <= 0);
  };
  return { ...result, forced: moved.slice(0, 1).find(hides)?.[0] };
}

function reachThrough(frame: number, inner: Point): Reach {
  try {
    return pointing.aimThrough(frame, inner, '') as Reach;
  } catch (error) {
    if (!(error instanceof PageProblem)) throw error;
    const { x, y } = pointing.rectThrough(frame, { ...inner, width: 0, height: 0 }) as Rect;
    return { scrolled: true, cover: elementAt(x, y) ?? undefined };
  }
}

function disabledBy(element: Element): Obstacle | undefined {
  const part = disabledPart(element);
  if (!part) return undefined;
  const culprit = closest(part, (each) => matches(each, '[disabled],[aria-disabled=true]')) ?? part;
  return { culprit, properties: [], reason: culprit.ariaDisabled === 'true' ? 'has aria-disabled' : 'is disabled' };
}

/** What lets the pointer pass through the element. */
function deafBy(element: Element): Obstacle | undefined {
  const inert = closest(element, (each) => hasAttribute(each, 'inert'));
  if (inert) return { culprit: inert, properties: [], reason: 'is inert' };
  const ignores = (each: Element | null): boolean => each !== null && getComputedStyle(each).pointerEvents === 'none';
  const culprit = ignores(element) && closest(element, (each) => !ignores(parentOf(each)));
  return culprit ? { culprit, properties: ['pointer-events'], reason: 'has pointer-events: none' } : undefined;
}

function coveredBy(hit: Element, element: Element): Hindrance {
  const cover = coverOf(hit, element);
  const prevents = 'clicking';
  if (matches(cover, ':modal'))
    return { prevents, cause: `it is behind the modal ${named(cover)}`, culprit: idOf(cover), properties: [] };
  const pseudo = coveringPseudo(hit, element);
  if (pseudo) {
    const cause = `it is covered by the ::${pseudo} of ${named(hit)}`;
    return { prevents, cause, culprit: idOf(hit), properties: STACKING, pseudo };
  }
  if (contains(hit, element)) {
    const sunk = closest(element, (each) => !contains(each, hit) && Number(getComputedStyle(each).zIndex) < 0);
    const cause = `it lies under its ancestor ${named(hit)}`;
    return { prevents, cause, culprit: idOf(sunk ?? element), properties: [...STACKING, 'clip-path'] };
  }
  const apart: Element[] = [];
  for (let each: Element | null = hit; each && !contains(each, element); each = parentOf(each)) apart.push(each);
  const layer = apart.findLast(isPlaced) ?? apart.at(-1) ?? hit;
  const owner = cover === layer || cover === hit || contains(cover, element) ? '' : `, of ${named(cover)}`;
  const properties = isPlaced(layer) ? STACKING : ['transform', 'margin-top', 'margin-left'];
  return { prevents, cause: `it is covered by ${named(layer)}${owner}`, culprit: idOf(layer), properties };
}

/** A hit on an ancestor, or on something that is elsewhere, is a hit on a layer that it draws. */
function coveringPseudo(hit: Element, element: Element): Hindrance['pseudo'] {
  const overlaps = hasArea(intersect(hit.getBoundingClientRect(), element.getBoundingClientRect()));
  if (overlaps && !contains(hit, element)) return undefined;
  return (['after', 'before'] as const).find((pseudo) => {
    const { content, position } = getComputedStyle(hit, `::${pseudo}`);
    return content !== 'none' && /absolute|fixed/.test(position);
  });
}

function outOfView(element: Element): Obstacle {
  const [clipper] = clippersOf(element).next().value ?? [];
  return clipper
    ? { culprit: clipper, properties: OVERFLOW, reason: 'cannot be scrolled to show it' }
    : {
        culprit: element,
        properties: ['position', 'transform', 'left', 'top'],
        reason: 'cannot be scrolled into view',
      };
}
