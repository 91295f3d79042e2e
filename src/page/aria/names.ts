/**
 * Accessible names as Chrome computes them. The usual library does not enter shadow roots, and would copy a
 * password into the name of a control whose label holds its field.
 */
import { oneLine, truncate } from '../../base/text.ts';
import { memoize } from '../dom/cache.ts';
import { generatedText } from '../dom/generated-text.ts';
import { declared, NAMED_BY_CONTENT, roleOf } from './roles.ts';
import { isSecret } from './secret-fields.ts';
import { valueOf } from './state.ts';
import { isStruck, separatorBetween, struck } from '../text/separators.ts';
import { attributeOf, builtIn, eachChild, hasAttribute, isLeaf, referenced } from '../dom/tree.ts';
import { isRendered } from '../visibility/visibility.ts';

interface Traversal {
  /** The element being named, which adds nothing to its own label. */
  subject: Element;
  /** A hidden element that is pointed to still names. */
  includeHidden: boolean;
  followedReference: boolean;
  /** Numbers are kept apart as they are drawn, which Chrome does not do. Holds the last text met. */
  drawn?: { last?: Text };
}

const ENDS_NUMBER = /[\d%\p{Sc}]$/u;
const PRICE = /^\s*\P{L}*(?:\p{L}{1,3}\P{L}*)?$/u;
const NO_TEXT = /^(script|style|noscript|template|desc)$/;
const DEFAULT_LABELS: Record<string, string> = { submit: 'Submit', reset: 'Reset', image: 'Submit' };
const CAPTIONS: Record<string, string> = { fieldset: 'legend', table: 'caption', figure: 'figcaption', svg: 'title' };

export function nameOf(element: Element, role: string, asDrawn = false): string {
  const traversal = {
    subject: element,
    includeHidden: false,
    followedReference: false,
    drawn: asDrawn ? {} : undefined,
  };
  return (
    oneLine(authoredName(element, traversal)) ||
    oneLine(labelText(element, traversal.drawn)) ||
    oneLine(nativeName(element, traversal)) ||
    (NAMED_BY_CONTENT.has(role) ? oneLine(contentOf(element, traversal)) : '') ||
    oneLine(
      attributeOf(element, 'title') ||
        attributeOf(element, 'placeholder') ||
        attributeOf(element, 'aria-placeholder') ||
        '',
    ) ||
    oneLine(declared.get(element)?.name ?? '')
  );
}

/** The element's own visible words, whatever it is named. */
export function wordsOf(element: Element): string {
  return oneLine(contentOf(element, { subject: element, includeHidden: false, followedReference: true }));
}

/** Whether all its text has a font size of 0, as on a card that lies face down. */
export function hasUndrawnText(element: Element): boolean {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let hasText = false;
  for (let text; (text = texts.nextNode() as Text | null);) {
    if (!text.data.trim() || !text.parentElement) continue;
    if (getComputedStyle(text.parentElement).fontSize !== '0px') return false;
    hasText = true;
  }
  return hasText;
}

export function hasAuthoredName(element: Element): boolean {
  return hasAttribute(element, 'aria-label') || hasAttribute(element, 'aria-labelledby');
}

function authoredName(element: Element, traversal: Traversal): string {
  if (!traversal.followedReference && hasAttribute(element, 'aria-labelledby')) {
    const text = (element.ariaLabelledByElements ?? referenced(element, 'aria-labelledby'))
      .map((label) => textOf(label, { ...traversal, includeHidden: !isRendered(label), followedReference: true }, true))
      .join(' ');
    if (text.trim()) return text;
  }
  return attributeOf(element, 'aria-label')?.trim() ?? '';
}

/** `element.labels` searches the whole document, which would make a long form quadratic. A live list is kept by the browser. */
const labelsByControl = memoize((root: ParentNode) =>
  Map.groupBy(
    root === document ? document.getElementsByTagName('label') : root.querySelectorAll('label'),
    (label): Element | null => label.control,
  ),
);

export function labelsOf(element: Element): HTMLLabelElement[] {
  if (!('labels' in element) && !builtIn.localName(element).includes('-')) return [];
  return labelsByControl(element.getRootNode() as Document).get(element) ?? [];
}

export function labelText(element: Element, drawn?: Traversal['drawn']): string {
  return labelsOf(element)
    .filter(isRendered)
    .map((label) => textOf(label, { subject: element, includeHidden: false, followedReference: false, drawn }, true))
    .join(' ');
}

function nativeName(element: Element, traversal: Traversal): string {
  const tag = element.localName;
  if (tag === 'img' || tag === 'area') return attributeOf(element, 'alt') ?? '';
  if (tag === 'option' || tag === 'optgroup') return (element as HTMLOptionElement).label;
  if (element instanceof HTMLInputElement) {
    if (element.type === 'file') return element.multiple ? 'Choose Files' : 'Choose File';
    if (!/^(button|submit|reset|image)$/.test(element.type)) return '';
    const own = element.type === 'image' ? element.alt || element.value || element.title : element.value;
    return own || (DEFAULT_LABELS[element.type] ?? '');
  }
  const caption = Object.hasOwn(CAPTIONS, tag) && element.querySelector(`:scope > ${CAPTIONS[tag]}`);
  return caption ? (tag === 'svg' ? caption.textContent : contentOf(caption, traversal)) : '';
}

