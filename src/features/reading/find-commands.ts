import type { Query } from '../../protocol/target.ts';
import { plural } from '../../base/text.ts';
import { arg } from '../../command/args.ts';
import { command, type Contexts } from '../../command/define.ts';

const MAX_LISTED = 50;
/** Each match gets a ref that the session must remember. */
const MAX_EVER = 10_000;

const words = () => arg.text().regex(/\S/, 'is empty');

async function find(query: Query, typed: string, { page, settings, caller, note }: Contexts['tab']) {
  const { findAll } = await import('./find.ts');
  const whole = settings.all || settings.json || caller.output === 'file';
  const { total, matches } = await findAll(page, query, typed, whole ? MAX_EVER : MAX_LISTED);
  if (total > matches.length)
    note(`${matches.length} of ${plural(total, 'element')}; ${whole ? 'ask for less' : 'get the rest with --all'}`);
  return matches;
}

function matchesText(matches: Awaited<ReturnType<typeof find>>): string {
  return matches
    .map(({ line, hidden, frame }) => `- ${line}${hidden ? ' (hidden)' : ''}${frame ? ` (frame ${frame})` : ''}`)
    .join('\n');
}

function findCommand(by: 'text' | 'label' | 'placeholder' | 'testid', summary: string, example: string) {
  return command({
    summary,
    scope: 'tab',
    effect: 'read',
    input: () => ({ value: words() }),
    positional: ['value'],
    examples: [example],
    run: ({ value }, context) => find({ by, value }, `${by}=${value}`, context),
    text: matchesText,
  });
}

export const finding = {
  'find role': command({
    summary: 'The elements with an ARIA role, with refs.',
    scope: 'tab',
    effect: 'read',
    input: () => ({ role: words(), name: words().optional().describe('Only those whose name has this') }),
    positional: ['role'],
    examples: ['button --name Save', 'heading'],
    run: ({ role, name }, context) =>
      find({ by: 'role', value: role.trim().toLowerCase(), name }, `role=${role}${name ? `:${name}` : ''}`, context),
    text: matchesText,
  }),
  'find text': findCommand('text', 'The elements that show a text, closest match first.', '"Sign in"'),
  'find label': findCommand('label', 'The fields with a label.', 'Email'),
  'find placeholder': findCommand('placeholder', 'The fields with a placeholder.', 'Search'),
  'find testid': findCommand(
    'testid',
    'The elements with this data-testid, data-test-id, data-test, data-cy or data-qa.',
    'save',
  ),
};
