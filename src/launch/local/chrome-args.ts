import { Allowlist } from '../../security/allowlist.ts';
import type { Settings } from '../../config/flags.ts';
import type { Environment } from '../../ipc/wire.ts';
import { parseProxy } from '../proxy.ts';

export interface Profile {
  folder: string;
  /** A browser of the user's encrypted its cookies. Started without the system's keychain, Chrome would delete them. */
  usesKeychain?: boolean;
}

const DISABLED_FEATURES = [
  // The browser's own web UI costs a renderer and much of the start-up.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'InitialWebUI',
  'WebUIReloadButton',
  'PreloadTopChromeWebUI',
  'SpareRendererForSitePerProcess',
  // After input, this holds the page's other work back until the next frame.
  'DeferRendererTasksAfterInput',
  // These call home or put up UI.
  'Translate',
  'OptimizationHints',
  'MediaRouter',
  'AutofillServerCommunication',
  'NetworkTimeServiceQuerying',
  // On macOS this copies the app at each start, and only a clean exit removes the copy.
  'MacAppCodeSignClone',
];

const ARGS = [
  '--remote-debugging-pipe',
  '--no-startup-window',
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-search-engine-choice-screen',
  '--disable-field-trial-config',
  '--disable-component-extensions-with-background-pages',
  '--disable-default-apps',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-breakpad',
  // Tabs that are not in front keep running.
  '--disable-background-timer-throttling',
  '--disable-renderer-backgrounding',
  '--disable-backgrounding-occluded-windows',
  // Chrome does not second-guess fast input.
  '--allow-pre-commit-input',
  '--disable-hang-monitor',
  '--disable-ipc-flooding-protection',
  '--disable-prompt-on-repost',
  '--disable-popup-blocking',
  '--force-color-profile=srgb',
  // On Windows, an administrator's Chrome and some Edges would start themselves again, without our pipe.
  '--do-not-de-elevate',
  '--edge-skip-compat-layer-relaunch',
  // It crashes Chrome for Testing on Windows.
  '--disable-stack-profiler',
];

const HEADLESS_ARGS = [
  '--headless',
  '--mute-audio',
  '--window-size=1280,720',
  // Without a mouse attached, `(hover: hover)` and `(pointer: fine)` would be false.
  '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
];

export function chromeArgs(
  settings: Settings,
  env: Environment,
  profile: Profile,
  isRoot = process.getuid?.() === 0,
): string[] {
  return mergeFeatureLists([
    ...ARGS,
    `--disable-features=${DISABLED_FEATURES.join(',')}`,
    // One process fewer to start and to hold in memory.
    '--enable-features=NetworkServiceInProcess2',
    // Pages get `document.modelContext`.
    '--enable-features=WebMCP',
    `--user-data-dir=${profile.folder}`,
    ...(profile.usesKeychain ? [] : ['--password-store=basic', '--use-mock-keychain']),
    ...proxyArgs(settings),
    ...resolverArgs(settings, env),
    // Chrome before 149 loads extensions over the protocol only with this.
    ...(settings.extension?.length ? ['--enable-unsafe-extension-debugging'] : []),
    ...(settings.headed ? [] : HEADLESS_ARGS),
    ...(process.platform === 'linux' ? ['--disable-dev-shm-usage'] : []),
    // Chrome will not start as root with its sandbox on.
    ...(isRoot ? ['--no-sandbox'] : []),
    ...(settings.chromeArg ?? []),
  ]);
}

function proxyArgs({ proxy, proxyBypass = '' }: Settings): string[] {
  if (!proxy) return [];
  // Left to itself, Chrome goes around a proxy for localhost, and for WebRTC.
  const bypass = ['<-loopback>', ...proxyBypass.split(/[\s,;]+/).filter(Boolean)];
  return [
    `--proxy-server=${parseProxy(proxy).server}`,
    `--proxy-bypass-list=${bypass.join(';')}`,
    '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  ];
}

/** The protocol cannot stop a preconnect or a DNS prefetch, but this can. It would cut off a proxy too. */
function resolverArgs({ allowedDomains, proxy, chromeArg = [] }: Settings, env: Environment): string[] {
  if (allowedDomains === undefined || proxy || chromeArg.some((arg) => arg.startsWith('--proxy-'))) return [];
  if (Object.entries(env).some(([name, value]) => value && /^(https?|all|auto)_proxy$/i.test(name))) return [];
  return [`--host-resolver-rules=${Allowlist.parse(allowedDomains).resolverRules}`];
}

/** Chrome reads only the last of a repeated flag, so the user's lists join ours. */
function mergeFeatureLists(args: string[]): string[] {
  return ['--disable-features=', '--enable-features='].reduce((all, prefix) => {
    const lists = all.filter((arg) => arg.startsWith(prefix)).map((arg) => arg.slice(prefix.length));
    return [...all.filter((arg) => !arg.startsWith(prefix)), prefix + lists.join(',')];
  }, args);
}
