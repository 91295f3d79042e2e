/** Settings as `set` shows them: each under the name that sets it. */
import { userAgentOf, viewportOf, type EmulationState } from './state.ts';
import { viewportText } from './viewport.ts';

type Key = keyof EmulationState;
type SettingTexts = {
  [K in Key]-?: [name: string, word?: (value: NonNullable<EmulationState[K]>, state: EmulationState) => string];
};

const on = (): string => 'on';

const WORDING: SettingTexts = {
  viewport: ['viewport', (viewport, state) => viewportText(viewportOf(state) ?? viewport)],
  device: ['device', ({ name, viewport }) => `${name} (${viewportText(viewport)})`],
  media: ['media'],
  reducedMotion: ['reduced-motion', on],
  contrast: ['contrast'],
  forcedColors: ['forced-colors', on],
  offline: ['offline', on],
  network: ['network'],
  cpu: ['cpu', (rate) => `${rate}x slower`],
  timezone: ['timezone'],
  clock: ['clock', ({ from }) => `running from ${from}`],
  locale: ['locale'],
  userAgent: ['useragent', (text, state) => (userAgentOf(state) === text ? text : `${text} (overruled by the device)`)],
  geolocation: ['geolocation', ({ latitude, longitude }) => `${latitude} ${longitude}`],
  permissions: [
    'permissions',
    (all) =>
      Object.entries(all)
        .map((pair) => pair.join(' '))
        .join(', '),
  ],
  ignoreHttpsErrors: ['ignore-https-errors', on],
};

export const SETTING_KEYS = Object.keys(WORDING) as Key[];

/** A line for each key of `state`. */
export function settingLines(state: EmulationState): string[] {
  return SETTING_KEYS.filter((key) => key in state).map((key) => {
    const [name, word = String] = WORDING[key] as [string, ((value: unknown, state: EmulationState) => string)?];
    return `${name} ${state[key] === undefined ? 'off' : word(state[key], state)}`;
  });
}
