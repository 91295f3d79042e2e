/** What a person sees between and around pieces of text, and the DOM's text leaves out. */
import { generatedText } from '../dom/generated-text.ts';
import { builtIn } from '../dom/tree.ts';
import { textBoxes } from '../visibility/boxes.ts';

const ENDS_WORD = /[\p{LC}\d%\p{Sc}]$/u;
const STARTS_WORD = /^(?:[\p{LC}\d\p{Sc}]|[-+−]\d)/u;
const STARTS_NUMBER = /^[-+−]?\d/;
const STRUCK_TAG = /^(del|s|strike)$/;
const AMOUNT = /^\s*\D{0,4}\d[\d\s.,']{0,20}\D{0,4}\s*$/;
const SIGN = /^\s*[^\s\ue000-\uf8ff]{1,4}\s*$/;
/** As shares of a line's height. */
const MIN_GAP = 0.12;
const MIN_SHIFT = 0.15;

/** Stands before a raised number, as in `$19^99`. */
export const RAISED = '^';

export function mayFuse(left: string, right: string): boolean {
  return STARTS_WORD.test(right) && ENDS_WORD.test(left.slice(-1));
}

/** What to put between two texts that follow each other, so that they do not read as one word or number. */
export function separatorBetween(left: Text, right: Text): string {
  if (!mayFuse(left.data, right.data) || left.nextSibling === right) return '';
  const [[a], [b]] = [textBoxes(left, left.length - 1), textBoxes(right, 0, 1)];
  // A word may wrap at any letter.
  if (!a || !b || b.top >= a.bottom || b.bottom <= a.top) return '';
  if (/\d$/.test(left.data) && STARTS_NUMBER.test(right.data)) {
    const shift = a.height * MIN_SHIFT;
    if (b.bottom < a.bottom - shift && b.top < a.top + shift) return RAISED;
    if (Math.abs(b.bottom - a.bottom) > shift || Math.abs(b.height - a.height) > shift) return ' ';
  }
  return Math.max(b.left - a.right, a.left - b.right) > a.height * MIN_GAP ? ' ' : '';
}

export function isStruck(tag: string, style: CSSStyleDeclaration, inCode = false): boolean {
  return (!inCode || STRUCK_TAG.test(tag)) && style.textDecorationLine.includes('line-through');
}

export function struck(text: string): string {
  return text.replace(/\S(?:.*\S)?/s, '~~$&~~');
}

/**
 * Whether CSS may draw a part of a number here: the element begins with an amount, or is empty and stands before one.
 * `text` is given where it is all that the element holds.
 */
export function mayHaveSign(element: Element, text?: string): boolean {
  const isAmount = (data: string): boolean => data.length < 200 && AMOUNT.test(data);
  if (text) return isAmount(text);
  const next = builtIn.firstChild(element) ?? builtIn.nextSibling(element);
  return next instanceof Text && isAmount(next.data);
}

/** A sign, a currency or a unit that CSS draws. */
export function signOf(element: Element, pseudo: '::before' | '::after'): string {
  const text = generatedText(element, pseudo);
  return SIGN.test(text) ? text : '';
}

/** The words or the sign that CSS draws, and no ornament such as an anchor's `#`. */
export function generatedWords(element: Element, pseudo: '::before' | '::after'): string {
  const text = generatedText(element, pseudo);
  return /[\p{L}\p{N}\p{Sc}]/u.test(text) ? text : '';
}
