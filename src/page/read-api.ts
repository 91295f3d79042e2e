/** Values read from the page. */
import { CODE_EDITORS } from '../protocol/field-api.ts';
import type { Implementation, ReadApi } from '../protocol/page-api.ts';
import { hasArea } from '../protocol/rect.ts';
import { MASK } from '../base/text.ts';
import { isSecretField } from '../security/secret-keys.ts';
import { label } from './aria/identify.ts';
import { chosenIn } from './forms/choose.ts';
import { tickOf, toggleFor } from './forms/toggles.ts';
import { disabledPart } from './aria/disabled.ts';
import { fieldOf } from './forms/edit.ts';
import { arm, catchUp } from './effects/settle.ts';
import { fail } from './rpc/problem.ts';
import { locate } from './locators/query.ts';
import { hasPhrase, smallestHolders, textPattern } from './locators/text-match.ts';
import { failHidden } from './pointer/hit-test.ts';
import { found } from './refs/refs.ts';
import { allRoots } from './dom/roots.ts';
import { isSecret } from './aria/secret-fields.ts';
import { snapshot } from './snapshot/snapshot.ts';
import { valueOf } from './aria/state.ts';
import { textAndFrames, visibleText } from './text/plain-text.ts';
import { enclosing, matches, rootsIn } from './dom/tree.ts';
import { boxesOf } from './visibility/boxes.ts';
import { isRendered, isVisible } from './visibility/visibility.ts';

export const readApi: Implementation<ReadApi> = {
  snapshot(options, within) {
    const element = within && rendered(locate(within));
    if (!element && options.view !== 'changed') catchUp();
    return snapshot(options, element);
  },

  read(locator, property, reveal) {
    const element = locate(locator);
    switch (property) {
      case 'text':
        if (matches(element, `${CODE_EDITORS},.cm-scroller,.cm-content`) && isRendered(element)) failAsEditor(element);
        return visibleText(rendered(element)).trim();
      case 'html':
        return reveal ? element.innerHTML : htmlWithoutSecrets(element);
      case 'value':
        return shownValue(element, reveal);
      case 'visible':
        return isVisible(element);
      case 'enabled':
        return !disabledPart(element);
      case 'expanded':
        return element.getAttribute('aria-expanded') === 'true';
      case 'checked':
        return tickOf(toggleFor(element)) === true;
    }
  },

  attribute(locator, name, reveal) {
    const element = locate(locator);
    const value = element.getAttribute(name);
    const secret =
      element instanceof HTMLMetaElement
        ? /^content$/i.test(name) && isSecretField(element.name, value ?? '')
        : /^value$/i.test(name) && isSecret(element);
    return value && !reveal && secret ? MASK : value;
  },

  text: (locator) => textAndFrames(rendered(locator ? locate(locator) : (document.body ?? document.documentElement))),

  bounds(locator, scrollTo) {
    const element = rendered(locate(locator));
    if (scrollTo) {
      arm();
      element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
    }
    const own = element.getBoundingClientRect();
    const { x, y, width, height } = hasArea(own) ? own : (boxesOf(element)[0] ?? own);
    return { ...found(element), rect: { x, y, width, height } };
  },

  showsText(text) {
    const pattern = textPattern(text);
    // `textContent` finds the places quickly, but it includes what is hidden within them.
    const shows = (holder: Element): boolean => isVisible(holder) && hasPhrase(visibleText(holder), text.trim());
    return allRoots().some((root) => smallestHolders(root, pattern).some(shows));
  },

  pageInfo() {
    const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
    return {
      url: location.href,
      title: document.title,
      readyState: document.readyState,
      width: innerWidth,
      height: innerHeight,
      scrollX,
      scrollY,
      pageWidth: scrollWidth,
      pageHeight: scrollHeight,
      pixelRatio: devicePixelRatio,
    };
  },

  title: () => document.title,
};

function failAsEditor(editor: Element): never {
  fail('in-editor', `${label(editor)} draws only the lines in sight`);
}

/** The failures say where the daemon can ask the page's own scripts. */
function shownValue(element: Element, reveal?: boolean): string {
  const field = fieldOf(element);
  // An editor's search box is a field of its own.
  const editor = enclosing(element, CODE_EDITORS) ?? enclosing(field, CODE_EDITORS);
  if (editor && !(element instanceof HTMLInputElement)) failAsEditor(element);
  const own =
    field instanceof HTMLSelectElement
      ? [...field.selectedOptions].map(({ value }) => value).join('\n')
      : valueOf(field);
  const value = own ?? (field as HTMLInputElement).value ?? chosenIn(field)?.join('\n');
  if (value !== undefined) return value && !reveal && isSecret(field) ? MASK : String(value);
  if (!element.localName.includes('-'))
    fail('no-value', `${label(element)} has no value`, 'pagehand get text <target>');
  const hasSecret = rootsIn(element).some((root) => [...root.querySelectorAll('input')].some(isSecret));
  return hasSecret && !reveal ? MASK : fail('in-component', label(element));
}

function rendered(element: Element): Element {
  return isRendered(element) ? element : failHidden(element);
}

/** Frameworks mirror a field's value into its attribute. */
function htmlWithoutSecrets(element: Element): string {
  const secret = [...element.querySelectorAll('input')].map((input) => input.hasAttribute('value') && isSecret(input));
  if (!secret.includes(true)) return element.innerHTML;
  // An inert document loads nothing and runs nothing.
  const copy = document.implementation.createHTMLDocument().importNode(element, true);
  for (const [index, input] of copy.querySelectorAll('input').entries())
    if (secret[index]) input.setAttribute('value', MASK);
  return copy.innerHTML;
}
