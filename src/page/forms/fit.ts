/** Whether a field can take a text, asked before anything is changed. */
import { label, quote } from '../aria/identify.ts';
import { matches } from '../dom/tree.ts';
import { refOf } from '../refs/refs.ts';
import { fail, message } from '../rpc/problem.ts';

const PICKER_FORMS: Record<string, string> = {
  date: '2024-12-31',
  time: '23:59',
  'datetime-local': '2024-12-31T23:59',
  month: '2024-12',
  week: '2024-W52',
  color: '#ff8800',
};

/** Refuses what the field would mangle, before its old value is lost. */
export function requireFit(field: HTMLInputElement | HTMLTextAreaElement, text: string): void {
  if (field.type === 'number') {
    if (!/^(-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?)?$/i.test(text.trim()))
      fail('invalid-value', `${label(field)} takes only a number`);
  } else if (field.maxLength >= 0 && text.length > field.maxLength) {
    const next = message`shorten it, or use pagehand type ${refOf(field)} <text> if the page moves on to the next field`;
    fail(
      'too-long',
      `${label(field)} takes at most ${field.maxLength} characters, and the text has ${text.length}`,
      next,
    );
  }
  if (field instanceof HTMLInputElement && text.includes('\n')) {
    fail(
      'invalid-value',
      `${label(field)} holds one line, and the text has a line break`,
      'use --submit to press Enter',
    );
  }
}

/** Tried on a copy, since a picker silently swaps a bad value for another. */
export function pickerValue(input: HTMLInputElement, text: string): string {
  const trial = input.cloneNode() as HTMLInputElement;
  const wanted = text.trim();
  trial.value = wanted;
  const { type, value } = trial;
  if (type === 'range') {
    if (wanted && Number(value) === Number(wanted)) return value;
    const range = `${input.min || 0} to ${input.max || 100} in steps of ${input.step || 1}`;
    return fail('invalid-value', `${label(input)} goes from ${range}, so it cannot be ${quote(text)}`);
  }
  if (type === 'color' ? value !== '#000000' || /^(#0{3}|#0{6}|black)$/i.test(wanted) : value || !wanted) return value;
  return fail('invalid-value', `${label(input)} cannot take ${quote(text)}`, `write it like ${PICKER_FORMS[type]}`);
}

const numberIn = (text: string | null): number | undefined =>
  text?.trim() && Number.isFinite(Number(text)) ? Number(text) : undefined;

export const numberOf = (stepper: Element): number | undefined =>
  numberIn(matches(stepper, 'input[type=range]') ? (stepper as HTMLInputElement).value : stepper.ariaValueNow);

/** The last stop on a slider's way to the value. Many commit only what a key or a drag has ended on. */
export function stopBefore(input: HTMLInputElement, value: string): string | undefined {
  if (input.type !== 'range' || input.step === 'any' || input.value === value) return undefined;
  const trial = Object.assign(input.cloneNode() as HTMLInputElement, { value });
  trial.stepUp(Math.sign(input.valueAsNumber - trial.valueAsNumber));
  return trial.value;
}

export function requireInRange(stepper: Element, text: string): void {
  const [wanted, min, max] = [text, stepper.ariaValueMin, stepper.ariaValueMax].map(numberIn);
  if (numberOf(stepper) === undefined)
    fail(
      'not-editable',
      `${label(stepper)} does not say where it stands`,
      message`pagehand focus ${refOf(stepper)}, then press the arrow keys`,
    );
  // Where the value shows as a word, another word may be one of its stops.
  if (Number.isNaN(Number(text)) && /^\D+$/.test(stepper.ariaValueText ?? '')) return;
  if (wanted !== undefined && wanted >= (min ?? wanted) && wanted <= (max ?? wanted)) return;
  const range = `${min === undefined ? '' : ` from ${min}`}${max === undefined ? '' : ` up to ${max}`}`;
  fail('invalid-value', `${label(stepper)} takes a number${range}, so it cannot be ${quote(text)}`);
}
