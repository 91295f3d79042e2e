import { Mouse } from '../../browser/input/mouse.ts';
import { PagehandError, usageError } from '../../base/errors.ts';
import type { Locator } from '../../protocol/page-api.ts';
import type { Scrolled, ScrollStep } from '../../protocol/pointer-api.ts';
import { looksLikeTarget, parseTarget, type Target } from '../../protocol/target.ts';
import type { PageDocument } from '../../browser/frames/document.ts';
import { pointInTab } from '../../browser/frames/element.ts';
import { documentIn } from './focus.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';

/** A screen's worth keeps a little of the last one in sight. */
export const SCREEN_SHARE = 0.9;
/** An endless list gets longer only once its end has been in sight. */
const MAX_STALLS = 2;
/** Where the wheel is turned, nothing tells of the end. */
const MAX_WHEEL_TURNS = 30;
/** Kept back from the deadline, to say how far it got. */
const MARGIN_MS = 2500;

async function scrollIn(
  page: TabScope,
  document: PageDocument,
  locator: Locator | undefined,
  step: ScrollStep,
): Promise<[PageDocument, Scrolled]> {
  const { tab, task } = page;
  tab.armOthers(document);
  const scrolled = await document.call('scroll', [locator, step], task);
  const inner = scrolled.frame && (await documentIn(page, document, scrolled.frame));
  if (inner) return scrollIn(page, inner, undefined, step);
  if (scrolled.wheel) {
    // Maps, canvases and scrollers made of transforms listen for the wheel.
    await tab.use(Mouse).move(await pointInTab(document, scrolled.wheel.at, 'the pane', task), task);
    await tab.use(Mouse).wheel(scrolled.wheel.by, task);
  }
  return [document, scrolled];
}

function scrollAt(page: TabScope, at: Target | undefined, step: ScrollStep): Promise<[PageDocument, Scrolled]> {
  const operation = (document: PageDocument, locator?: Locator) => scrollIn(page, document, locator, step);
  return at ? page.onTarget(at, operation) : page.inDocument(operation);
}

/** Scrolls the pane at `at`, or the one that a person would take for the page. */
export async function scroll(page: TabScope, at: Target | undefined, step: ScrollStep): Promise<Scrolled> {
  const [, { pane: _, ...scrolled }] = await scrollAt(page, at, step);
  return scrolled;
}

/** Step by step, since a virtual list draws only what is in sight. */
export async function scrollUntil(
  page: TabScope,
  at: Target | undefined,
  by: ScrollStep,
  wanted: string,
  settle: () => Promise<void>,
): Promise<Scrolled> {
  const until = looksLikeTarget(wanted) ? parseTarget(wanted) : ({ by: 'text', value: wanted } as const);
  if (until.by === 'ref') throw usageError('a ref needs no search', `pagehand scrollintoview ${wanted}`);
  const step = { ...by, until };
  let [document, last] = await scrollAt(page, at, step);
  const moved = { ...last.moved };
  for (let stalls = 0; !last.found;) {
    stalls = last.moved.x || last.moved.y ? 0 : stalls + 1;
    const isAtEnd = stalls > (last.wheel ? MAX_WHEEL_TURNS : MAX_STALLS);
    if (isAtEnd || page.remainingMs < MARGIN_MS) {
      const way = last.wheel ? `${stalls} turns of the wheel` : `${Math.abs(moved.x) + Math.abs(moved.y)}px`;
      const cause = `${JSON.stringify(wanted)} did not show in ${way}${last.within ? ` of ${last.within}` : ''}`;
      if (!isAtEnd) throw new PagehandError('timeout', `${cause}, and there is more`, 'repeat the command to go on');
      throw new PagehandError(
        'not-found',
        last.wheel ? cause : `${cause}, up to the end`,
        'scroll the other way, or name a pane with --at',
      );
    }
    await settle();
    // What `at` named may be a row that is drawn no more.
    const place: Locator = last.wheel ? { by: 'point', ...last.wheel.at } : { by: 'id', id: last.pane as number };
    [document, last] = await scrollIn(page, document, place, step);
    moved.x += last.moved.x;
    moved.y += last.moved.y;
  }
  const { pane: _, ...scrolled } = last;
  return { ...scrolled, moved };
}
