/** Knows the fields that hold a secret, and tells the daemon their values, which it then hides wherever they turn up. */
import { isSecretField } from '../../security/secret-keys.ts';
import { notify } from '../rpc/notify.ts';
import { attributeOf } from '../dom/tree.ts';

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-number|cc-csc/i;
const TEXT_TYPE = /^(text|password|hidden|tel|number)$/;

/** A "show password" button changes the field's type, or puts another field with the same value in its place. */
const fields = new WeakSet<Element>();
const reported = new Set<string>();

export function isSecret(element: Element): boolean {
  if (!(element instanceof HTMLInputElement) || !TEXT_TYPE.test(element.type)) return false;
  const { type, name, id, value } = element;
  const secret =
    fields.has(element) ||
    type === 'password' ||
    // A list's search box may claim to be a new password, to keep the browser's own suggestions away.
    (SECRET_AUTOCOMPLETE.test(attributeOf(element, 'autocomplete') ?? '') && element.role !== 'combobox') ||
    (type === 'hidden' ? isSecretField(name, value) : Boolean(name || id) && reported.has(`${name || id} ${value}`));
  if (secret) fields.add(element);
  return secret;
}

function report(target: EventTarget | undefined): void {
  if (!(target instanceof HTMLInputElement) || !target.value || target.type === 'hidden' || !isSecret(target)) return;
  const field = target.name || target.id;
  if (reported.has(`${field} ${target.value}`)) return;
  reported.add(`${field} ${target.value}`);
  notify({ news: 'secret', value: target.value, field });
}

/** For the values that came with no event: from the server, a script or the browser's autofill. */
export function reportSecrets(): void {
  document.querySelectorAll('input').forEach(report);
}

export function listenForSecrets(): void {
  const onInput = (event: Event): void => {
    const [target] = event.composedPath();
    // While it is being typed, `welcome1!` is a plain word for a moment, which must not be hidden everywhere.
    const isPlainStart =
      (event as InputEvent).data?.length === 1 && /^\p{L}{1,11}$/u.test((target as HTMLInputElement).value);
    if (!isPlainStart) report(target);
  };
  addEventListener('input', onInput, true);
  addEventListener('change', (event) => report(event.composedPath()[0]), true);
  for (const type of ['DOMContentLoaded', 'submit']) addEventListener(type, reportSecrets, true);
}
