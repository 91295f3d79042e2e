/** Nodes as the light tree that the daemon writes as Markdown. */
import { declaredRows } from '../snapshot/hints.ts';
import type { Content, ContentOptions, InspectApi } from '../../protocol/inspect-api.ts';
import type { RefText } from '../../protocol/page-api.ts';
import { locate } from '../locators/query.ts';
import { failHidden } from '../pointer/hit-test.ts';
import { recordLineOf } from '../snapshot/snapshot.ts';
import { articleIn, isContent, saysArticle } from './article.ts';
import { idOf } from '../refs/refs.ts';
import { buildSubtree } from '../snapshot/builder.ts';
import { isNode, type PageNode } from '../snapshot/nodes.ts';
import { isNativeToggle, valueOf } from '../aria/state.ts';
import { childrenOf, contains, enclosing, isFrame, parentOf, shadowOf } from '../dom/tree.ts';
import { isRendered } from '../visibility/visibility.ts';
import { plainText } from './plain-text.ts';
import { RAISED } from './separators.ts';

const MEANINGFUL = /^(h[1-6]|[uod]l|li|d[td]|table|t[rdh]|blockquote|hr|strong|b|em|del|s|sup|summary)$/;
const SURROUNDING_ROLE = /^(navigation|banner|contentinfo|complementary|search)$/;
const ROLE_TAGS = new Map(
  Object.entries({ list: 'ul', listitem: 'li', table: 'table', grid: 'table', treegrid: 'table', row: 'tr' }),
);

let sources: WeakRef<Element>[] = [];

export function sourceRecord(source: number): RefText | undefined {
  const element = sources[source]?.deref();
  return element && recordLineOf(element);
}

export function content({ extent, within, withSources }: ContentOptions): ReturnType<InspectApi['content']> {
  if (document.contentType === 'application/pdf') return 'pdf';
  const mayBeArticle = extent === 'article' && saysArticle();
  if (mayBeArticle && !globalThis.findArticle) return 'needs-readability';
  const scope = within ? locate(within) : (document.body ?? document.documentElement);
  if (within && !isRendered(scope)) failHidden(scope);
  const nodesOf = (top: Element): PageNode[] => buildSubtree(top, { prose: true }).children.filter(isNode);
  const [body] = mayBeArticle ? nodesOf(scope) : [];
  const article = body && articleIn(body);

  const shown = (selector: string): Element[] => [...document.querySelectorAll(selector)].filter(isRendered);
  const isFiltered = extent !== 'all' && !article;
  const mains = isFiltered ? shown('main,[role=main]') : [];
  const candidates = new Set(mains.length > 0 ? [...shown(':modal,[aria-modal=true]'), ...mains] : [scope]);
  const tops = [...candidates].filter(
    (top) => !candidates.values().some((other) => other !== top && contains(other, top)),
  );
  // Within the main content, an aside is a note and a header is the title.
  const skipped = !isFiltered ? undefined : mains.length > 0 ? /^navigation$/ : SURROUNDING_ROLE;
  let isPartial = mains.length > 0 && tops.some((top) => hasTextAround(top, tops));
  sources = [];

  const add = (node: PageNode, into: Content[]): void => {
    const { element, role, block } = node;
    if (!isContent(node)) return;
    if (
      article?.omitted.has(node) ||
      (skipped?.test(role) && !element.querySelector('h1') && !enclosing(element, 'article'))
    ) {
      isPartial = true;
      // What stood on either side must not run together.
      return void into.push(block ? { tag: 'p', children: [] } : '');
    }
    const leaf = leafOf(node);
    if (leaf !== undefined) return void into.push(leaf);

    const tag = tagOf(node) ?? (block ? 'p' : undefined);
    const children = tag ? [] : into;
    const spaced = block ? tag === 'a' || tag === 'b' || tag === 'strong' : node.inlineBox;
    if (spaced) into.push(' ');
    if (tag) {
      const source = withSources && block ? sources.push(new WeakRef(element)) - 1 : undefined;
      into.push({ tag, children, detail: detailOf(element, tag), source });
    }
    for (const child of node.children) {
      if (isNode(child)) add(child, children);
      else if (article && child.trim() && !article.texts.has(node)) isPartial = true;
      else if (tag !== 'sup' || child !== RAISED) addText(children, child, element);
    }
    if (spaced) into.push(' ');
    const drawn = tag === 'table' && declaredRows(element);
    if (drawn) into.push({ tag: 'p', children: [`(${drawn}; extract gets all)`] });
  };

  const found: Content[] = [];
  for (const node of article ? [body] : tops.flatMap(nodesOf)) add(node, found);
  return { content: found, only: isPartial ? (article ? 'article' : 'main') : undefined };
}

