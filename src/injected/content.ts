/** What a reader sees of the document, as a light tree. The daemon writes it as Markdown. */
import type { Content } from '../core/inspect-api.ts';
import { isLeaf } from './box.ts';
import { idOf } from './refs.ts';
import { roleOf } from './roles.ts';
import { mayHaveSign, Seams, signOf } from './seams.ts';
import { isNativeToggle, valueOf } from './state.ts';
import { visibleText } from './text.ts';
import { plainSeam } from './text-survey.ts';
import { builtIn, contains, DEEPEST, eachChild, enclosing, isFrame, shadowOf } from './tree.ts';
import { veilOf } from './veils.ts';
import { isRendered } from './visibility.ts';

const UNREAD = /^(script|style|noscript|template|video|audio|canvas|object|datalist)$/;
const LEAF = /^(i?frame|pre|code|kbd|samp|img|svg|math|select|textarea|input)$/;
const MEANINGFUL = /^(h[1-6]|[uod]l|li|d[td]|table|t[rdh]|blockquote|hr|br|strong|b|em|del|s|sup|summary)$/;
const SURROUNDING_TAG = /^(nav|header|footer|aside|search)$/;
const SURROUNDING_ROLE = /^(navigation|banner|contentinfo|complementary|search)$/;
const ROLE_TAGS = new Map(
  Object.entries({ list: 'ul', listitem: 'li', table: 'table', grid: 'table', treegrid: 'table', row: 'tr' }),
);
// A global of the page costs a lookup through the browser each time.
const { ELEMENT_NODE, TEXT_NODE } = Node;

export function content(whole: boolean): Content[] {
  const shown = (selector: string): Element[] => [...document.querySelectorAll(selector)].filter(isRendered);
  const mains = whole ? [] : shown('main,[role=main]');
  const body = document.body ?? document.documentElement;
  const tops = mains.length > 0 ? [...shown(':modal,[aria-modal=true]'), ...mains] : [body];
  // Within the main content, an aside is a note and a header is the title.
  const skipped = whole ? undefined : mains.length > 0 ? /^navigation$/ : SURROUNDING_ROLE;

  const seams = new Seams(plainSeam);

  const add = (element: Element, into: Content[], depth: number): void => {
    const name = builtIn.localName(element);
    if (UNREAD.test(name)) return;
    // Each property read costs as much as all else that is done for an element.
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none') return;
    const inline = /^(inline|contents|ruby)/.test(display);
    // What is folded away, as an answer is under its question, is content all the same.
    if (name !== 'img' && name !== 'input' && element !== body && veilOf(element, style, !inline) === 'unseen') return;
    const role = element.role !== null || SURROUNDING_TAG.test(name) ? roleOf(element, name) : '';
    if (role && skipped?.test(role) && !element.querySelector('h1') && !enclosing(element, 'article')) return;
    const visible = style.visibility === 'visible';
    const leaf = visible && (LEAF.test(name) || depth >= DEEPEST) && leafOf(element, name, depth);
    if (leaf || !inline) seams.endLine();
    if (leaf) return void into.push(leaf);

    const tag = tagOf(element, name, role) ?? (inline ? undefined : 'p');
    const children = tag ? [] : into;
    const spaced = inline ? display.startsWith('inline-') : tag === 'a' || tag === 'b' || tag === 'strong';
    // The marks of Markdown keep these apart.
    const isMarked = spaced || /^(sup|del|s)$/.test(name);
    if (isMarked) seams.endLine();
    if (spaced) into.push(' ');
    if (tag) into.push({ tag, children, detail: detailOf(element, tag) });
    const words = isLeaf(element) ? element.textContent : undefined;
    const signed = visible && mayHaveSign(element, words);
    const say = (source: Node, text: string): void => addText(children, seams.before(source, text) + text, style);
    if (signed) addText(children, signOf(element, '::before'), style);
    if (words === undefined) {
      eachChild(element, (child) => {
        const nodeType = builtIn.nodeType(child);
        if (nodeType === TEXT_NODE && visible) say(child, (child as Text).data);
        else if (nodeType === ELEMENT_NODE) add(child as Element, children, depth + 1);
      });
    } else if (visible) say(element, words);
    if (signed) addText(children, signOf(element, '::after'), style);
    if (isMarked || !inline) seams.endLine();
    if (spaced) into.push(' ');
  };

  const found: Content[] = [];
  for (const top of new Set(tops)) if (!tops.some((other) => other !== top && contains(other, top))) add(top, found, 0);
  return found;
}

/** An element whose content needs no walk. A field's text is left to snapshots, so no secret can be here. */
function leafOf(element: Element, tag: string, depth: number): Content | undefined {
  if (isFrame(element)) return { tag: 'iframe', children: [], detail: String(idOf(element)) };
  if (tag === 'pre') {
    const classes = [element, element.firstElementChild].map((each) => each?.getAttribute('class')).join(' ');
    return {
      tag,
      children: [
        element.querySelector('slot')
          ? visibleText(element)
          : (element as HTMLElement).innerText || element.textContent,
      ],
      detail: /\blang(?:uage)?-([\w+#-]+)/.exec(classes)?.[1],
    };
  }
  if (/^(code|kbd|samp)$/.test(tag) && !shadowOf(element) && !element.querySelector('a,slot,br,div,[hidden],[style]'))
    return { tag: 'code', children: [element.textContent] };
  if (tag === 'img') return { tag, children: [element.getAttribute('alt') ?? ''] };
  if (tag === 'svg')
    return [...element.querySelectorAll('text')].map((text) => ` ${text.textContent} `).join('') || ' ';
  if (tag === 'math')
    return element.getAttribute('alttext') ?? (element.querySelector('annotation') ?? element).textContent;
  if (tag === 'select' || tag === 'textarea') return ` ${valueOf(element)} `;
  if (isNativeToggle(element)) return element.checked ? '[x] ' : '[ ] ';
  return depth < DEEPEST ? undefined : { tag: 'p', children: [(element as HTMLElement).innerText ?? ''] };
}

function tagOf(element: Element, name: string, role: string): string | undefined {
  if (role === 'heading' && !/^h\d$/.test(name)) return `h${Math.min(Number(element.ariaLevel) || 2, 6)}`;
  if (/cell$|header$/.test(role)) return role === 'columnheader' ? 'th' : 'td';
  if (name === 'a') return element.hasAttribute('href') ? name : undefined;
  return ROLE_TAGS.get(role) ?? (MEANINGFUL.test(name) ? name : undefined);
}

function detailOf(element: Element, tag: string): string | undefined {
  if (tag === 'a') return element.getAttribute('href')?.startsWith('#') ? '' : (element as HTMLAnchorElement).href;
  if (tag === 'ol') return String((element as HTMLOListElement).start);
  const { colSpan = 1, rowSpan = 1 } = element as Partial<HTMLTableCellElement>;
  return colSpan > 1 || rowSpan > 1 ? `${colSpan}x${rowSpan}` : undefined;
}

function addText(into: Content[], text: string, style: CSSStyleDeclaration): void {
  if (text.includes('\n') && style.whiteSpaceCollapse !== 'collapse') {
    for (const [index, line] of text.split('\n').entries()) {
      if (index > 0) into.push({ tag: 'br', children: [] });
      into.push(line);
    }
  } else if (typeof into.at(-1) === 'string') into.push((into.pop() as string) + text);
  else into.push(text);
}
