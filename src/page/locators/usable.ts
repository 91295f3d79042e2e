/** Which elements a command can act on, and what they are called. */
import type { Purpose } from '../../protocol/target.ts';
import { clickables, identify } from '../aria/identify.ts';
import { CONTROL_ROLES, FIELD_ROLE, isEditorRoot, roleOf, TOGGLE_ROLES } from '../aria/roles.ts';
import { isOptionOfMany } from '../aria/state.ts';
import { hasAttribute, matches } from '../dom/tree.ts';
import { isNode, type PageNode } from '../snapshot/nodes.ts';
import { pageTree } from '../snapshot/page-tree.ts';

export const isForFields = (purpose: Purpose | undefined): boolean =>
  purpose === 'fill' || purpose === 'select' || purpose === 'check';

export function isUsable(element: Element, purpose: Purpose | undefined): boolean {
  const role = roleOf(element);
  switch (purpose) {
    case 'fill':
      return FIELD_ROLE.test(role) || role === 'listbox' || TOGGLE_ROLES.has(role) || isEditorRoot(element);
    case 'select':
      return (
        /^(combobox|listbox|radiogroup|tablist)$/.test(role) ||
        matches(element, '[aria-haspopup]:not([aria-haspopup=false]),[aria-expanded][aria-controls]')
      );
    case 'check':
      return (
        TOGGLE_ROLES.has(role) ||
        hasAttribute(element, 'aria-checked') ||
        hasAttribute(element, 'aria-pressed') ||
        isOptionOfMany(element)
      );
    default:
      return CONTROL_ROLES.has(role) || clickables.has(element);
  }
}

/** Whether `select` would click it to see its options. */
export const mayOpenList = (element: Element): boolean =>
  clickables.has(element) || isUsable(element, 'select') || /^(button|textbox|searchbox)$/.test(roleOf(element));

/** The name that a snapshot gives it. The tree must be up to date. */
export function shownName(element: Element): string {
  const node = pageTree.nodeOf(element);
  return node?.kind === 'control' && node.target === element ? node.name : identify(element).name;
}

/** The controls that show in the element, in the order of the page. The options of a native list are left to it. */
export function controlsIn(scope: Element): Element[] {
  pageTree.update();
  const controls: Element[] = [];
  const visit = (node: PageNode): void => {
    if (node.kind === 'control' && node.target && !node.hidden) controls.push(node.target);
    if (node.tag !== 'select') node.children.filter(isNode).forEach(visit);
  };
  pageTree.nodeOf(scope)?.children.filter(isNode).forEach(visit);
  return controls;
}
