/** An element's text as it is drawn. */
import { frameMark } from '../core/page-api.ts';
import { printable } from '../core/text.ts';
import { idOf } from './refs.ts';
import { eachChild, isFrame, parentOf, rootsIn } from './tree.ts';
import { isRendered } from './visibility.ts';

const MOST_SAMPLED = 300;

/** What `content-visibility: auto` has put off drawing. Asking every element is slow, so a sample is asked first. */
function deferredIn(root: ParentNode): Element[] {
  const isDeferred = (element: Element): boolean =>
    element.checkVisibility({ contentVisibilityAuto: true })
      ? getComputedStyle(element).contentVisibility === 'auto'
      : element.checkVisibility();
  const inner = root.querySelectorAll('*');
  const own = root instanceof Element ? [root] : [];
  const step = Math.ceil(inner.length / MOST_SAMPLED);
  const sample = Array.from({ length: step && Math.ceil(inner.length / step) }, (_, at) => inner[at * step] as Element);
  return [...own, ...sample].some(isDeferred) ? [...own, ...inner].filter(isDeferred) : [];
}

/** `innerText` where it will do. It does not enter shadow roots, slots, frames or deferred parts, so those are walked. */
export function visibleText(top: Element, markFrames = false): string {
  if (top instanceof HTMLTextAreaElement) return printable(top.value);
  const walked = new Set<Element>(top instanceof HTMLSlotElement ? [top] : []);
  for (const root of rootsIn(top)) {
    const host = root instanceof ShadowRoot ? [root.host] : [];
    const special = [...root.querySelectorAll('slot,iframe,frame'), ...host, ...deferredIn(root)];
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
    const parts: string[] = [];
    /** The strongest separator asked for since the last text. */
    let gap = '';
    const add = (part: string, around: string): void => {
      if (around > gap) gap = around;
      if (!part || (collapses && part === ' ' && (gap || parts.length === 0))) return;
      if (gap && parts.length > 0) parts.push((parts.pop() as string).replace(/ $/, ''), gap);
      parts.push(gap && !around && collapses ? part.trimStart() : part);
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
    return parts.join('');
  };
  return textOf(top);
}
