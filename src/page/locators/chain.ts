/** A chain of selectors, each of which searches below the matches so far, or filters them. */
import type { Part, Search } from '../../protocol/selector.ts';
import { inPageOrder } from '../dom/tree.ts';
import { isVisible } from '../visibility/visibility.ts';
import type { Area } from './ranking.ts';
import { search } from './search.ts';
import { domText, matcher } from './text-match.ts';

type Narrow = (elements: Element[]) => Element[];

const FILTER = /^(nth|visible|has.*|and)$/;

/** `narrow` is for the last search, so that an `nth=` after it counts among what it leaves. */
export function followChain(parts: Part[], area: Area, narrow?: Narrow): Element[] {
  const last = parts.findLastIndex(({ by }) => !FILTER.test(by));
  let scopes = area.scopes;
  for (const [at, part] of parts.entries()) {
    // Only what the chain ends on is acted on.
    const tiers = isSearch(part)
      ? search(part, { ...area, scopes, purpose: at === last ? area.purpose : undefined })
      : [follow(part, scopes, { ...area, purpose: undefined })];
    const narrowed = narrow && at === last ? tiers.map(narrow) : tiers;
    scopes = [...new Set(narrowed.find((tier) => tier.length > 0))];
  }
  return scopes ?? [];
}

const isSearch = (part: Part): part is Search => !FILTER.test(part.by) && !/^(or|inner|enter-frame)$/.test(part.by);

function follow(part: Exclude<Part, Search>, scopes: Element[] | undefined, start: Area): Element[] {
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
  }
}
