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
