/** What we call an element. */
import { truncate } from '../core/text.ts';
import { codeName, iconName, nameOf, withoutGlyphs, wordsOf } from './names.ts';
import { CONTROL_ROLES, roleOf, TOGGLE_ROLES } from './roles.ts';
import { nearbyText } from './rows.ts';

export interface Identity {
  role: string;
  name: string;
}

/** Elements with no role that the outline found to be clickable. */
export const clickables = new WeakSet<Element>();

export function controlName(element: Element, role: string): string {
  const name = withoutGlyphs(nameOf(element, role));
  if (name) return name;
  if (role === 'button' || role === 'link' || role === 'clickable') return iconName(element) || codeName(element);
  const nearby = TOGGLE_ROLES.has(role)
    ? nearbyText(element, 'after') || nearbyText(element, 'before')
    : nearbyText(element, 'before');
  return nearby || iconName(element) || codeName(element);
}

export function identify(element: Element): Identity {
  const role = roleOf(element) || (clickables.has(element) ? 'clickable' : '');
  if (CONTROL_ROLES.has(role)) return { role, name: controlName(element, role) };
  const large = element.getElementsByTagName('*').length > 200;
  if (role === 'clickable' && !large) return { role, name: controlName(element, role) };
  const id = element.getAttribute('id');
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
