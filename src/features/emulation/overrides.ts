/** The protocol calls behind each setting. */
import type { Attached, Tab } from '../../browser/tabs/tab.ts';
import type { CdpSession } from '../../cdp/session.ts';
import type { Allowlist } from '../../security/allowlist.ts';
import { isUnknownCall } from '../../cdp/errors.ts';
import { ALLOWLIST_CHROME } from '../../cdp/versions.ts';
import { ignore, ignoring, PagehandError } from '../../base/errors.ts';
import { clientHints } from './client-hints.ts';
import { sendClock } from './clock.ts';
import { isOffline, NETWORKS, userAgentOf, viewportOf, type EmulationState } from './state.ts';

/** The allowlist is here because it shares Chrome's one table of network conditions with throttling. */
export type DesiredState = EmulationState & {
  reachable?: Allowlist;
  /** What the browser has shown of its age. */
  protocol: { lacksRules: boolean };
};

export interface Override {
  /** It is sent when one of these changes, and to a new target when one is set. */
  keys: (keyof DesiredState)[];
  kinds: Attached['kind'][];
  /** Makes the target match, whether the settings are on or off. */
  send(cdp: CdpSession, wanted: DesiredState, kind: Attached['kind']): Promise<unknown>;
}

const PAGES: Attached['kind'][] = ['page'];
const FRAMES: Attached['kind'][] = [...PAGES, 'iframe'];
const ALL: Attached['kind'][] = [...FRAMES, 'worker', 'service_worker', 'shared_worker'];
const UNTHROTTLED = { downloadThroughput: -1, uploadThroughput: -1, latency: 0 };

const metrics: Override = {
  keys: ['viewport', 'device'],
  kinds: PAGES,
  send(cdp, wanted) {
    const viewport = viewportOf(wanted);
    if (!viewport) return cdp.request('Emulation.clearDeviceMetricsOverride', {});
    const { width, height, scale = 1, mobile = false, landscape = width > height } = viewport;
    return cdp.request('Emulation.setDeviceMetricsOverride', {
      width,
      height,
      screenWidth: width,
      screenHeight: height,
      deviceScaleFactor: scale,
      mobile,
      screenOrientation: landscape
        ? { type: 'landscapePrimary', angle: mobile ? 90 : 0 }
        : { type: 'portraitPrimary', angle: 0 },
    });
  },
};

/** Turning touch off, even where it never was on, leaves a headless page with no pointer at all until it is reloaded. */
const touched = new WeakSet<CdpSession>();

const touch: Override = {
  keys: ['viewport', 'device'],
  kinds: FRAMES,
  async send(cdp, wanted) {
    const enabled = viewportOf(wanted)?.touch ?? false;
    if (enabled) touched.add(cdp);
    else if (!touched.delete(cdp)) return;
    await sendTouch(cdp, enabled);
  },
};

function sendTouch(cdp: CdpSession, enabled: boolean): Promise<unknown> {
  return cdp.request('Emulation.setTouchEmulationEnabled', { enabled, maxTouchPoints: 5 });
}

/** Whenever Chrome sends a page its preferences anew, the mouse that it was launched with replaces the finger. */
export function renewTouch(tab: Tab): void {
  for (const cdp of new Set(tab.frames.all.map((frame) => frame.cdp)))
    if (touched.has(cdp)) sendTouch(cdp, true).catch(ignore);
}

export const media: Override = {
  keys: ['media', 'reducedMotion', 'contrast', 'forcedColors'],
  kinds: FRAMES,
  send: (cdp, wanted) =>
    cdp.request('Emulation.setEmulatedMedia', {
      media: wanted.media === 'print' ? 'print' : '',
      features: [
        { name: 'prefers-color-scheme', value: wanted.media === 'print' ? '' : (wanted.media ?? '') },
        { name: 'prefers-reduced-motion', value: wanted.reducedMotion ? 'reduce' : '' },
        { name: 'prefers-contrast', value: wanted.contrast ?? '' },
        { name: 'forced-colors', value: wanted.forcedColors ? 'active' : '' },
      ],
    }),
};

