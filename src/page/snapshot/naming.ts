/** The builder's questions about what one element is called and how much it shows. */
import { wordsOf } from '../aria/names.ts';
import { oneLine, truncate } from '../../base/text.ts';
import { givenName, guessName } from '../aria/identify.ts';
import { attributeOf, enclosing, isLeaf, matches } from '../dom/tree.ts';
import { isNode, type PageNode } from './nodes.ts';
import { CODE_EDITORS } from '../../protocol/field-api.ts';

const MAX_CLICKABLE_NAME = 120;
/** An avatar's initials or an icon's glyph are no longer. */
export const MAX_ICON_LENGTH = 3;

export function setName(node: PageNode, element: Element, role: string): void {
  const given = givenName(element, role);
  node.name = given || guessName(element, role);
  node.guessed = !given && node.name !== '';
}

export function iconTitle(element: Element): string {
  const title = oneLine(attributeOf(element, 'title') ?? '');
  if (!title || element.childElementCount > 1) return '';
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

/** Such as a web component around its native button, which is the one to click. */
export function wrapsOneButton({ children, element }: PageNode): boolean {
  const [only, ...rest] = children.filter((child) => (isNode(child) ? child.kind !== 'absent' : child.trim()));
  if (!isNode(only) || rest.length > 0 || only.element.getRootNode() === element.getRootNode()) return false;
  return only.role === 'button' || only.role === 'link';
}
