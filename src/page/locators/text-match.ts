/** Comparing text as it is drawn, whatever it is written with. */
import type { TextMatch } from '../../protocol/selector.ts';
import { oneLine } from '../../base/text.ts';
import { memoize } from '../dom/cache.ts';
import { builtIn, shadowOf } from '../dom/tree.ts';

const NO_TEXT = /^(script|style|noscript|template|head|title)$/;
const NOT_ASCII = /[^\0-\x7f]/u; // oxlint-disable-line no-control-regex
const WITHIN_WORD = /^(\p{LC}\p{Ll}|\p{Lu}{2}|\d{2})$/u;
const WITHIN_NUMBER = /^\d{2}$/;
const ENDS_WORD = /[\p{L}\p{N}] ?$/u;

/** One spelling for what looks the same: no invisible characters, composed letters, and plain quotes, hyphens and dots. */
export function fold(text: string): string {
  if (!NOT_ASCII.test(text)) return text;
  return text
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .normalize()
    .replace(/[‘’‚‛ʼ‹›]/g, "'")
    .replace(/«\s?|\s?»|[“”„‟]/g, '"')
    .replace(/[\u2010\u2011]/g, '-')
    .replaceAll('…', '...');
}

export const asDrawn = (text: string): string => oneLine(fold(text).replace(/\s/g, ' '));

export function matcher(match: TextMatch): (text: string) => boolean {
  if ('pattern' in match) {
    const pattern = new RegExp(match.pattern, match.flags);
    return (text) => pattern.test(text);
  }
  const tidy = (text: string): string => (match.anyCase ? asDrawn(text).toLowerCase() : asDrawn(text));
  const wanted = tidy(match.text);
  return (text) => (match.whole ? tidy(text) === wanted : tidy(text).includes(wanted));
}

/**
 * `Saved` is no part of `Unsaved`, nor `Order 1` of `Order 12`. Scripts without case have no spaces to go by.
 * A capital says that the phrase begins there, so `Saved` is no part of `Not saved` either.
 */
export function hasPhrase(written: string, phrase: string): boolean {
  const text = fold(written);
  const around = (index: number): string => text.charAt(index - 1) + text.charAt(index);
  const startsLater = (index: number): boolean =>
    /^\p{Lu}\P{Lu}/u.test(phrase) &&
    /\p{Ll}/u.test(text.charAt(index)) &&
    ENDS_WORD.test(text.slice(Math.max(0, index - 2), index));
  return text
    .matchAll(new RegExp(textPattern(phrase), 'gi'))
    .some(
      ({ index, 0: match }) =>
        !WITHIN_WORD.test(around(index)) && !WITHIN_NUMBER.test(around(index + match.length)) && !startsLater(index),
    );
}

/** For text that has been folded. A text with nothing to draw matches nothing. */
export function textPattern(text: string): RegExp {
  const words = asDrawn(text).split(' ');
  return new RegExp(words.map((word) => RegExp.escape(word)).join('\\s*') || '(?!)', 'i');
}

/** The innermost elements whose text has the pattern. */
export function smallestHolders(parent: ParentNode, pattern: RegExp, found: Element[] = []): Element[] {
  let inChild = false;
  let inOwnText = false;
  for (let node = builtIn.firstChild(parent); node; node = builtIn.nextSibling(node)) {
    if (!pattern.test(fold(builtIn.textContent(node) ?? ''))) continue;
    inOwnText ||= node instanceof Text;
    if (!(node instanceof Element)) continue;
    inChild = true;
    if (!NO_TEXT.test(node.localName) && node.localName !== 'textarea') smallestHolders(node, pattern, found);
  }
  if (parent instanceof Element && (inOwnText || !inChild)) found.push(parent);
  else if (parent instanceof ShadowRoot && inOwnText) found.push(parent.host);
  return found;
}

function childNodes(parent: Node): Node[] {
  const nodes: Node[] = [];
  for (let node = builtIn.firstChild(parent); node; node = builtIn.nextSibling(node)) nodes.push(node);
  const root = parent instanceof Element && shadowOf(parent);
  return root ? [...nodes, ...childNodes(root)] : nodes;
}

const isButtonInput = (node: Node): node is HTMLInputElement =>
  node instanceof HTMLInputElement && /^(button|submit|reset)$/.test(node.type);

/** The text that Playwright's selectors go by: that of the DOM, hidden or not, with shadow roots and without scripts. */
export const domText: (node: Node) => string = memoize((node: Node): string => {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || NO_TEXT.test(builtIn.localName(node))) return '';
  return isButtonInput(node) ? node.value : childNodes(node).map(domText).join('');
});

/** Whether the element has the text, and none of its children has. With `ownText`, a text node of its own will do. */
export function textHolder(match: TextMatch, ownText = false): (element: Element) => boolean {
  const fits = matcher(match);
  const byNode = ownText && 'whole' in match && match.whole;
  return (element) => {
    if (NO_TEXT.test(builtIn.localName(element))) return false;
    if (byNode && domText(element) && childNodes(element).some((node) => node instanceof Text && fits(node.data)))
      return true;
    return (
      fits(domText(element)) && !childNodes(element).some((node) => node instanceof Element && fits(domText(node)))
    );
  };
}
