/** Drags, of the browser's own kind and of the kind that a page works out from pointer events. */
import { Mouse } from '../../browser/input/mouse.ts';
import { PagehandError, usageError } from '../../base/errors.ts';
import type { ElementInfo, Point } from '../../protocol/page-api.ts';
import type { Place, Side } from '../../protocol/pointer-api.ts';
import type { Target } from '../../protocol/target.ts';
import { elementText, pin, pointInTab } from '../../browser/frames/element.ts';
import { failAfter, tryCall, type Acted, type ReadBack } from './outcome.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';
import { aim, confirm } from './pointer.ts';

/** Pages begin a drag only after the pointer has gone some pixels. */
const FIRST_MOVES = [4, 8, 14];
const STEP_PX = 40;
const STEPS = { min: 3, max: 8 };
/** Libraries look under the pointer on a timer, so it lingers for up to this many rounds before it lets go. */
const MAX_LINGER_ROUNDS = 3;

export function parsePlace(word: string | undefined): Place | undefined {
  if (word === undefined || word === 'before' || word === 'after') return word;
  const [, x, y] = /^(\d+(?:\.\d+)?), ?(\d+(?:\.\d+)?)$/.exec(word) ?? [];
  if (x && y) return { x: Number(x), y: Number(y) };
  throw usageError(`--to is before, after or x,y, not "${word}"`, 'pagehand drag e4 e9 --to after');
}

export async function drag(
  page: TabScope,
  from: Target,
  to: Target,
  place?: Place,
): Promise<ReadBack<Acted & { to: ElementInfo }>> {
  const { tab, task } = page;
  const mouse = tab.use(Mouse);
  const atEnd = page.with({ in: undefined, nth: undefined });
  const end = await atEnd.onTarget(to, async (document, locator) =>
    pin(document, await document.call('locate', [locator], task)),
  );
  // A place that is not on it is refused before anything is pressed.
  if (place) await end.document.call('pointAt', [end.id, place], task);
  const start = await page.actOn(from, async (document, locator) => {
    const aimed = await aim(page, document, locator, 'drag');
    const watchers = [...new Set([end.document, document])];
    await Promise.all(
      watchers.map((each) => each.call('watchDrag', [each === end.document ? end.id : undefined], task)),
    );
    await Promise.all([mouse.move(aimed.point, task), mouse.down('left', task)]);
    if (aimed.element.role === 'iframe') return { ...aimed, document, watchers };
    await confirm(page, document, aimed.element).catch((error: unknown) => {
      mouse.abandon();
      throw error;
    });
    return { ...aimed, document, watchers };
  });

  /** Aimed at only once the drag has begun, since a drop zone may show or move then. */
  const approach = async (): Promise<ElementInfo> => {
    const aimed = await atEnd
      .onTarget(to.by === 'point' ? to : end, (document, locator) => aim(page, document, locator, 'drop'))
      .catch(failAfter(`${elementText(start.element)} was pressed and let go where it was`));
    const inFrame = place && (await end.document.call('pointAt', [aimed.id, place], task));
    const point = inFrame ? await pointInTab(end.document, inFrame, elementText(aimed.element), task) : aimed.point;
    const { at } = mouse;
    const way = { x: point.x - at.x, y: point.y - at.y };
    const steps = Math.min(Math.max(Math.ceil(Math.hypot(way.x, way.y) / STEP_PX), STEPS.min), STEPS.max);
    for (let step = 1; step <= steps; step++) await mouse.move(along(at, way, step / steps), task);
    for (
      let round = 0;
      round < MAX_LINGER_ROUNDS && (await end.document.call('needsLingering', [round], task));
      round++
    ) {
      for (const offset of [round % 2 ? -1 : 1, 0]) {
        await mouse.move({ x: point.x + offset, y: point.y }, task);
        await end.document.call('nextFrame', [], task);
      }
    }
    return aimed.element;
  };
  const isOnWrongSide = async (): Promise<boolean> => {
    if (typeof place !== 'string' || start.document !== end.document) return false;
    return ((await tryCall(page, end.document, 'sideOf', start.id, end.id)) ?? place) !== place;
  };

  try {
    await start.document.call('holdPress', [], task);
    const heading = to.by === 'point' ? direction(start.point, to) : { x: 0.7, y: 0.7 };
    for (const distance of FIRST_MOVES)
      if (!mouse.isDragging) await mouse.move(along(start.point, heading, distance), task);
    const element = await approach();
    // A list that sorts as the pointer comes swaps the two, whichever side it is on, and swaps them back the next time.
    if (await isOnWrongSide()) await approach();
    const native = mouse.isDragging;
    await mouse.up('left', task);
    return async () => {
      const dragged = { element: start.element, to: element };
      const ends = await Promise.all(start.watchers.map((each) => tryCall(page, each, 'endDrag')));
      if (await isOnWrongSide()) {
        const cause = `${elementText(start.element)} was dragged, and is not ${place as Side} ${elementText(element)}`;
        throw new PagehandError('drop-refused', cause, 'pagehand snapshot');
      }
      if (ends.some((each) => each?.changed)) return dragged;
      if (native && element.role !== 'iframe' && ends.every((each) => each?.dropped === false)) {
        const cause = `${elementText(start.element)} was dragged, but ${elementText(element)} did not take the drop`;
        throw new PagehandError('drop-refused', cause, 'pagehand snapshot, to find the handle and the drop zone');
      }
      return { ...dragged, unverified: 'nothing in the DOM shows that the page took the drag' };
    };
  } finally {
    mouse.abandon(start.point);
  }
}

function along(from: Point, way: Point, times: number): Point {
  return { x: from.x + way.x * times, y: from.y + way.y * times };
}

/** At most one pixel long, and so short that the first moves do not overshoot. */
function direction(from: Point, to: Point): Point {
  const length = Math.max(Math.hypot(to.x - from.x, to.y - from.y), ...FIRST_MOVES);
  return { x: (to.x - from.x) / length, y: (to.y - from.y) / length };
}
