/** Clicks, taps and hovers: aim, send, and hear from the page where the input really landed. */
import { GONE } from '../../cdp/errors.ts';
import { hasCode, ignoring, PagehandError } from '../../base/errors.ts';
import type { ElementInfo, Locator, Point } from '../../protocol/page-api.ts';
import type { Aim, Gesture, PointerVerdict } from '../../protocol/pointer-api.ts';
import type { Target } from '../../protocol/target.ts';
import type { Task } from '../../base/task.ts';
import { PageError, type PageDocument } from '../../browser/frames/document.ts';
import { aimInTab, elementText, type Pinned, pointInTab } from '../../browser/frames/element.ts';
import { type ClickOptions, Mouse } from '../../browser/input/mouse.ts';
import type { Acted } from './outcome.ts';
import type { TabScope } from '../../browser/frames/tab-scope.ts';

export interface Pointed extends Acted {
  /** How it was done, when not by the pointer. */
  done?: Aim['done'];
}

export function click(
  page: TabScope,
  target: Target | Pinned,
  options: ClickOptions & { force?: boolean } = {},
): Promise<Pointed> {
  const { force, clicks = 1 } = options;
  return point(page, target, 'click', (at) => page.tab.use(Mouse).click(at, options, page.task), {
    force,
    repeats: clicks > 1,
  });
}

export function tap(page: TabScope, target: Target): Promise<Pointed> {
  return point(page, target, 'tap', (at) => page.tab.use(Mouse).tap(at, page.task));
}

export function hover(page: TabScope, target: Target): Promise<Pointed> {
  return point(page, target, 'hover', (at) => page.tab.use(Mouse).move(at, page.task));
}

function point(
  page: TabScope,
  target: Target | Pinned,
  gesture: Gesture,
  send: (at: Point) => Promise<void>,
  { force, repeats }: { force?: boolean; repeats?: boolean } = {},
): Promise<Pointed> {
  return page.for('click').actOn(target, async (document, locator) => {
    const { element, done, hasHiddenFrame, point: at } = await aim(page, document, locator, gesture, force);
    if (done) return { element, done };
    // For a frame, the element is the whole of it, and the events go to another document.
    const checked = element.role !== 'iframe';
    if (checked && gesture === 'click' && (hasHiddenFrame || page.tab.frames.spansProcesses))
      await confirmRoute(page, document, at, element);
    await send(at);
    // The verdict so far may be the first click's, so the page is asked again.
    if (repeats && document.verdict?.outcome === 'hit') document.verdict = undefined;
    if (!checked)
      return { element, unverified: 'the input went into the frame; aim at an element in it to have it checked' };
    if (await confirm(page, document, element)) return { element };
    return { element, unverified: 'the page was left or blocked before it confirmed the input' };
  });
}

/** The elements that each command has focused or hovered over to bring its target into sight. */
const triedBy = new WeakMap<Task, number[]>();

/** The checked point, in the tab's viewport. A control that shows only on focus, or on hover of its row, is shown first. */
export async function aim(
  page: TabScope,
  document: PageDocument,
  locator: Locator,
  gesture: Gesture,
  force?: boolean,
): Promise<Aim> {
  const { task, tab } = page;
  for (;;) {
    try {
      return await aimAsItIs(page, document, locator, gesture, force);
    } catch (error) {
      if (gesture === 'drop' || !hasCode(error, 'hidden', 'covered')) throw error;
      const tried = triedBy.getOrInsert(task, []);
      const step = await document.call('reveal', [locator, tried, gesture !== 'tap'], task);
      if (!step) throw error;
      tried.push(step.id);
      if (step.hover) await tab.use(Mouse).move(await pointInTab(document, step.hover, 'its row', task), task);
    }
  }
}

async function aimAsItIs(
  page: TabScope,
  document: PageDocument,
  locator: Locator,
  gesture: Gesture,
  force?: boolean,
): Promise<Aim> {
  const { task } = page;
  const aimed = await document.call('aim', [locator, gesture, force], task);
  document.verdict = undefined;
  if (aimed.done) return aimed;
  const { point: at, faded } = await aimInTab(document, aimed.point, elementText(aimed.element), task, gesture);
  if (aimed.faded) faded.push(document);
  if (faded.length > 0 && !force) {
    // Rows show their buttons only once the pointer is over them.
    await page.tab.use(Mouse).move(at, task);
    for (const each of faded) await each.call('requireSeen', [], task);
  }
  return { ...aimed, point: at };
}

/** The browser routes input between processes by the last frame that it drew, which a scroll makes stale. */
async function confirmRoute(page: TabScope, document: PageDocument, at: Point, element: ElementInfo): Promise<void> {
  await page.tab.use(Mouse).move(at, page.task);
  const { outcome } = await document.call('verdict', [false], page.task);
  if (outcome !== 'hovered') throw missed(element, 'the pointer did not arrive there');
}

/**
 * Fails unless the input reached the element, and returns false if the page can no longer say. It is tried again only when
 * the page is known not to have acted.
 */
export async function confirm(page: TabScope, document: PageDocument, element: ElementInfo): Promise<boolean> {
  const verdict = await verdictOf(page, document);
  if (!verdict) return false;
  if (verdict.outcome === 'missed') throw missed(element, verdict.cause);
  if (verdict.outcome === 'broken') {
    const cause = `${elementText(element)} was pressed but a click was lost: ${verdict.cause}`;
    throw new PagehandError(
      'click-lost',
      cause,
      'see above what the press did; pagehand dispatch <target> click sends the event alone',
    );
  }
  if (verdict.outcome === 'unseen' || verdict.outcome === 'hovered') {
    for (let frame = document.frame.parent; frame; frame = frame.parent) {
      const outer = await frame.document?.call('verdict', [true], page.task);
      if (outer?.outcome === 'missed') throw missed(element, outer.cause);
    }
    throw new PagehandError(
      'not-delivered',
      `the page saw no input arrive at ${elementText(element)}`,
      'pagehand snapshot',
    );
  }
  return true;
}

async function verdictOf(page: TabScope, document: PageDocument): Promise<PointerVerdict | undefined> {
  const { tab, task } = page;
  const leaving = (): boolean => document.gone || !tab.isResponsive || document.frame.navigation.pending !== undefined;
  if (document.verdict?.outcome === 'hit') return document.verdict;
  // A page that is being left may never answer.
  const asked = leaving() ? undefined : document.call('verdict', [true], task).catch(ignoring('dialog', ...GONE));
  using stop = new DisposableStack();
  const left = new Promise<undefined>((resolve) =>
    stop.use(tab.browser.activity.changed.on(() => leaving() && resolve(undefined))),
  );
  const answer = asked && (await Promise.race([asked, left]));
  return answer ?? (/^(hit|missed)$/.test(document.verdict?.outcome ?? '') ? document.verdict : undefined);
}

function missed(element: ElementInfo, cause: string): PageError {
  return new PageError({
    code: 'missed',
    cause: `the pointer keeps missing ${elementText(element)}: ${cause}`,
    next: `pagehand why ${element.ref}`,
    retryable: true,
  });
}
