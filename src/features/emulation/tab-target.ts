import type { Tab } from '../../browser/tabs/tab.ts';
import { Contexts as BrowserContexts, type InContext } from '../shared/contexts.ts';
import { arg } from '../../command/args.ts';
import type { Contexts } from '../../command/define.ts';

export const thisTabFlag = () => arg.switch().describe('For the one tab, not the session');

/** The tab that `--tab` names. Without one, a setting is for the whole session. */
export function aimedTab({ browser, settings }: Contexts['session']): Tab | undefined {
  return settings.tab === undefined ? undefined : browser.tab(settings.tab);
}

export function placeOf(context: Contexts['session']): InContext {
  return aimedTab(context) ?? {};
}

/** The tab that a setting is for alone. A replay names a tab with every step, so there `--tab` is not enough. */
export async function soleTab(thisTab: boolean | undefined, context: Contexts['session']): Promise<Tab | undefined> {
  const { browser, session, settings, task } = context;
  if (thisTab) return browser.reach(settings.tab, task);
  const tab = aimedTab(context);
  return tab && session.use(BrowserContexts).isOfSession(tab) ? tab : undefined;
}

/** The place of a setting that is for no one tab, and every tab that it reaches. */
export function placesReached(context: Contexts['session']): InContext[] {
  const place = { contextId: placeOf(context).contextId };
  const contexts = context.session.use(BrowserContexts);
  const scope = contexts.scopeOf(place.contextId);
  return [place, ...context.browser.tabs.filter(({ contextId }) => contexts.scopeOf(contextId) === scope)];
}
