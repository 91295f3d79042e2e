/** The text that CSS puts before and after an element. */
import { pageSheets, styleRules } from './style-rules.ts';
import { matches, shadowOf } from './tree.ts';

/** Each look at a pseudo-element computes a style. In a walk of so many links, reading the sheets once costs less. */
const MANY_LINKS = 400;
/** More looks than this are no single element's. */
const FEW_LOOKS = 40;
const MANY_LOOKS = 2000;
/** So few are tried on each element faster than each is searched for. */
const FEW_SELECTORS = 20;
const PSEUDO = /::?(?:before|after)\b/g;

let looks = 0;
/** Tells all that could have such text, or `null` where the sheets do not say. It holds until we return to the page. */
let isHost: ((element: Element) => boolean) | null | undefined;
let last: { element: Element; may: boolean } | undefined;

export function generatedText(element: Element, pseudo: '::before' | '::after'): string {
  if (!mayHaveText(element)) return '';
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (!content.includes('"') || style.display === 'none' || style.visibility !== 'visible') return '';
  // What follows a slash is the alternative text.
  const parts: string[] = content.match(/url\("(?:[^"\\]|\\.)*"\)|"(?:[^"\\]|\\.)*"|\//g) ?? [];
  const text = parts
    .slice(parts.indexOf('/') + 1)
    .filter((part) => part.startsWith('"'))
    .map((part) => part.slice(1, -1).replace(/\\[\da-f]{1,6} ?|\\(.)/gi, (_, literal?: string) => literal ?? ' '))
    .join('');
  return style.display === 'inline' ? text : ` ${text} `;
}

function mayHaveText(element: Element): boolean {
  if (looks++ === 0) queueMicrotask(() => ([looks, isHost, last] = [0, undefined, undefined]));
  if (isHost === undefined && (looks === MANY_LOOKS || (looks === FEW_LOOKS && document.links.length > MANY_LINKS)))
    isHost = findHosts();
  if (!isHost) return true;
  if (last?.element !== element) last = { element, may: isHost(element) || touchesShadow(element) };
  return last.may;
}

/** A shadow root has sheets of its own, for its content, its host and what is slotted into it. */
function touchesShadow(element: Element): boolean {
  const parent = element.parentElement;
  return (
    element.getRootNode() !== document || shadowOf(element) !== null || (parent !== null && shadowOf(parent) !== null)
  );
}

function findHosts(): ((element: Element) => boolean) | null {
  try {
    const selectors = pageSheets()
      .flatMap((sheet) => styleRules(sheet))
      .flatMap(({ selector, style }) => (style.content ? selector.replace(PSEUDO, ':is(*)') : []));
    if (selectors.length <= FEW_SELECTORS) {
      const any = `:is(${selectors.join()})`;
      return (element) => matches(element, any);
    }
    const hosts = new Set(selectors.flatMap((selector) => [...document.querySelectorAll(selector)]));
    return (element) => hosts.has(element);
  } catch {
    // A sheet of another origin cannot be read.
    return null;
  }
}
