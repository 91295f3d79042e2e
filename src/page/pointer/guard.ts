/** Tests the target again as the real events arrive, and stops those that would land on something else. */
import type { Point } from '../../protocol/page-api.ts';
import type { Gesture, PointerVerdict } from '../../protocol/pointer-api.ts';
import { clickables, label } from '../aria/identify.ts';
import { disabledPart } from '../aria/disabled.ts';
import { currentAction, type Action } from '../effects/action.ts';
import { isUneventful } from '../effects/settle.ts';
import { notify } from '../rpc/notify.ts';
import { innerControl, receives } from './hit-test.ts';
import { isStillTarget, redrawnAs } from '../refs/refs.ts';
import { whyNotRepeated } from './repeated-clicks.ts';
import { roleOf } from '../aria/roles.ts';
import { isTextField } from '../aria/state.ts';
import { Shield } from './frame-shield.ts';
import { elementAt, focusedElement, isFrame, matches, shadowOf } from '../dom/tree.ts';

const CLICKS = ['click', 'auxclick', 'contextmenu'];
const TOUCHES = ['touchstart', 'touchend'];
const EVENTS = [
  'pointermove',
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'dblclick',
  'focusout',
  'focus',
  ...CLICKS,
];
/** These act on `click`. Menus, tabs and options may rightly act on the press alone. */
const NEEDS_CLICK = /^(button|link|checkbox|radio|switch)$/;

export interface PointerExpectation {
  id: number;
  element: Element;
  gesture: Gesture;
  verdict: PointerVerdict;
  /** The press took focus from a field, whose message may have moved the target. */
  blurred: boolean;
  /** The press gave it the focus. */
  focused?: boolean;
  /** A control within the element may take the input. */
  onInner: boolean;
  /** It is to be pressed, and was enabled when it was aimed at. */
  wasEnabled: boolean;
  /** Where the pointer last moved to. */
  at?: Point;
  /** A page that cancels one of these has taken the tap, and gets no click. */
  touches: Event[];
  shield?: Shield;
}

/** Called as the document starts, so that these come before any listener of the page's. */
export function listen(): void {
  for (const type of EVENTS) addEventListener(type, onEvent, true);
}

export function expect(
  action: Action,
  id: number,
  element: Element,
  gesture: Gesture,
  onInner: boolean,
  point: Point,
): void {
  release();
  listen();
  const wasEnabled = gesture !== 'hover' && !disabledPart(element);
  action.pointer = {
    id,
    element,
    gesture,
    verdict: { outcome: 'unseen' },
    blurred: false,
    onInner,
    wasEnabled,
    touches: [],
  };
  if (gesture === 'click' || gesture === 'drag') action.pointer.shield = new Shield(element, point);
  if (gesture === 'tap')
    for (const type of TOUCHES) addEventListener(type, onTouch, { capture: true, passive: true, once: true });
}

function onTouch(event: Event): void {
  currentAction()?.pointer?.touches.push(event);
}

export function release(): void {
  const action = currentAction();
  action?.pointer?.shield?.lower();
  if (action) action.pointer = undefined;
}

export function verdict(final: boolean): PointerVerdict {
  const expected = currentAction()?.pointer;
  if (!expected) return { outcome: 'unseen' };
  const { element, gesture, blurred, at, touches, verdict: seen } = expected;
  if (!final) {
    const under = at && elementAt(at.x, at.y);
    return under && isFrame(under) && !receives(element, under) ? { outcome: 'unseen' } : seen;
  }
  release();
  if (seen.outcome !== 'pressed') return seen;
  if (touches.some((each) => each.defaultPrevented) && !isUneventful()) return { outcome: 'hit' };
  // A placeholder hands the focus to the field that takes its place.
  if (expected.focused && !element.isConnected && takesText(focusedElement())) return { outcome: 'hit' };
  const opensOnPress = matches(element, '[aria-haspopup],[aria-expanded]');
  if (gesture === 'drag' || opensOnPress || !needsClick(element, gesture)) return { outcome: 'hit' };
  const cause = `it ${element.isConnected ? 'moved, or was covered or disabled,' : 'was replaced'} between the press and the release`;
  return { outcome: blurred ? 'missed' : 'broken', cause };
}

