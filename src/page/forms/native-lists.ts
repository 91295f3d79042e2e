/** The browser's own lists, whose popups are out of the pointer's reach. */
import { pick } from './options.ts';
import { label, quote } from '../aria/identify.ts';
import { requireEnabled, requireUsable } from '../pointer/field-checks.ts';
import { announceChange } from './edit.ts';
import { arm } from '../effects/settle.ts';
import { fail } from '../rpc/problem.ts';
import { isReadOnly, valueOf } from '../aria/state.ts';

export function chooseNative(select: HTMLSelectElement | HTMLInputElement, wanted: string[]): string[] {
  requireUsable(select);
  if (wanted.length > 1 && !select.matches('select[multiple]'))
    fail('invalid-value', `${label(select)} takes one option, not ${wanted.length}`);
  if (select instanceof HTMLInputElement) return [chooseSuggestion(select, wanted[0] as string)];
  const chosen = wanted.map((text) =>
    pick(select, [...select.options].filter(isOffered), text, (option) => [option.label, option.value]),
  );
  choose(select, chosen);
  return chosen.toSorted((a, b) => a.index - b.index).map((option) => option.label);
}

/** A click on an option of a native list. */
export function chooseOption(option: HTMLOptionElement): boolean {
  const select = option.closest('select');
  if (!select) return false;
  requireUsable(select);
  choose(select, [option]);
  if (!option.selected) fail('not-selected', `the page put ${label(select)} back to ${quote(valueOf(select) ?? '')}`);
  return true;
}

function choose(select: HTMLSelectElement, chosen: HTMLOptionElement[]): void {
  chosen.forEach(requireEnabled);
  arm(select, true);
  select.focus({ preventScroll: true });
  for (const option of select.options) option.selected = chosen.includes(option);
  announceChange(select);
}

/** Lists that depend on another field hide the options that do not apply. */
function isOffered(option: HTMLOptionElement): boolean {
  return [option, option.closest('optgroup')].every((each) => !each || getComputedStyle(each).display !== 'none');
}

export function suggestionsOf(field: Element): HTMLOptionElement[] | undefined {
  return field instanceof HTMLInputElement && field.list && !isReadOnly(field) ? [...field.list.options] : undefined;
}

function chooseSuggestion(input: HTMLInputElement, text: string): string {
  const { value } = pick(input, suggestionsOf(input) ?? [], text, (option) => [option.value, option.label]);
  arm(input, true);
  input.focus({ preventScroll: true });
  input.value = value;
  announceChange(input);
  return value;
}
