/** The page as it is rendered: through shadow roots and slots. */

/** Where walks stop: past the 512 levels that HTML can write, and well short of what overflows the stack. */
export const MAX_DEPTH = 600;

const closedRoots = new WeakMap<Element, ShadowRoot>();

function getter<Holder extends Node, Key extends keyof Holder>(
  { prototype }: { prototype: Holder },
  key: Key,
): (node: Holder) => Holder[Key] {
  return Function.prototype.call.bind(Object.getOwnPropertyDescriptor(prototype, key)?.get as () => unknown) as never;
}

/** A form's fields stand as its properties, and one named `parentNode` hides the real one. */
export const builtIn = {
  localName: getter(Element, 'localName'),
  shadowRoot: getter(Element, 'shadowRoot'),
  children: getter(Element, 'children'),
  nodeType: getter(Node, 'nodeType'),
  textContent: getter(Node, 'textContent'),
  parentNode: getter(Node, 'parentNode'),
  parentElement: getter(Node, 'parentElement'),
  firstChild: getter(Node, 'firstChild'),
  nextSibling: getter(Node, 'nextSibling'),
  previousSibling: getter(Node, 'previousSibling'),
};

const { getAttribute, hasAttribute: has, matches: fits, closest: nearest } = Element.prototype;

/** As the element's own methods, for one that may be a form. */
export const attributeOf = (element: Element, name: string): string | null => getAttribute.call(element, name);
export const hasAttribute = (element: Element, name: string): boolean => has.call(element, name);
export const matches = (element: Element, selector: string): boolean => fits.call(element, selector);

export const enclosing = <E extends Element = Element>(element: Element, selector: string): E | null =>
  nearest.call(element, selector) as E | null;

export function adoptShadowRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
}

export function shadowOf(element: Element): ShadowRoot | null {
  return builtIn.shadowRoot(element) ?? closedRoots.get(element) ?? null;
}

export function eachChild(element: Element, visit: (child: Node) => void): void {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : undefined;
  if (assigned?.length) return assigned.forEach(visit);
  for (let child = builtIn.firstChild(shadowOf(element) ?? element); child; child = builtIn.nextSibling(child))
    visit(child);
}

/** For a recursion that may go deep, where a callback would take two more frames of the stack at each level. */
export function childrenOf(element: Element): Node[] {
  const children: Node[] = [];
  eachChild(element, (child) => children.push(child));
  return children;
}

export function parentOf(node: Node): Element | null {
  const parent = builtIn.parentNode(node);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const root = shadowOf(parent);
  if (!root) return parent;
  // `assignedSlot` is null under a closed root.
  const slots = [...root.querySelectorAll('slot')];
  return (node as Element).assignedSlot ?? slots.find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/** The element itself or its nearest ancestor that passes `test`. */
export function closest(start: Element | null, test: (element: Element) => unknown): Element | undefined {
  for (let element = start; element; element = parentOf(element)) if (test(element)) return element;
  return undefined;
}

export function contains(outer: Element, inner: Element | null): boolean {
  return closest(inner, (element) => element === outer) !== undefined;
}

/** `scope` and every shadow root below it. */
export function rootsIn(scope: ParentNode, found: ParentNode[] = []): ParentNode[] {
  found.push(scope);
  const own = scope instanceof Element && shadowOf(scope);
  if (own) rootsIn(own, found);
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_ELEMENT);
  for (let element = walker.nextNode(); element; element = walker.nextNode()) {
    const root = shadowOf(element as Element);
    if (root) rootsIn(root, found);
  }
  return found;
}

export function queryAll(roots: ParentNode[], selector: string): Element[] {
  return roots.flatMap((root) => [...root.querySelectorAll(selector)]);
}

/** Each element once, as they stand in the page. What is in a shadow root stands where its host does. */
export function inPageOrder(elements: Element[]): Element[] {
  const hostsOf = (element: Element): Element[] => {
    const root = element.getRootNode();
    return root instanceof ShadowRoot ? [...hostsOf(root.host), element] : [element];
  };
  const paths = [...new Set(elements)].map(hostsOf);
  paths.sort((a, b) => {
    const at = a.findIndex((each, index) => each !== b[index]);
    const [own, other] = [a[at], b[at]];
    if (!own || !other) return a.length - b.length;
    return own.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
  });
  return paths.map((path) => path.at(-1) as Element);
}

export function elementAt(x: number, y: number): Element | null {
  let element = document.elementFromPoint(x, y);
  while (element) {
    const root = shadowOf(element);
    // Slotted text counts as the host's, so the topmost element may not be the root's own.
    const inner = root?.elementsFromPoint(x, y).find((each) => each.getRootNode() === root);
    if (!inner) break;
    element = inner;
  }
  return element;
}

export function focusedElement(): Element | null {
  let element = document.activeElement;
  for (let inner = element; inner; inner = shadowOf(inner)?.activeElement ?? null) element = inner;
  return element;
}

/** The elements that an attribute such as `aria-labelledby` points to. */
export function referenced(element: Element, attribute: string): Element[] {
  const ids = attributeOf(element, attribute)?.trim().split(/\s+/) ?? [];
  const root = element.getRootNode() as Document;
  return ids.flatMap((id) => (element.isConnected && root.getElementById(id)) || []);
}

/** Whether all that the element shows is its own text. */
export function isLeaf(element: Element, root = shadowOf(element)): boolean {
  return !root && !element.childElementCount && !(element instanceof HTMLSlotElement);
}

export function isFrame(element: Element): boolean {
  return element.localName === 'iframe' || element.localName === 'frame';
}

/** Returns what finds the element that stands in this one's place after the page has drawn that part anew. */
export function placeFinder(element: Element): () => Element | undefined {
  const parent = element.parentElement;
  const [index, count] = parent ? [[...parent.children].indexOf(element), parent.childElementCount] : [];
  const findParent = parent && placeFinder(parent);
  return () => {
    const now = element.isConnected ? undefined : findParent?.();
    return element.isConnected ? element : now?.childElementCount === count ? now?.children[index ?? 0] : undefined;
  };
}

/** Next mounts its error overlay in a `<script>` that it has made visible. */
export function isScriptWithElements(element: Element): boolean {
  return element instanceof HTMLScriptElement && element.firstElementChild !== null;
}
