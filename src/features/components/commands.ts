import { arg } from '../../command/args.ts';
import { command } from '../../command/define.ts';
import { commandLines, WRAPS_COMMANDS } from '../shared/wrapped-commands.ts';
import type { RendersResult } from './renders.ts';
import { inspectionText, rendersText } from './text.ts';

export const components = {
  inspect: command({
    summary: 'The code behind an element: its components with props and state, its handlers, and a locator.',
    details:
      'React and Vue 3 need no flag and no reload; on other pages it gives the listeners. Only a dev build of React records the line of an element, and only a dev build of Vue exposes the state of <script setup>. The text has values for the three nearest components, and --json for all. A hook whose variable is not known is numbered.',
    scope: 'tab',
    effect: 'read',
    input: () => ({ target: arg.target() }),
    positional: ['target'],
    examples: ['e7', 'Add --in Lamp'],
    run: async ({ target }, { session, page }) => (await import('./inspect.ts')).inspectElement(session, page, target),
    text: inspectionText,
  }),
  renders: command({
    ...WRAPS_COMMANDS,
    summary: 'Run commands, and count which components rendered, for how long, and why.',
    details:
      "For a React or Vue 3 app that is mounted, and commands that stay in its page. Times are those of a component's own code, which a production build of React does not keep. React's renders count once they are committed.",
    input: () => ({ commands: commandLines().min(1, 'needs a command to run') }),
    positional: ['commands'],
    examples: ['"fill Search a"', '"click Next" "click Back"'],
    run: async ({ commands }, context): Promise<RendersResult> =>
      (await import('./renders.ts')).countRenders(commands, context),
    text: rendersText,
  }),
};
