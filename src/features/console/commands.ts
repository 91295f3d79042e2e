import { z } from 'zod';
import { plural } from '../../base/text.ts';
import { Console } from './console.ts';
import { levelTest } from './filter.ts';
import { errorRows, errorsText, errorTest } from './errors.ts';
import { ErrorReports } from './report.ts';
import { detailsOf, detailsText, rowsOf, rowsText } from './views.ts';
import { arg } from '../../command/args.ts';
import { command, group } from '../../command/define.ts';
import { kept, LISTS_CAPTURE, paging, preserved, READS_CAPTURE, slice } from '../network/paging.ts';

const stacks = () => arg.switch().describe('With the stack of each');

export const consoleGroup = group({
  title: 'Console',
  features: [Console, ErrorReports],
  commands: {
    'console list': command({
      ...LISTS_CAPTURE,
      summary: "This page's console messages, errors and browser issues, a line each.",
      input: () => ({
        level: z.array(arg.text()).optional().describe('error, warning, info, log, debug or issue; may be repeated'),
        preserved: preserved(),
        stacks: stacks(),
        worker: arg.switch().describe('Only those of service workers'),
        ...paging(),
      }),
      examples: ['--level error', '--level warn,error --preserved'],
      check: ({ level }) => void levelTest(level),
      run(input, context) {
        const { session, task, note } = context;
        const messages = kept(session.use(Console).history, 'message', input, context)
          .filter(levelTest(input.level))
          .filter(({ worker }) => !input.worker || worker === 'service worker');
        return rowsOf(session, slice(messages, input, note), input, task);
      },
      text: (rows) => rowsText(rows) || 'no console messages',
    }),
    'console get': command({
      ...READS_CAPTURE,
      summary: 'One message whole, with its arguments and its source-mapped stack.',
      details:
        'Objects are read just after they are logged, eight levels deep, without calling getters. In a flood they have one level.',
      input: () => ({ id: arg.text() }),
      positional: ['id'],
      examples: ['c4'],
      run({ id }, { session, task, note }) {
        const message = session.use(Console).get(id);
        if (message.shallow) note('it came in a flood, so only the first level of its objects was read');
        return detailsOf(session, message, task);
      },
      text: detailsText,
    }),
    'console clear': command({
      ...READS_CAPTURE,
      summary: "Forget this tab's console messages and errors.",
      run: (_, { session, tab }) => ({ cleared: session.use(Console).history.clear(tab) }),
      text: ({ cleared }) => `cleared ${plural(cleared, 'message')}`,
    }),
    errors: command({
      ...LISTS_CAPTURE,
      summary: "This page's uncaught and logged errors, failed scripts and compile errors, each with its source line.",
      details:
        "It shows a dev server's error overlay too, and marks the errors that were last seen before the latest hot update.",
      input: () => ({ preserved: preserved(), stacks: stacks() }),
      run: (input, context) => errorRows(input, context),
      text: errorsText,
    }),
    'errors clear': command({
      ...READS_CAPTURE,
      summary: "Forget this tab's errors.",
      run: (_, { session, tab }) => ({ cleared: session.use(Console).history.clear(tab, errorTest(session)) }),
      text: ({ cleared }) => `cleared ${plural(cleared, 'error')}`,
    }),
  },
});
