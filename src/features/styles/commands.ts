import { elementText } from '../../browser/frames/element.ts';
import { kebabCase } from '../../config/flags.ts';
import type { ElementInfo } from '../../protocol/page-api.ts';
import { oneLine, plural, truncate } from '../../base/text.ts';
import { SourceMaps } from '../source-maps/source-maps.ts';
import { ruleLine, rulesText } from './rules-text.ts';
import type { Explanation } from './why.ts';
import { arg } from '../../command/args.ts';
import { command } from '../../command/define.ts';

const withRef = (element: ElementInfo): string => `${elementText(element)} [ref=${element.ref}]`;

/** Takes `backgroundColor` too. A custom property's case is its own. */
function propertyName(typed: string): string {
  if (typed.startsWith('--')) return typed;
  return /^[a-z]+([A-Z][a-z]*)+$/.test(typed) ? kebabCase(typed) : typed.toLowerCase();
}

function computedText(values: Record<string, string> | undefined): string {
  const all = Object.entries(values ?? {}).map(([name, value]) => `${name}: ${truncate(oneLine(value), 200)}`);
  return values ? `computed: ${all.join('; ')}\n` : '';
}

function explanationText({ element, reasons, needsScrolling }: Explanation): string {
  if (reasons.length === 0)
    return `${withRef(element)} is visible, enabled and can be clicked${needsScrolling ? ', once scrolled to' : ''}`;
  const lines = reasons.flatMap(({ prevents, cause, rules }) => [
    `cannot be ${prevents === 'seeing' ? 'seen' : 'clicked'}: ${cause}`,
    ...rules.map((rule) => `  ${ruleLine(rule)}`),
  ]);
  return `${withRef(element)} ${lines.join('\n')}`;
}

export const styling = {
  styles: command({
    summary: "A property's computed value, or the rules that apply, with file and line.",
    details:
      'Rules come strongest first, and ✓ marks the declarations that win. Put -- before a custom property. Rules for pseudo-elements are not listed.',
    scope: 'tab',
    effect: 'read',
    bare: true,
    input: () => ({
      target: arg.target(),
      property: arg.text().optional(),
      computed: arg
        .text()
        .array()
        .optional()
        .describe("With the rules, this property's computed value; may be repeated"),
      limit: arg.integer(1).optional(),
      offset: arg.integer(0).optional(),
    }),
    positional: ['target', 'property'],
    unlisted: ['limit', 'offset'],
    examples: ['e3', '"#save" color'],
    async run({ target, property, computed: names, limit = Infinity, offset = 0 }, { page, session, task, note }) {
      const valueOf = (name: string): Promise<string> =>
        page.onTarget(target, (document, locator) =>
          document.call('computedStyle', [locator, propertyName(name)], task),
        );
      if (property !== undefined) return valueOf(property);
      const computed =
        names && Object.fromEntries(await Promise.all(names.map(async (name) => [name, await valueOf(name)] as const)));
      const { Styles } = await import('./rules.ts');
      const styles = await page.onTarget(target, (document, locator) =>
        Styles.of(document, locator, session.use(SourceMaps), task),
      );
      const all = await styles.rules();
      if (styles.animated.length > 0) note(`an animation now overrides the rules for ${styles.animated.join(', ')}`);
      if (all.length > offset + limit) note(`${plural(all.length - offset - limit, 'more rule')} left`);
      return { element: styles.element, computed, rules: all.slice(offset, offset + limit), total: all.length };
    },
    text: (data) =>
      typeof data === 'string'
        ? data
        : `${withRef(data.element)}\n${computedText(data.computed)}${rulesText(data.rules) || `no ${data.total > 0 ? 'more ' : ''}rules apply`}`,
  }),
  why: command({
    summary: 'Why an element cannot be seen or clicked: what is at fault, and its CSS rule.',
    details: 'It makes the checks that click makes, sends no input, and exits 0 whatever it finds.',
    scope: 'tab',
    effect: 'read',
    input: () => ({ target: arg.target() }),
    positional: ['target'],
    examples: ['e9'],
    async run({ target }, { page, session }) {
      const { explain } = await import('./why.ts');
      return explain(page, target, session.use(SourceMaps));
    },
    text: explanationText,
  }),
};
