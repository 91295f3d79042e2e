import { plural, truncate } from '../../base/text.ts';
import { arg } from '../../command/args.ts';
import { command } from '../../command/define.ts';
import { nodeText } from '../shared/node-names.ts';
import type { A11yReport, Finding } from './check.ts';

const MAX_DETAIL_LENGTH = 240;

function findingLines({ rule, impact, help, total, elements }: Finding): string[] {
  const lines = elements.map((element, index) => {
    const { ref, guessed, context, source, detail } = element;
    const head = [
      nodeText(element, undefined),
      `[${guessed ? 'guessed, ' : ''}ref=${ref}]`,
      context && `in ${JSON.stringify(context)}`,
      source && `at ${source}`,
    ];
    const isNew = detail && detail !== elements[index - 1]?.detail;
    return `  ${head.filter(Boolean).join(' ')}${isNew ? `: ${truncate(detail, MAX_DETAIL_LENGTH)}` : ''}`;
  });
  const rest = total > elements.length ? [`  … and ${total - elements.length} more; get them with --all`] : [];
  return [`${rule} (${impact}): ${help}`, ...lines, ...rest];
}

function reportText({ findings, undecided, documents, tabStops }: A11yReport): string {
  const total = findings.reduce((sum, each) => sum + each.total, 0);
  const frames = documents > 1 ? ` in ${documents} frames` : '';
  const how = `axe-core${frames}${tabStops === undefined ? '' : `, and ${plural(tabStops, 'stop')} by Tab`}`;
  const open = Object.entries(undecided).map(([rule, count]) => `${rule} (${count})`);
  return [
    `${total === 0 ? 'no findings' : plural(total, 'finding')} (${how})`,
    ...findings.flatMap(findingLines),
    ...(open.length > 0 ? [`for a person to judge: ${open.join(', ')}`] : []),
  ].join('\n');
}

export const accessibility = {
  a11y: command({
    summary: 'Accessibility faults of the page as it stands, each with a ref.',
    details:
      "axe-core's rules for WCAG 2.2 A and AA in every frame, and a real walk by Tab for traps, unseen focus and what can be clicked but not reached. The focus and the scroll position are put back.",
    scope: 'tab',
    effect: 'act',
    step: false,
    timeout: 100_000,
    input: () => ({
      target: arg.target().optional(),
      bestPractices: arg.switch().describe("Add axe-core's rules that WCAG does not require"),
      axeOnly: arg.switch().describe('Leave out the walk by Tab, which fields take for a visit'),
    }),
    positional: ['target'],
    examples: ['', 'dialog --axe-only'],
    run: async (input, context) => (await import('./check.ts')).check(input, context),
    text: reportText,
  }),
};
