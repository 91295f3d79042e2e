import { Passkeys } from '../auth/passkeys/passkeys.ts';
import { initScriptCommands, initScriptsOf } from '../init-scripts/commands.ts';
import { Emulation } from './emulation.ts';
import { SiteAccess } from './site-access.ts';
import { without } from './state.ts';
import { arg } from '../../command/args.ts';
import { command, group } from '../../command/define.ts';
import { accessCommands, accessInfo, accessLines, noteStuckCredentials } from './access-commands.ts';
import { aimedTab, placeOf, placesReached, soleTab, thisTabFlag } from './tab-target.ts';
import { SETTING_KEYS, settingLines } from './describe.ts';
import { noteWhatOutlasts, settingCommands } from './setting-commands.ts';

export const emulationGroup = group({
  title: 'Emulate',
  commands: {
    set: command({
      summary: 'The settings in force.',
      details: 'A setting holds for every tab, or with --tab for that one, until it is set to off.',
      scope: 'session',
      effect: 'read',
      run(_, context) {
        const files = initScriptsOf(context).map(({ file }) => file);
        return {
          ...context.session.use(Emulation).stateOf(aimedTab(context) ?? context.browser.selected),
          ...accessInfo(context),
          initScripts: files.length > 0 ? files : undefined,
          passkey: context.session.peek(Passkeys)?.isOn(placeOf(context)) || undefined,
        };
      },
      text: ({ initScripts = [], passkey, ...state }) =>
        [
          ...settingLines(state),
          ...accessLines(state),
          ...initScripts.map((file) => `init-script ${file}`),
          ...(passkey ? ['passkey on'] : []),
        ].join('\n') || 'nothing is set',
    }),
    ...settingCommands,
    ...accessCommands,
    'set reset': command({
      summary: 'Undo every setting.',
      details:
        "It leaves rules, init scripts and the passkey authenticator. For one tab, it leaves the session's headers, credentials and permissions.",
      scope: 'session',
      effect: 'act',
      step: { kind: 'setting', perTab: true },
      input: () => ({
        keepHeaders: arg.switch().describe('Leave the headers and credentials'),
        thisTab: thisTabFlag(),
      }),
      async run({ keepHeaders, thisTab }, context): Promise<{ reset: true; tab?: string }> {
        const { session, task } = context;
        const emulation = session.use(Emulation);
        const access = session.use(SiteAccess);
        const tab = await soleTab(thisTab, context);
        const places = tab ? [tab] : placesReached(context);
        const states = places.map((place) => emulation.stateOf(place));
        const inForce = SETTING_KEYS.filter((key) => states.some((state) => key in state));
        const off = Object.fromEntries(inForce.map((key) => [key, undefined]));
        const layers = tab ? [access.own(tab)] : places.flatMap((place) => access.layers(place));
        const clear = (): void =>
          layers.forEach(({ headers, credentials }) => [headers, credentials].forEach((all) => all.clear()));
        noteWhatOutlasts(off, context);
        await Promise.all([
          tab
            ? emulation.changeOwn(without(off, ['permissions']), tab, task)
            : emulation.change(off, placeOf(context), task),
          keepHeaders || access.change(clear, task),
        ]);
        if (!tab && !keepHeaders) noteStuckCredentials(context);
        return { reset: true, tab: tab?.id };
      },
      text: ({ tab }, { keepHeaders }) =>
        tab
          ? `every setting is off in ${tab} but ${keepHeaders ? '' : "the session's "}headers, credentials and permissions`
          : `every setting is off${keepHeaders ? ' but headers and credentials' : ''}`,
    }),
    ...initScriptCommands,
  },
});
