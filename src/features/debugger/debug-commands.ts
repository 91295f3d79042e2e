import { z } from 'zod';
import { plural } from '../../base/text.ts';
import { arg } from '../../command/args.ts';
import { command } from '../../command/define.ts';
import { commandLines, WRAPS_COMMANDS } from '../shared/wrapped-commands.ts';
import { MAX_PLACES, parsePlace } from './place.ts';
import { debugText } from './text.ts';

export const debugCommands = {
  debug: command({
    ...WRAPS_COMMANDS,
    summary: "Run commands, and show the values at lines of the app's source, or what ran and what was thrown.",
    details:
      'At each --at, as its line is about to run: the locals under their source names, or the expressions. The page does not stop. Without --at: the functions of the app that ran, and the locals at each throw, caught ones too. Without commands the places stay until debug clear, and later replies show their hits. Workers are left out.',
    input: () => ({
      commands: commandLines().default([]),
      at: z
        .array(arg.text())
        .max(MAX_PLACES, `is given at most ${MAX_PLACES} times`)
        .default([])
        .describe('FILE:LINE[:COLUMN], then any expressions with commas between'),
    }),
    positional: ['commands'],
    usage: '["<command>"]…',
    examples: ['"click Pay"', '--at src/cart.ts:17 "click Add"', '--at "src/cart.ts:17 total, items.length"'],
    check: ({ at }) => at.forEach(parsePlace),
    runsScript: ({ at }) =>
      at.some((each) => parsePlace(each).expressions.length > 0) ? 'an expression in --at' : undefined,
    run: async ({ commands, at }, context) => (await import('./debug.ts')).debug(commands, at.map(parsePlace), context),
    text: debugText,
  }),
  'debug clear': command({
    summary: 'Remove the places that debug --at has left in the tab.',
    scope: 'tab',
    effect: 'read',
    sideEffects: true,
    immediate: true,
    run: async (_, { session, tab }) => ({ removed: (await import('./debug.ts')).clearStanding(session, tab) }),
    text: ({ removed }) => `removed ${plural(removed, 'place')}`,
  }),
};
