/** Focus, fields and events by script. */
import { beforeBlanks } from '../../protocol/input-masks.ts';
import {
  BLANKS,
  CODE_EDITORS,
  type Around,
  MAX_DEBOUNCE_MS,
  type EditApi,
  type FieldKind,
  type FieldValue,
} from '../../protocol/field-api.ts';
import type { Implementation } from '../../protocol/page-api.ts';
import { label } from '../aria/identify.ts';
import { showsAnew, wasFormatted, watchArrivals } from './drawn-input.ts';
import { editorApi, editorInput, isCodeInput, isInputProxy, isTerminal } from './editors.ts';
import { numberOf, pickerValue, requireFit, requireInRange, stopBefore } from './fit.ts';
import { watchLeaving } from './left-fields.ts';
import { requireUsable } from '../pointer/field-checks.ts';
import { currentAction } from '../effects/action.ts';
import { arm } from '../effects/settle.ts';
import { fail, failForNow, message } from '../rpc/problem.ts';
import { locate } from '../locators/query.ts';
import { failHidden, middleOf } from '../pointer/hit-test.ts';
import { found, peek, redrawnAs, refOf } from '../refs/refs.ts';
import { isEditorRoot, roleOf, TOGGLE_ROLES } from '../aria/roles.ts';
import { isSecret } from '../aria/secret-fields.ts';
import { pageTree } from '../snapshot/page-tree.ts';
import { isDisabled, isReadOnly, isTextField, PICKER_TYPE, valueOf } from '../aria/state.ts';
import { expectText, lineOf, releaseText, resumeText } from './text-guard.ts';
import { closest, contains, enclosing, focusedElement, isFrame, matches, rootsIn, shadowOf } from '../dom/tree.ts';
import { isRendered } from '../visibility/visibility.ts';

const FIELDS = 'input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false])';
const SUGGESTING = '[role=combobox],[aria-autocomplete]:not([aria-autocomplete=none]),[aria-controls],[aria-owns]';
const PRESSED_BY_KEYS = /^(button|link|tab)$/;
const EVENT_CLASSES: [RegExp, new (type: string, init: EventInit) => Event][] = [
  [/^(pointer|click$)/, PointerEvent],
  [/^(mouse|dblclick|contextmenu|auxclick)/, MouseEvent],
  [/^key/, KeyboardEvent],
  [/^(focus|blur)/, FocusEvent],
  [/^(before)?input$/, InputEvent],
  [/^(drag|drop$)/, DragEvent],
  [/^touch/, TouchEvent],
  [/^wheel$/, WheelEvent],
  [/^submit$/, SubmitEvent],
];

