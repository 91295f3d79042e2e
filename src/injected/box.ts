/** The light tree that the walk makes of a page. */
import { shadowOf } from './tree.ts';

export type Kind =
  | 'hidden'
  | 'invisible'
  | 'block'
  | 'pre'
  | 'heading'
  | 'row'
  | 'cell'
  | 'item'
  | 'group'
  | 'alert'
  | 'image'
  | 'control'
  | 'frame';
/** Inline elements with no meaning of their own leave only their text. */
export type Piece = string | Box;

export interface Box {
  kind: Kind;
  element: Element;
  parent: Box | undefined;
  children: Piece[];
  /** Starts and ends a line. */
  block: boolean;
  role: string;
  name: string;
  /** The cursor is a pointer here, as it then is for the children. */
  pointer: boolean;
  /** What takes a ref: the element, or the hidden input that a label stands for. */
  subject?: Element;
  states?: string[];
  value?: string;
  secret?: boolean;
  /** Tells a control from its namesakes in other rows. */
  rowKey?: string;
  /** In the accessibility tree, but faded out, slid away or folded to nothing. */
  unseen?: boolean;
  /** A line is drawn through its text. */
  struck: boolean;
}

export const LINE_BREAK = '\u2029';

export function newBox(kind: Kind, element: Element, parent: Box | undefined, block: boolean, role = ''): Box {
  return {
    kind,
    element,
    parent,
    children: [],
    block,
    role,
    name: '',
    pointer: parent?.pointer ?? false,
    struck: parent?.struck ?? false,
  };
}

export function addText({ children }: Box, text: string): void {
  if (!text) return;
  const last = children.length - 1;
  if (last >= 0 && typeof children[last] === 'string') children[last] += text;
  else children.push(text);
}

export function holdsControl(box: Box): boolean {
  return box.children.some(
    (child) => typeof child !== 'string' && (child.subject !== undefined || holdsControl(child)),
  );
}

/** Whether the box, or one around it, cannot be seen. */
export function isUnseen(box: Box | undefined): boolean {
  return box !== undefined && (box.unseen === true || isUnseen(box.parent));
}

/** Whether all that the element shows is its own text. */
export function isLeaf(element: Element, root = shadowOf(element)): boolean {
  return !root && !element.childElementCount && !(element instanceof HTMLSlotElement);
}
