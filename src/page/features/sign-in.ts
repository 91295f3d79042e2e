/** The entry point of the code that finds a sign-in form, by its structure alone. */
import { WORLD } from '../../protocol/page-api.ts';
import { SIGN_IN_API, type SignInApi, type SignInForm } from '../../protocol/features/sign-in-api.ts';
import { expose } from '../rpc/expose.ts';
import type { adopt } from '../locators/api.ts';
import { allRoots } from '../dom/roots.ts';
import { attributeOf, closest, contains, matches } from '../dom/tree.ts';
import { isVisible } from '../visibility/visibility.ts';

const BUTTONS = 'button, input:is([type=submit], [type=image], [type=button]), [role=button]';
const FIELDS =
  'input:not([type=hidden], [type=checkbox], [type=radio], [type=submit], [type=image], [type=button]), textarea';
const OUTSIDE_CONTENT = 'search, nav, header, footer, aside, [type=search], [role=search], [role=navigation]';
/** What a field for a few digits is marked with, or one of a row of boxes. */
const CODE_FIELD = '[inputmode=numeric], [pattern*="0-9"], [maxlength="1"], [maxlength="6"]';
const MAX_LINE_LENGTH = 200;
const MAX_LINES = 400;

type Field = HTMLInputElement;

function shown<T extends Element>(selector: string): T[] {
  const all = allRoots().flatMap((root) => [...root.querySelectorAll<T>(selector)]);
  return all.filter((element) => isVisible(element) && element.ariaHidden !== 'true');
}

const declares = (field: Field, purpose: string): boolean => field.autocomplete.split(' ').includes(purpose);

const isCode = (field: Field): boolean => declares(field, 'one-time-code');
/** Some sites mark a password as a code, to keep autofill away. */
const isPassword = (field: Field): boolean =>
  field.type === 'password' && !(isCode(field) && matches(field, CODE_FIELD));
const isText = (field: Field): boolean => /^(text|email|tel)$/.test(field.type) && !field.readOnly;

/** The controls that go with a field: those of its form, or else those around it as far as the next button. */
function groupOf(field: Field, allFields: Field[]): { form?: Element; fields: Field[]; submit?: Element } {
  const form = field.form ?? closest(field, (each) => each instanceof HTMLFormElement);
  const { top, bottom } = field.getBoundingClientRect();
  const later = shown<HTMLButtonElement>(BUTTONS).filter(
    (button) => button.getBoundingClientRect().bottom > top && !isToggle(button),
  );
  const holds = (scope: Element, controls: Element[]): boolean => controls.some((each) => contains(scope, each));
  const names = isPassword(field) ? allFields.slice(0, allFields.indexOf(field)).filter(isText) : [];
  const scope = form ?? closest(field, (each) => holds(each, later) && (names.length === 0 || holds(each, names)));
  const isWithin = (control: Field | HTMLButtonElement): boolean =>
    !scope || contains(scope, control) || control.form === scope;
  // A button in the field's own row shows the password, unless the whole form is one row.
  const own = later.filter(isWithin);
  const below = own.filter((button) => button.getBoundingClientRect().top >= bottom);
  const [first, second] = below.length > 0 ? below : own;
  const submitter = [...below, ...own].find(
    (button) => (form ? button.type : attributeOf(button, 'type')) === 'submit',
  );
  const submit = submitter ?? (second ? undefined : first);
  return { form, fields: allFields.filter(isWithin), submit };
}

function isToggle(button: Element): boolean {
  const isIcon = button.childElementCount > 0 && !button.textContent.trim() && !button.querySelector('slot');
  return isIcon || button.hasAttribute('aria-pressed');
}

/** The likeliest ones: those that say they are for the current password, then those with the fewest fields. */
function passwordForms(allFields: Field[]): SignInForm[] {
  const forms = allFields.filter(isPassword).flatMap((password) => {
    const group = groupOf(password, allFields);
    const before = group.fields.slice(0, group.fields.indexOf(password)).filter(isText);
    const username = before.find((each) => declares(each, 'username') || each.type === 'email') ?? before.at(-1);
    // A sign-in form says `new-password` only to keep autofill away, and then turns that off for the name too.
    const resistsAutofill = [group.form, username].some((each) => each && attributeOf(each, 'autocomplete') === 'off');
    if (group.fields.filter(isPassword).length > 1 || (declares(password, 'new-password') && !resistsAutofill))
      return [];
    const rank = declares(password, 'current-password') ? 0 : group.fields.length;
    return {
      rank,
      form: describe(group, username, password, group.fields.slice(group.fields.indexOf(password) + 1).find(isCode)),
    };
  });
  return forms.filter(({ rank }) => forms.every((other) => rank <= other.rank)).map(({ form }) => form);
}

function describe(
  { form, submit }: ReturnType<typeof groupOf>,
  username?: Element,
  password?: Element,
  code?: Element,
): SignInForm {
  // The ids are those of the document's main script, which shares this world.
  const main = Reflect.get(globalThis, WORLD) as { adopt: typeof adopt };
  const [usernameId, passwordId, codeId, submitId] = main.adopt('element', [username, password, code, submit]);
  // Not `form.action`, which a field of that name would replace.
  const action = submit?.getAttribute('formaction') ?? form?.getAttribute('action');
  const target = action ? URL.parse(action, document.baseURI) : undefined;
  const postsTo = target?.protocol === 'javascript:' ? undefined : target?.origin;
  return { username: usernameId, password: passwordId, code: codeId, submit: submitId, postsTo };
}

expose<SignInApi>(SIGN_IN_API, {
  view(formUrl: string, hasTyped: boolean) {
    const fields = shown<Field>(FIELDS);
    const forms = passwordForms(fields);
    const inContent = fields.filter((field) => !closest(field, (each) => matches(each, OUTSIDE_CONTENT)));
    const sole = inContent.length === 1 ? inContent.find(isText) : undefined;
    const { pathname } = new URL(formUrl);
    const isFormPage = location.pathname === pathname;
    // Elsewhere, an unmarked field may be for a new note of someone who is signed in.
    const unmarked = (isFormPage && pathname !== '/') || sole?.type === 'email' ? sole : undefined;
    const name = fields.find((each) => isText(each) && declares(each, 'username')) ?? unmarked;
    const group = name && groupOf(name, fields);
    const step = group?.fields.length === 1 && !fields.some(isPassword) ? describe(group, name) : undefined;
    const links =
      isFormPage || pathname === '/' ? [] : [...document.links].filter((link) => link.pathname === pathname);
    const isForDigits = inContent.every((each) => (!each.value || hasTyped) && matches(each, CODE_FIELD));
    const code = fields.find(isCode) ?? (isForDigits ? inContent[0] : undefined);
    const lines = (document.body?.innerText ?? '').split('\n').map((line) => line.trim());
    return {
      form: forms.length === 1 ? forms[0] : step,
      passwordForms: forms.length,
      codeForm: code && describe(groupOf(code, fields), undefined, undefined, code),
      unfinished: sole?.value === '' || links.some((link) => !link.search && isVisible(link)),
      lines: lines.filter((line) => line && line.length <= MAX_LINE_LENGTH).slice(0, MAX_LINES),
    };
  },

  erase(text: string) {
    const inputs = allRoots().flatMap((root) => [...root.querySelectorAll('input')]);
    for (const input of inputs.filter(({ value }) => value === text)) {
      input.value = input.defaultValue = '';
      input.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
    }
  },
});
