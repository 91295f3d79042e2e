/** Tells the daemon where input lands, and during `ask` what the person did. Nothing listens until it is asked to. */
import type { Description } from '../../protocol/flow-api.ts';
import type { Implementation, Point, Rect } from '../../protocol/page-api.ts';
import type { InputMode, InputNews, PageStep, PersonApi, Popup } from '../../protocol/features/person-api.ts';
import { isSecretField } from '../../security/secret-keys.ts';
import { identify, label } from '../aria/identify.ts';
import { controlAround } from '../aria/roles.ts';
import { isSecret } from '../aria/secret-fields.ts';
import { isNativeToggle, isTextField, PICKER_TYPE } from '../aria/state.ts';
import { clearCaches } from '../dom/cache.ts';
import { outerPoint } from '../dom/projection.ts';
import { elementAt, enclosing, focusedElement, isFrame, matches } from '../dom/tree.ts';
import { announceChange } from '../forms/edit.ts';
import { describe, takeDescribed } from '../refs/describe.ts';
import { handleOf, idOf, peek } from '../refs/refs.ts';
import { notify } from '../rpc/notify.ts';

const MIN_DRAG_PX = 8;
const MAX_OPTIONS = 2000;
const MARKED_EVENTS = ['pointermove', 'pointerdown', 'focusin', 'keydown', 'input'];
/** Alone, these do nothing that a flow needs: each step names its own element. */
const SILENT_KEY = /^(Tab|Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Process|Unidentified)$/;
/** In a field, any other key only edits the text. */
const FIELD_KEY = /^(Enter|Escape|ArrowUp|ArrowDown)$/;
/** Secrets too, but their fields always show them. */
const NO_PASSWORD = /one-time-code|cc-/;
const ACTIVATED_BY_KEY = 'button,a[href],summary,input:is([type=button],[type=submit],[type=reset],[type=file])';

const typedPasswords = new Map<HTMLInputElement, string>();
let listening: AbortController | undefined;
/** Described as the button goes down, since the page may take the element away before it comes up. */
let pressed: { step: PageStep; at: Point } | undefined;
let lastField: { element: Element; step: PageStep } | undefined;

const tell = (input: InputNews): void => notify({ news: 'observed', input });
const targetOf = (event: Event): Element | undefined => event.composedPath().find((node) => node instanceof Element);
const takesText = (element: Element): boolean => isTextField(element) || (element as HTMLElement).isContentEditable;

function rectOf(element: Element): Rect {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}

function subjectAt({ x, y }: Point): Element | undefined {
  const element = elementAt(x, y);
  return controlAround(element) ?? element ?? undefined;
}

function descriptionOf(element: Element): Description {
  describe(element, { by: 'focus' }, '');
  return takeDescribed()?.description ?? { tag: element.localName };
}

function stepOn(element: Element, command: PageStep['command'], values: string[] = []): PageStep {
  return { command, id: handleOf(element), targets: [descriptionOf(element)], values, rect: rectOf(element) };
}

/** A step of its own tells what became of these. */
function hasValue(element: Element): boolean {
  const control = enclosing<HTMLLabelElement>(element, 'label')?.control ?? element;
  return (
    isNativeToggle(control) ||
    enclosing(control, 'select') !== null ||
    (control instanceof HTMLInputElement && PICKER_TYPE.test(control.type))
  );
}

function onPress({ clientX: x, clientY: y, button }: PointerEvent): void {
  // This press may be on "show password".
  document.querySelectorAll('input').forEach(isSecret);
  const element = subjectAt({ x, y });
  pressed = undefined;
  if (!element || element === document.documentElement || hasValue(element)) return;
  const step = { ...stepOn(element, 'click'), button: ([undefined, 'middle', 'right'] as const)[button] };
  pressed = { step, at: { x, y } };
}

function onRelease({ clientX: x, clientY: y, type }: MouseEvent): void {
  if (!pressed) return;
  const { step, at } = pressed;
  pressed = undefined;
  if (Math.hypot(x - at.x, y - at.y) < MIN_DRAG_PX) return tell({ kind: 'step', step });
  const onto = subjectAt({ x, y });
  const selectsText = type !== 'drop' && Boolean(getSelection()?.toString());
  if (onto && !selectsText)
    tell({ kind: 'step', step: { ...step, command: 'drag', targets: [...step.targets, descriptionOf(onto)] } });
}

