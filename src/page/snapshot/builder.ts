/** The one walk over the page: it turns rendered elements into nodes. */
import { memoize } from '../dom/cache.ts';
import { looksModal } from '../aria/backdrops.ts';
import { ownMarks } from './marks.ts';
import {
  hasFewWords,
  iconTitle,
  MAX_ICON_LENGTH,
  mayDrawPart,
  setName,
  onlyWrapsControl,
  isFaceOfControl,
} from './naming.ts';
import { MAX_OPTIONS } from './hints.ts';
import { oneLine } from '../../base/text.ts';
import { clickables } from '../aria/identify.ts';
import { May, PHRASING, possibleStyles } from '../dom/style-index.ts';
import { delegatesToItems, drawingsWithListeners, INLINE_LISTENER, listeners } from '../aria/listeners.ts';
import { hasAuthoredName, hasUndrawnText, nameOf, withoutGlyphs, wordsOf } from '../aria/names.ts';
import * as roles from '../aria/roles.ts';
import { isSecret } from '../aria/secret-fields.ts';
import { isNativeToggle, statesOf, valueOf } from '../aria/state.ts';
import { generatedWords, isStruck, mayFuse, mayHaveSign, separatorBetween, signOf } from '../text/separators.ts';
import {
  isScriptWithElements,
  builtIn,
  childrenOf,
  hasAttribute,
  isLeaf,
  matches,
  MAX_DEPTH,
  parentOf,
  shadowOf,
} from '../dom/tree.ts';
import { boxesOf } from '../visibility/boxes.ts';
import { hiddenState, isOpaque, isRendered, showsAllOfItself } from '../visibility/visibility.ts';
import { ARIA_HIDDEN, isOrnament, markHidden } from './hidden-nodes.ts';
import { createNode, holdsControl, type NodeKind, type PageNode } from './nodes.ts';

export interface BuildOptions {
  /** For text and Markdown: inline elements get nodes, controls and closed `<details>` are entered, and nothing is named. */
  prose?: boolean;
  /** A node from an earlier walk that still holds for this element. */
  reuse?(element: Element, parent: PageNode): PageNode | undefined;
  /** Called once the node's subtree is complete. */
  onNode?(node: PageNode): void;
  onShadowRoot?(root: ShadowRoot): void;
  /** A custom element that acts like a control and shows no role. */
  onUnknownRole?(element: Element): void;
}

const SKIPPED = new Set('script style head template noscript meta link title datalist defs desc symbol'.split(' '));
/** Their children are fallback content, or their value. */
const CHILDLESS = new Set('textarea input iframe frame img video audio progress meter'.split(' '));
/** The commonest tags that mean nothing without attributes. */
const PLAIN = new Set('span div code em strong b i dt dd'.split(' '));
const OPERABLE = '[draggable=true],[tabindex="0"]';
/** Most elements have none of these attributes, and one question costs less than one for each. */
const MARKED = `[role],[contenteditable],${ARIA_HIDDEN},${OPERABLE},${INLINE_LISTENER}`;
const MEANINGFUL_SHAPE = `a,text,foreignObject,[role],[tabindex],[style*=pointer],${INLINE_LISTENER}`;

const TOO_DEEP = ` (content nested over ${MAX_DEPTH} deep is left out) `;
const { hasAttributes } = Element.prototype;

/** The nodes of one element, under a root of their own. */
export function buildSubtree(element: Element, options: BuildOptions = {}): PageNode {
  const root = createNode('generic', element);
  new TreeBuilder(options, element).element(element, root);
  return root;
}

export class TreeBuilder {
  #depth = 0;
  /** Inside a label, whose text already stands in its control's name. */
  #muted = false;
  /** Inside code, whose many small pieces are only coloured. */
  #inCode = false;
  /** The parent may lay its children out as blocks, as a flex container does. */
  #blockifies = true;
  /** The last text of the line: its node, or the element that holds nothing else. */
  #lastSource?: Node;
  #lastText = '';
  #lastName = '';
  /** The text of an element that was asked for is read even if it is out of sight. */
  #scopeIsHidden = false;

