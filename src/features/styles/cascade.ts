/** Which declarations win. The browser lists the rules that match in cascade order, and leaves the rest to us. */
import type { Protocol } from '../../cdp/session.ts';
import { isInherited } from './properties.ts';

export const BROWSER_DEFAULT = 'browser default';

export interface Declared {
  name: string;
  value: string;
  important: boolean;
  /** The physical longhands that it sets. */
  sets: string[];
  /** Those of them for which it wins. */
  wins: string[];
  range?: Protocol.CSS.SourceRange;
}

export interface Applied {
  /** Absent for the `style` attribute and for presentational attributes. */
  rule?: Protocol.CSS.CSSRule;
  selector: string;
  /** 0 for the element's own rules, 1 for its parent's, and so on. */
  distance: number;
  declarations: Declared[];
}

type Level = Pick<Protocol.CSS.GetMatchedStylesForNodeResponse, 'inlineStyle' | 'attributesStyle' | 'matchedCSSRules'>;

type Matched = Protocol.CSS.GetMatchedStylesForNodeResponse;
/** The physical longhands that a property sets. */
type Longhands = (property: string) => string[];

const levelsOf = (matched: Matched): Level[] => [matched, ...(matched.inherited ?? [])];

/** Every property that the rules name, custom ones aside. */
export function propertiesIn(matched: Matched): string[] {
  const styles = levelsOf(matched).flatMap(({ inlineStyle, attributesStyle, matchedCSSRules = [] }) => [
    inlineStyle,
    attributesStyle,
    ...matchedCSSRules.map(({ rule }) => rule.style),
  ]);
  const names = styles.flatMap((style) => style?.cssProperties.map(({ name }) => name) ?? []);
  return [...new Set(names)].filter((name) => !name.startsWith('--'));
}

/** The rules that reach the element, strongest first. */
export function cascade(matched: Matched, sets: Longhands): Applied[] {
  const decided = new Set<string>();
  return levelsOf(matched).flatMap((level, distance) => {
    const rules = rulesOf(level, distance, sets);
    const deferring = new Set<string>();
    for (const declared of byStrength(rules)) {
      declared.wins = declared.sets.filter((longhand) => !decided.has(longhand));
      for (const longhand of declared.wins) {
        decided.add(longhand);
        if (/^(inherit|unset)$/.test(declared.value)) deferring.add(longhand);
      }
    }
    // `inherit` wins here, and the value still comes from above.
    for (const longhand of deferring) decided.delete(longhand);
    return rules.filter(({ declarations }) => declarations.length > 0);
  });
}

function rulesOf(
  { inlineStyle, attributesStyle, matchedCSSRules = [] }: Level,
  distance: number,
  sets: Longhands,
): Applied[] {
  const applied = (selector: string, style?: Protocol.CSS.CSSStyle, rule?: Protocol.CSS.CSSRule): Applied => ({
    rule,
    selector,
    distance,
    declarations: (style ? declarationsOf(style, sets) : [])
      .map((each) => (distance === 0 ? each : { ...each, sets: each.sets.filter(isInherited) }))
      .filter((each) => each.sets.length > 0),
  });
  const rules = matchedCSSRules.toReversed().map(({ rule, matchingSelectors }) => {
    const selectors = matchingSelectors.flatMap((index) => rule.selectorList.selectors[index]?.text ?? []);
    return applied(selectors.join(', ') || '&', rule.style, rule);
  });
  const defaults = rules.filter(isDefault).toReversed();
  return [
    applied('style attribute', inlineStyle),
    ...rules.filter((each) => !isDefault(each)),
    applied('HTML attributes', attributesStyle),
    {
      ...applied(BROWSER_DEFAULT, undefined, defaults[0]?.rule),
      declarations: defaults.flatMap((each) => each.declarations),
    },
  ];
}

export const isDefault = ({ rule }: Applied): boolean => rule?.origin === 'user-agent';

/** As the author wrote them, where there is a source. After those the browser lists the longhands that it made of them. */
function declarationsOf({ cssProperties }: Protocol.CSS.CSSStyle, sets: Longhands): Declared[] {
  const written = cssProperties.filter(({ range }) => range);
  return (written.length > 0 ? written : cssProperties)
    .filter(({ disabled, parsedOk }) => !disabled && parsedOk !== false)
    .map(({ name, value, important = false, range }) => ({
      name,
      value: value.replace(/\s*!\s*important\s*$/i, ''),
      important,
      sets: sets(name),
      wins: [],
      range,
    }));
}

/** Among important declarations the order of origins, shadow trees and layers is reversed. */
function byStrength(rules: Applied[]): Declared[] {
  const tiers = (list: Applied[], key: (each: Applied) => unknown): Applied[][] =>
    [...Map.groupBy(list, key).values()].toReversed();
  const layerOf = ({ rule }: Applied): string =>
    (rule?.layers ?? [])
      .map(({ text, styleSheetId, range }) => text || JSON.stringify([styleSheetId, range]))
      .join('.');
  const ownTree = rules.find(
    ({ rule }) => rule?.originTreeScopeNodeId && !/^(:host|::slotted)/.test(rule.selectorList.text),
  );
  const treeOf = (each: Applied): unknown => isDefault(each) || (each.rule ?? ownTree?.rule)?.originTreeScopeNodeId;
  const important = tiers(rules, treeOf).flatMap((tree) => [
    ...tree.filter(({ rule }) => !rule),
    ...tiers(
      tree.filter(({ rule }) => rule),
      layerOf,
    ).flat(),
  ]);
  const pick = (list: Applied[], wanted: boolean): Declared[] =>
    list.flatMap(({ declarations }) => declarations.filter((each) => each.important === wanted).toReversed());
  return [...pick(important, true), ...pick(rules, false)];
}