const takesText = (element: Element | null): boolean =>
  element !== null && (isTextField(element) || (element as HTMLElement).isContentEditable);

function needsClick(element: Element, gesture: Gesture): boolean {
  if (NEEDS_CLICK.test(roleOf(element))) return true;
  if (clickables.has(element) && redrawnAs(element)) return true;
  // If the press changed nothing, the element must get a click event.
  return gesture === 'click' && (clickables.has(element) || matches(element, '[onclick]')) && isUneventful();
}

function decide(state: PointerExpectation, next: PointerVerdict): void {
  state.verdict = next;
  // The document may be gone by the time the daemon could ask.
  notify({ news: 'input', verdict: next });
}

function onEvent(event: Event): void {
  const state = currentAction()?.pointer;
  if (!state || !event.isTrusted) return;
  const { type } = event;
  const { outcome } = state.verdict;
  if (type === 'focus')
    return void (state.focused ||= outcome === 'pressed' && event.composedPath().includes(state.element));
  if (type === 'pointerdown') state.shield?.stopWatching();
  if (type === 'pointerdown' && (outcome === 'hit' || outcome === 'pressed')) {
    if (state.gesture === 'click') checkRepeat(state, event as PointerEvent);
  } else if (outcome === 'hit') return;
  else if (outcome === 'broken') {
    if (type !== 'focusout') block(event);
  } else if (type === 'focusout') {
    const field = event.composedPath()[0];
    state.blurred ||=
      field instanceof HTMLElement && (matches(field, 'input,textarea,select') || field.isContentEditable);
  } else if (type === 'pointermove') {
    if (outcome === 'pressed' || outcome === 'missed') return;
    state.at = event as PointerEvent;
    state.shield?.check();
    const cause = whyMissed(state, event);
    if (state.gesture === 'hover') decide(state, cause ? { outcome: 'missed', cause } : { outcome: 'hit' });
    else state.verdict = { outcome: cause ? 'unseen' : 'hovered' };
  } else if (outcome === 'missed') block(event);
  else if (type === 'pointerdown') {
    const cause = whyMissed(state, event);
    decide(state, cause ? { outcome: 'missed', cause } : { outcome: 'pressed' });
    if (cause) block(event);
  } else if (CLICKS.includes(type) && outcome === 'pressed' && state.gesture !== 'drag') {
    if (receives(state.element, targetOf(event))) decide(state, { outcome: 'hit' });
    else if (state.blurred && NEEDS_CLICK.test(roleOf(state.element))) block(event);
  }
}

function checkRepeat(state: PointerExpectation, event: PointerEvent): void {
  const cause = whyNotRepeated(state.element, targetOf(event), event, state.onInner);
  if (!cause) return;
  decide(state, { outcome: 'broken', cause: `after the first click, ${cause}` });
  block(event);
}

function targetOf(event: Event): Element | null {
  const [first] = event.composedPath();
  if (!(first instanceof Element)) return null;
  // The path stops at a closed root.
  return shadowOf(first) ? elementAt((event as MouseEvent).clientX, (event as MouseEvent).clientY) : first;
}

function whyMissed(
  { id, element, gesture, onInner, wasEnabled, shield }: PointerExpectation,
  event: Event,
): string | undefined {
  if (shield?.intruder) return `${label(shield.intruder)} came under the pointer`;
  const target = targetOf(event);
  if (!receives(element, target)) return `${target ? label(target) : 'something else'} came under the pointer`;
  // Rows show their buttons only once the pointer is over them.
  const inner = !onInner && gesture !== 'hover' && innerControl(element, target);
  if (inner) return `${label(inner)} came under the pointer`;
  if (wasEnabled && disabledPart(element)) return 'it was disabled as the pointer came';
  return isStillTarget(id, element) ? undefined : 'it changed under the pointer';
}

function block(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}
