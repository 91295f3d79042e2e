/** What would silently stop holding if the session were lost. */
import { Redactor } from '../security/redactor.ts';
import { SETTING_KEYS, settingLines } from '../features/emulation/describe.ts';
import { truncate } from '../base/text.ts';
import type { InContext } from '../features/shared/contexts.ts';
import { Emulation } from '../features/emulation/emulation.ts';
import { SiteAccess } from '../features/emulation/site-access.ts';
import { Passkeys } from '../features/auth/passkeys/passkeys.ts';
import { InitScripts } from '../features/init-scripts/init-scripts.ts';
import { Rules } from '../features/intercept/rules.ts';
import type { Session } from '../session/session.ts';

const MAX_RULES = 8;

/** `intercept mock /pay, set offline`. It goes to disk, so it has no values. */
export function activeOverrides(session: Session): string | undefined {
  const places: InContext[] = [{}, ...session.browser.tabs];
  const named = (namesAt: (place: InContext) => string[]): string[] => [...new Set(places.flatMap(namesAt))];
  const rules = [...new Set(places.flatMap((place) => session.peek(Rules)?.list(place) ?? []))];
  const settings = named((place) => {
    const state = session.peek(Emulation)?.stateOf(place) ?? {};
    const set = SETTING_KEYS.filter((key) => state[key] !== undefined).map((key) => [key, state[key]] as const);
    return settingLines(Object.fromEntries(set)).map((line) => `set ${line.split(' ')[0]}`);
  });
  const access = named((place) => {
    const layers = session.peek(SiteAccess)?.layers(place) ?? [];
    return layers.flatMap(({ headers, credentials }) => [
      ...(headers.size > 0 ? ['set headers'] : []),
      ...(credentials.size > 0 ? ['credentials'] : []),
    ]);
  });
  const names = [
    ...rules
      .slice(0, MAX_RULES)
      .map(({ kind, pattern }) => `intercept ${kind} ${truncate(new Redactor().text(pattern), 80)}`),
    ...(rules.length > MAX_RULES ? [`${rules.length - MAX_RULES} more of intercept`] : []),
    ...settings,
    ...access,
    ...named((place) => (session.peek(InitScripts)?.list(place).length ? ['init-script'] : [])),
    ...named((place) => (session.peek(Passkeys)?.isOn(place) ? ['passkey on'] : [])),
  ];
  return names.join(', ') || undefined;
}