export const editApi: Implementation<EditApi> = {
  ...editorApi,

  focus(locator, caret) {
    const given = locate(locator);
    const element = caret === 'keep' && given.localName !== 'label' ? given : fieldOf(given);
    const kind = kindOf(element);
    if (locator.by !== 'focus') requireUsable(element);
    arm(element);
    if (locator.by !== 'focus' && (caret !== 'all' || kind)) takeFocus(element);
    if (caret === 'all') selectContent(partOf(element, given) ?? element, caret);
    return { ...found(element), editable: kind === 'text' || kind === 'editor' || kind === 'code' };
  },

  refocus(id) {
    const field = current(id);
    const focused = focusedElement();
    // One that the page has put away or disabled is done with, and a key does no harm where nothing has the focus.
    if (!field || contains(field, focused) || (focused === document.body && !isRendered(field))) return;
    if (focused !== document.body || !isDisabled(field)) takeFocus(field);
  },

  beginFill(locator, text) {
    const given = locate(locator);
    const element = fieldOf(given);
    const part = partOf(element, given);
    const kind = part ? 'editor' : (kindOf(element) ?? notAField(element));
    const field = {
      ...found(element),
      kind,
      secret: isSecret(element),
      empty: !(part ? part.textContent : valueOf(element)),
    };
    if (kind === 'list' || kind === 'toggle') return field;
    requireUsable(element);
    requireWritable(element);
    if (isTextField(element)) requireFit(element, text);
    if (kind === 'stepper') requireInRange(element, text);
    if (kind === 'terminal' && !text)
      fail('not-editable', `${label(element)} is a terminal, which has no text to replace`, 'pagehand press Control+u');
    const value = kind === 'picker' ? pickerValue(element as HTMLInputElement, text) : undefined;
    const stop = value && stopBefore(element as HTMLInputElement, value);
    const action = arm(element, true);
    const unfocused = valueOf(element);
    takeFocus(element);
    const masked = kind === 'text' && (valueOf(element) !== unfocused || firstBlank(element) !== undefined);
    if (value === undefined) {
      if (kind === 'text' || kind === 'editor') selectContent(part ?? element, 'all');
      expectText(action, element);
      watchArrivals(element);
      if (kind === 'text') watchLeaving(element);
    } else {
      (element as HTMLInputElement).value = stop || value;
      if (stop) announceInput(element);
      else announceChange(element);
    }
    const around = part && textAround(part, element);
    const suggests = kind === 'text' && matches(element, SUGGESTING);
    const completes = /^(both|inline)$/.test(element.ariaAutoComplete ?? '');
    return {
      ...field,
      value,
      masked,
      around,
      suggests,
      completes,
      empty: field.empty && !masked,
      isShort: Boolean(stop),
    };
  },

  setPicker(id, value) {
    const picker = current(id) as HTMLInputElement | undefined;
    if (!picker || picker.value === value) return;
    picker.value = value;
    announceChange(picker);
  },

  endFill(id, around) {
    const focusStolenBy = releaseText()?.focusStolenBy;
    const field = peek(id);
    // Many filters and validators listen to this alone. An on-screen keyboard sends the same.
    if (!focusStolenBy && field && kindOf(field) === 'text')
      field.dispatchEvent(new KeyboardEvent('keyup', { key: 'Unidentified', bubbles: true, composed: true }));

    const busy = currentAction()?.work.isDueWithin(MAX_DEBOUNCE_MS) === true;
    return { ...fieldValue(id, around), focusStolenBy, busy };
  },

  beginTyping(locator, plan) {
    const element = fieldOf(locate(locator));
    const kind = isTextField(element) ? 'text' : isEditorRoot(element) || isInputProxy(element) ? 'editor' : undefined;
    if (!kind) refuseStrayKeys(element, locator.by === 'focus');
    if (locator.by !== 'focus') requireUsable(element);
    requireWritable(element);
    const action = arm(element, true);
    if (locator.by !== 'focus' && focusedElement() !== element) {
      takeFocus(element);
      selectContent(element, 'end');
    }
    // Editors follow the selection, which they hear of a task after each key.
    const batched = kindOf(element) === 'text' && plan.batched === true;
    if (kindOf(element) === 'text') watchLeaving(element);
    if (kind) {
      expectText(action, element, { ...plan, batched });
      watchArrivals(element);
    }
    const partlyDrawn = enclosing(element, CODE_EDITORS) !== null;
    return {
      ...found(element),
      kind,
      secret: isSecret(element),
      before: isWhollySelected(element) ? '' : (valueOf(element) ?? ''),
      batched,
      partlyDrawn,
      proxy: isInputProxy(element),
      steered: kindOf(element) === 'picker' || element instanceof HTMLSelectElement,
      opaque: isFrame(element) || closest(element, (each) => shadowOf(each)?.mode === 'closed') !== undefined,
    };
  },

  async typed() {
    const entry = await resumeText();
    if (!entry) return undefined;
    const { boxes, taken, held, focusStolenBy } = entry;
    const fields = boxes.map((box) => (box.isConnected ? box : redrawnAs(box)));
    const values = fields.every((field) => field !== undefined) ? fields.map((field) => valueOf(field) ?? '') : [];
    const focused = focusedElement();
    const formatted = boxes.some((box) => isEditorRoot(box) && wasFormatted(box));
    return {
      values,
      lines: [...entry.lines, lineOf(entry)],
      taken,
      held,
      focusStolenBy,
      formatted,
      inFrame: focused !== null && isFrame(focused),
    };
  },

  refuseText: () => expectText(arm(), undefined),
  showsAnew,
  fieldValue,

  pointerRefuge(id) {
    const field = current(id);
    const hovered = [...document.querySelectorAll(':hover')].filter((each) => !contains(each, field ?? null));
    if (!field || !hovered.some((each) => /absolute|fixed/.test(getComputedStyle(each).position))) return undefined;
    return middleOf(field);
  },

  dispatch(locator, type) {
    const element = locate(locator);
    const target = found(element);
    const EventClass = EVENT_CLASSES.find(([pattern]) => pattern.test(type))?.[1] ?? CustomEvent;
    arm(element);
    return {
      ...target,
      cancelled: !element.dispatchEvent(new EventClass(type, { bubbles: true, cancelable: true, composed: true })),
    };
  },

  addStyle(css) {
    // A constructed sheet passes any content security policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    const rules = [...sheet.cssRules].filter((rule) => !/\{\s*\}$/.test(rule.cssText));
    if (rules.length === 0)
      fail('invalid-css', 'that is no CSS rule that the browser knows', 'write it like "p { color: red }"');
    arm();
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
    pageTree.invalidate(document.documentElement);
    return rules.length;
  },
};

/** The field, or the one that was drawn in its place. */
function current(id: number): Element | undefined {
  const given = peek(id);
  return given?.isConnected ? given : given && redrawnAs(given);
}

function fieldValue(id: number, around?: Around): FieldValue {
  const field = current(id);
  if (!field) return { focused: false };
  const focused = contains(field, focusedElement());
  if (!around) return { value: valueOf(field) ?? '', number: numberOf(field), focused };
  const [text, [before, after]] = [field.textContent.replace(BLANKS, ''), around];
  const isRestKept = text.startsWith(before) && text.slice(before.length).endsWith(after);
  return { value: isRestKept ? text.slice(before.length, text.length - after.length) : valueOf(field), focused };
}

