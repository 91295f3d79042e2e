import type { Tab } from '../../browser/tab.ts';
import type { InContext } from '../../devtools/contexts.ts';
import type { Contexts } from '../define.ts';

/** The tab that `--tab` names. Without one, a setting is for the whole session. */
export function aimedTab({ browser, settings }: Contexts['session']): Tab | undefined {
  return settings.tab === undefined ? undefined : browser.tab(settings.tab);
}

export function placeOf(context: Contexts['session']): InContext {
  return aimedTab(context) ?? {};
}

/** That tab, or without one all of them. */
export function tabsAimedAt(context: Contexts['session']): Tab[] {
  const tab = aimedTab(context);
  return tab ? [tab] : context.browser.tabs;
}
