/** Which nodes are a page's article. Readability finds them in a copy, and nothing that it writes is used. */
import { attributeOf, matches } from '../dom/tree.ts';
import { ancestry, isNode, type PageNode } from '../snapshot/nodes.ts';

const SCHEMA_TYPE = /"@type"\s*:\s*(?:\[[^\]]{0,200})?"(?!Tech)\w*(?:Article|BlogPosting)"/;
const META =
  'meta:is([property="og:type"],[name="og:type"])[content=article i],meta[property="article:published_time"]';
const MARKUP = ['[itemprop~=articleBody]', '[itemtype$=Article]', '[itemtype$=BlogPosting]', '.hentry,.h-entry'];
const COPIED_ATTRIBUTES = ['class', 'id', 'role', 'href', 'rel', 'itemprop', 'colspan', 'rowspan'];
const PART_ROLE = /^(article|main|navigation|complementary|banner|contentinfo|form|dialog)$/;
const INDEX = 'data-text';
/** In characters. Less is a teaser, or the blurb of a page that is something else. */
const MIN_LENGTH = 300;
const MIN_TABLE_ROWS = 5;
/** Of a line's text. */
const MIN_TEASER_LINK_SHARE = 0.75;
/** Of the article's text. What takes more is no extra, whatever it looks like. */
const MAX_EXTRAS_SHARE = 0.3;

export interface Article {
  /** Those whose own text belongs to it. */
  texts: Set<PageNode>;
  /** Those that hold text, and none of the article's. */
  omitted: Set<PageNode>;
}

/** Only the page's own word counts: by their look, docs and apps would pass for articles and lose parts. */
export function saysArticle(): boolean {
  const described = [...document.querySelectorAll('script[type="application/ld+json"]')];
  return (
    document.querySelector(META) !== null ||
    described.some(({ textContent }) => SCHEMA_TYPE.test(textContent)) ||
    MARKUP.some((selector) => document.querySelectorAll(selector).length === 1)
  );
}

/** What is folded away, as an answer is under its question, is content all the same. */
export const isContent = (node: PageNode): boolean =>
  node.kind !== 'absent' && (node.readable || node.hidden === 'collapsed');

function* nodesUnder(node: PageNode): Generator<PageNode> {
  const stack = [node];
  for (let next = stack.pop(); next; next = stack.pop()) {
    yield next;
    for (const child of next.children.toReversed()) if (isNode(child) && isContent(child)) stack.push(child);
  }
}

const ownLength = ({ children }: PageNode): number =>
  children.reduce((sum, child) => sum + (isNode(child) ? 0 : child.trim().length), 0);
const isPiece = (node: PageNode): boolean => ownLength(node) > 0 || node.kind === 'frame' || node.tag === 'img';

/** Of what is drawn, so with shadow roots and without what is hidden. It loads and runs nothing. */
function copyOf(body: PageNode, owners: PageNode[]): Document {
  const copy = document.implementation.createHTMLDocument(document.title);
  const fill = (into: Element, node: PageNode): void => {
    const index = String(owners.push(node) - 1);
    for (const child of node.children) {
      if (!isNode(child) && !child.trim()) into.append(child);
      else if (!isNode(child)) {
        const piece = into.appendChild(copy.createElement('span'));
        piece.setAttribute(INDEX, index);
        piece.append(child);
      } else if (isContent(child)) {
        const tag = child.kind === 'break' ? 'br' : child.tag;
        const element = into.appendChild(copy.createElement(/^[a-z][\w-]*$/.test(tag) ? tag : 'div'));
        // A field's id would hide a property of its form.
        for (const name of matches(child.element, 'form :is(input,select,textarea,button,img,fieldset)')
          ? []
          : COPIED_ATTRIBUTES) {
          const value = attributeOf(child.element, name);
          if (value !== null) element.setAttribute(name, value);
        }
        fill(element, child);
      }
    }
  };
  fill(copy.body, body);
  return copy;
}

const isTable = ({ element, role }: PageNode): boolean =>
  /^(table|grid|treegrid)$/.test(role) && element.querySelectorAll('tr,[role=row]').length >= MIN_TABLE_ROWS;