/** Whether anything beside the element or its ancestors may show text. */
function hasTextAround(element: Element, tops: Element[]): boolean {
  const parent = parentOf(element);
  if (!parent || element === document.body) return false;
  const mayShow = (node: Node): boolean => {
    if (!(node instanceof Element)) return node instanceof Text && node.data.trim() !== '';
    const hasAny =
      node.textContent.trim() !== '' || shadowOf(node) !== null || isFrame(node) || node.childElementCount > 0;
    return hasAny && !tops.some((top) => contains(node, top)) && isRendered(node);
  };
  return childrenOf(parent).some(mayShow) || hasTextAround(parent, tops);
}

const textOf = (node: PageNode): string =>
  plainText(node)
    .filter((piece) => typeof piece === 'string')
    .join('');

/** A node that is written as a whole. A field's text is left to snapshots, so no secret can be here. */
function leafOf(node: PageNode): Content | undefined {
  const { element, tag, kind } = node;
  if (kind === 'break') return { tag: 'br', children: [] };
  if (kind === 'frame') return { tag: 'iframe', children: [], detail: String(idOf(element)) };
  switch (tag) {
    case 'pre': {
      const classes = [element, element.firstElementChild].map((each) => each?.getAttribute('class')).join(' ');
      return { tag, children: [textOf(node)], detail: /\blang(?:uage)?-([\w+#-]+)/.exec(classes)?.[1] };
    }
    case 'code':
    case 'kbd':
    case 'samp':
      return element.querySelector('a,br,div') ? undefined : { tag: 'code', children: [textOf(node)] };
    case 'img':
      return { tag, children: [element.getAttribute('alt') ?? ''] };
    case 'svg':
      return ` ${textOf(node)} `;
    case 'math':
      return element.getAttribute('alttext') ?? (element.querySelector('annotation') ?? element).textContent;
    case 'select':
    case 'textarea':
      return ` ${valueOf(element)} `;
    default:
      return tag === 'input' && isNativeToggle(element) ? (element.checked ? '[x] ' : '[ ] ') : undefined;
  }
}

function tagOf({ element, tag, role }: PageNode): string | undefined {
  if (role === 'heading' && !/^h\d$/.test(tag)) return `h${Math.min(Number(element.ariaLevel) || 2, 6)}`;
  if (/cell$|header$/.test(role) && !/^t[dh]$/.test(tag)) return role === 'columnheader' ? 'th' : 'td';
  if (tag === 'a') return element.hasAttribute('href') ? tag : undefined;
  return tag === 'ol' ? tag : (ROLE_TAGS.get(role) ?? (MEANINGFUL.test(tag) ? tag : undefined));
}

function detailOf(element: Element, tag: string): string | undefined {
  if (tag === 'a') return element.getAttribute('href')?.startsWith('#') ? '' : (element as HTMLAnchorElement).href;
  if (tag === 'ol') return String((element as HTMLOListElement).start);
  const { colSpan = 1, rowSpan = 1 } = element as Partial<HTMLTableCellElement>;
  return colSpan > 1 || rowSpan > 1 ? `${colSpan}x${rowSpan}` : undefined;
}

function addText(into: Content[], text: string, holder: Element): void {
  if (text.includes('\n') && getComputedStyle(holder).whiteSpaceCollapse !== 'collapse') {
    for (const [index, line] of text.split('\n').entries())
      into.push(...(index > 0 ? [{ tag: 'br', children: [] }] : []), line);
  } else if (typeof into.at(-1) === 'string') into.push((into.pop() as string) + text);
  else into.push(text);
}
