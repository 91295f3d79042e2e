/** The entry point of the code that finds a sign-in form and sees how a sign-in stands. */
import { WORLD } from '../core/page-api.ts';
import { SIGN_IN_API, type SignInApi, type SignInForm } from '../core/sign-in-api.ts';
import { expose } from './expose.ts';
import type { adopt } from './finding.ts';
import { labelText, nameOf } from './names.ts';
import { allRoots } from './roots.ts';
import { closest, contains } from './tree.ts';
import { isVisible, transparentBy } from './visibility.ts';

const BUTTONS = 'button, input:is([type=submit], [type=image], [type=button]), [role=button]';
const GOES_ON = /\b(log ?[io]n|sign ?[io]n|continue|next|submit)\b/i;
const GOES_ELSEWHERE = /\b(with|forgot|passkey|sso|show|hide|cancel|back)\b/i;
const ENROLS = /sign ?up|register|create|subscribe|join/i;
const SIGNS_OUT =
  /\b((log|sign)[ _-]?(out|off)|abmelden|déconnexion|se déconnecter|cerrar sesión|uitloggen)\b|ログアウト|退出登录/i;
const USERNAME = /user|e-?mail|login|account|identifier|phone/i;
const CODE = /one-time-code|\b(t?otp|2fa|mfa)\b|(verification|authentication|security|digit) code/i;
const LONGEST_LINE = 200;
const MOST_LINES = 400;

function shown<T extends Element>(selector: string): T[] {
  const all = allRoots().flatMap((root) => [...root.querySelectorAll<T>(selector)]);
  return all.filter((element) => isVisible(element) && !transparentBy(element) && element.ariaHidden !== 'true');
}

function hints(input: HTMLInputElement): string {
  const { type, autocomplete, name, id, placeholder, ariaLabel } = input;
  return [type, autocomplete, name, id, placeholder, ariaLabel, labelText(input)].join(' ');
}

const wordsOn = (button: Element): string => nameOf(button, 'button');
const goesOn = (button: Element): boolean => GOES_ON.test(wordsOn(button)) && !GOES_ELSEWHERE.test(wordsOn(button));

interface Group {
  form?: HTMLFormElement;
  inputs: HTMLInputElement[];
  submit?: Element;
  /** It makes an account or a subscription. */
  enrols: boolean;
}

/** The controls that go with a field: those of its form, or else those around it as far as the next button. */
function groupOf(field: HTMLInputElement, inputs: HTMLInputElement[], buttons: Element[]): Group {
  const form = field.form ?? (closest(field, (element) => element instanceof HTMLFormElement) as HTMLFormElement);
  const later = buttons.filter((button) => mayGoOn(button) && !precedes(button, field));
  const scope = form ?? closest(field, (element) => later.some((button) => contains(element, button)));
  const isWithin = (control: Element): boolean =>
    !scope || contains(scope, control) || (control as HTMLButtonElement).form === scope;
  const own = buttons.filter(isWithin);
  const submitters = own.filter((button) => (button as HTMLButtonElement).type === 'submit');
  const main = form && submitters.length > 0 ? submitters : own;
  // In a language that we do not know, a button is pressed only if there is no other that it could be.
  const [only, rival] = main.filter((button) => later.includes(button));
  const enrols = !main.some(goesOn) && main.some((button) => ENROLS.test(wordsOn(button)));
  const submit = main.find(goesOn) ?? own.find(goesOn) ?? (rival ? undefined : only);
  return { form, inputs: inputs.filter(isWithin), submit, enrols };
}

/** Not an icon or a toggle, which beside a password is for showing it. */
function mayGoOn(button: Element): boolean {
  const isIcon = button.childElementCount > 0 && !button.textContent.trim() && !button.querySelector('slot');
  return !isIcon && !button.hasAttribute('aria-pressed') && !GOES_ELSEWHERE.test(wordsOn(button));
}

function precedes(a: Element, b: Element): boolean {
  return (
    a.getRootNode() === b.getRootNode() && Boolean(a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING)
  );
}

function findForm(inputs: HTMLInputElement[]): SignInForm | undefined {
  const buttons = shown(BUTTONS);
  const isPassword = (input: HTMLInputElement): boolean => input.type === 'password';
  const isText = (input: HTMLInputElement): boolean => /^(text|email|tel)$/.test(input.type) && !input.readOnly;
  const isNew = (input: HTMLInputElement): number => Number(input.autocomplete.includes('new-password'));
  const namesUser = (input: HTMLInputElement): boolean => USERNAME.test(hints(input)) && !/search/i.test(hints(input));

  for (const password of inputs.filter(isPassword).toSorted((a, b) => isNew(a) - isNew(b))) {
    const group = groupOf(password, inputs, buttons);
    if (group.enrols || group.inputs.filter(isPassword).length > 1) continue;
    const before = group.inputs.slice(0, group.inputs.indexOf(password)).filter(isText);
    return describe(
      group,
      before.findLast(namesUser) ?? before.findLast((input) => !/search/i.test(hints(input))),
      password,
    );
  }
  for (const username of inputs.filter((input) => isText(input) && namesUser(input))) {
    const group = groupOf(username, inputs, buttons);
    if (group.enrols || group.inputs.some(isPassword) || group.inputs.filter(isText).length > 1) continue;
    const declared = username.autocomplete.includes('username') || /log_?in|sign_?in|auth/i.test(location.pathname);
    if (declared || (group.submit && goesOn(group.submit))) return describe(group, username);
  }
  return undefined;
}

function describe({ form, submit }: Group, username?: Element, password?: Element): SignInForm {
  // The ids are those of the document's main script, which shares this world.
  const main = Reflect.get(globalThis, WORLD) as { adopt: typeof adopt };
  const [usernameId, passwordId, submitId] = main.adopt('element', [username, password, submit]);
  // Not `form.action`, which a field of that name would replace.
  const action = submit?.getAttribute('formaction') ?? form?.getAttribute('action');
  const target = action ? URL.parse(action, document.baseURI) : undefined;
  const postsTo = target?.protocol === 'javascript:' ? undefined : target?.origin;
  return { username: usernameId, password: passwordId, submit: submitId, postsTo };
}

function storageMarks(): string[] {
  try {
    const items = [localStorage, sessionStorage].flatMap((storage) => Object.entries<string>(storage));
    return items.map(([name, value]) => `${name}=${value.slice(0, 20)}${value.slice(20).slice(-20)}`);
  } catch {
    // A frame may be denied storage.
    return [];
  }
}

/** Addresses are mostly English, whatever the page's language. */
function signsOut(control: Element): boolean {
  const address = control.getAttribute('href') ?? (control as HTMLButtonElement).form?.getAttribute('action');
  return SIGNS_OUT.test(`${wordsOn(control)} ${address}`);
}

expose<SignInApi>(SIGN_IN_API, {
  view() {
    const inputs = shown<HTMLInputElement>('input:not([type=hidden])');
    const lines = (document.body?.innerText ?? '').split('\n').map((line) => line.trim());
    return {
      form: findForm(inputs),
      asksForCode: inputs.some((input) => CODE.test(hints(input))),
      offersSignOut: shown(`a, ${BUTTONS}`).some(signsOut),
      lines: lines.filter((line) => line && line.length <= LONGEST_LINE).slice(0, MOST_LINES),
      stored: storageMarks(),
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