const lengthOf = (nodes: Iterable<PageNode>): number => [...nodes].reduce((sum, node) => sum + ownLength(node), 0);

/** The nodes, and all that they are in. */
function holders(nodes: Iterable<PageNode>): Set<PageNode> {
  const all = new Set<PageNode>();
  for (const start of nodes)
    for (let node: PageNode | undefined = start; node && !all.has(node); node = node.parent) all.add(node);
  return all;
}

/** What Readability leaves in: lines that only lead to the site's other pages, and what is marked as not the article. */
function extrasAmong(texts: PageNode[]): PageNode[][] {
  const canonical = document.querySelector<HTMLLinkElement>('link[rel=canonical]')?.href ?? '';
  const hosts = [location.host, URL.parse(canonical)?.host];
  const leadsAway = ({ element }: PageNode): boolean =>
    element instanceof HTMLAnchorElement && element.pathname !== location.pathname && hosts.includes(element.host);
  const lines = Map.groupBy(texts, (node) => ancestry(node).find(({ block }) => block));
  const teasers = [...lines].filter(([line, nodes]) => {
    const linked = nodes.filter((node) => ancestry(node).some(leadsAway));
    return line?.kind !== 'cell' && lengthOf(linked) >= lengthOf(nodes) * MIN_TEASER_LINK_SHARE;
  });
  const parts = Map.groupBy(texts, (node) =>
    ancestry(node).find(({ role, element }) => PART_ROLE.test(role) || matches(element, '[itemprop~=articleBody]')),
  );
  const [, ...smaller] = [...parts.values()].toSorted((a, b) => lengthOf(b) - lengthOf(a));
  return [teasers.flatMap(([, nodes]) => nodes), smaller.flat()];
}

/** Nothing where the page turns out to be something else. */
export function articleIn(body: PageNode): Article | undefined {
  const owners: PageNode[] = [];
  const pieces = globalThis.findArticle?.(copyOf(body, owners))?.querySelectorAll(`[${INDEX}]`) ?? [];
  const texts = new Set([...pieces].map((piece) => owners[Number(piece.getAttribute(INDEX))] as PageNode));
  const length = lengthOf(texts);
  if (length < MIN_LENGTH) return undefined;
  const inOrder = owners.filter((node) => texts.has(node));
  const aboveLast = new Set(ancestry(inOrder.at(-1)));
  const container = ancestry(inOrder[0]).find((node) => aboveLast.has(node)) ?? body;
  const inside = [...nodesUnder(container)];
  const main = owners.find(({ role }) => role === 'main');
  // Code and definitions make it a guide or a reference, where a bare list of links is content too.
  const isGuide =
    inside.some(({ tag }) => tag === 'pre') || inside.filter(({ tag }) => tag === 'dd').length >= MIN_TABLE_ROWS;
  if (isGuide && main) return undefined;

  const keep = (node: PageNode): void => nodesUnder(node).forEach((each) => texts.add(each));
  for (const extras of extrasAmong(inOrder))
    if (lengthOf(extras) <= length * MAX_EXTRAS_SHARE) for (const node of extras) texts.delete(node);
  if (isGuide) keep(container);
  const between = inside.slice(
    inside.findIndex((node) => texts.has(node)),
    inside.findLastIndex((node) => texts.has(node)),
  );
  for (const node of between) if (isTable(node) || node.tag === 'blockquote') keep(node);
  const found = holders(texts);
  const isLost = (node: PageNode): boolean =>
    !found.has(node) && (node.tag === 'pre' || (main !== undefined && isTable(node)));
  const isAside = (node: PageNode): boolean => ancestry(node).some(({ role }) => role === 'complementary');
  if (nodesUnder(main ?? body).some((node) => isLost(node) && !isAside(node))) return undefined;

  const start = owners.indexOf(inOrder[0] as PageNode);
  const title = inside.find(({ tag }) => tag === 'h1') ?? owners.slice(0, start).findLast(({ tag }) => tag === 'h1');
  if (title) keep(title);
  for (const node of owners) if (matches(node.element, ':modal,[aria-modal=true]')) keep(node);
  return { texts, omitted: holders(owners.filter(isPiece)).difference(holders(texts)) };
}
