/** What a control holds and what state it is in. */
import { declared, isEditorRoot, roleOf, TOGGLE_ROLES } from './roles.ts';
import { attributeOf, closest, matches, referenced } from '../dom/tree.ts';

export type TextField = HTMLInputElement | HTMLTextAreaElement;

/** Inputs that cannot be typed into. */
export const PICKER_TYPE = /^(date|time|datetime-local|month|week|color|range)$/;
const VALUELESS_TYPE = /^(button|submit|reset|image|checkbox|radio|file)$/;

export function isTextField(element: Element): element is TextField {
  if (element instanceof HTMLTextAreaElement) return true;
  return element instanceof HTMLInputElement && !VALUELESS_TYPE.test(element.type) && !PICKER_TYPE.test(element.type);
}

/** It holds as much as its `maxlength` allows. */
export function isFull(field: Element): boolean {
  return isTextField(field) && field.value.length === field.maxLength;
}

export function isNativeToggle(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio');
}

/** The value as a person sees it, secrets included. */
export function valueOf(element: Element): string | undefined {
  if (element instanceof HTMLInputElement) {
    if (element.type === 'file') return [...(element.files ?? [])].map((file) => file.name).join(', ');
    return VALUELESS_TYPE.test(element.type) ? undefined : element.value;
  }
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((option) => option.label).join(', ');
  if (element instanceof HTMLProgressElement)
    return element.position < 0 ? undefined : `${Math.round(element.position * 100)}%`;
  if (element instanceof HTMLMeterElement) return String(element.value);
  if (isEditorRoot(element)) return editorText(element as HTMLElement);
  const range = attributeOf(element, 'aria-valuetext') ?? attributeOf(element, 'aria-valuenow');
  if (range !== null) return range;
  if (!/^(combobox|textbox|searchbox)$/.test(attributeOf(element, 'role') ?? '')) return undefined;
  const { innerText } = element as HTMLElement;
  // The options of a list that opens inside it are not its value.
  const [popup] = referenced(element, 'aria-controls') as HTMLElement[];
  const isInside = popup && popup !== element && element.contains(popup) && popup.checkVisibility();
  return isInside ? innerText.replace(popup.innerText, '').trim() : innerText;
}

/** A line per block, where `innerText` would put a blank line between paragraphs. */
function editorText(editor: HTMLElement): string {
  const blocks = [...editor.childNodes].every(
    (child) => child instanceof HTMLElement && getComputedStyle(child).display === 'block',
  );
  const lines = (blocks ? ([...editor.children] as HTMLElement[]) : [editor]).map((block) => {
    const placeholder = block.querySelector<HTMLElement>(
      '[contenteditable=false]:is([class*=placeholder],[data-slate-placeholder])',
    );
    // There is no `innerText` where the browser has skipped what is off screen.
    const text = block.checkVisibility({ contentVisibilityAuto: true }) ? block.innerText : block.textContent;
    return text.replace(placeholder?.innerText ?? '', '').replace(/\n$/, '');
  });
  return lines
    .join('\n')
    .replaceAll('\u00a0', ' ')
    .replace(/[\u200b\ufeff]/g, '');
}

export function checkedState(element: Element): boolean | 'mixed' | undefined {
  if (isNativeToggle(element)) return element.indeterminate ? 'mixed' : element.checked;
  const aria = attributeOf(element, 'aria-checked') ?? attributeOf(element, 'aria-pressed');
  if (aria === null && !TOGGLE_ROLES.has(roleOf(element))) return undefined;
  return aria === 'mixed' ? aria : aria === 'true' || (declared.get(element)?.states.includes('checked') ?? false);
}

/** It is ticked and unticked as a checkbox is. */
export const isOptionOfMany = (element: Element): boolean =>
  matches(element, '[role=listbox][aria-multiselectable=true] [role=option][aria-selected]');

export function isDisabled(element: Element): boolean {
  const inDisabledControl = closest(element, (each) => each.localName !== 'fieldset' && matches(each, ':disabled'));
  return inDisabledControl !== undefined || matches(element, '[aria-disabled="true"],[aria-disabled="true"] *');
}

export function isReadOnly(element: Element): boolean {
  return (element as TextField).readOnly === true || attributeOf(element, 'aria-readonly') === 'true';
}

const ARIA_STATES = new Map(
  [
    'checked',
    'selected',
    'pressed',
    'expanded',
    'current',
    'disabled',
    'required',
    'invalid',
    'readonly',
    'busy',
    'sort',
  ].map((state) => [`aria-${state}`, state]),
);

/** The states that are true, focus aside. */
export function statesOf(element: Element, tag: string): string[] {
  const states = new Set(declared.get(element)?.states);
  for (const attribute of element.getAttributeNames()) {
    const state = ARIA_STATES.get(attribute);
    const value = state && attributeOf(element, attribute);
    if (!value || /^(false|none|undefined)$/.test(value)) continue;
    states.add(state === 'sort' ? value.replace(/\W/g, '') : value === 'mixed' ? 'mixed' : state);
  }
  if (tag === 'a') return [...states];

  if (isNativeToggle(element)) {
    states.delete('checked');
    if (element.indeterminate || element.checked) states.add(element.indeterminate ? 'mixed' : 'checked');
  }
  if (
    element instanceof HTMLInputElement &&
    (PICKER_TYPE.test(element.type) || element.type === 'file') &&
    element.type !== 'range'
  ) {
    states.add(element.type);
  }
  if (element instanceof HTMLOptionElement && element.selected) states.add('selected');
  if (tag === 'summary' && element.parentElement?.hasAttribute('open')) states.add('expanded');
  if (matches(element, ':disabled')) states.add('disabled');
  if (matches(element, ':required')) states.add('required');
  if (matches(element, ':user-invalid')) states.add('invalid');
  if ((element as TextField).readOnly === true) states.add('readonly');
  return [...states];
}
