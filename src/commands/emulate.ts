import { Emulation } from '../devtools/emulation/emulation.ts';
import { SiteAccess } from '../devtools/emulation/site-access.ts';
import { arg } from './args.ts';
import { command, group } from './define.ts';
import { accessCommands, accessInfo, accessLines } from './emulate/access.ts';
import { aimedTab, placeOf, tabsAimedAt } from './emulate/aim.ts';
import { SETTING_KEYS, settingLines } from './emulate/describe.ts';
import { settingCommands } from './emulate/settings.ts';

export const emulate = group({
  title: 'Emulate',
  commands: {
    set: command({
      summary: 'The settings in force.',
      details: 'A setting holds for every tab, or with --tab for that one, until it is set to off.',
      scope: 'session',
      effect: 'read',
      run: (_, context) => ({
        ...context.session.use(Emulation).stateOf(aimedTab(context) ?? context.browser.selected),
        ...accessInfo(context),
      }),
      text: (state) => [...settingLines(state), ...accessLines(state)].join('\n') || 'nothing is set',
    }),
    ...settingCommands,
    ...accessCommands,
    'set reset': command({
      summary: 'Undo every setting.',
      scope: 'session',
      effect: 'act',
      input: () => ({ keepHeaders: arg.switch().describe('Leave the headers and credentials') }),
      async run({ keepHeaders }, context) {
        const { session, browser, task } = context;
        const emulation = session.use(Emulation);
        const tab = aimedTab(context);
        const states = (tab ? [tab] : [{}, ...browser.tabs]).map((place) => emulation.stateOf(place));
        const inForce = SETTING_KEYS.filter((key) => states.some((state) => key in state));
        const access = session.use(SiteAccess);
        const { headers, credentials } = access.of(placeOf(context));
        const kept = [headers, credentials, ...tabsAimedAt(context).map((each) => access.headersOf(each))];
        await Promise.all([
          emulation.change(Object.fromEntries(inForce.map((key) => [key, undefined])), tab, task),
          keepHeaders || access.change(() => kept.forEach((all) => all.clear()), task),
        ]);
        return { reset: true };
      },
      text: (_, { keepHeaders }) => `every setting is off${keepHeaders ? ' but headers and credentials' : ''}`,
    }),
  },
});
