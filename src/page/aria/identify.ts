/** What we call an element: its accessible name, or for a control that has none the best guess. */
import { covers } from '../../protocol/rect.ts';
import { oneLine, truncate } from '../../base/text.ts';
import { codeName, iconName, nameOf, withoutGlyphs, wordsOf } from './names.ts';
import { CELL_ROLES, CONTROL_ROLES, roleOf, TOGGLE_ROLES } from './roles.ts';
import { attributeOf, builtIn, matches } from '../dom/tree.ts';
import { isRendered, LIVE_REGION } from '../visibility/visibility.ts';

export interface Identity {
  role: string;
  name: string;
}

const CONTROL = 'input,select,textarea,button,[role=button],[contenteditable]';
const MAX_LABEL_LENGTH = 80;
/** What has more parts is a whole drawing, and its shapes are backdrops. */
const MAX_SHAPE_PARTS = 12;
/** A status with its value, or a sentence, is no field's label. */
const STATEMENT = /: [\p{L}\p{N}]|\p{Ll}{4}[.!]$/u;

/** Elements with no role that the tree's builder found to be clickable. */
export const clickables = new WeakSet<Element>();
/** Text that comes while a field is in use, such as the tags typed into it, is not its label. */
const unlabelled = new WeakSet<Element>();

export function controlName(element: Element, role: string): string {
  return givenName(element, role) || guessName(element, role);
}

export const givenName = (element: Element, role: string): string =>
  withoutGlyphs(nameOf(element, role, true)) || labelOver(element);

/** A shape in a drawing can hold no text, so its label is a sibling that is drawn over it. */
export function labelOver(shape: Element): string {
  const holder = shape instanceof SVGGeometryElement && shape.parentElement;
  if (!holder || holder.childElementCount > MAX_SHAPE_PARTS) return '';
  const box = shape.getBoundingClientRect();
  const labels = [...holder.querySelectorAll('text')].filter((text) => covers(box, text.getBoundingClientRect()));
  return truncate(oneLine(labels.map(wordsOf).join(' ')), MAX_LABEL_LENGTH);
}

export function guessName(element: Element, role: string): string {
  // The class of an empty cell says how it looks, as `disabled` does.
  if (role === 'clickable' && CELL_ROLES.has(roleOf(element))) return iconName(element);
  if (role === 'button' || role === 'link' || role === 'clickable') return iconName(element) || codeName(element);
  const isToggle = TOGGLE_ROLES.has(role);
  const after = isToggle ? adjacentText(element, builtIn.nextSibling) : '';
  const label = after || (unlabelled.has(element) ? '' : adjacentText(element, builtIn.previousSibling));
  if (!label && !isToggle && matches(element, ':focus')) unlabelled.add(element);
  return label || iconName(element) || codeName(element);
}

/** The text next to a field that the page never tied to it. */
function adjacentText(field: Element, step: (node: Node) => Node | null): string {
  for (const from of [field, field.parentElement]) {
    for (let node = from && step(from); node; node = step(node)) {
      if (node instanceof Element && (matches(node, CONTROL) || node.querySelector(CONTROL))) return '';
      if (node instanceof Element && (node.ariaHidden === 'true' || !isRendered(node))) continue;
      if (node instanceof Element && isLarge(node)) return '';
      const text = node instanceof Element ? wordsOf(node) : node instanceof Text ? oneLine(node.data) : '';
      if (!text) continue;
      if (node instanceof Element && isAnotherCell(node, field)) return '';
      const isLabel = step === builtIn.nextSibling || !(STATEMENT.test(text) || isListOrMessage(node));
      return isLabel && text.length <= MAX_LABEL_LENGTH ? text : '';
    }
  }
  return '';
}

/** In a row, the text beside a box is the row's data. A label and its field are alone in what holds them. */
function isAnotherCell(neighbour: Element, field: Element): boolean {
  const isCell = CELL_ROLES.has(roleOf(neighbour));
  if (!isCell && (!TOGGLE_ROLES.has(roleOf(field)) || matches(neighbour, 'label'))) return false;
  if (!isCell && getComputedStyle(neighbour).display.startsWith('inline')) return false;
  return [...(neighbour.parentNode?.children ?? [])].some(
    (other) => other !== neighbour && other.textContent.trim() && !other.contains(field),
  );
}

function isListOrMessage(node: Node): boolean {
  const isChip = (chip: Element | null): boolean =>
    Boolean(chip?.className) &&
    [chip?.previousElementSibling, chip?.nextElementSibling].some((other) => other?.className === chip?.className);
  if (!(node instanceof Element)) return false;
  return (
    matches(node, `ul,ol,table,${LIVE_REGION}`) ||
    isChip(node.firstElementChild) ||
    (matches(node, 'span') && isChip(node))
  );
}

/** Too large to be named after its text. */
export function isLarge(element: Element): boolean {
  return element.getElementsByTagName('*').length > 200;
}

/** An element with no role goes by its tag, as in `div#main`. `words` spares reading its text again. */
export function identify(element: Element, words?: string): Identity {
  const role = roleOf(element) || (clickables.has(element) ? 'clickable' : '');
  if (CONTROL_ROLES.has(role)) return { role, name: controlName(element, role) };
  const large = isLarge(element);
  if (role === 'clickable' && !large) return { role, name: controlName(element, role) };
  const [id, className] = [attributeOf(element, 'id'), element.classList[0]];
  const tag = `${element.localName}${id ? `#${id}` : className ? `.${className}` : ''}`.replace(/[^\w#.-]/g, '_');
  const heading = element.querySelector('h1,h2,h3,h4');
  const name = nameOf(element, '') || (heading ? wordsOf(heading) : large ? '' : (words ?? wordsOf(element)));
  return { role: role || tag, name: truncate(name, 60) };
}

export function quote(text: string): string {
  return JSON.stringify(text);
}

/** `button "Save"` */
export function label(element: Element): string {
  const { role, name } = identify(element);
  return name ? `${role} ${quote(truncate(name, 100))}` : role;
}
