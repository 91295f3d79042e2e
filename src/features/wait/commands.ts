import { dialogText } from '../../browser/tabs/dialogs.ts';
import { evaluateTruth } from '../evaluate/evaluate.ts';
import { requireLoaded } from '../../browser/navigation/navigate.ts';
import { shortUrl } from '../../browser/navigation/navigation.ts';
import { countInEach, waitFor, waitForElement, waitForText } from './wait.ts';
import { formatDuration } from '../../base/duration.ts';
import { usageError } from '../../base/errors.ts';
import { truncate } from '../../base/text.ts';
import { matchesPattern } from '../../base/url.ts';
import { arg } from '../../command/args.ts';
import { command, group } from '../../command/define.ts';
import { tabWithDialog } from '../dialogs/commands.ts';

/** A wait only watches, so the action that it waits for can run meanwhile. */
const WAIT = { scope: 'tab', effect: 'read', immediate: true, step: { kind: 'wait' } } as const;

export const wait = group({
  title: 'Wait',
  commands: {
    wait: command({
      ...WAIT,
      summary: 'Wait for a fixed time. The other waits end sooner, and fail when nothing came.',
      input: () => ({ ms: arg.duration() }),
      positional: ['ms'],
      timeout: ({ ms }) => ms + 5000,
      async run({ ms }, { task }) {
        task.waitingFor = `${formatDuration(ms)} to pass`;
        await task.sleep(ms);
        return `waited ${formatDuration(ms)}`;
      },
    }),
    'wait load': command({
      ...WAIT,
      summary: 'Wait until the page has loaded.',
      input: () => ({ seconds: arg.duration('s').optional() }),
      positional: ['seconds'],
      timeout: ({ seconds }) => seconds,
      async run(_, { page }) {
        const { frame } = page;
        const { navigation } = frame;
        const loaded = (): boolean => {
          const done = !navigation.pending && navigation.current.state === 'loaded';
          if (!done && page.tab.dialogs.open) page.tab.requireResponsive();
          return done;
        };
        await waitFor(page, `${shortUrl(navigation.pending?.url ?? frame.url)} to load`, loaded);
        if (!frame.parent) requireLoaded(page.tab);
        return `loaded ${shortUrl(frame.url)}`;
      },
    }),
    'wait element': command({
      ...WAIT,
      summary: 'Wait until an element is in the page, is visible, or has gone.',
      input: () => ({
        target: arg.target(),
        seconds: arg.duration('s').optional(),
        visible: arg.switch().describe('Until it can be seen'),
        gone: arg.switch().describe('Until it is removed or hidden'),
      }),
      positional: ['target', 'seconds'],
      examples: ['"#results" --visible', '.spinner --gone'],
      timeout: ({ seconds }) => seconds,
      check({ visible, gone }) {
        if (visible && gone) throw usageError('--visible and --gone contradict each other');
      },
      async run({ target, visible, gone }, { page }) {
        await waitForElement(page, target, gone ? 'gone' : visible ? 'visible' : 'attached');
        return `${target.typed} ${gone ? 'has gone' : visible ? 'is visible' : 'is in the page'}`;
      },
    }),
    'wait text': command({
      ...WAIT,
      summary: 'Wait until the page shows some text.',
      input: () => ({
        text: arg.text().trim().min(1, 'is empty'),
        or: arg.text().trim().min(1, 'is empty').array().default([]).describe('Other text that will do'),
        hidden: arg.switch().describe('Hidden text counts too'),
      }),
      positional: ['text'],
      examples: ['Saved --or "Could not save"'],
      async run({ text, or, hidden }, { page }) {
        const texts = [text, ...or];
        if (!hidden) return `the page shows ${JSON.stringify(await waitForText(page, texts))}`;
        const held = async (): Promise<string | undefined> => {
          const counts = await Promise.all(
            texts.map((value) => countInEach(page, { by: 'text', value, typed: value }, false)),
          );
          return texts.find((_, index) => counts[index]?.results.some(Boolean));
        };
        return `the page has ${JSON.stringify(await waitFor(page, `the text ${JSON.stringify(text)}`, held))}`;
      },
    }),
    'wait url': command({
      ...WAIT,
      summary: 'Wait until the address matches a pattern.',
      input: () => ({ pattern: arg.text().min(1, 'is empty') }),
      positional: ['pattern'],
      examples: ['"/orders/*"'],
      async run({ pattern }, { page }) {
        const { frame } = page;
        const what = (): string => `an address that matches ${pattern}; it is ${shortUrl(frame.url)}`;
        await waitFor(page, what, () => matchesPattern(pattern, frame.url));
        return `at ${shortUrl(frame.url)}`;
      },
    }),
    'wait js': command({
      ...WAIT,
      summary: 'Wait until an expression is truthy.',
      runsScript: true,
      input: () => ({ expression: arg.text().min(1, 'is empty') }),
      positional: ['expression'],
      examples: ['"window.app?.ready"'],
      async run({ expression }, { page }) {
        let thrown: string | undefined;
        const what = (): string => `${truncate(expression, 100)} to be true${thrown ? `; it throws ${thrown}` : ''}`;
        await waitFor(page, what, async () => {
          const outcome = await evaluateTruth(page, expression);
          ({ thrown } = outcome);
          return outcome.truthy;
        });
        return 'it is true';
      },
    }),
    'wait dialog': command({
      ...WAIT,
      summary: 'Wait until a JavaScript dialog is open.',
      input: () => ({ ms: arg.duration().optional() }),
      positional: ['ms'],
      timeout: ({ ms }) => ms,
      async run(_, context) {
        return waitFor(context.page, 'a dialog', () => tabWithDialog(context).dialogs.open);
      },
      text: (open) => `${dialogText(open)} is open`,
    }),
  },
});
