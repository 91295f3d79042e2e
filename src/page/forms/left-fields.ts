/** A page may alter a value as its field is left, and put the field away before a reply could show it. */
import { truncate } from '../../base/text.ts';
import { label, quote } from '../aria/identify.ts';
import { isSecret } from '../aria/secret-fields.ts';
import { isTextField, type TextField } from '../aria/state.ts';
import { currentAction } from '../effects/action.ts';

/** By the first of these the page has answered, and has yet to act on the click that may reset its form. */
const NEXT_INPUT = ['pointerup', 'keyup'];

let watching: AbortController | undefined;

/** Whichever action leaves the field tells what became of the text entered in it. */
export function watchLeaving(field: Element): void {
  watching?.abort();
  if (!isTextField(field)) return;
  watching = new AbortController();
  const options = { capture: true, signal: watching.signal };
  let entered: string | undefined;
  // `change` comes first, and a page may alter the value in either.
  const onLeave = (event: Event): void => {
    if (!event.isTrusted || entered !== undefined || focusIsIn(field)) return;
    compareSoon(field, (entered = field.value));
  };
  for (const type of ['change', 'blur'])
    field.getRootNode().addEventListener(type, (event) => event.target === field && onLeave(event), options);
}

const focusIsIn = (field: Element): boolean => (field.getRootNode() as Document).activeElement === field;

function compareSoon(field: TextField, entered: string): void {
  const [action, name, secret] = [currentAction(), label(field), isSecret(field)];
  const compared = new AbortController();
  const shown = (value: string): string => quote(truncate(value, 200));
  const compare = (): void => {
    if (compared.signal.aborted) return;
    compared.abort();
    if (!action || field.value === entered) return;
    const change = secret ? '' : ` from ${shown(entered)} to ${shown(field.value)}`;
    (action.altered ??= []).push(`the page changed ${name}${change} as it was left`);
  };
  for (const type of NEXT_INPUT) addEventListener(type, compare, { capture: true, signal: compared.signal });
  setTimeout(compare);
}
