/** The walk: turns rendered elements into a light tree of boxes, from which snapshots and changes are both written. */
import { isSecret } from './secret-fields.ts';
import { CODE_EDITORS } from '../core/field-api.ts';
import { hasArea, intersect } from '../core/rect.ts';
import { oneLine } from '../core/text.ts';
import { addText, holdsControl, isLeaf, LINE_BREAK, newBox, type Box, type Kind } from './box.ts';
import { clickables, controlName } from './identity.ts';
import { delegatesToItems, listeners } from './listeners.ts';
import { hasAuthoredName, nameOf, withoutGlyphs, wordsOf } from './names.ts';
import { rowAround } from './refs.ts';
import * as roles from './roles.ts';
import { keyOfRow } from './rows.ts';
import { isStruck, mayHaveSign, Seams, signOf, STRIKE, struck } from './seams.ts';
import { Rare, rareStylesOf } from './sheets.ts';
import { isNativeToggle, statesOf, valueOf } from './state.ts';
import { attributeOf, builtIn, childrenOf, DEEPEST, enclosing, hasAttribute, matches, shadowOf } from './tree.ts';
import { isFolded, veilOf, type Veil } from './veils.ts';
import { boxesOf, isRendered, viewportRect } from './visibility.ts';

/** Hears of each thing that the walk meets. */
export interface Witness {
  box(box: Box): void;
  /** All that the element shows has been walked. */
  finished?(element: Element): void;
  /** Opacity or position alone may show or hide the box. */
  veiled?(box: Box): void;
  shadowRoot(root: ShadowRoot): void;
  /** A box from an earlier walk that still holds for this element. */
  reusable(element: Element, parent: Box): Box | undefined;
  /** A custom element that acts like a control and shows no role. */
  unknown(element: Element): void;
}

const SKIPPED = new Set([
  'script',
  'style',
  'head',
  'template',
  'noscript',
  'meta',
  'link',
  'title',
  'datalist',
  'defs',
  'desc',
  'symbol',
]);
/** Their children are fallback content, or their value. */
const OPAQUE = new Set(['textarea', 'input', 'iframe', 'frame', 'img', 'video', 'audio', 'progress', 'meter']);
const OPERABLE = '[onclick],[draggable=true],[tabindex="0"]';
/** Most elements have none of these attributes, and one question costs less than one for each. */
const MARKED = `[role],[aria-hidden],[inert],[contenteditable],${OPERABLE}`;
/** The commonest tags that mean nothing when unmarked. */
const PLAIN = new Set(['span', 'div', 'code', 'em', 'strong', 'b', 'i', 'dt', 'dd']);
/** A field may be transparent over its stand-in, an image until it has loaded, and a page until it is styled. */
const NEVER_VEILED = /^(input|select|textarea|img|html|body)$/;
const { hasAttributes } = Element.prototype;
const LONGEST_CLICKABLE_NAME = 120;
/** A closed list longer than this is folded. */
const MOST_OPTIONS = 10;

export class Walk {
  #depth = 0;
  /** Inside a label, whose words already stand in its control's name. */
  #muted = 0;
  /** Inside code, whose many small pieces are only coloured. */
  #inCode = false;
  readonly #seams = new Seams();

  constructor(private readonly witness: Witness) {}

