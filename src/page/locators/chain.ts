/** A chain of selectors, each of which searches below the matches so far, or filters them. */
import type { Part } from '../../protocol/selector.ts';
import { inPageOrder } from '../dom/tree.ts';
import { isVisible } from '../visibility/visibility.ts';
import { search, type Area } from './search.ts';
import { domText, matcher } from './text-match.ts';

export function followChain(parts: Part[], area: Area): Element[] {
  let scopes = area.scopes;
  for (const part of parts) scopes = [...new Set(follow(part, scopes, area))];
  return scopes ?? [];
}

function follow(part: Part, scopes: Element[] | undefined, start: Area): Element[] {
  const current = scopes ?? [document.documentElement];
  switch (part.by) {
    case 'nth':
      return [current.at(part.index)].filter((element) => element !== undefined);
    case 'visible':
      return current.filter((element) => isVisible(element) === part.visible);
    case 'has-text':
    case 'has-not-text': {
      const fits = matcher(part.match);
      return current.filter((element) => fits(domText(element)) === (part.by === 'has-text'));
    }
    case 'has':
    case 'has-not':
      return current.filter(
        (element) => followChain(part.parts, { ...start, scopes: [element] }).length > 0 === (part.by === 'has'),
      );
    case 'and': {
      const others = new Set(followChain(part.parts, start));
      return current.filter((element) => others.has(element));
    }
    case 'or':
      return inPageOrder([...(scopes ?? []), ...followChain(part.parts, start)]);
    case 'inner':
      return current.flatMap((element) => followChain(part.parts, { ...start, scopes: [element] }));
    case 'enter-frame':
      throw new Error('the daemon enters frames');
    default:
      return search(part, { ...start, scopes }).find((tier) => tier.length > 0) ?? [];
  }
}