const identity: Override = {
  keys: ['userAgent', 'device', 'locale'],
  kinds: ALL,
  send(cdp, wanted) {
    const userAgent = userAgentOf(wanted) ?? '';
    return cdp.request('Network.setUserAgentOverride', {
      userAgent,
      acceptLanguage: wanted.locale,
      ...clientHints(userAgent),
    });
  },
};

export const conditions: Override = {
  keys: ['offline', 'network', 'reachable'],
  kinds: ALL,
  send(cdp, wanted) {
    const { network, reachable, protocol } = wanted;
    const offline = isOffline(wanted);
    const speed = { ...(network ? NETWORKS[network] : UNTHROTTLED), offline };
    const patterns = reachable?.urlPatterns ?? (offline || network ? [''] : []);
    const elsewhere = reachable ? [{ ...UNTHROTTLED, offline: true, urlPattern: '' }] : [];
    const byRule = Promise.all([
      cdp.request('Network.emulateNetworkConditionsByRule', {
        emulateOfflineServiceWorker: offline,
        matchedNetworkConditions: [...patterns.map((urlPattern) => ({ ...speed, urlPattern })), ...elsewhere],
      }),
      cdp.request('Network.overrideNetworkState', speed),
    ]);
    const forAllHosts = (): Promise<unknown> => cdp.request('Network.emulateNetworkConditions', speed);
    // A new target runs before the refusal comes, so once that is known the older call goes at once.
    const early = protocol.lacksRules && !reachable ? forAllHosts() : undefined;
    early?.catch(ignore);
    return byRule.catch((error: unknown) => {
      if (!isUnknownCall(error)) throw error;
      protocol.lacksRules = true;
      if (!reachable) return early ?? forAllHosts();
      const cause = `--allowed-domains needs Chrome ${ALLOWLIST_CHROME} or later: an older one cannot stop sockets by host`;
      throw new PagehandError(
        'unsupported',
        cause,
        'pagehand close, then use a newer browser: pagehand install --browser fetches one',
      );
    });
  },
};

/** A process has one time zone and one locale. The session that set it first holds it, and Chrome refuses the others. */
export const PER_PROCESS: Override[] = [
  {
    keys: ['timezone'],
    kinds: ALL,
    send: (cdp, { timezone = '' }) =>
      cdp.request('Emulation.setTimezoneOverride', { timezoneId: timezone }).catch(ignoring('protocol')),
  },
  {
    keys: ['locale'],
    kinds: ALL,
    send: (cdp, { locale }) => cdp.request('Emulation.setLocaleOverride', { locale }).catch(ignoring('protocol')),
  },
];

export const OVERRIDES: Override[] = [
  metrics,
  touch,
  media,
  identity,
  conditions,
  ...PER_PROCESS,
  { keys: ['clock'], kinds: ALL, send: (cdp, { clock }, kind) => sendClock(cdp, kind, clock) },
  {
    keys: ['cpu'],
    kinds: FRAMES,
    send: (cdp, { cpu = 1 }) => cdp.request('Emulation.setCPUThrottlingRate', { rate: cpu }),
  },
  {
    keys: ['geolocation'],
    kinds: PAGES,
    send: (cdp, { geolocation }) =>
      geolocation
        ? cdp.request('Emulation.setGeolocationOverride', { ...geolocation, accuracy: 1 })
        : cdp.request('Emulation.clearGeolocationOverride', {}),
  },
  {
    keys: ['ignoreHttpsErrors'],
    kinds: ALL,
    send: (cdp, { ignoreHttpsErrors = false }) =>
      cdp.request('Security.setIgnoreCertificateErrors', { ignore: ignoreHttpsErrors }),
  },
];
