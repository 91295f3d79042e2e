/** What a person sees between and around pieces of text, and the DOM's text leaves out. */
import { generatedText } from './generated.ts';
import { builtIn } from './tree.ts';

const ENDS_WORD = /[\p{LC}\d%\p{Sc}]$/u;
const STARTS_WORD = /^(?:[\p{LC}\d\p{Sc}]|[-+−]\d)/u;
const STARTS_NUMBER = /^[-+−]?\d/;
const STRUCK_TAG = /^(del|s|strike)$/;
const AMOUNT = /^\s*\D{0,4}\d[\d\s.,']{0,20}\D{0,4}\s*$/;
const SIGN = /^\s*[^\s\ue000-\uf8ff]{1,4}\s*$/;
/** As shares of a line's height. */
const NARROWEST_GAP = 0.12;
const LEAST_SHIFT = 0.15;

export const STRIKE = '~~';

function mayFuse(left: string, right: string): boolean {
  return STARTS_WORD.test(right) && ENDS_WORD.test(left.slice(-1));
}

/** What to put between two texts that follow each other, so that they do not read as one word or number. */
export function seamBetween(left: Text, right: Text): string {
  if (!mayFuse(left.data, right.data) || left.nextSibling === right) return '';
  const [a, b] = [letterBox(left, left.length - 1), letterBox(right, 0)];
  // A word may wrap at any letter.
  if (!a || !b || b.top >= a.bottom || b.bottom <= a.top) return '';
  if (/\d$/.test(left.data) && STARTS_NUMBER.test(right.data)) {
    const shift = a.height * LEAST_SHIFT;
    if (b.bottom < a.bottom - shift && b.top < a.top + shift) return '^';
    if (Math.abs(b.bottom - a.bottom) > shift || Math.abs(b.height - a.height) > shift) return ' ';
  }
  return Math.max(b.left - a.right, a.left - b.right) > a.height * NARROWEST_GAP ? ' ' : '';
}

/** Follows the texts of a walk, and keeps those of one line from reading as one word or number. */
export class Seams {
  #last?: Node;
  #lastData = '';

  constructor(private readonly between = seamBetween) {}

  /** What to put before the next text, if it `adjoins` the last. `source` is its node, or the element that holds nothing else. */
  before(source: Node, data: string, adjoins = true): string {
    const [last, lastData] = [this.#last, this.#lastData];
    this.#last = source;
    this.#lastData = data;
    if (!adjoins || !last || !mayFuse(lastData, data)) return '';
    const [left, right] = [last.lastChild ?? last, source.firstChild ?? source];
    return left instanceof Text && right instanceof Text ? this.between(left, right) : '';
  }

  endLine(): void {
    this.#last = undefined;
  }
}

export function letterBox(text: Text, at: number): DOMRect | undefined {
  measure.setStart(text, at);
  measure.setEnd(text, at + 1);
  return measure.getClientRects()[0];
}

/** The browser updates each range at every change of the DOM, so there is only one. */
const measure = new Range();

export function isStruck(tag: string, style: CSSStyleDeclaration, inCode = false): boolean {
  return (!inCode || STRUCK_TAG.test(tag)) && style.textDecorationLine.includes('line-through');
}

export function struck(text: string): string {
  return text.replace(/\S(?:.*\S)?/s, `${STRIKE}$&${STRIKE}`);
}

/**
 * Whether CSS may draw a part of a number here: the element begins with an amount, or is empty and stands before one.
 * `words` is its text, where that is all that it holds.
 */
export function mayHaveSign(element: Element, words?: string): boolean {
  if (words) return isAmount(words);
  const first = builtIn.firstChild(element);
  const text = first ?? builtIn.nextSibling(element);
  return text instanceof Text && isAmount(text.data);
}

function isAmount(text: string): boolean {
  return text.length < 200 && AMOUNT.test(text);
}

/** A sign, a currency or a unit that CSS draws. */
export function signOf(element: Element, pseudo: '::before' | '::after'): string {
  const text = generatedText(element, pseudo);
  return SIGN.test(text) ? text : '';
}