function onKey({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): void {
  const element = focusedElement() ?? document.documentElement;
  if (SILENT_KEY.test(key) || (takesText(element) && !FIELD_KEY.test(key))) return;
  if (hasValue(element) && (key !== 'Enter' || element instanceof HTMLSelectElement)) return;
  if (/^(Enter| )$/.test(key) && matches(element, ACTIVATED_BY_KEY))
    return tell({ kind: 'step', step: stepOn(element, 'click') });
  const step = { id: handleOf(element), targets: [], rect: rectOf(element) };
  // With no field to say what it is, a text may be a password: a terminal's, or one typed before its field had the focus.
  if ([...key].length === 1 && ctrlKey === altKey && !metaKey)
    return tell({ kind: 'step', step: { ...step, command: 'type', values: [key], secretLabel: 'typed text' } });
  const chord = [ctrlKey && 'Control', metaKey && 'Meta', altKey && 'Alt', shiftKey && 'Shift', key];
  tell({ kind: 'step', step: { ...step, command: 'press', values: [chord.filter(Boolean).join('+')] } });
}

function onValue(element: Element | undefined): void {
  if (!element || matches(element, 'input[type=file]')) return;
  if (isNativeToggle(element))
    return tell({ kind: 'step', step: stepOn(element, element.checked ? 'check' : 'uncheck') });
  if (element instanceof HTMLSelectElement) {
    const labels = [...element.selectedOptions].map((option) => option.label);
    return tell({ kind: 'step', step: stepOn(element, 'select', labels) });
  }
  if (lastField?.element !== element) lastField = { element, step: stepOn(element, 'fill') };
  const value = 'value' in element ? String(element.value) : (element as HTMLElement).innerText;
  if (element instanceof HTMLInputElement && isSecret(element) && !NO_PASSWORD.test(element.autocomplete))
    typedPasswords.set(element, value);
  const { name } = identify(element);
  const secretLabel = isSecret(element) || isSecretField(name, value) ? name || 'password' : undefined;
  tell({ kind: 'step', step: { ...lastField.step, values: [value], secretLabel } });
}

function popupOf(element: Element): Popup | undefined {
  if (matches(element, ':disabled,[readonly]')) return undefined;
  const { name } = identify(element);
  if (element instanceof HTMLInputElement && PICKER_TYPE.test(element.type) && element.type !== 'range')
    return { kind: 'picker', label: name, type: element.type, value: element.value };
  if (!(element instanceof HTMLSelectElement) || element.multiple || element.size > 1) return undefined;
  const options = [...element.options]
    .filter(({ hidden }) => !hidden)
    .slice(0, MAX_OPTIONS)
    .map((option) => ({ label: option.label, value: `${option.index}`, disabled: matches(option, ':disabled') }));
  return { kind: 'list', label: name, options, value: `${element.selectedIndex}` };
}

/** A list opens as the button goes down, a picker on the click, and both by some keys. */
function holdBackPopup(event: Event): void {
  const element = targetOf(event);
  const isList = element instanceof HTMLSelectElement;
  const opens =
    event instanceof KeyboardEvent
      ? /^( |F4)$/.test(event.key) || (event.altKey && event.key === 'ArrowDown') || (isList && event.key === 'Enter')
      : event.type === (isList ? 'mousedown' : 'click');
  // A page that draws a popup of its own has prevented the browser's.
  const popup = element && opens && !event.defaultPrevented && popupOf(element);
  if (!popup) return;
  event.preventDefault();
  (element as HTMLElement).focus();
  tell({ kind: 'popup', id: idOf(element), popup });
}

function mark(event: Event): void {
  const target = targetOf(event);
  if (!target || target === document.body || target === document.documentElement) return;
  const element = controlAround(target) ?? target;
  tell({ kind: 'mark', id: handleOf(element), rect: rectOf(element) });
}

function observeInput(mode: InputMode): void {
  listening?.abort();
  if (mode === 'off') return;
  const { signal } = (listening = new AbortController());
  const on = <Type extends keyof WindowEventMap>(
    type: Type,
    listener: (event: WindowEventMap[Type]) => void,
    capture = true,
  ): void => {
    const ifReal = (event: WindowEventMap[Type]): void => {
      if (!event.isTrusted) return;
      clearCaches();
      listener(event);
    };
    addEventListener(type, ifReal, { capture, signal });
  };
  if (mode === 'marks') return MARKED_EVENTS.forEach((type) => addEventListener(type, mark, { capture: true, signal }));
  on('pointerdown', onPress);
  // Only the mouse's event counts clicks, and it does not come to a page that prevented the pointer's.
  on('mousedown', ({ detail }) => pressed && (pressed.step.clicks = detail));
  on('pointerup', onRelease);
  on('drop', onRelease);

  on('keydown', onKey);
  on('input', (event) => onValue(targetOf(event)));
  on('focusout', () => (lastField = undefined));
  if (mode === 'offers') for (const type of ['mousedown', 'click', 'keydown'] as const) on(type, holdBackPopup, false);
}

/** Frames that are turned or in perspective are taken as only scaled. */
function innerPoint(frame: HTMLElement, { x, y }: Point): Point {
  const [origin, unit] = [outerPoint(frame, { x: 0, y: 0 }), outerPoint(frame, { x: 1, y: 1 })];
  return { x: (x - origin.x) / (unit.x - origin.x), y: (y - origin.y) / (unit.y - origin.y) };
}

export const personApi: Implementation<PersonApi> = {
  observeInput,

  elementAtPoint(point) {
    const element = subjectAt(point);
    if (!element) return undefined;
    const inner = isFrame(element) ? innerPoint(element as HTMLElement, point) : undefined;
    return { id: idOf(element), label: label(element), rect: rectOf(element), inner };
  },

  boxOf(id) {
    const element = peek(id);
    return element?.getClientRects().length ? rectOf(element) : undefined;
  },

  showsTypedPassword() {
    const values = new Set(typedPasswords.values());
    const isReadable = (field: HTMLInputElement): boolean =>
      field.type !== 'password' && field.value !== '' && field.checkVisibility();
    // The page may have put another field in its place.
    return [...typedPasswords.keys(), ...document.querySelectorAll('input')].some(
      (field) => values.has(field.value) && isSecret(field) && isReadable(field),
    );
  },

  answerPopup(id, value) {
    const field = peek(id);
    if (field instanceof HTMLSelectElement) field.selectedIndex = Number(value);
    else if (field instanceof HTMLInputElement) field.value = value;
    else return;
    onValue(field);
    announceChange(field);
  },
};
