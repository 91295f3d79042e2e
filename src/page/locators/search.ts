/** What one search finds, the closest kind of match first. */
import { TEST_IDS, type Search } from '../../protocol/selector.ts';
import { identify } from '../aria/identify.ts';
import { labelsOf } from '../aria/names.ts';
import { attributeOf, queryAll, referenced, rootsIn } from '../dom/tree.ts';
import { isShown } from '../refs/find-described.ts';
import { fail } from '../rpc/problem.ts';
import { byRole } from './by-role.ts';
import { byBareWord } from './bare.ts';
import { failAsCss, selectIn } from './css.ts';
import { ranked, textHolders, textWithin, type Area } from './ranking.ts';
import { domText, matcher, textHolder } from './text-match.ts';

const LABELLED =
  'input:not([type=hidden]),select,textarea,[contenteditable],[aria-label],[aria-labelledby],[role=textbox]';

export function search(query: Search, area: Area): Element[][] {
  const { scopes, strict = false, loose } = area;
  const roots = scopes?.flatMap((scope) => rootsIn(scope)) ?? area.roots;
  const all = (selector: string): Element[] => queryAll(roots, selector);
  const shownFirst = (elements: Element[]): Element[][] =>
    strict ? [elements] : [elements.filter(isShown), elements.filter((each) => !isShown(each))];
  switch (query.by) {
    case 'bare':
      return byBareWord(query.value, roots, area);
    case 'css':
      return [selectIn(query.value, roots, scopes) ?? failAsCss(query.value)];
    case 'xpath':
      return [(scopes ?? [document]).flatMap((scope) => byXPath(query.value, scope))];
    case 'testid':
      return TEST_IDS.map((attribute) => all(`[${attribute}="${CSS.escape(query.value)}"]`));
    case 'placeholder':
      return ranked(
        all('[placeholder],[aria-placeholder]'),
        query.value,
        (field) => [field.getAttribute('placeholder') ?? field.ariaPlaceholder ?? ''],
        loose,
      );
    case 'label':
      return ranked(all(LABELLED), query.value, (field) => [identify(field).name], loose);
    case 'text':
      return ranked(textHolders(query.value, roots), query.value, (holder) => [textWithin(holder)], loose);
    case 'role': {
      const holders = byRole(query, roots, strict);
      if (typeof query.name !== 'string') return query.includeHidden ? [holders] : shownFirst(holders);
      return ranked(holders, query.name, (holder) => [identify(holder).name], loose);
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
