import { isSecretField } from '../../security/secret-keys.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import type { Browser } from '../../browser/tabs/browser.ts';
import { dialogText, type Dialog } from '../../browser/tabs/dialogs.ts';
import { Prompts } from '../../browser/tabs/prompts.ts';
import { parsed } from '../../browser/navigation/navigate.ts';
import { PagehandError } from '../../base/errors.ts';
import { arg } from '../../command/args.ts';
import { command, group, type Contexts } from '../../command/define.ts';

const PASSKEY_PROMPT: Dialog = { type: 'passkey', message: 'Use or make a passkey' };

/** The tab of the only dialog there is, wherever it is: a popup's blocks its opener too. */
function onlyBlockedTab({ tabs }: Browser): Tab | undefined {
  const [only, another] = tabs.filter(({ dialogs }) => dialogs.open);
  return another ? undefined : only;
}

export function tabWithDialog({ tab, browser, settings }: Contexts['tab']): Tab {
  return (settings.tab === undefined && onlyBlockedTab(browser)) || tab;
}

async function answer(context: Contexts['tab'], accept: boolean, text?: string) {
  const tab = tabWithDialog(context);
  const { dialogs } = tab;
  const dialog = dialogs.open;
  const prompts = tab.use(Prompts);
  if (!dialog && prompts.passkey) {
    if (accept) prompts.requireNone();
    await tab.arm(context.task);
    await prompts.dismiss(context.task);
    return PASSKEY_PROMPT;
  }
  if (!dialog)
    throw new PagehandError(
      'no-dialog',
      'no dialog is open',
      'pagehand snapshot, if you mean one that the page draws itself',
    );
  const { task } = context;
  await dialogs.answer(accept, text, task);
  // The navigation that the dialog held up is no new work, so the action would not wait for it.
  const { navigation } = tab.frames.main;
  await tab.browser.activity.changed.until(() => !navigation.pending || !tab.isResponsive, task, task.remaining / 2);
  await parsed(tab, task);
  return dialog;
}

export const dialog = group({
  title: 'Act',
  commands: {
    'dialog accept': command({
      summary: 'Accept the open dialog, with the text for a prompt.',
      scope: 'tab',
      effect: 'act',
      immediate: true,
      input: () => ({ text: arg.secret().optional() }),
      positional: ['text'],
      run: ({ text }, context) => answer(context, true, text),
      text: (answered) => `accepted ${dialogText(answered)}`,
      step: {
        typesText: true,
        tab: (_, browser) => onlyBlockedTab(browser),
        secretLabel: ({ value }, _, asked) =>
          isSecretField(asked?.message ?? '', String(value)) ? asked?.message : undefined,
      },
    }),
    'dialog dismiss': command({
      summary: 'Dismiss the open dialog.',
      scope: 'tab',
      effect: 'act',
      step: { tab: (_, browser) => onlyBlockedTab(browser) },
      immediate: true,
      run: (_, context) => answer(context, false),
      text: (answered) => `dismissed ${dialogText(answered)}`,
    }),
    'dialog info': command({
      summary: 'The open dialog, if there is one.',
      scope: 'tab',
      effect: 'read',
      immediate: true,
      run: (_, context) =>
        tabWithDialog(context).dialogs.open ?? (context.tab.use(Prompts).passkey ? PASSKEY_PROMPT : null),
      text: (open) =>
        open
          ? `${dialogText(open)}${open.defaultValue ? `, offering ${JSON.stringify(open.defaultValue)}` : ''}`
          : 'no dialog is open',
    }),
  },
});
