import { evaluate } from './evaluate.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import { usageError } from '../../base/errors.ts';
import { parseTarget } from '../../protocol/target.ts';
import { Action, reportModeOf } from '../../session/action.ts';
import { arg } from '../../command/args.ts';
import { command, group } from '../../command/define.ts';

function answerDialogs({ dialogs }: Tab, answer: string): Disposable {
  const text = /^(accept|dismiss)$/.test(answer) ? undefined : answer;
  dialogs.answerer = () => ({ accept: answer !== 'dismiss', text });
  return { [Symbol.dispose]: () => (dialogs.answerer = undefined) };
}

export const evaluation = group({
  title: 'Look',
  commands: {
    eval: command({
      summary: 'Run JavaScript in the page.',
      details:
        'An expression, statements or a function, with top-level await or return. The first target is bound as el, and a function gets them all as arguments.',
      scope: 'tab',
      effect: 'read',
      step: { secretLabel: () => undefined },
      // With --file, the first word is a target too.
      wordKind: ({ key }, { file }) => (key === 'targets' || (key === 'js' && file) ? 'target' : undefined),
      bare: true,
      sideEffects: true,
      runsScript: true,
      input: () => ({
        js: arg.text().optional(),
        targets: arg.text().array().optional(),
        file: arg.inputFile().optional().describe('Read the script from a file'),
        each: arg.switch().describe('A function gets every match of the target, however many'),
        settle: arg.switch().describe('Wait for what the script starts, and report it as an action does'),
        onDialog: arg.secret().optional().describe("Answer the script's dialogs: accept, dismiss, or a prompt's text"),
        format: arg.choice('function', 'script').optional(),
      }),
      unlisted: ['format'],
      positional: ['js', 'targets'],
      usage: '<js> [target]',
      examples: ['document.title', '"el.dataset.id" e7', '--file check.js'],
      check({ js, file }) {
        if (js === undefined && !file) throw usageError('eval needs <js> or --file', 'pagehand eval document.title');
      },
      async run(
        { js, targets = [], file, each, settle, onDialog, format },
        { page, tab, task, report, files, settings },
      ) {
        const typed = file && js !== undefined ? [js, ...targets] : targets;
        const source = file ? await files.readText(file) : (js as string);
        if (file && !source.trim()) throw usageError(`${file} is empty, so there is nothing to run`);
        using _ = onDialog === undefined ? undefined : answerDialogs(tab, onDialog);
        const action = settle && new Action(page, reportModeOf(settings));
        try {
          if (action) await tab.arm(task);
          const value = await evaluate(page, source, typed.map(parseTarget), {
            isFunction: format && format === 'function',
            each,
          });
          if (action) await action.settle();
          return value;
        } finally {
          if (action) report(await action.finish());
        }
      },
      text: (value) => (typeof value === 'string' ? value : (JSON.stringify(value) ?? 'undefined')),
    }),
  },
});
