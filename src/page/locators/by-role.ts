/** Elements by role and state. */
import { ROLE_STATES, type RoleSearch, type RoleState } from '../../protocol/selector.ts';
import { oneLine } from '../../base/text.ts';
import { clickables, identify } from '../aria/identify.ts';
import { nameOf, wordsOf } from '../aria/names.ts';
import { roleOf, selectorFor } from '../aria/roles.ts';
import { checkedState, isDisabled, statesOf } from '../aria/state.ts';
import { attributeOf, builtIn, closest, matches, queryAll, referenced } from '../dom/tree.ts';
import { isRendered } from '../visibility/visibility.ts';
import { matcher } from './text-match.ts';

/** Roles that a snapshot has no use for, with the tags that imply them. */
const UNSHOWN_ROLES = new Map(
  Object.entries({
    blockquote: 'blockquote',
    caption: 'caption',
    code: 'code',
    definition: 'dd',
    deletion: 'del',
    emphasis: 'em',
    group: 'details,optgroup',
    insertion: 'ins',
    list: 'menu',
    mark: 'mark',
    rowgroup: 'thead,tbody,tfoot',
    separator: 'hr',
    strong: 'strong',
    term: 'dt,dfn',
    time: 'time',
  }),
);

/** Leaves a name that is to be ranked to the caller. */
export function byRole(search: RoleSearch, roots: ParentNode[], strict: boolean): Element[] {
  const { name, description, states = {}, includeHidden } = search;
  const role = search.value === 'image' ? 'img' : search.value;
  const tags = UNSHOWN_ROLES.get(role);
  const hasRole = (element: Element): boolean => {
    const own = roleOf(element);
    // To a snapshot, and so to its reader, a grid's cells are cells too.
    if (own) return own === role || (!strict && role === 'cell' && own === 'gridcell');
    const declared = attributeOf(element, 'role');
    if (declared) return declared === role || (role === 'clickable' && clickables.has(element));
    return role === 'clickable' ? clickables.has(element) : tags !== undefined && matches(element, tags);
  };
  const hasName = typeof name === 'object' ? matcher(name) : undefined;
  const hasDescription = description && matcher(description);
  return queryAll(roots, selectorFor(role) + (tags ? `,${tags}` : '')).filter(
    (element) =>
      hasRole(element) &&
      ROLE_STATES.every((state) => states[state] === undefined || stateOf(element, state) === states[state]) &&
      (!strict || includeHidden || isExposed(element, role)) &&
      (!hasName || hasName(strict ? nameOf(element, role) : identify(element).name)) &&
      (!hasDescription || hasDescription(descriptionOf(element))),
  );
}

/** Whether a screen reader would come upon it in that role. */
function isExposed(element: Element, role: string): boolean {
  if (!isRendered(element) || closest(element, (each) => attributeOf(each, 'aria-hidden') === 'true')) return false;
  if (attributeOf(element, 'role')) return true;
  if (role === 'form' || role === 'region') return nameOf(element, role) !== '';
  return !matches(element, 'summary,img[alt=""]');
}

function stateOf(element: Element, state: RoleState): string | undefined {
  const aria = attributeOf(element, `aria-${state}`);
  switch (state) {
    case 'checked':
      return String(checkedState(element));
    case 'disabled':
      return String(isDisabled(element));
    case 'level':
      return aria ?? /^h(\d)$/.exec(builtIn.localName(element))?.[1];
    case 'pressed':
      return aria ?? 'false';
    case 'expanded':
      if (aria === null && !matches(element, 'summary')) return undefined;
  }
  return String(statesOf(element, builtIn.localName(element)).includes(state));
}

function descriptionOf(element: Element): string {
  const described = referenced(element, 'aria-describedby').map(wordsOf).join(' ');
  return oneLine(described || attributeOf(element, 'aria-description') || attributeOf(element, 'title') || '');
}
