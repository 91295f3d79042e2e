/** The actionability checks of a click, a tap or a hover, and the point to send it to. */
import type { Implementation, Rect } from '../../protocol/page-api.ts';
import type { PointerApi } from '../../protocol/pointer-api.ts';
import { covers } from '../../protocol/rect.ts';
import { label } from '../aria/identify.ts';
import { requireEnabled, requireUsable } from './field-checks.ts';
import { requireHydrated } from '../features/dev-server.ts';
import { chooseOption } from '../forms/native-lists.ts';
import { runningAnimations } from '../dom/animations.ts';
import { blocksDrop } from './drag.ts';
import { currentAction } from '../effects/action.ts';
import { arm } from '../effects/settle.ts';
import { activity, nextFrame } from '../effects/work.ts';
import * as guard from './guard.ts';
import { failForNow, PageProblem } from '../rpc/problem.ts';
import { onScreen, outerPoint, screenRect } from '../dom/projection.ts';
import { locate } from '../locators/query.ts';
import { fadedOut, failHidden, failUnreachable, middleOf, reach, surfacesOf, type Reach } from './hit-test.ts';
import { found, peek } from '../refs/refs.ts';
import { reveal } from './reveal.ts';
import { controlAround } from '../aria/roles.ts';
import { isDisabled } from '../aria/state.ts';
import { contains, elementAt, isFrame, matches } from '../dom/tree.ts';
import { isRendered, isVisible } from '../visibility/visibility.ts';

/** What never comes to rest is aimed at as it moves; the guard still tests the hit. */
const MAX_MOTION_MS = 2000;
const RECENT_MOTION_MS = 40;
/** In pixels a frame. What moves less, or only pulses, is as good as still. */
const MAX_DRIFT_PX = 0.25;

export const pointerApi: Implementation<PointerApi> = {
  async aim(locator, gesture, force) {
    guard.release();
    if (locator.by !== 'point' && gesture !== 'drop') await stillness(locate(locator));
    const element = locate(locator);
    const target = found(element);
    const nowhere = { ...target, point: { x: 0, y: 0 } };
    const presses = gesture !== 'hover' && gesture !== 'drop';
    if (!force) requireHydrated();
    if (presses && (!force || matches(element, ':disabled'))) requireEnabled(element);
    if (presses && element instanceof HTMLOptionElement && chooseOption(element)) return { ...nowhere, done: 'chosen' };

    let way: Reach;
    try {
      way = locator.by === 'point' ? { point: locator, scrolled: false } : reach(element, surfacesOf(element));
      // What is being dragged covers the place where it is to go.
      if (gesture === 'drop' && way.cover && !blocksDrop(way.cover, element)) way.point ??= middleOf(element);
      if (!way.point) failUnreachable(element, way.cover);
      if (presses && way.hit && contains(element, way.hit)) requireLive(way.hit);
    } catch (error) {
      if (!force || !(error instanceof PageProblem)) throw error;
      arm(element);
      element.dispatchEvent(new PointerEvent('click', { bubbles: true, cancelable: true, composed: true }));
      return { ...nowhere, done: 'scripted' };
    }
    const action = arm(element);
    if (!isFrame(element) && gesture !== 'drop')
      guard.expect(action, target.id, element, gesture, way.onInner || locator.by === 'point', way.point);
    action.hovering ||= gesture === 'hover';
    if (gesture === 'click' || gesture === 'tap') action.minorEffects.watchScrolling(element);
    const surface = presses && !force && way.hit && (contains(element, way.hit) ? element : way.hit);
    action.faded = surface && fadedOut(surface) ? surface : undefined;
    return {
      ...target,
      point: locator.by === 'point' ? { x: locator.x, y: locator.y } : onScreen(way.point),
      faded: action.faded !== undefined,
      hasHiddenFrame: hasHiddenFrame(),
    };
  },

  aimThrough(id, inner, name, gesture) {
    if (gesture) guard.release();
    const frame = frameElement(id);
    let hit: Element | null = null;
    for (const share of [undefined, 0.5, 0.85, 0.15, 0.7, 0.3]) {
      if (share) {
        frame.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
        const screen = screenRect();
        const { x, y } = onScreen(outerPoint(frame, inner));
        scrollBy({
          left: x < 0 || x >= screen.width ? x - screen.width / 2 : 0,
          top: y - screen.height * share,
          behavior: 'instant',
        });
      }
      const at = outerPoint(frame, inner);
      const point = onScreen(at);
      hit = covers(screenRect(), { ...at, width: 0, height: 0 }) ? elementAt(at.x, at.y) : null;
      if (hit !== frame) continue;
      if (!gesture || gesture === 'drop') return { point };
      // Input that is meant for the frame and arrives in this document has met a cover.
      const action = arm();
      guard.expect(action, id, frame, gesture, true, at);
      action.faded = gesture !== 'hover' && fadedOut(frame) ? frame : undefined;
      return { point, faded: action.faded !== undefined };
    }
    return failUnreachable(frame, hit ?? undefined, name);
  },

  requireSeen() {
    const faded = currentAction()?.faded;
    if (faded && fadedOut(faded)) failHidden(faded, undefined, ', even under the pointer');
  },

  requireUsableFrame: (id) => requireUsable(frameElement(id)),
  showsFrame: (id) => isVisible(frameElement(id)),

  rectThrough(id, { x, y, width, height }): Rect {
    const frame = frameElement(id);
    const corners = [x, x + width].flatMap((across) =>
      [y, y + height].map((down) => outerPoint(frame, { x: across, y: down })),
    );
    const [xs, ys] = [corners.map((corner) => corner.x), corners.map((corner) => corner.y)];
    const [left, top] = [Math.min(...xs), Math.min(...ys)];
    return { x: left, y: top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
  },

  reveal,
  verdict: guard.verdict,
  nextFrame,
};

function hasHiddenFrame(): boolean {
  return window.length > 0 && ![...document.getElementsByTagName('iframe')].every(isRendered);
}

/** The browser gives no click to a disabled control, nor to anything around it. */
function requireLive(hit: Element): void {
  if (isDisabled(hit)) requireEnabled(controlAround(hit) ?? hit);
}

/** Waits for frames only when something is moving. */
async function stillness(element: Element): Promise<void> {
  const deadline = performance.now() + MAX_MOTION_MS;
  const roots = [...new Set([document, element.getRootNode()])] as Document[];
  const animations = (): Animation[] =>
    runningAnimations('moving', roots).flatMap(({ animation, target }) => (contains(target, element) ? animation : []));
  let moving = animations().length > 0 || performance.now() - activity.lastMotion < RECENT_MOTION_MS;
  while (moving && performance.now() < deadline) {
    const before = middleOf(element);
    await nextFrame();
    const { x, y } = middleOf(element);
    moving = Math.hypot(x - before.x, y - before.y) > MAX_DRIFT_PX || animations().some(endsSoon);
  }
  if (moving && animations().length > 0) failForNow('moving', `${label(element)} is still being animated`);
}

/** One that lasts, such as a slow zoom or a toast's way out in some seconds, matters only while it moves the element. */
function endsSoon({ effect, currentTime }: Animation): boolean {
  return Number(effect?.getComputedTiming().endTime) - Number(currentTime) <= MAX_MOTION_MS;
}

function frameElement(id: number): HTMLElement {
  const frame = peek(id);
  return frame?.isConnected ? (frame as HTMLElement) : failForNow('frame-gone', 'its frame has left the page');
}