  /** Adds what `element` shows to `parent.children`. */
  element(element: Element, parent: Box): void {
    const tag = builtIn.localName(element);
    if (SKIPPED.has(tag)) return;
    if (tag === 'br') return addText(parent, LINE_BREAK);
    const reused = this.witness.reusable(element, parent);
    if (reused) {
      reused.parent = parent;
      return void parent.children.push(reused);
    }
    if (this.#depth >= DEEPEST) return addText(parent, ` (content nested over ${DEEPEST} deep is left out) `);

    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none' && tag !== 'area') return void this.#add('hidden', element, parent, false);
    const visible = !(rareStylesOf(element) & Rare.invisible) || style.visibility === 'visible';
    if (!visible && !element.firstElementChild) return void this.#add('hidden', element, parent, false);
    const marked = hasAttributes.call(element) && matches(element, MARKED);
    if (marked && isShutAway(element, style)) return void this.#add('hidden', element, parent, false);

    this.#depth++;
    const inCode = this.#inCode;
    if (visible) this.#visible(element, tag, style, parent, display, marked);
    else this.#children(element, this.#add('invisible', element, parent, true), false);
    this.#inCode = inCode;
    this.#depth--;
    this.witness.finished?.(element);
  }

  #visible(
    element: Element,
    tag: string,
    style: CSSStyleDeclaration,
    parent: Box,
    display: string,
    marked: boolean,
  ): void {
    const block = !display.startsWith('inline') && display !== 'contents' && !display.startsWith('ruby');
    const role = marked || !PLAIN.has(tag) ? roles.roleOf(element, tag) : '';
    const rare = rareStylesOf(element);
    const inCode = (this.#inCode || tag === 'code') && !block;
    const veil = inCode || NEVER_VEILED.test(tag) ? undefined : veilOf(element, style, block);
    const strikes = (rare & Rare.struck) !== 0 && isStruck(tag, style, inCode);
    if (roles.CONTROL_ROLES.has(role)) {
      const box = this.#veil(this.#add('control', element, parent, block, role), veil);
      this.#control(box, element);
      if (strikes || parent.struck) box.states?.push('struck');
      return;
    }
    if (tag === 'label' && (element as HTMLLabelElement).control)
      return this.#label(element as HTMLLabelElement, parent, block, veil);
    if (tag === 'pre' || tag === 'code') this.#inCode = true;

    const pointer = (parent.pointer || (rare & Rare.pointer) !== 0) && style.cursor === 'pointer';
    const invitesClick = pointer && !parent.pointer;
    const mayBeClickable =
      (invitesClick || listeners.has(element) || (marked && matches(element, OPERABLE))) &&
      tag !== 'body' &&
      tag !== 'html' &&
      !delegatesToItems(element, invitesClick);
    if (
      tag.includes('-') &&
      !roles.declared.has(element) &&
      (mayBeClickable || matches(element, ':enabled,:disabled'))
    ) {
      this.witness.unknown(element);
    }
    const kind = kindOf(role, tag);
    if (
      kind === 'block' &&
      !block &&
      !mayBeClickable &&
      !veil &&
      !strikes &&
      pointer === parent.pointer &&
      !roles.STRUCTURE_ROLES.has(role)
    ) {
      const spaced = display !== 'inline' && display !== 'contents';
      if (!spaced) return this.#children(element, parent, true);
    }

    const box = this.#veil(this.#add(kind, element, parent, block, role), veil);
    box.pointer = pointer;
    box.struck ||= strikes;
    if (kind === 'frame' || kind === 'image') this.#embedded(box, tag);
    else if (!block || style.contentVisibility !== 'hidden') this.#container(box, tag, style, display);
    if (mayBeClickable && !box.subject) this.#clickable(box, invitesClick);
  }

  #veil(box: Box, veil: Veil): Box {
    if (veil === 'unseen') box.unseen = true;
    if (veil) this.witness.veiled?.(box);
    return box;
  }

  #container(box: Box, tag: string, style: CSSStyleDeclaration, display: string): void {
    const { element, role } = box;
    if (roles.STRUCTURE_ROLES.has(role) || roles.NAMED_ROLES.has(role) || roles.DIALOG_ROLES.has(role)) {
      box.name = nameOf(element, role);
      if (box.name || !roles.NAMED_ROLES.has(role)) box.kind = 'group';
      if (roles.DIALOG_ROLES.has(role)) box.subject = element;
    }
    if (box.kind === 'row' || box.kind === 'cell') box.states = statesOf(element, 'a');
    this.#children(element, box, true);
    if (box.children.length === 0 || (!box.block && !display.startsWith('inline-'))) return;