  constructor(
    private readonly options: BuildOptions,
    private readonly scope?: Element,
  ) {}

  /** Adds what `element` shows to `parent.children`. */
  element(element: Element, parent: PageNode): void {
    const tag = builtIn.localName(element);
    if (SKIPPED.has(tag) && !isScriptWithElements(element)) return;
    const reused = this.options.reuse?.(element, parent);
    if (reused) {
      reused.parent = parent;
      this.#lastSource = undefined;
      return void parent.children.push(reused);
    }
    if (this.#depth >= MAX_DEPTH)
      return void parent.children.push(this.options.prose ? ((element as HTMLElement).innerText ?? '') : TOO_DEEP);

    const inCode = this.#inCode;
    const muted = this.#muted;
    const blockifies = this.#blockifies;
    this.#depth++;
    const node = this.#visit(element, tag, parent);
    this.#depth--;
    this.#inCode = inCode;
    this.#muted = muted;
    this.#blockifies = blockifies;
    if (!node) return;
    if (node.block || !this.options.prose) this.#lastSource = undefined;
    this.options.onNode?.(node);
  }

  /** Returns no node for an inline element that only passes its children on. */
  #visit(element: Element, tag: string, parent: PageNode): PageNode | undefined {
    const { prose } = this.options;
    const styles = possibleStyles(element);
    const marked = hasAttributes.call(element) && matches(element, MARKED);
    if (marked && matches(element, INLINE_LISTENER)) listeners.add(element);
    if (tag === 'pre' || tag === 'code') this.#inCode = true;
    const isUnstyled =
      (styles & ~May.beOutOfBounds) === 0 && !this.#blockifies && !parent.pointer && parent.kind !== 'invisible';
    if (
      isUnstyled &&
      !marked &&
      PHRASING.has(tag) &&
      (!prose || (tag === 'span' && this.#inCode)) &&
      !listeners.has(element)
    )
      return void this.#children(element, parent);

    const style = getComputedStyle(element);
    const { display } = style;
    if (display !== 'contents') this.#blockifies = /flex|grid|box/.test(display);
    if (display === 'none' && tag !== 'area') return this.#absent(element, parent);
    if (tag === 'br') return this.#add('break', element, parent, true);
    const inline = display === 'inline' || display === 'contents';
    const block = !inline && !display.startsWith('inline') && !display.startsWith('ruby');
    const role = marked || !PLAIN.has(tag) ? roles.roleOf(element, tag) : '';

    const isControl = roles.CONTROL_ROLES.has(role);
    const hidden = this.#mayBeHidden(element, parent, styles, role, inline && !role && !marked)
      ? hiddenState(element, style)
      : undefined;
    if (hidden?.reason === 'unrendered' && style.visibility !== 'visible') return this.#invisible(element, parent);
    if (marked && !prose && matches(element, ARIA_HIDDEN) && (hidden || isOrnament(element)))
      return this.#absent(element, parent);

    const struck = (styles & May.beStruck) !== 0 && isStruck(tag, style, this.#inCode && !block);
    const isLabel = tag === 'label' && (element as HTMLLabelElement).control !== null;
    const pointer =
      isControl ||
      isLabel ||
      (!prose && (parent.pointer || (styles & May.havePointer) !== 0) && style.cursor === 'pointer');
    const invitesClick = pointer && !parent.pointer;
    const mayBeClickable =
      !prose &&
      !isControl &&
      !isLabel &&
      isClickTarget(element, tag, invitesClick, marked && matches(element, OPERABLE));
    if (!isControl && tag.includes('-') && !roles.declared.has(element))
      if (mayBeClickable || matches(element, ':enabled,:disabled')) this.options.onUnknownRole?.(element);

    const kind = isControl ? 'control' : kindOf(role, tag);
    const hasMeaning = kind !== 'generic' || isLabel || mayBeClickable || roles.STRUCTURE_ROLES.has(role);
    const isPlain = !prose || (tag === 'span' && this.#inCode);
    if (inline && isPlain && !hasMeaning && !hidden && !struck && pointer === parent.pointer)
      return void this.#children(element, parent);

    const node = this.#add(kind, element, parent, block, role, tag);
    node.inlineBox = !inline && !block;
    node.pointer = pointer;
    node.struck ||= struck;
    if (hidden && prose && element === this.scope) this.#scopeIsHidden = true;
    else if (hidden) markHidden(node, hidden, style);
    if (prose) this.#prose(node, tag, style);
    else if (isControl) this.#control(node, element);
    else if (isLabel) this.#label(node, (element as HTMLLabelElement).control as HTMLElement);
    else if (kind === 'frame' || kind === 'image') this.#embedded(node, tag);
    else if (!block || style.contentVisibility !== 'hidden') this.#container(node, tag, style);
    if (mayBeClickable && !node.target) this.#clickable(node, invitesClick);
    return node;
  }

  /** Spares most elements the question. */
  #mayBeHidden(element: Element, parent: PageNode, styles: number, role: string, isPlainText: boolean): boolean {
    const unpainted = ((styles & May.beUnpainted) !== 0 || parent.kind === 'invisible') && !isOpaque(element);
    // Inside what is hidden already, only `visibility` adds anything.
    if (parent.hidden || this.#scopeIsHidden) return unpainted && getComputedStyle(element).visibility !== 'visible';
    // Plain inline text is placed and clipped with its block. An image or an empty control may have no size by itself.
    if (unpainted || isPlainText) return unpainted;
    return (
      (styles & May.beOutOfBounds) !== 0 ||
      mayDisplace(parentOf(element)) ||
      role === 'img' ||
      (roles.CONTROL_ROLES.has(role) && !builtIn.textContent(element)?.trim())
    );
  }

  #absent(element: Element, parent: PageNode): PageNode {
    return this.#add('absent', element, parent, false);
  }

  #invisible(element: Element, parent: PageNode): PageNode {
    if (!element.firstElementChild) return this.#absent(element, parent);
    const node = this.#add('invisible', element, parent, true);
    this.#children(element, node, false);
    return node;
  }

  #prose(node: PageNode, tag: string, style: CSSStyleDeclaration): void {
    const { element } = node;
    if (element instanceof HTMLSelectElement) this.#options(node, element);
    else if (!CHILDLESS.has(tag) && tag !== 'canvas' && (!node.block || style.contentVisibility !== 'hidden'))
      this.#children(element, node);
  }

  #container(node: PageNode, tag: string, style: CSSStyleDeclaration): void {
    const { element, role } = node;
    if (roles.STRUCTURE_ROLES.has(role) || roles.NAMED_ROLES.has(role) || roles.DIALOG_ROLES.has(role)) {
      node.name = nameOf(element, role);
      if (node.name || !roles.NAMED_ROLES.has(role)) node.kind = 'group';
      if (roles.DIALOG_ROLES.has(role)) node.target = element;
    }
    if (node.kind === 'row' || node.kind === 'cell') node.states = statesOf(element, 'a');
    this.#children(element, node);
    if (node.block && !role && !node.hidden && looksModal(element, style) && holdsControl(node))
      return void Object.assign(node, { kind: 'group', role: 'dialog', guessed: true, target: element });
    if (!node.block || node.children.length === 0 || (node.kind !== 'generic' && node.kind !== 'group')) return;
    if (tag === 'html' || tag === 'body' || !/auto|scroll/.test(style.overflowY)) return;
    if (node.hidden || element.scrollHeight <= element.clientHeight + 20) return;
    if (node.kind === 'generic') node.role = 'scrollable';
    else node.states = ['scrollable'];
    node.kind = 'group';
    node.target = element;
  }

