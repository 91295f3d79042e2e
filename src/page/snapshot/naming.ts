/** The builder's questions about what one element is called and how much it shows. */
import { holdsCentre } from '../../protocol/rect.ts';
import { wordsOf } from '../aria/names.ts';
import { oneLine, truncate } from '../../base/text.ts';
import { givenName, guessName } from '../aria/identify.ts';
import { attributeOf, enclosing, isLeaf, matches } from '../dom/tree.ts';
import { isNode, type PageNode } from './nodes.ts';
import { CODE_EDITORS } from '../../protocol/field-api.ts';

const MAX_CLICKABLE_NAME = 120;
const PRESSED_ROLE = /^(button|link|tab|menuitem)$/;
/** An avatar's initials or an icon's glyph are no longer. */
export const MAX_ICON_LENGTH = 3;

export function setName(node: PageNode, element: Element, role: string): void {
  const given = givenName(element, role);
  node.name = given || guessName(element, role);
  node.guessed = !given && node.name !== '';
}

/** `lastName` is that of the last control, which may be the one inside the element. */
export function iconTitle(element: Element, lastName: string): string {
  const title = oneLine(attributeOf(element, 'title') ?? '');
  if (!title || title === lastName || element.childElementCount > 1) return '';
  const text = element.textContent.trim();
  return text.length <= MAX_ICON_LENGTH && text !== title ? ` (${truncate(title, 60)}) ` : '';
}

/** A code editor draws only the lines in sight. CodeMirror 6 marks where it has left some out. */
export function mayDrawPart(field: Element): boolean {
  return matches(field, '.cm-content')
    ? field.querySelector('.cm-gap') !== null
    : enclosing(field, CODE_EDITORS) !== null;
}

export function hasFewWords(element: Element): boolean {
  const { length } = element.textContent.trim();
  if (length <= MAX_CLICKABLE_NAME && isLeaf(element)) return true;
  return length <= MAX_CLICKABLE_NAME * 4 && wordsOf(element).length <= MAX_CLICKABLE_NAME;
}

/** Whether a click on `outer` lands on `inner`, so that one ref serves for both. */
const takesClickOn = (inner: Element, outer: Element): boolean =>
  holdsCentre(inner.getBoundingClientRect(), outer.getBoundingClientRect());

/** Such as a web component around its native button, or a toolbar's slot around one. */
export function onlyWrapsControl(node: PageNode): boolean {
  const only = soleContent(node);
  if (only?.kind !== 'control' || only.role === 'clickable') return false;
  const isHost = only.element.getRootNode() !== node.element.getRootNode() && /^(button|link)$/.test(only.role);
  return isHost || takesClickOn(only.element, node.element);
}

function soleContent({ children }: PageNode): PageNode | undefined {
  const [only, ...rest] = children.filter((child) => (isNode(child) ? child.kind !== 'absent' : child.trim()));
  if (!isNode(only) || rest.length > 0) return undefined;
  return only.kind === 'generic' ? soleContent(only) : only;
}

/** Such as the span that holds a button's icon, and has a listener of its own. */
export function isFaceOfControl({ parent, element }: PageNode): boolean {
  let outer = parent;
  while (outer?.kind === 'generic' && outer.pointer) outer = outer.parent;
  return outer?.kind === 'control' && PRESSED_ROLE.test(outer.role) && takesClickOn(element, outer.element);
}