    const { overflowY } = style;
    if (overflowY === 'visible' || tag === 'html' || tag === 'body') return;
    if (isFolded(element)) box.unseen = true;
    else if (
      box.block &&
      /auto|scroll/.test(overflowY) &&
      element.scrollHeight > element.clientHeight + 20 &&
      (box.kind === 'block' || box.kind === 'group')
    ) {
      if (box.kind === 'block') box.role = 'scrollable';
      else box.states = ['scrollable'];
      box.kind = 'group';
      box.subject = element;
    }
  }

  #embedded(box: Box, tag: string): void {
    const { element, role } = box;
    box.name = withoutGlyphs(nameOf(element, role));
    box.value = valueOf(element);
    if (box.kind === 'frame' || /^(canvas|video|audio)$/.test(role)) box.subject = element;
    // A drawing may hold links and text, and a canvas its fallback controls.
    if (
      tag === 'canvas' ||
      (tag === 'svg' && element.querySelector('a,text,foreignObject,[role],[tabindex],[onclick]'))
    ) {
      box.kind = box.name || box.subject ? 'group' : 'block';
      this.#children(element, box, true);
    }
  }

  #control(box: Box, subject: Element): void {
    const { element, role } = box;
    const tag = subject.localName;
    box.subject = subject;
    box.pointer = true;
    box.name = controlName(subject, role);
    box.states = statesOf(subject, tag);
    box.rowKey = keyOfRow(rowAround(subject));
    if (role !== 'link') {
      box.value = valueOf(subject);
      box.secret = isSecret(subject);
    }
    if (subject instanceof HTMLSelectElement) {
      if (subject.length <= MOST_OPTIONS || role === 'listbox') this.options(box, subject);
      return;
    }
    if (role === 'textbox' && mayDrawPart(subject)) box.states.push('partial');
    if (OPAQUE.has(tag) || roles.isEditorRoot(subject)) return;

    if (
      role === 'listbox' ||
      shadowOf(element) ||
      (element.firstElementChild && element.querySelector(roles.MAYBE_CONTROL))
    ) {
      this.#children(element, box, true);
    }
    if (box.value === undefined && role !== 'listbox' && hasAuthoredName(element) && !holdsControl(box)) {
      const words = withoutGlyphs(wordsOf(element));
      if (words.length > 1 && !box.name.toLowerCase().includes(words.toLowerCase())) box.value = words;
    }
  }

  options(box: Box, select: HTMLSelectElement): void {
    for (const option of select.options) {
      if (option.hidden) continue;
      const child = this.#add('control', option, box, true, 'option');
      Object.assign(child, { subject: option, name: oneLine(option.label), states: statesOf(option, 'option') });
    }
  }

  #label(label: HTMLLabelElement, parent: Box, block: boolean, veil: Veil): void {
    const control = label.control as HTMLElement;
    const rendered = isRendered(control);
    if (!rendered && (isNativeToggle(control) || matches(control, 'input[type=file]'))) {
      const box = this.#veil(this.#add('control', label, parent, block, roles.roleOf(control)), veil);
      this.#control(box, control);
      if (label.querySelector('a[href],button')) this.#children(label, box, true);
      return;
    }
    const box = this.#veil(this.#add('block', label, parent, block), veil);
    box.pointer = true;
    const mute = rendered && !hasAuthoredName(control) ? 1 : 0;
    this.#muted += mute;
    this.#children(label, box, true);
    this.#muted -= mute;
  }

  /** A listener on something that holds controls is for their sake, unless the cursor says otherwise. */
  #clickable(box: Box, invitesClick: boolean): void {
    const { element } = box;
    const holds = holdsControl(box);
    if (holds && !invitesClick && box.kind !== 'row' && !hasAttribute(element, 'draggable')) return;
    if (holds && box.kind === 'block' && wrapsOneButton(box)) return;
    const short = !holds && hasFewWords(element);
    if (!short && !invitesClick && !holds && !listeners.has(element)) return;
    if (element instanceof SVGElement ? boxesOf(element).length === 0 : !hasArea(element.getBoundingClientRect()))
      return;
    box.subject = element;
    box.role ||= 'clickable';
    clickables.add(element);
    if (box.kind === 'row' || box.kind === 'heading') return;
    if (!short) {
      if (box.kind !== 'cell') box.kind = 'group';
      return;
    }
    if (box.role === 'listitem' || box.role === 'paragraph') box.role = 'clickable';
    box.kind = 'control';
    box.name = controlName(element, 'clickable');
    box.states = [...statesOf(element, 'a'), ...(box.struck ? ['struck'] : [])];
    box.rowKey = keyOfRow(rowAround(element));
  }

  #children(element: Element, box: Box, showText: boolean): void {
    const root = shadowOf(element);
    if (root) this.witness.shadowRoot(root);
    const folded = element instanceof HTMLDetailsElement && !element.open;
    const shown = showText && !folded && this.#muted === 0;
    const leaf = isLeaf(element, root);
    // Most elements hold only text, and it costs more to get hold of its nodes than to read it.
    const words = leaf ? element.textContent : '';
    const signed = shown && !this.#inCode && mayHaveSign(element, words);
    if (signed) addText(box, signOf(element, '::before'));
    if (!leaf) for (const child of childrenOf(element)) this.node(child, box, shown, folded);
    else if (shown) this.#text(words, element, box);
    if (signed) addText(box, signOf(element, '::after'));
  }

  node(node: Node, parent: Box, showText = true, folded = false): void {
    const type = builtIn.nodeType(node);
    if (type === Node.TEXT_NODE) {
      if (showText) this.#text((node as Text).data, node, parent);
    } else if (type === Node.ELEMENT_NODE && (!folded || (node as Element).localName === 'summary')) {
      this.element(node as Element, parent);
    }
  }

  /** `source` is the text's node, or the element that holds nothing else. */
  #text(data: string, source: Node, box: Box): void {
    if (!data) return;
    const before = box.children[box.children.length - 1];
    const seam = this.#seams.before(source, data, !this.#inCode && typeof before === 'string');
    if (!box.struck) addText(box, seam + data);
    else if (typeof before !== 'string') addText(box, struck(data));
    else box.children.splice(-1, 1, struck(before.replaceAll(STRIKE, '') + seam + data));
  }

  #add(kind: Kind, element: Element, parent: Box, block: boolean, role = ''): Box {
    const box = newBox(kind, element, parent, block, role);
    parent.children.push(box);
    this.witness.box(box);
    return box;
  }
}

