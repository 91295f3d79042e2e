/** The person's mouse and fingers on the picture. */
import type { PersonInput, ViewState } from '../../protocol/features/live-view.ts';
import type { Point } from '../../protocol/page-api.ts';
import { byId } from './dom.ts';
import { modifiersOf, takeKeys } from './keys.ts';
import { send } from './outbox.ts';
import { hasControl } from './question.ts';

const BUTTONS = ['left', 'middle', 'right'] as const;
const LINE_PX = 40;
/** A finger that moves further scrolls. One that has rested for `HOLD_MS` first drags. */
const TAP_PX = 8;
const HOLD_MS = 400;

export function forwardPointer(current: () => ViewState): void {
  const picture = byId('picture');
  const forward = (input: PersonInput): void => void (hasControl(current()) && send(current(), input));
  const pointOf = ({ clientX, clientY }: MouseEvent): Point => {
    const { width = 0, height = 0 } = current().viewport ?? {};
    const box = picture.getBoundingClientRect();
    return { x: ((clientX - box.x) * width) / box.width, y: ((clientY - box.y) * height) / box.height };
  };
  const press = (type: 'down' | 'up', event: MouseEvent, at = pointOf(event)): void => {
    const button = BUTTONS[event.button] ?? 'left';
    if (!current().ask?.pick) forward({ type, at, button, clicks: event.detail || 1, modifiers: modifiersOf(event) });
    else if (type === 'down') forward({ type: 'pick', at });
  };

  let isDown = false;
  picture.onmousedown = (event) => {
    const { offer, ask } = current();
    if (!hasControl(current()) || event.button > 2) return;
    event.preventDefault();
    // As a click beside a native list closes it.
    if (offer && offer.kind !== 'dialog') return forward({ type: 'answer', offer: offer.id, accept: false });
    if (offer) return;
    if (ask?.pick) byId('comment').focus({ preventScroll: true });
    else takeKeys();
    isDown = true;
    press('down', event);
  };
  addEventListener('mouseup', (event) => {
    if (isDown) press('up', event);
    isDown = false;
  });
  addEventListener(
    'mousemove',
    (event) => (isDown || event.target === picture) && forward({ type: 'move', at: pointOf(event) }),
  );
  picture.oncontextmenu = (event) => void (hasControl(current()) && event.preventDefault());
  const onWheel = (event: WheelEvent): void => {
    if (!hasControl(current()) || event.ctrlKey) return;
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PX;
    forward({ type: 'wheel', at: pointOf(event), by: { x: event.deltaX * unit, y: event.deltaY * unit } });
  };
  picture.addEventListener('wheel', onWheel, { passive: false });

  let touch: { start: PointerEvent; last: Point; gesture?: 'scroll' | 'drag' } | undefined;
  picture.onpointerdown = (event) => {
    if (event.pointerType !== 'touch' || !hasControl(current())) return;
    // No mouse events follow, so a tap neither opens the phone's keyboard nor closes it.
    event.preventDefault();
    touch = event.isPrimary ? { start: event, last: pointOf(event) } : touch;
  };
  picture.onpointermove = (event) => {
    if (!touch || !event.isPrimary) return;
    const { start, last } = touch;
    if (!touch.gesture) {
      if (Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < TAP_PX) return;
      touch.gesture = event.timeStamp - start.timeStamp > HOLD_MS ? 'drag' : 'scroll';
      if (touch.gesture === 'drag') press('down', start);
    }
    const at = (touch.last = pointOf(event));
    if (touch.gesture === 'drag') forward({ type: 'move', at });
    else forward({ type: 'wheel', at: pointOf(start), by: { x: last.x - at.x, y: last.y - at.y } });
  };
  picture.onpointerup = picture.onpointercancel = ({ type, isPrimary }) => {
    if (!touch || !isPrimary) return;
    const { start, last, gesture } = touch;
    const isTap = !gesture && type === 'pointerup';
    touch = undefined;
    if (isTap) press('down', start);
    if (isTap || gesture === 'drag') press('up', start, last);
  };
}
