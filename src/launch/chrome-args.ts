import type { Settings } from '../core/flags.ts';

const DISABLED_FEATURES = [
  // The browser's own web UI costs a renderer and much of the start-up.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'InitialWebUI',
  'WebUIReloadButton',
  'PreloadTopChromeWebUI',
  'SpareRendererForSitePerProcess',
  // These call home or put up UI.
  'Translate',
  'OptimizationHints',
  'MediaRouter',
  'AutofillServerCommunication',
  'NetworkTimeServiceQuerying',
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
  '--password-store=basic',
  '--use-mock-keychain',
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
];

const HEADLESS_ARGS = [
  '--headless',
  '--mute-audio',
  '--window-size=1280,720',
  // Without a mouse attached, `(hover: hover)` and `(pointer: fine)` would be false.
  '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
];

export function chromeArgs(settings: Settings, profileDir: string): string[] {
  return mergeFeatureLists([
    ...ARGS,
    `--disable-features=${DISABLED_FEATURES.join(',')}`,
    // One process fewer to start and to hold in memory.
    '--enable-features=NetworkServiceInProcess2',
    `--user-data-dir=${profileDir}`,
    ...(settings.headed ? [] : HEADLESS_ARGS),
    ...(process.platform === 'linux' ? ['--disable-dev-shm-usage'] : []),
    // Chrome will not start as root with its sandbox on.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...(settings.chromeArg ?? []),
  ]);
}

/** Chrome reads only the last of a repeated flag, so the user's lists join ours. */
function mergeFeatureLists(args: string[]): string[] {
  return ['--disable-features=', '--enable-features='].reduce((all, prefix) => {
    const lists = all.filter((arg) => arg.startsWith(prefix)).map((arg) => arg.slice(prefix.length));
    return [...all.filter((arg) => !arg.startsWith(prefix)), prefix + lists.join(',')];
  }, args);
}
