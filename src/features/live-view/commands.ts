import { usageError } from '../../base/errors.ts';
import { arg } from '../../command/args.ts';
import { command, group } from '../../command/define.ts';
import { answerText, unmetUntil } from './ask/answer.ts';
import { Watching } from './watching.ts';

/** Agents' shells commonly end a command after two minutes. */
const ASK_TIMEOUT_MS = 100_000;
const MAX_MESSAGE_LENGTH = 2000;

export const liveView = group({
  title: 'A person in the loop',
  commands: {
    watch: command({
      summary: 'Print a link to a live view of the session: the page, its tabs, and each command with its reply.',
      details: 'It is served on loopback until watch stop or close, and only shows. Whoever has the link can see it.',
      scope: 'session',
      effect: 'read',
      autoStart: true,
      bare: true,
      async run(_, { session, sessionName, task }) {
        const { LiveView } = await import('./live-view.ts');
        const view = await LiveView.open(session, sessionName, task);
        view.isLinkKnown = true;
        return { url: view.url };
      },
      text: ({ url }) => url,
    }),
    'watch stop': command({
      summary: 'End the live view, and take back a tab that a person has.',
      scope: 'daemon',
      effect: 'act',
      async run(_, { host }) {
        const view = host?.current?.peek(Watching)?.view;
        await view?.close('stopped');
        return { stopped: view !== undefined };
      },
      text: ({ stopped }) => (stopped ? 'the live view has ended' : 'there was no live view'),
    }),
    ask: command({
      summary: 'Hand the tab to a person through the live view, and reply with what they did.',
      details:
        'It ends on their Done or on --until. After a timeout they still have the tab: give them the link, and repeat the call to go on waiting. Meanwhile actions on the tab wait. Typed values are masked, and record keeps the steps.',
      scope: 'tab',
      effect: 'read',
      immediate: true,
      showsPage: true,
      writesFiles: true,
      timeout: ASK_TIMEOUT_MS,
      input: () => ({
        message: arg.text().min(1, 'is empty').max(MAX_MESSAGE_LENGTH, `is over ${MAX_MESSAGE_LENGTH} characters long`),
        pick: arg.switch().describe('They point at an element; the reply has its ref, its component and a picture'),
      }),
      positional: ['message'],
      examples: ['"Sign in, please" --until Dashboard', '--pick "Which one is wrong?"'],
      async run({ message, pick = false }, context) {
        const { until } = context.settings;
        if (pick && until !== undefined) throw usageError('--pick and --until do not go together', 'give one of them');
        return (await import('./ask/ask.ts')).ask({ message, pick, until }, context);
      },
      text: answerText,
      unverified: unmetUntil,
    }),
  },
});
