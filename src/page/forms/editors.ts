/** Editors and terminals that keep their text to themselves, and take input through an element that only passes it on. */
import { BLANKS, CODE_EDITORS, TERMINALS, type EditorApi } from '../../protocol/field-api.ts';
import type { Implementation } from '../../protocol/page-api.ts';
import { isEditorRoot } from '../aria/roles.ts';
import { isTextField, valueOf } from '../aria/state.ts';
import { closest, contains, enclosing, focusedElement, matches } from '../dom/tree.ts';
import { nextFrame } from '../effects/work.ts';
import { peek } from '../refs/refs.ts';
import { hiddenFromPointer } from '../visibility/visibility.ts';

/** Some editors work a paste out in steps, and give it up if a key comes meanwhile. */
const MAX_PASTE_MS = 500;

const editContextOf = (element: Element): { text: string } | undefined =>
  (element as { editContext?: { text: string } | null }).editContext ?? undefined;

export function isInputProxy(field: Element): boolean {
  if (editContextOf(field)) return true;
  if (!(field instanceof HTMLTextAreaElement)) return false;
  const { opacity, color } = getComputedStyle(field);
  if (field.clientWidth <= 1 || opacity === '0') return true;
  return (
    enclosing(field, CODE_EDITORS) !== null && (color === 'rgba(0, 0, 0, 0)' || hiddenFromPointer(field) !== undefined)
  );
}

/** It is not sent the keys that select and copy, which are commands to a shell. */
export function isTerminal(field: Element): boolean {
  if (!isInputProxy(field) || editContextOf(field) || enclosing(field, CODE_EDITORS)) return false;
  return enclosing(field, TERMINALS) !== null || Boolean(field.parentElement?.matches(':not(body):has(> canvas)'));
}

export const isCodeInput = (field: Element): boolean =>
  isInputProxy(field) || (isEditorRoot(field) && enclosing(field, CODE_EDITORS) !== null);

/** What a person sees of the field. */
export function editorAround(field: Element): Element | undefined {
  return (isInputProxy(field) && enclosing(field, `${CODE_EDITORS},${TERMINALS}`)) || undefined;
}

/** The input of the editor or terminal that the element is a part of, or is the only one in. */
export function editorInput(element: Element): Element | undefined {
  if (editContextOf(element)) return element;
  const any = `${CODE_EDITORS},${TERMINALS}`;
  const inner = element.querySelectorAll(any);
  const editor = enclosing(element, any) ?? (inner.length === 1 ? inner[0] : undefined);
  if (!editor || matches(element, 'button,a,[role=button]')) return undefined;
  const others = [...element.querySelectorAll('input,select,textarea')].filter((each) => !contains(editor, each));
  if (others.some((each) => !hiddenFromPointer(each))) return undefined;
  const inputs = [...editor.querySelectorAll('textarea,[role=textbox],[contenteditable]')].filter(isCodeInput);
  return inputs.find(editContextOf) ?? inputs[0];
}

function drawnText(field: Element): string {
  const holder = editorAround(field) ?? closest(field, (each) => each.textContent.trim() !== '');
  return holder?.textContent.replace(BLANKS, '') ?? '';
}

function focusedField(id: number): Element | undefined {
  const field = peek(id);
  return field && contains(field, focusedElement()) ? field : undefined;
}

const BUBBLING = { bubbles: true, cancelable: true, composed: true };

/** These events carry their own data, so the clipboard of whoever sits at the machine is neither read nor lost. */
export const editorApi: Implementation<EditorApi> = {
  async paste(id, text) {
    await nextFrame();
    const field = focusedField(id);
    if (!field) return false;
    const before = drawnText(field);
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    const input = { ...BUBBLING, inputType: 'insertFromPaste', data: text };
    if (field.dispatchEvent(new ClipboardEvent('paste', { ...BUBBLING, clipboardData }))) {
      if (!isTextField(field)) return false;
      if (field.dispatchEvent(new InputEvent('beforeinput', input))) {
        field.setRangeText(text, field.selectionStart ?? 0, field.selectionEnd ?? 0, 'end');
        field.dispatchEvent(new InputEvent('input', input));
      }
    }
    const deadline = performance.now() + MAX_PASTE_MS;
    do await nextFrame();
    while (isCodeInput(field) && text.trim() && drawnText(field) === before && performance.now() < deadline);
    return true;
  },

  async copy(id) {
    await nextFrame();
    const field = focusedField(id);
    if (!field) return undefined;
    const clipboardData = new DataTransfer();
    field.dispatchEvent(new ClipboardEvent('copy', { ...BUBBLING, clipboardData }));
    if (clipboardData.types.includes('text/plain')) return clipboardData.getData('text/plain').replace(/\r\n?/g, '\n');
    const held = editContextOf(field)?.text ?? valueOf(field) ?? '';
    if (!(field instanceof HTMLTextAreaElement) || editorAround(field)) return held;
    // It may hold only what nothing took from it.
    const lastLine = held.trimEnd().split('\n').at(-1)?.replace(BLANKS, '');
    return lastLine && drawnText(field).includes(lastLine) ? held : undefined;
  },
};
