/** An element's text as it is drawn. */
import { frameMark } from '../core/page-api.ts';
import { printable } from '../core/text.ts';
import { idOf } from './refs.ts';
import { TextSurvey } from './text-survey.ts';
import { eachChild, isFrame } from './tree.ts';
import { isRendered } from './visibility.ts';

/** `innerText` where it will do, and a walk where the survey says that it will not. */
export function visibleText(top: Element, markFrames = false): string {
  if (top instanceof HTMLTextAreaElement) return printable(top.value);
  const { walked, unseen, added } = new TextSurvey(top);
  const dressed = (node: Node, text: string): string => added.get(node)?.join(text) ?? text;
  const textOf = (element: Element): string => {
    if (isFrame(element)) return markFrames ? frameMark(idOf(element)) : '';
    if (!walked.has(element))
      return printable(element instanceof HTMLElement ? element.innerText : element.textContent);
    const { whiteSpaceCollapse, textTransform, visibility } = getComputedStyle(element);
    const collapses = whiteSpaceCollapse === 'collapse';
    const showsOwn = visibility === 'visible' && !(element instanceof HTMLDetailsElement && !element.open);
    const parts: string[] = [];
    /** The strongest separator asked for since the last text. */
    let gap = '';
    let cells = 0;
    const add = (part: string, around: string): void => {
      if (around > gap) gap = around;
      if (!part || (collapses && part === ' ' && (gap || parts.length === 0))) return;
      if (gap && parts.length > 0) parts.push((parts.pop() as string).replace(/ $/, ''), gap);
      parts.push(gap && !around && collapses ? part.trimStart() : part);
      gap = around;
    };
    eachChild(element, (child) => {
      if (child instanceof Text && showsOwn) {
        const words = printable(collapses ? child.data.replace(/\s+/g, ' ') : child.data);
        add(dressed(child, transformed(words, textTransform)), '');
      } else if (child instanceof Element && (isRendered(child) || child.checkVisibility())) {
        const around = gapAround(child);
        const whole = child.localName === 'br' || unseen.has(child) ? '' : dressed(child, textOf(child));
        const text = around && collapses ? whole.replace(/^ | $/g, '') : whole;
        // An empty cell keeps the others in their columns.
        if (around === '\t' && (cells++ > 0 || parts.length === 0)) {
          parts.push(cells > 1 ? `\t${text}` : text);
          gap = around;
        } else if (!unseen.has(child)) add(text, around);
      }
    });
    return parts.join('');
  };
  return dressed(top, textOf(top));
}

function gapAround(element: Element): string {
  const { display } = getComputedStyle(element);
  if (display === 'table-cell') return '\t';
  if (element.localName === 'p') return '\n\n';
  if (!/^(inline|contents)/.test(display) || isFrame(element) || /^(br|select)$/.test(element.localName)) return '\n';
  // `innerText` drops the breaks around a block that is all there is to an inline element.
  const inner = display.startsWith('inline-') ? null : element.firstElementChild;
  return inner && inner.localName !== 'br' && inner.checkVisibility() ? gapAround(inner) : '';
}

function transformed(words: string, transform: string): string {
  if (transform === 'capitalize') return words.replace(/(?<!\S)\p{Ll}/gu, (letter) => letter.toUpperCase());
  return transform === 'uppercase' ? words.toUpperCase() : transform === 'lowercase' ? words.toLowerCase() : words;
}
