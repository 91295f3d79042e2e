/** What we call an element. */
import { truncate } from '../core/text.ts';
import { codeName, iconName, nameOf, withoutGlyphs, wordsOf } from './names.ts';
import { CONTROL_ROLES, roleOf, TOGGLE_ROLES } from './roles.ts';
import { nearbyText } from './rows.ts';
import { attributeOf, matches } from './tree.ts';

export interface Identity {
  role: string;
  name: string;
}

/** Elements with no role that the outline found to be clickable. */
export const clickables = new WeakSet<Element>();

/** The name that each control last went by. The outline names them all, so a namesake is found without naming any again. */
const lastNames = new Map<Element, string>();
/** A control that has left keeps all of its row alive, so they are soon let go. */
const FIRST_SWEEP = 50;
let sweepAt = FIRST_SWEEP;

/** Includes elements that have since been hidden or renamed. */
export function lastNamed(name: string): Element[] {
  const found: Element[] = [];
  lastNames.forEach((last, element) => last === name && found.push(element));
  return found;
}

export function lastNameOf(control: Element): string | undefined {
  return lastNames.get(control);
}

export function controlName(element: Element, role: string): string {
  const name = visibleOrInferredName(element, role);
  if (lastNames.set(element, name).size > sweepAt) {
    for (const known of lastNames.keys()) if (!known.isConnected) lastNames.delete(known);
    sweepAt = Math.max(FIRST_SWEEP, lastNames.size * 1.25);
  }
  return name;
}

function visibleOrInferredName(element: Element, role: string): string {
  const name = withoutGlyphs(nameOf(element, role, true));
  if (name) return name;
  if (role === 'button' || role === 'link' || role === 'clickable') return iconName(element) || codeName(element);
  const nearby = TOGGLE_ROLES.has(role)
    ? nearbyText(element, 'after') || nearbyText(element, 'before')
    : labelBefore(element);
  return nearby || iconName(element) || codeName(element);
}

const unlabelled = new WeakSet<Element>();

/** Words that come while a field is in use, such as the tags typed into it, are not its label. */
function labelBefore(field: Element): string {
  const text = unlabelled.has(field) ? '' : nearbyText(field, 'before');
  if (!text && matches(field, ':focus')) unlabelled.add(field);
  return text;
}

/** Too large to be named after its words. */
export function isLarge(element: Element): boolean {
  return element.getElementsByTagName('*').length > 200;
}

export function identify(element: Element): Identity {
  const role = roleOf(element) || (clickables.has(element) ? 'clickable' : '');
  if (CONTROL_ROLES.has(role)) return { role, name: controlName(element, role) };
  const large = isLarge(element);
  if (role === 'clickable' && !large) return { role, name: controlName(element, role) };
  const id = attributeOf(element, 'id');
  const heading = element.querySelector('h1,h2,h3,h4');
  const name = nameOf(element, '') || (heading ? wordsOf(heading) : large ? '' : wordsOf(element));
  return {
    role:
      role ||
      `${element.localName}${id ? `#${id}` : element.classList[0] ? `.${element.classList[0]}` : ''}`.replace(
        /[^\w#.-]/g,
        '_',
      ),
    name: truncate(name, 60),
  };
}
