/** Why an element cannot be seen or clicked, by the same checks that a click makes. */
import type { Blocker, Diagnosis } from '../../protocol/inspect-api.ts';
import type { InPage, Locator, Point, Rect } from '../../protocol/page-api.ts';
import { hasArea, intersect } from '../../protocol/rect.ts';
import { label } from '../aria/identify.ts';
import { disabledPart } from '../aria/disabled.ts';
import { pointerApi } from '../pointer/aim.ts';
import { message, PageProblem, type Message } from '../rpc/problem.ts';
import { locate } from '../locators/query.ts';
import { coverOf, reach, type Reach } from '../pointer/hit-test.ts';
import { found, idOf, refOf } from '../refs/refs.ts';
import { closest, contains, elementAt, hasAttribute, matches, parentOf } from '../dom/tree.ts';
import { clippersOf } from '../visibility/boxes.ts';
import { explainHidden, unpaintedBy, type Explanation } from '../visibility/explain.ts';
import { hiddenFromPointer, hiddenState } from '../visibility/visibility.ts';

const OVERFLOW = ['overflow-x', 'overflow-y'];
const STACKING = ['position', 'z-index'];

const isPlaced = (element: Element): boolean => getComputedStyle(element).position !== 'static';
const named = (element: Element): Message => message`${label(element)} [ref=${refOf(element)}]`;

export function diagnose(locator: Locator, inner?: { point?: Point }): InPage<Diagnosis> {
  const element = locate(locator);
  const target = found(element);
  const subject = (culprit: Element): Message => {
    if (culprit === element) return inner ? message`its frame ${named(culprit)}` : 'it';
    return message`its ${contains(culprit, element) ? 'ancestor' : 'control'} ${named(culprit)}`;
  };
  const blockers: InPage<Blocker>[] = [];
  const blame = (prevents: Blocker['prevents'], explanation: Explanation | undefined): void => {
    if (!explanation) return;
    const { culprit, properties, clause } = explanation;
    blockers.push({ prevents, cause: message`${subject(culprit)} ${clause}`, culprit: idOf(culprit), properties });
  };

  const hidden = hiddenState(element);
  blame('seeing', hidden && explainHidden(element, hidden));
  blame('clicking', disabledBy(element));
  if (hiddenFromPointer(element) || (inner && !inner.point)) return { ...target, blockers, scrolled: false };

  const { point, cover, scrolled, forced } = unscrolled(element, () =>
    inner?.point ? reachThrough(target.id, inner.point) : reach(element, [element]),
  );
  if (point && forced) blame('seeing', { culprit: forced, properties: OVERFLOW, clause: 'clips it away' });
  const pointerBlocker = point ? undefined : pointerEventsBlockedBy(element);
  const isCovered = cover !== undefined && !contains(cover, element);
  const unpainted = unpaintedBy(element, point !== undefined || pointerBlocker !== undefined || isCovered);
  blame('seeing', unpainted);
  blame('clicking', pointerBlocker);
  if (!point && !pointerBlocker && !unpainted) {
    if (cover) blockers.push(coveredBy(cover, element));
    else blame('seeing', outOfView(element));
  }
  return { ...target, blockers, point, scrolled };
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
    return pointerApi.aimThrough(frame, inner, '') as Reach;
  } catch (error) {
    if (!(error instanceof PageProblem)) throw error;
    const { x, y } = pointerApi.rectThrough(frame, { ...inner, width: 0, height: 0 }) as Rect;
    return { scrolled: true, cover: elementAt(x, y) ?? undefined };
  }
}

function disabledBy(element: Element): Explanation | undefined {
  const part = disabledPart(element);
  if (!part) return undefined;
  const culprit = closest(part, (each) => matches(each, '[disabled],[aria-disabled=true]')) ?? part;
  return { culprit, properties: [], clause: culprit.ariaDisabled === 'true' ? 'has aria-disabled' : 'is disabled' };
}

/** What lets the pointer pass through the element. */
function pointerEventsBlockedBy(element: Element): Explanation | undefined {
  const inert = closest(element, (each) => hasAttribute(each, 'inert'));
  if (inert) return { culprit: inert, properties: [], clause: 'is inert' };
  const ignores = (each: Element | null): boolean => each !== null && getComputedStyle(each).pointerEvents === 'none';
  const culprit = ignores(element) && closest(element, (each) => !ignores(parentOf(each)));
  return culprit ? { culprit, properties: ['pointer-events'], clause: 'has pointer-events: none' } : undefined;
}

function coveredBy(hit: Element, element: Element): InPage<Blocker> {
  const cover = coverOf(hit, element);
  const prevents = 'clicking';
  if (matches(cover, ':modal'))
    return { prevents, cause: message`it is behind the modal ${named(cover)}`, culprit: idOf(cover), properties: [] };
  const pseudo = coveringPseudo(hit, element);
  if (pseudo) {
    const cause = message`it is covered by the ::${pseudo} of ${named(hit)}`;
    return { prevents, cause, culprit: idOf(hit), properties: STACKING, pseudo };
  }
  if (contains(hit, element)) {
    const sunk = closest(element, (each) => !contains(each, hit) && Number(getComputedStyle(each).zIndex) < 0);
    const cause = message`it lies under its ancestor ${named(hit)}`;
    return { prevents, cause, culprit: idOf(sunk ?? element), properties: [...STACKING, 'clip-path'] };
  }
  const apart: Element[] = [];
  for (let each: Element | null = hit; each && !contains(each, element); each = parentOf(each)) apart.push(each);
  const layer = apart.findLast(isPlaced) ?? apart.at(-1) ?? hit;
  const owner = cover === layer || cover === hit || contains(cover, element) ? '' : message`, of ${named(cover)}`;
  const properties = isPlaced(layer) ? STACKING : ['transform', 'margin-top', 'margin-left'];
  return { prevents, cause: message`it is covered by ${named(layer)}${owner}`, culprit: idOf(layer), properties };
}

/** A hit on an ancestor, or on something that is elsewhere, is a hit on a layer that it draws. */
function coveringPseudo(hit: Element, element: Element): Blocker['pseudo'] {
  const overlaps = hasArea(intersect(hit.getBoundingClientRect(), element.getBoundingClientRect()));
  if (overlaps && !contains(hit, element)) return undefined;
  return (['after', 'before'] as const).find((pseudo) => {
    const { content, position } = getComputedStyle(hit, `::${pseudo}`);
    return content !== 'none' && /absolute|fixed/.test(position);
  });
}

function outOfView(element: Element): Explanation {
  const [clipper] = clippersOf(element);
  return clipper
    ? { culprit: clipper, properties: OVERFLOW, clause: 'cannot be scrolled to show it' }
    : {
        culprit: element,
        properties: ['position', 'transform', 'left', 'top'],
        clause: 'cannot be scrolled into view',
      };
}
