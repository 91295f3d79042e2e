/** Drags, of the browser's own kind and of the kind that a page works out from pointer events. */
import { GONE } from '../cdp/errors.ts';
import { ignoring, PagehandError } from '../core/errors.ts';
import type { ElementInfo, Point } from '../core/page-api.ts';
import type { Target } from '../core/target.ts';
import type { Task } from '../core/task.ts';
import type { PageDocument } from './document.ts';
import { judgeDrag, listensForDrops, type Evidence, type Refusal } from './drag-verdict.ts';
import { elementText, pin } from './element.ts';
import { injectedFunction } from './page-scripts.ts';
import type { Page } from './page.ts';
import { aim, confirm } from './pointer.ts';

/** Pages begin a drag only after the pointer has gone some pixels. */
const FIRST_MOVES = [4, 8, 14];
const STEP = 40;
const STEPS = { fewest: 3, most: 8 };
/** Libraries look under the pointer on a timer, so it lingers for up to this many rounds before it lets go. */
const LINGERING = 3;

export interface Dragged {
  element: ElementInfo;
  to: ElementInfo;
  /** What shows that the page took it. Absent when the page could not be asked. */
  evidence?: Evidence;
}

/** The tab's requests since the command began: whether any was the drag's doing, and whether any was not. */
export type Traffic = () => { requested: boolean; polled: boolean };

const hooked = new WeakSet<PageDocument>();

export async function drag(page: Page, from: Target, to: Target, traffic: Traffic): Promise<Dragged> {
  const { tab, task } = page;
  const { mouse } = tab;
  const atEnd = page.with({ nth: undefined });
  const end = await atEnd.onTarget(to, async (document, locator) =>
    pin(document, await document.call('locate', [locator], task)),
  );
  const start = await page.actOn(from, async (document, locator) => {
    const aimed = await aim(page, document, locator, 'drag');
    const watchers = [...new Set([end.document, document])];
    await Promise.all(watchers.map((each) => each.call('watchDrag', [each === end.document ? [end.id] : []], task)));
    await Promise.all(watchers.map((each) => hookEvents(each, task)));
    await Promise.all([mouse.move(aimed.point, task), mouse.down('left', task)]);
    if (aimed.element.role === 'iframe') return { ...aimed, document, watchers };
    await confirm(page, document, aimed.element).catch((error: unknown) => {
      mouse.abandon();
      throw error;
    });
    return { ...aimed, document, watchers };
  });

  try {
    await start.document.call('holdPress', [], task);
    const heading = to.by === 'point' ? direction(start.point, to) : { x: 0.7, y: 0.7 };
    for (const distance of FIRST_MOVES)
      if (!mouse.isDragging) await mouse.move(along(start.point, heading, distance), task);
    // Aimed at only now, since a drop zone may show or move once the drag has begun.
    const { point, element, scrolled } = await atEnd.onTarget(to.by === 'point' ? to : end, (document, locator) =>
      aim(page, document, locator, 'drop'),
    );
    const { at } = mouse;
    const way = { x: point.x - at.x, y: point.y - at.y };
    const steps = Math.min(Math.max(Math.ceil(Math.hypot(way.x, way.y) / STEP), STEPS.fewest), STEPS.most);
    for (let step = 1; step <= steps; step++) await mouse.move(along(at, way, step / steps), task);
    for (let round = 0; round < LINGERING && (await end.document.call('needsLingering', [round], task)); round++) {
      for (const offset of [round % 2 ? -1 : 1, 0]) {
        await mouse.move({ x: point.x + offset, y: point.y }, task);
        await end.document.call('nextFrame', [], task);
      }
    }
    const native = mouse.isDragging;
    await mouse.up('left', task);
    const dragged: Dragged = { element: start.element, to: element };
    page.afterSettling.push(async () => {
      const { requested, polled } = traffic();
      const answers = await Promise.all(
        start.watchers.map((each) =>
          each.call('dragOutcome', [end.id, polled], task).catch(ignoring('dialog', ...GONE)),
        ),
      );
      const outcomes = answers.filter((each) => each !== undefined);
      if (outcomes.length < answers.length || [start.element, element].some(({ role }) => role === 'iframe')) return;
      const verdict = await judgeDrag({
        outcomes,
        native,
        requested,
        steered: scrolled,
        fromPoint: from.by === 'point',
        zoneListens: () => listensForDrops(end.document, outcomes[0]?.zones ?? [], task),
      });
      if ('refusal' in verdict) throw refused(start.element, element, verdict.refusal);
      dragged.evidence = verdict.evidence;
    });
    return dragged;
  } finally {
    mouse.abandon(start.point);
  }
}

async function hookEvents(document: PageDocument, task: Task): Promise<void> {
  const { cdp, frame } = document;
  const [functionDeclaration, objectId] = await task.race(
    Promise.all([injectedFunction('drag-hook.ts', 'hook'), frame.documentHandle]),
  );
  const params = { functionDeclaration, objectId, arguments: [{ value: hooked.has(document) }], silent: true };
  if (objectId) await frame.tab.send(cdp, 'Runtime.callFunctionOn', params, task);
  hooked.add(document);
}

function refused(from: ElementInfo, to: ElementInfo, how: Refusal): PagehandError {
  const [source, place] = [from, to].map(elementText);
  const causes = {
    untaken: `${source} was dragged, but ${place} did not take the drop`,
    unhandled: `${source} was dropped on ${place}, and nothing there listens for a drop`,
    undone: `${source} was dragged to ${place}, and the page is as it was before`,
    unfollowed: `the pointer went from ${source} to ${place}, and nothing followed it`,
  };
  return new PagehandError('drop-refused', causes[how], 'pagehand snapshot, to find the handle and the drop zone');
}

function along(from: Point, way: Point, times: number): Point {
  return { x: from.x + way.x * times, y: from.y + way.y * times };
}

/** At most one pixel long, and so short that the first moves do not overshoot. */
function direction(from: Point, to: Point): Point {
  const length = Math.max(Math.hypot(to.x - from.x, to.y - from.y), ...FIRST_MOVES);
  return { x: (to.x - from.x) / length, y: (to.y - from.y) / length };
}