function kindOf(role: string, tag: string): Kind {
  if (!role) return tag === 'pre' ? 'pre' : 'block';
  if (role === 'heading' || role === 'row') return role;
  if (role === 'listitem') return 'item';
  if (role === 'iframe') return 'frame';
  if (roles.CELL_ROLES.has(role)) return 'cell';
  if (roles.ALERT_ROLES.has(role)) return 'alert';
  return /^(img|canvas|video|audio|progressbar|meter)$/.test(role) ? 'image' : 'block';
}

/** A code editor draws only the lines in sight. CodeMirror 6 marks where it has left some out. */
function mayDrawPart(field: Element): boolean {
  return matches(field, '.cm-content')
    ? field.querySelector('.cm-gap') !== null
    : enclosing(field, CODE_EDITORS) !== null;
}

function hasFewWords(element: Element): boolean {
  const { length } = element.textContent.trim();
  if (length <= LONGEST_CLICKABLE_NAME && !element.firstElementChild && !shadowOf(element)) return true;
  return length <= LONGEST_CLICKABLE_NAME * 4 && wordsOf(element).length <= LONGEST_CLICKABLE_NAME;
}

/** Such as a web component around its native button, which is the one to click. */
function wrapsOneButton({ children }: Box): boolean {
  const [only, ...rest] = children.filter((child) =>
    typeof child === 'string' ? child.trim() : child.kind !== 'hidden',
  );
  if (typeof only !== 'object' || rest.length > 0 || only.element.getRootNode() === only.parent?.element.getRootNode())
    return false;
  return only.role === 'button' || only.role === 'link';
}

/**
 * Pages mark with `aria-hidden` or `inert` both what nobody sees and the page behind a modal.
 * Only the first kind is left out, along with ornaments.
 */
function isShutAway(element: Element, style: CSSStyleDeclaration): boolean {
  if (attributeOf(element, 'aria-hidden') !== 'true' && !hasAttribute(element, 'inert')) return false;
  if (style.opacity === '0') return true;
  if (style.display === 'contents') return false;
  if (!element.querySelector(roles.MAYBE_CONTROL) && !roles.isControl(element)) {
    const ornament = element.textContent.trim().length <= 2 || /icon|symbol/i.test(attributeOf(element, 'class') ?? '');
    if (ornament && !shadowOf(element)) return true;
  }
  const rect = element.getBoundingClientRect();
  if (style.overflow === 'visible' && rect.height === 0 && rect.width > 0) return false;
  const band = style.position === 'fixed' ? viewportRect() : { ...viewportRect(), y: rect.y, height: rect.height };
  return rect.width <= 1 || !hasArea(intersect(rect, band));
}
