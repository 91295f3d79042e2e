/** What one search finds, the closest kind of match first. */
import { TEST_IDS, type Search } from '../../protocol/selector.ts';
import { identify } from '../aria/identify.ts';
import { labelsOf } from '../aria/names.ts';
import { attributeOf, queryAll, referenced, rootsIn } from '../dom/tree.ts';
import { isShown } from '../refs/find-described.ts';
import { fail } from '../rpc/problem.ts';
import { byRole } from './by-role.ts';
import { selectAll } from './css.ts';
import { asDrawn, domText, hasPhrase, matcher, smallestHolders, textHolder, textPattern } from './text-match.ts';

const LABELLED =
  'input:not([type=hidden]),select,textarea,[contenteditable],[aria-label],[aria-labelledby],[role=textbox]';

/** Where and how to search. */
export interface Area {
  /** The document and its shadow roots. */
  roots: ParentNode[];
  /** Only below these. */
  scopes?: Element[];
  /** As Playwright does: all matches are equal, shown or not. */
  strict?: boolean;
  /** Any part of a text will do. */
  loose?: boolean;
}

export function search(query: Search, area: Area): Element[][] {
  const { scopes, strict = false } = area;
  const roots = scopes?.flatMap((scope) => rootsIn(scope)) ?? area.roots;
  const all = (selector: string): Element[] => queryAll(roots, selector);
  const shownFirst = (elements: Element[]): Element[][] => [
    !strict && elements.some(isShown) ? elements.filter(isShown) : elements,
  ];
  switch (query.by) {
    case 'css':
      return [
        scopes?.flatMap((scope) => selectAll(query.value, rootsIn(scope), scope)) ?? selectAll(query.value, roots),
      ];
    case 'xpath':
      return [(scopes ?? [document]).flatMap((scope) => byXPath(query.value, scope))];
    case 'testid':
      return TEST_IDS.map((attribute) => all(`[${attribute}="${CSS.escape(query.value)}"]`));
    case 'placeholder':
      return ranked(all('[placeholder],[aria-placeholder]'), query.value, area, (field) => [
        field.getAttribute('placeholder') ?? field.ariaPlaceholder ?? '',
      ]);
    case 'label':
      return ranked(all(LABELLED), query.value, area, (field) => [identify(field).name]);
    case 'text':
      return ranked(textHolders(query.value, roots), query.value, area, (holder) => [textWithin(holder)]);
    case 'role': {
      const holders = byRole(query, roots, strict);
      if (typeof query.name !== 'string') return query.includeHidden ? [holders] : shownFirst(holders);
      return ranked(holders, query.name, area, (holder) => [identify(holder).name]);
    }
    case 'text-match':
      return shownFirst([...(scopes ?? []), ...all('*')].filter(textHolder(query.match, query.ownText)));
    case 'label-match': {
      const fits = matcher(query.match);
      return [all('*').filter((element) => labelTexts(element).some(fits))];
    }
    case 'attribute': {
      const fits = matcher(query.match);
      const has = (element: Element, name: string): boolean => {
        const value = attributeOf(element, name);
        return value !== null && fits(value);
      };
      const selector = query.names.map((name) => `[${CSS.escape(name)}]`).join();
      return [all(selector).filter((element) => query.names.some((name) => has(element, name)))];
    }
  }
}

/** The innermost elements that may show the text. */
export function textHolders(text: string, roots: ParentNode[]): Element[] {
  const pattern = textPattern(text);
  return [
    ...roots.flatMap((root) => smallestHolders(root, pattern)),
    ...queryAll(roots, 'input:is([type=button],[type=submit],[type=reset])'),
  ];
}

/** Exact, then in any case, then as a part. What is hidden counts only when nothing shown matches. */
export function ranked(
  elements: Element[],
  wanted: string,
  { loose }: Area,
  textsOf: (element: Element) => string[],
): Element[][] {
  const exact = asDrawn(wanted);
  const lower = exact.toLowerCase();
  const tiers: Element[][] = [[], [], [], [], [], []];
  const tests: ((text: string) => boolean)[] = [
    (text) => text === exact || withoutMarks(text) === exact,
    (text) => withoutMarks(text).toLowerCase() === lower,
    (text) => text.toLowerCase().includes(lower) && (loose || hasPhrase(text, exact)),
  ];
  for (const element of exact ? elements : []) {
    const texts = textsOf(element).map(asDrawn);
    const rank = tests.findIndex((test) => texts.some(test));
    if (rank >= 0) tiers[rank + (isShown(element) ? 0 : 3)]?.push(element);
  }
  const shown = tiers.slice(0, 3);
  return shown.some((tier) => tier.length > 0) ? shown : tiers;
}

const withoutMarks = (label: string): string => label.replace(/[\s*:]+$/, '');

export function textWithin(holder: Element): string {
  if (holder instanceof HTMLInputElement) return holder.value;
  return (
    (holder instanceof HTMLElement && holder.innerText) || holder.textContent || (holder.shadowRoot?.textContent ?? '')
  );
}

function labelTexts(element: Element): string[] {
  const pointedTo = referenced(element, 'aria-labelledby');
  const own = attributeOf(element, 'aria-label');
  if (pointedTo.length === 0 && own?.trim()) return [own];
  return (pointedTo.length > 0 ? pointedTo : labelsOf(element)).map(domText);
}

function byXPath(path: string, scope: Node): Element[] {
  try {
    const relative = scope instanceof Element ? path.replace(/^(\(*)\//, '$1./') : path;
    const result = document.evaluate(relative, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    const nodes = Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index));
    return nodes.filter((node) => node instanceof Element);
  } catch {
    return fail('usage', `"${path}" is not an XPath to elements`);
  }
}