function contentOf(element: Element, traversal: Traversal): string {
  let text = generatedText(element, '::before');
  const folded = element instanceof HTMLDetailsElement && !element.open;
  const { drawn } = traversal;
  const words = isLeaf(element) && !folded ? element.textContent : '';
  // Text is cheaper to read than its nodes are, and only a number needs those.
  if (words && !ENDS_NUMBER.test(words) && !ENDS_NUMBER.test(drawn?.last?.data ?? '')) {
    text += words;
    if (drawn) drawn.last = undefined;
  } else
    eachChild(element, (child) => {
      if (child instanceof Text) text += folded ? '' : separatorBefore(child, traversal) + child.data;
      else if (child instanceof Element && (!folded || child.localName === 'summary'))
        text += textOf(child, traversal, false);
    });
  const after = generatedText(element, '::after');
  // A count that CSS draws is no part of the word before it.
  return traversal.drawn && /^\d/.test(after) && /\w$/.test(text) ? `${text} ${after}` : text + after;
}

function separatorBefore(text: Text, { drawn }: Traversal): string {
  if (!drawn) return '';
  const { last } = drawn;
  drawn.last = text;
  return last && ENDS_NUMBER.test(last.data) ? separatorBetween(last, text) : '';
}

function textOf(element: Element, traversal: Traversal, pointedTo: boolean): string {
  const tag = element.localName;
  if (NO_TEXT.test(tag) || (element === traversal.subject && !pointedTo)) return '';
  if (tag === 'br') return ' ';
  const style = getComputedStyle(element);
  const { display, visibility } = style;
  const hidden =
    display === 'none' || visibility !== 'visible' || (!pointedTo && attributeOf(element, 'aria-hidden') === 'true');
  if (hidden && !traversal.includeHidden) return '';

  const role = roleOf(element, tag);
  if (element !== traversal.subject && /^(textbox|searchbox|combobox|listbox|slider|spinbutton)$/.test(role)) {
    const chosen = () => [...element.querySelectorAll('[role=option][aria-selected=true]')].map(wordsOf).join(' ');
    return isSecret(element) ? ' ' : ` ${valueOf(element) || chosen() || attributeOf(element, 'aria-label') || ''} `;
  }
  const own =
    authoredName(element, traversal) ||
    (tag === 'table' || tag === 'figure' || tag === 'fieldset' ? '' : nativeName(element, traversal));
  if (own) return ` ${own} `;
  // A branch of a tree or a menu is no part of the name of the item that holds it.
  if (!pointedTo && /^(group|menu|tree|listbox|dialog)$/.test(role)) return ' ';
  const text = contentOf(element, traversal);
  const title = role && !text.trim() && attributeOf(element, 'title');
  if (title) return ` ${title} `;
  if (traversal.drawn && text.length < 24 && /\d/.test(text) && PRICE.test(text) && isStruck(tag, style))
    return ` ${struck(text)} `;
  return display === 'inline' || display === 'contents' ? text : ` ${text} `;
}

/** Icon fonts draw with private-use characters, which say nothing. */
export function withoutGlyphs(name: string): string {
  return /[\ue000-\uf8ff]/.test(name) ? oneLine(name.replace(/[\ue000-\uf8ff]/g, '')) : name;
}

const ICON_CLASS =
  /(?:^|\s)(?:fa|bi|mdi|icon|ico|glyphicon|lucide|feather|octicon|ti|ri|pi|ph|bx)[-_]+(?!solid|regular|light|brands|fw\b|lg\b|sm\b|\dx\b)([a-z][\w-]*)|([a-z][\w-]*)[-_]icon\b/i;

/** A name for an icon-only control, from whatever it has. */
export function iconName(element: Element): string {
  const parts = [element, ...[...element.querySelectorAll('*')].slice(0, 8)];
  const clues: ((part: Element) => string | null | undefined)[] = [
    (part) => part.getAttribute('title') ?? part.getAttribute('aria-label') ?? part.getAttribute('alt'),
    (part) => (part.localName === 'title' ? part.textContent : null),
    (part) => part.getAttribute('data-icon') ?? (part.localName.endsWith('-icon') ? part.getAttribute('name') : null),
    (part) =>
      ICON_CLASS.exec(part.getAttribute('class') ?? '')
        ?.slice(1)
        .find(Boolean),
    (part) =>
      part.localName === 'use' ? (part.getAttribute('href') ?? part.getAttribute('xlink:href'))?.split('#')[1] : null,
    (part) => part.getAttribute('data-testid'),
    (part) => /^(?!data:).*?([\w-]+)\.\w+(?:\?|$)/.exec(part.getAttribute('src') ?? '')?.[1],
  ];
  for (const clue of clues) {
    for (const part of parts) {
      const name = oneLine(clue(part) ?? '');
      if (name) return truncate(name, 60);
    }
  }
  return '';
}

/** The last resort: what the page's own code calls the element. */
export function codeName(element: Element): string {
  const name =
    attributeOf(element, 'name') ||
    attributeOf(element, 'data-action') ||
    attributeOf(element, 'id') ||
    element.classList[0] ||
    '';
  return truncate(oneLine(name), 40);
}
