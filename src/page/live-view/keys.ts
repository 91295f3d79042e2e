/** The person's keys. They go to a field that cannot be seen, so that phones, input methods and pasting work too. */
import type { ModifierName, PersonInput, ViewState } from '../../protocol/features/live-view.ts';
import type { Point } from '../../protocol/page-api.ts';
import { byId } from './dom.ts';
import { send } from './outbox.ts';

/** These only lead to a text, or to another key. */
const PARTIAL_KEY = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Process|Unidentified)$/;
const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  PageUp: { x: 0, y: -1 },
  PageDown: { x: 0, y: 1 },
};
const STEP_PX = 12;
const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

/** The person's shortcut key becomes that of the driven browser. */
export function modifiersOf({ shiftKey, altKey, ctrlKey, metaKey }: MouseEvent | KeyboardEvent): ModifierName[] {
  const held = { Shift: shiftKey, Alt: altKey, Control: IS_APPLE && ctrlKey, mod: IS_APPLE ? metaKey : ctrlKey };
  return (Object.keys(held) as ModifierName[]).filter((name) => held[name]);
}

function makesText(event: KeyboardEvent): boolean {
  const { key, ctrlKey, metaKey, altKey, shiftKey, isComposing } = event;
  // AltGr comes as Control with Alt.
  const isShortcut = metaKey || (ctrlKey && !altKey);
  const pastes = (isShortcut && key.toLowerCase() === 'v') || (shiftKey && key === 'Insert');
  return isComposing || pastes || ([...key].length === 1 && !isShortcut);
}

/** Tab passes through the field, until it is taken. From then on Tab belongs to the page, and Escape is the way out. */
function setTaken(isTaken: boolean): void {
  byId('keys').toggleAttribute('data-taken', isTaken);
  byId('keys').dispatchEvent(new Event('toggle'));
}

export function takeKeys(): void {
  byId('keys').focus({ preventScroll: true });
  setTaken(document.activeElement === byId('keys'));
}

export function forwardKeys(current: () => ViewState): void {
  const [keys, crosshair] = [byId<HTMLTextAreaElement>('keys'), byId('crosshair')];
  const forward = (input: PersonInput): void => send(current(), input);
  /** As shares of the viewport. */
  const aim = { x: 0.5, y: 0.5 };

  const point = ({ key, shiftKey }: Pick<KeyboardEvent, 'key' | 'shiftKey'>): void => {
    const { width = 1, height = 1 } = current().viewport ?? {};
    const { x = 0, y = 0 } = ARROWS[key] ?? {};
    const step = key.startsWith('Page') ? 0 : STEP_PX * (shiftKey ? 5 : 1);
    aim.x = Math.min(0.99, Math.max(0, aim.x + (x * step) / width));
    aim.y = Math.min(0.99, Math.max(0, aim.y + (y * step) / height));
    Object.assign(crosshair.style, { left: `${100 * aim.x}%`, top: `${100 * aim.y}%` });
    const at = { x: aim.x * width, y: aim.y * height };
    if (step === 0) forward({ type: 'wheel', at, by: { x: 0, y: (y * height) / 2 } });
    forward({ type: key === 'Enter' ? 'pick' : 'move', at });
    if (key === 'Enter') byId('comment').focus();
  };

  byId('use-keyboard').onclick = takeKeys;
  byId('picture').onkeydown = (event) => {
    if (event.key !== 'Enter' || keys.hidden) return;
    event.preventDefault();
    takeKeys();
  };
  keys.onfocus = () => {
    crosshair.hidden = !current().ask?.pick;
    if (!crosshair.hidden) point({ key: '', shiftKey: false });
  };
  keys.onblur = () => {
    // The focus stays while the person fetches a code from another window.
    if (document.activeElement === keys) return;
    crosshair.hidden = true;
    setTaken(false);
  };
  keys.onkeydown = (event) => {
    const picks = current().ask?.pick;
    const isTaken = keys.hasAttribute('data-taken');
    if ((event.key === 'Tab' && (picks || !isTaken)) || PARTIAL_KEY.test(event.key)) return;
    setTaken(event.key !== 'Escape');
    if (!picks && makesText(event)) return;
    event.preventDefault();
    if (picks) point(event);
    else if (isTaken || event.key !== 'Enter') forward({ type: 'key', key: event.key, modifiers: modifiersOf(event) });
  };
  const flush = (): void => {
    if (keys.value) forward({ type: 'text', text: keys.value });
    keys.value = '';
  };
  keys.addEventListener('input', (event) => (event as InputEvent).isComposing || flush());
  keys.addEventListener('compositionend', flush);
  keys.onpaste = (event) => {
    event.preventDefault();
    forward({ type: 'paste', text: event.clipboardData?.getData('text/plain') ?? '' });
  };
}
