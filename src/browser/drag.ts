/** Drags, of the browser's own kind and of the kind that a page works out from pointer events. */
import { GONE } from '../cdp/errors.ts';
import { ignoring, PagehandError } from '../core/errors.ts';
import type { ElementInfo, Point } from '../core/page-api.ts';
import type { Target } from '../core/target.ts';
import { elementText, pin } from './element.ts';
import type { Page } from './page.ts';
import { aim, confirm } from './pointer.ts';

/** Pages begin a drag only after the pointer has gone some pixels. */
const FIRST_MOVES = [4, 8, 14];
const STEPS = 8;
/** Libraries look under the pointer on a timer, so it lingers for some frames before it lets go. */
const LINGERING = [1, 0, -1, 0, 1, 0];

export interface Dragged {
  element: ElementInfo;
  to: ElementInfo;
}

export async function drag(page: Page, from: Target, to: Target): Promise<Dragged> {
  const { tab, task } = page;
  const { mouse } = tab;
  const { finished } = tab.browser.activity;
  const atEnd = page.with({ nth: undefined });
  const end = await atEnd.onTarget(to, async (document, locator) =>
    pin(document, await document.call('locate', [locator], task)),
  );
  const start = await page.actOn(from, async (document, locator) => {
    const aimed = await aim(page, document, locator, 'drag');
    await end.document.call('watchDrag', [end.id], task);
    await mouse.move(aimed.point, task);
    await mouse.down('left', task);
    if (aimed.element.role === 'iframe') return aimed;
    await confirm(page, document, aimed.element).catch((error: unknown) => {
      mouse.abandon();
      throw error;
    });
    return aimed;
  });

  try {
    const heading = to.by === 'point' ? direction(start.point, to) : { x: 0.7, y: 0.7 };
    for (const distance of FIRST_MOVES) await mouse.move(along(start.point, heading, distance), task);
    // Aimed at only now, since a drop zone may show or move once the drag has begun.
    const { point, element } = await atEnd.onTarget(to.by === 'point' ? to : end, (document, locator) =>
      aim(page, document, locator, 'drop'),
    );
    const { at } = mouse;
    const way = { x: point.x - at.x, y: point.y - at.y };
    for (let step = 1; step <= STEPS; step++) await mouse.move(along(at, way, step / STEPS), task);
    for (const offset of LINGERING) {
      await mouse.move({ x: point.x + offset, y: point.y }, task);
      await end.document.call('nextFrame', [], task);
    }
    const native = mouse.isDragging;
    await mouse.up('left', task);
    // What a drag draws on a canvas, or does between bare points, leaves no trace to check.
    const traceless =
      from.by === 'point' || to.by === 'point' || [start.element, element].some(({ role }) => role === 'canvas');
    page.afterSettling.push(async () => {
      const outcome = await end.document.call('dragOutcome', [end.id], task).catch(ignoring('dialog', ...GONE));
      if (!outcome || element.role === 'iframe') return;
      if (native ? outcome.dropped : outcome.reacted || traceless || tab.browser.activity.finished > finished) return;
      const [source, place] = [start.element, element].map(elementText);
      const cause = native
        ? `${source} was dragged, but ${place} did not take the drop`
        : `the pointer went from ${source} to ${place}, and nothing followed it`;
      throw new PagehandError('drop-refused', cause, 'pagehand snapshot, to find the handle and the drop zone');
    });
    return { element: start.element, to: element };
  } finally {
    mouse.abandon();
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