  #embedded(node: PageNode, tag: string): void {
    const { element, role } = node;
    node.name = withoutGlyphs(nameOf(element, role));
    node.value = valueOf(element);
    if (node.kind === 'frame' || /^(canvas|video|audio)$/.test(role)) node.target = element;
    // A drawing may hold links and text, and a canvas its fallback controls.
    if (
      tag === 'canvas' ||
      (tag === 'svg' && (drawingsWithListeners.has(element) || element.querySelector(MEANINGFUL_SHAPE)))
    ) {
      node.kind = node.name || node.target ? 'group' : 'generic';
      this.#children(element, node);
    }
  }

  #control(node: PageNode, target: Element): void {
    const { element, role } = node;
    const tag = target.localName;
    node.target = target;
    setName(node, target, role);
    this.#lastName = node.name;
    node.states = statesOf(target, tag);
    if (node.struck) node.states.push('struck');
    if (node.guessed && role === 'button') node.marks = ownMarks(node);
    if (role !== 'link') {
      node.value = valueOf(target);
      node.secret = isSecret(target);
    }
    if (target instanceof HTMLSelectElement) {
      if (target.length <= MAX_OPTIONS || role === 'listbox' || target === this.scope) this.#options(node, target);
      return;
    }
    if (role === 'textbox' && mayDrawPart(target)) node.states.push('partial');
    if (CHILDLESS.has(tag) || roles.isEditorRoot(target)) return;

    const mayHoldControl =
      shadowOf(element) || (element.firstElementChild && element.querySelector(roles.MAYBE_CONTROL));
    if (role === 'listbox' || mayHoldControl) this.#children(element, node);
    if (node.value === undefined && role !== 'listbox' && hasAuthoredName(element) && !holdsControl(node)) {
      const words = withoutGlyphs(wordsOf(element));
      if (words.length > 1 && !node.name.toLowerCase().includes(words.toLowerCase())) node.value = words;
    }
  }

  #options(node: PageNode, select: HTMLSelectElement): void {
    for (const option of select.options) {
      if (option.hidden) continue;
      const child = this.#add('control', option, node, true, 'option');
      const name = oneLine(option.label);
      Object.assign(child, { target: option, name, states: statesOf(option, 'option'), children: [name] });
      this.options.onNode?.(child);
    }
  }

  /** The label of a checkbox or a file input that is not rendered stands for it. */
  #label(node: PageNode, control: HTMLElement): void {
    const rendered = isRendered(control);
    if (!rendered && (isNativeToggle(control) || matches(control, 'input[type=file]'))) {
      node.kind = 'control';
      node.role = roles.roleOf(control);
      this.#control(node, control);
      if (!node.element.querySelector('a[href],button')) return;
    }
    this.#muted ||= rendered && !hasAuthoredName(control);
    this.#children(node.element, node);
  }

  /** A listener on something that holds controls is for their sake, unless the cursor says otherwise. */
  #clickable(node: PageNode, invitesClick: boolean): void {
    const { element } = node;
    const holds = holdsControl(node);
    if (holds && !invitesClick && node.kind !== 'row' && !hasAttribute(element, 'draggable')) return;
    if (node.kind === 'generic' && (holds ? onlyWrapsControl(node) : isFaceOfControl(node))) return;
    // A grid that listens for its rows is still a grid.
    const short = !holds && !/grid|table/.test(node.role) && hasFewWords(element);
    if ((!short && !invitesClick && !holds && !listeners.has(element)) || boxesOf(element).length === 0) return;
    node.target = element;
    node.role ||= 'clickable';
    clickables.add(element);
    if (node.kind === 'row' || node.kind === 'heading') return;
    if (!short) {
      if (node.kind !== 'cell') node.kind = 'group';
      return;
    }
    if (node.role === 'listitem' || node.role === 'paragraph') node.role = 'clickable';
    node.kind = 'control';
    setName(node, element, 'clickable');
    node.marks = ownMarks(node);
    node.states = [...statesOf(element, 'a'), ...(node.struck ? ['struck'] : [])];
    if (hasUndrawnText(element)) node.states.push('text not drawn');
  }

  #children(element: Element, node: PageNode, withText = true): void {
    const root = shadowOf(element);
    if (root) this.options.onShadowRoot?.(root);
    if (element instanceof HTMLDetailsElement && !element.open) return this.#closedDetails(element, node);
    const shown = withText && !this.#muted;
    const leaf = isLeaf(element, root);
    // Most elements hold only text, and it costs more to get hold of its nodes than to read it.
    const text = leaf ? element.textContent : '';
    const signed = shown && !this.#inCode && mayHaveSign(element, text);
    const drawn = shown && node.kind === 'heading' && !this.options.prose ? generatedWords : signed && signOf;
    if (drawn) this.#addText(drawn(element, '::before'), node);
    if (leaf) this.#addText(shown ? text : '', node, element);
    else if (root || element instanceof HTMLSlotElement)
      for (const child of childrenOf(element)) this.#child(child, node, shown);
    else
      for (let child = builtIn.firstChild(element); child; child = builtIn.nextSibling(child))
        this.#child(child, node, shown);
    if (drawn) this.#addText(drawn(element, '::after'), node);
    if (shown && !this.#inCode && !this.options.prose && text.length <= MAX_ICON_LENGTH)
      this.#addText(iconTitle(element, this.#lastName), node);
  }

  #closedDetails(details: HTMLDetailsElement, node: PageNode): void {
    const summary = details.querySelector(':scope > summary');
    if (summary) this.element(summary, node);
    if (!this.options.prose) return;
    const rest = Object.assign(this.#add('generic', details, node, true), { hidden: 'collapsed', readable: false });
    for (const child of childrenOf(details)) if (child !== summary) this.#child(child, rest, true);
  }

  #child(child: Node, parent: PageNode, withText: boolean): void {
    const type = builtIn.nodeType(child);
    if (type === 1) this.element(child as Element, parent);
    else if (type === 3 && withText) this.#addText((child as Text).data, parent, child);
  }

  #addText(text: string, node: PageNode, source?: Node): void {
    if (!text) return;
    const last = this.#lastSource;
    if (last && source && !this.#inCode && mayFuse(this.#lastText, text)) {
      const [left, right] = [last.lastChild ?? last, source.firstChild ?? source];
      const separator = left instanceof Text && right instanceof Text && separatorBetween(left, right);
      if (separator) node.children.push(separator);
    }
    node.children.push(text);
    this.#lastSource = source;
    this.#lastText = text;
  }

  #add(kind: NodeKind, element: Element, parent: PageNode, block: boolean, role = '', tag = ''): PageNode {
    const node = createNode(kind, element, parent, block, role, tag);
    parent.children.push(node);
    if (block || !this.options.prose) this.#lastSource = undefined;
    return node;
  }
}

/** Whether the element or one above it may clip what it holds, or take it off the page. */
const mayDisplace = memoize((element: Element | null): boolean => {
  if (!element) return false;
  const isSuspect = (possibleStyles(element) & May.beOutOfBounds) !== 0;
  return mayDisplace(parentOf(element)) || (isSuspect && !showsAllOfItself(element));
});

function isClickTarget(element: Element, tag: string, invitesClick: boolean, isOperable: boolean): boolean {
  if (!invitesClick && !isOperable && !listeners.has(element)) return false;
  return tag !== 'body' && tag !== 'html' && !delegatesToItems(element, invitesClick);
}

function kindOf(role: string, tag: string): NodeKind {
  if (!role) return tag === 'pre' ? 'pre' : 'generic';
  if (role === 'heading' || role === 'row') return role;
  if (role === 'listitem') return 'item';
  if (role === 'iframe') return 'frame';
  if (roles.CELL_ROLES.has(role)) return 'cell';
  if (roles.ALERT_ROLES.has(role)) return 'alert';
  return /^(img|canvas|video|audio|progressbar|meter)$/.test(role) ? 'image' : 'generic';
}
