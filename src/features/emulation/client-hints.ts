import type { Protocol } from '../../cdp/session.ts';

/** The first match wins: Android also says Linux, and iOS also says Mac OS X. */
const SYSTEMS: [pattern: RegExp, hint: string, navigatorPlatform: string][] = [
  [/Android ?([\d.]*)/, 'Android', 'Linux armv81'],
  [/iPhone/, 'iOS', 'iPhone'],
  [/iPad/, 'iOS', 'iPad'],
  [/Windows NT ([\d.]+)/, 'Windows', 'Win32'],
  [/Mac OS X ?([\d_]*)/, 'macOS', 'MacIntel'],
  [/CrOS/, 'Chrome OS', 'Linux x86_64'],
  [/Linux/, 'Linux', 'Linux x86_64'],
];

/** What else a browser with this user agent would say about itself. Only those built on Chromium send client hints. */
export function clientHints(
  userAgent: string,
): Pick<Protocol.Emulation.SetUserAgentOverrideRequest, 'platform' | 'userAgentMetadata'> {
  const [pattern, system = '', platform] = SYSTEMS.find(([each]) => each.test(userAgent)) ?? [];
  const [, full, major] = /Chrome\/((\d+)[\d.]*)/.exec(userAgent) ?? [];
  if (!full || !major) return { platform };
  const brands = ['Chromium', userAgent.includes('Edg') ? 'Microsoft Edge' : 'Google Chrome'];
  return {
    platform,
    userAgentMetadata: {
      brands: brands.map((brand) => ({ brand, version: major })),
      fullVersionList: brands.map((brand) => ({ brand, version: full })),
      platform: system,
      platformVersion: pattern?.exec(userAgent)?.[1]?.replaceAll('_', '.') ?? '',
      architecture: '',
      model: /Android[^;)]*; ([^;)]+?)(?: Build|\))/.exec(userAgent)?.[1] ?? '',
      mobile: userAgent.includes('Mobile'),
    },
  };
}
