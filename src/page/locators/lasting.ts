/** A target for an element that will find it again after a reload, in words that Playwright reads too. */
import type { Description } from '../../protocol/flow-api.ts';
import { TEST_IDS } from '../../protocol/selector.ts';
import { parseTarget } from '../../protocol/target.ts';
import { describe, takeDescribed } from '../refs/describe.ts';
import { idOf } from '../refs/refs.ts';
import { locateAll } from './query.ts';
import { ownSelectors, uniqueSelector } from './selectors.ts';

function wordings({ role, tag, name, row, within }: Description): string[] {
  const byRole = (kind: string, label?: string): string =>
    `role=${kind}${label ? `[name=${JSON.stringify(label)}]` : ''}`;
  const own = [
    ...(role && name ? [byRole(role, name)] : []),
    ...(name ? [`text=${JSON.stringify(name)}`] : []),
    ...(row ? [role ? byRole(role) : (tag ?? '*')] : []),
  ];
  const record = row && row.tag + row.texts.map((text) => `:has-text(${JSON.stringify(text)})`).join('');
  const scopes = [within && byRole(within.role, within.name), record].filter(Boolean);
  return own.map((each) => [...scopes, each].join(' >> '));
}

/** A count in a record's text will change. */
function withoutNumbers({ row, ...description }: Description): Description {
  const texts = row?.texts.flatMap((text) => /\p{L}[\p{L} ]*\p{L}/u.exec(text)?.[0] ?? []) ?? [];
  return { ...description, row: row && { ...row, texts } };
}

export function lastingTarget(element: Element): string {
  describe(element, { by: 'id', id: idOf(element) }, '');
  const { description } = takeDescribed() ?? {};
  const selectors = ownSelectors(element);
  const testIds = selectors.filter((selector) => TEST_IDS.some((name) => selector.startsWith(`[${name}=`)));
  const findsItAlone = (typed: string): boolean => {
    const target = parseTarget(typed);
    const [first, second] = target.by === 'ref' ? [] : locateAll(target);
    return first === element && !second;
  };
  return (
    [
      ...testIds,
      ...(description ? [withoutNumbers(description), description] : []).flatMap(wordings),
      ...selectors,
    ].find(findsItAlone) ?? uniqueSelector(element)
  );
}