/** The target, when it is only a paragraph or another part of an editor. */
function partOf(field: Element, target: Element): Element | undefined {
  const isBlank = field.childElementCount <= 1 && !valueOf(field);
  return field !== target && isEditorRoot(field) && field.contains(target) && !isBlank ? target : undefined;
}

function textAround(part: Element, editor: Element): Around {
  const [before, after] = [new Range(), new Range()];
  for (const range of [before, after]) range.selectNodeContents(editor);
  before.setEndBefore(part);
  after.setStartAfter(part);
  return [String(before).replace(BLANKS, ''), String(after).replace(BLANKS, '')];
}

function firstBlank(field: Element): number | undefined {
  if (!(field instanceof HTMLInputElement) || field.selectionStart === null || isSecret(field)) return undefined;
  const { length } = beforeBlanks(field.value);
  return length < field.value.length ? length : undefined;
}

function announceInput(field: Element): void {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
}

export function announceChange(field: Element): void {
  announceInput(field);
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

/** The field that the element stands for: a label's control, an editor's root, or the only field in a wrapper. */
export function fieldOf(element: Element): Element {
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  if ((element as HTMLElement).isContentEditable && !matches(element, 'input,textarea'))
    return closest(element, isEditorRoot) ?? element;
  if (matches(element, FIELDS) || element === document.body) return element;
  const input = editorInput(element);
  if (input) return input;
  const inner = rootsIn(element).flatMap((root) => [...root.querySelectorAll(FIELDS)].filter(isRendered));
  return inner.length === 1 ? (inner[0] as Element) : element;
}

function kindOf(element: Element): FieldKind | undefined {
  if (isCodeInput(element)) return isTerminal(element) ? 'terminal' : 'code';
  if (isTextField(element)) return 'text';
  if (isEditorRoot(element)) return 'editor';
  if (element instanceof HTMLInputElement && PICKER_TYPE.test(element.type)) return 'picker';
  const role = roleOf(element);
  if (TOGGLE_ROLES.has(role)) return 'toggle';
  if (role === 'slider' || role === 'spinbutton') return 'stepper';
  return role === 'combobox' || role === 'listbox' ? 'list' : undefined;
}

function notAField(element: Element): never {
  if (matches(element, 'input[type=file]'))
    fail('not-editable', `${label(element)} takes files`, message`pagehand upload ${refOf(element)} <file>`);
  if (element.getAttribute('contenteditable') === 'false') failForNow('readonly', `${label(element)} is read-only`);
  return fail('not-editable', `${label(element)} is not a field`, 'pagehand snapshot -i, to find the textbox');
}

/** A space or an Enter in the text would press a button, and the keys would be shortcuts to the page as a whole. */
function refuseStrayKeys(element: Element, byFocus: boolean): void {
  const isPage = element === document.body || element === document.documentElement;
  const role = roleOf(element);
  if (!isPage && !PRESSED_BY_KEYS.test(role) && !TOGGLE_ROLES.has(role)) return;
  // Keys find an item of an open menu by its first letters.
  if (role.startsWith('menuitem') || (role === 'button' && element.ariaHasPopup === 'listbox')) return;
  const what = isPage ? 'the page as a whole' : label(element);
  fail(
    'not-editable',
    byFocus ? `the focus is on ${what}, which is not a field` : `${what} is not a field`,
    'name the field: pagehand type <target> <text>; for shortcuts use pagehand press',
  );
}

function requireWritable(element: Element): void {
  // A common way to keep the browser from filling a field in.
  if (matches(element, '[readonly][onfocus*=readonly i]')) takeFocus(element);
  if (isReadOnly(element))
    failForNow(
      'readonly',
      `${label(element)} is read-only`,
      message`pagehand click ${refOf(element)}, if it opens a picker`,
    );
}

function takeFocus(element: Element): void {
  if (!isRendered(element)) failHidden(element);
  (element as HTMLElement).focus({ preventScroll: true });
  const focused = focusedElement();
  if (contains(element, focused)) return;
  if (!focused || focused === document.body) fail('not-focusable', `${label(element)} does not take focus`);
  failForNow('not-focusable', `${label(element)} does not take focus, which is on ${label(focused)}`);
}

function selectContent(element: Element, caret: 'end' | 'all'): void {
  const selection = getSelection();
  const blank = caret === 'end' ? firstBlank(element) : undefined;
  if (blank !== undefined) return (element as HTMLInputElement).setSelectionRange(blank, blank);
  if (isTextField(element)) element.select();
  else if (caret === 'all' || isEditorRoot(element)) selection?.selectAllChildren(element);
  else return;
  // `setSelectionRange` throws on e-mail and number fields.
  if (caret === 'end') selection?.modify('move', 'forward', 'documentboundary');
}

/** The first key then replaces all that it holds. */
function isWhollySelected(field: Element): boolean {
  return isTextField(field) && field.selectionStart === 0 && field.selectionEnd === field.value.length;
}
