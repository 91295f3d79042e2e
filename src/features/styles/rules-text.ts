import { truncate } from '../../base/text.ts';
import type { Declaration, StyleRule } from './rules.ts';

const MAX_VALUE_LENGTH = 200;

function declarationText({ name, value, important }: Declaration): string {
  return `${name}: ${truncate(value, MAX_VALUE_LENGTH)}${important ? ' !important' : ''}`;
}

/** Four sides are named as one: `border-color`. */
function bySides(longhands: string[]): string[] {
  const groups = Map.groupBy(longhands, (name) => name.replace(/-(top|right|bottom|left)\b/, ''));
  return [...groups].flatMap(([whole, sides]) => (sides.length === 4 ? whole : sides));
}

function originText({ source, within, inheritedFrom }: StyleRule): string {
  const parts = [
    source,
    within.length > 0 && `in ${within.join(' ')}`,
    inheritedFrom && `inherited from ${inheritedFrom}`,
  ];
  const origin = parts.filter(Boolean).join(', ');
  return origin && `  ${origin}`;
}

/** A line for each rule, and one for each of its declarations. */
export function rulesText(rules: StyleRule[]): string {
  const lines = rules.flatMap((rule) => [
    truncate(rule.selector, MAX_VALUE_LENGTH) + originText(rule),
    ...rule.declarations.map((declaration) => {
      const { wins, except } = declaration;
      const lost = wins
        ? except && ` (but for ${truncate(bySides(except).join(', '), MAX_VALUE_LENGTH)})`
        : ' (overridden)';
      return `  ${wins ? '✓' : ' '} ${declarationText(declaration)}${lost ?? ''}`;
    }),
  ]);
  return lines.join('\n');
}

/** `.modal { display: none }  src/app.css:12` */
export function ruleLine(rule: StyleRule): string {
  const declarations = rule.declarations.map(declarationText).join('; ');
  return `${truncate(rule.selector, MAX_VALUE_LENGTH)} { ${declarations} }${originText(rule)}`;
}
