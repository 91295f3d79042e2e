import { Prompts } from '../../../browser/tabs/prompts.ts';
import { plural, quoted } from '../../../base/text.ts';
import { command, type Contexts } from '../../../command/define.ts';
import { aimedTab, placeOf } from '../../emulation/tab-target.ts';
import { Passkeys } from './passkeys.ts';

function passkeysOf(context: Contexts['session']) {
  const all = context.session.peek(Passkeys)?.list(aimedTab(context) ?? context.browser.selected ?? {}) ?? [];
  return all.map(({ rpId, userName, signCount }) => ({ site: rpId, user: userName || undefined, signCount }));
}

export const passkeyCommands = {
  'passkey on': command({
    summary: 'Give every tab a virtual authenticator, which makes and uses passkeys without asking.',
    details:
      'Its passkeys end with the browser, unless state save keeps them. Loading a state that has some turns it on.',
    scope: 'session',
    effect: 'act',
    step: { kind: 'setting' },
    autoStart: true,
    async run(_, context) {
      const { session, browser, task, note } = context;
      // A request that is under way does not see a new authenticator.
      const waiting = browser.tabs.filter((tab) => tab.use(Prompts).passkey && tab.isResponsive);
      for (const tab of waiting) {
        await tab.use(Prompts).dismiss(task);
        note(`dismissed the passkey prompt in ${tab.id}; repeat the step that opened it`);
      }
      await session.use(Passkeys).turn(true, placeOf(context), task);
      return { on: true, count: passkeysOf(context).length };
    },
    text: ({ count }) => `the authenticator is on, with ${plural(count, 'passkey')}`,
  }),
  'passkey off': command({
    summary: 'Take the virtual authenticator away. Its passkeys are kept for the next passkey on.',
    scope: 'session',
    effect: 'act',
    step: { kind: 'setting', undoes: 'passkey on' },
    async run(_, context) {
      await context.session.peek(Passkeys)?.turn(false, placeOf(context), context.task);
      return { on: false };
    },
    text: () => 'the authenticator is off',
  }),
  'passkey list': command({
    summary: 'The passkeys, by site and user. Their keys are never shown.',
    scope: 'session',
    effect: 'read',
    run: (_, context) => passkeysOf(context),
    text: (all) => all.map(({ site, user }) => `${site}${user ? ` ${quoted(user)}` : ''}`).join('\n') || 'no passkeys',
  }),
};
