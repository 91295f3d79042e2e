/** An element's text as it is drawn. */
import { frameMark } from '../core/page-api.ts';
import { printable } from '../core/text.ts';
import { idOf } from './refs.ts';
import { eachChild, isFrame, parentOf, rootsIn } from './tree.ts';
import { isRendered } from './visibility.ts';

/** `innerText` where it will do. It does not enter shadow roots, slots or frames, so their ancestors are walked. */
export function visibleText(top: Element, markFrames = false): string {
  if (top instanceof HTMLTextAreaElement) return printable(top.value);
  const walked = new Set<Element>(top instanceof HTMLSlotElement ? [top] : []);
  for (const root of rootsIn(top)) {
    const special = [...root.querySelectorAll('slot,iframe,frame'), ...(root instanceof ShadowRoot ? [root.host] : [])];
    for (let element of special as (Element | null)[]) {
      for (; element && !walked.has(element); element = parentOf(element)) walked.add(element);
    }
  }
  const textOf = (element: Element): string => {
    if (isFrame(element)) return markFrames ? frameMark(idOf(element)) : '';
    if (!walked.has(element))
      return printable(element instanceof HTMLElement ? element.innerText : element.textContent);
    const collapses = getComputedStyle(element).whiteSpaceCollapse === 'collapse';
    const folded = element instanceof HTMLDetailsElement && !element.open;
    let text = '';
    let gap = '';
    const add = (part: string, around: string): void => {
      if (around > gap) gap = around;
      if (!part || (collapses && part === ' ' && (gap || !text))) return;
      text = gap && text ? text.replace(/ $/, '') + gap + (around ? part : part.replace(/^ /, '')) : text + part;
      gap = around;
    };
    eachChild(element, (child) => {
      if (child instanceof Text && !folded)
        add(printable(collapses ? child.data.replace(/\s+/g, ' ') : child.data), '');
      else if (child instanceof Element && isRendered(child)) {
        const { display } = getComputedStyle(child);
        const inline = /^(inline|contents)/.test(display) && !isFrame(child) && child.localName !== 'br';
        add(child.localName === 'br' ? '' : textOf(child), display === 'table-cell' ? '\t' : inline ? '' : '\n');
      }
    });
    return text;
  };
  return textOf(top);
}
