/** The tree of nodes that snapshots, diffs, records, text and Markdown are all made from. */
import type { HiddenReason } from '../visibility/visibility.ts';

export type NodeKind =
  /** It shows nothing now. The node keeps its place, so that it can be built when it does. */
  | 'absent'
  /** It has `visibility: hidden`, which a child may turn on again. */
  | 'invisible'
  | 'generic'
  | 'break'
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

/** A string is one text of the DOM. Inline elements with no meaning of their own leave only their texts. */
export type Child = string | PageNode;

export interface PageNode {
  kind: NodeKind;
  element: Element;
  tag: string;
  parent: PageNode | undefined;
  children: Child[];
  /** It starts and ends a line. */
  block: boolean;
  /** It stands in a line as a box of its own, as with `inline-block`. */
  inlineBox: boolean;
  role: string;
  name: string;
  /** The page gives it no name, so this one is from its icon, its code or the text beside it. */
  guessed: boolean;
  /** What takes a ref: the element, or the hidden input that a label stands for. */
  target: Element | undefined;
  states: string[] | undefined;
  /** The classes that give the state of a control with no role. */
  marks: string[] | undefined;
  value: string | undefined;
  secret: boolean;
  /** Why it cannot be seen. This and the next three pass down to the children. */
  hidden: HiddenReason | undefined;
  /** Its text is content although it is hidden: it is for screen readers, or a scroll or a turn of the slide away. */
  readable: boolean;
  /** The cursor is a pointer. */
  pointer: boolean;
  /** A line is drawn through its text. */
  struck: boolean;
  /** What records.ts has worked out from the subtree. It is dropped when that changes. */
  derived: object | undefined;
}

export function createNode(
  kind: NodeKind,
  element: Element,
  parent?: PageNode,
  block = true,
  role = '',
  tag = '',
): PageNode {
  return {
    kind,
    element,
    tag,
    parent,
    children: [],
    block,
    inlineBox: false,
    role,
    name: '',
    guessed: false,
    target: undefined,
    states: undefined,
    marks: undefined,
    value: undefined,
    secret: false,
    hidden: parent?.hidden,
    readable: parent?.readable ?? true,
    pointer: parent?.pointer ?? false,
    struck: parent?.struck ?? false,
    derived: undefined,
  };
}

export const isNode = (child: unknown): child is PageNode => typeof child === 'object';

/** Whether the node is out of a reader's sight, and is to be marked so if it is listed. */
export function isHidden({ hidden }: PageNode): boolean {
  return hidden !== undefined && hidden !== 'screen-reader-only';
}

export function holdsControl({ children }: PageNode): boolean {
  return children.some((child) => isNode(child) && (child.target !== undefined || holdsControl(child)));
}

/** The node and those above it, nearest first. */
export function ancestry(start: PageNode | undefined): PageNode[] {
  const nodes: PageNode[] = [];
  for (let node = start; node; node = node.parent) nodes.push(node);
  return nodes;
}
