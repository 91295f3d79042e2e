/** Where each browser keeps its program and its data, on each system. */
import { usageError } from '../../base/errors.ts';
import type { Environment } from '../../ipc/wire.ts';

export interface KnownBrowser {
  /** As `--channel` and `--browser` take it. */
  id: string;
  /** Also the name of its macOS app. */
  name: string;
  /** Program names on PATH, then whole paths. */
  linux: string[];
  windows: string;
  /** Its data folder, below each system's place for such folders. */
  data: { linux: string; darwin: string; win32: string };
  flatpak?: string;
}

function chrome(id: string, label: string, linux: string, windows = label): KnownBrowser {
  const suffix = linux && `-${linux}`;
  const folder = `Google\\Chrome${windows && ` ${windows}`}`;
  const spaced = label && ` ${label}`;
  return {
    id,
    name: `Google Chrome${spaced}`,
    linux: [`google-chrome${suffix}`, ...(linux ? [] : ['google-chrome-stable']), `/opt/google/chrome${suffix}/chrome`],
    windows: `${folder}\\Application\\chrome.exe`,
    data: { linux: `google-chrome${suffix}`, darwin: `Google/Chrome${spaced}`, win32: folder },
  };
}

function edge(label: string, windows = label): KnownBrowser {
  const suffix = label && `-${label.toLowerCase()}`;
  const folder = `Microsoft\\Edge${windows && ` ${windows}`}`;
  const name = `Microsoft Edge${label && ` ${label}`}`;
  return {
    id: `edge${suffix}`,
    name,
    linux: [`microsoft-edge${suffix}`, `/opt/microsoft/msedge${suffix}/msedge`],
    windows: `${folder}\\Application\\msedge.exe`,
    data: { linux: `microsoft-edge${suffix}`, darwin: name, win32: folder },
  };
}

/** In order of preference. */
export const KNOWN_BROWSERS: KnownBrowser[] = [
  { ...chrome('chrome', '', ''), flatpak: 'com.google.Chrome' },
  {
    id: 'chromium',
    name: 'Chromium',
    linux: ['chromium', 'chromium-browser'],
    windows: 'Chromium\\Application\\chrome.exe',
    data: { linux: 'chromium', darwin: 'Chromium', win32: 'Chromium' },
    flatpak: 'org.chromium.Chromium',
  },
  { ...edge(''), flatpak: 'com.microsoft.Edge' },
  {
    id: 'brave',
    name: 'Brave Browser',
    linux: ['brave-browser', 'brave-browser-stable'],
    windows: 'BraveSoftware\\Brave-Browser\\Application\\brave.exe',
    data: {
      linux: 'BraveSoftware/Brave-Browser',
      darwin: 'BraveSoftware/Brave-Browser',
      win32: 'BraveSoftware\\Brave-Browser',
    },
    flatpak: 'com.brave.Browser',
  },
  chrome('beta', 'Beta', 'beta'),
  chrome('dev', 'Dev', 'unstable'),
  chrome('canary', 'Canary', 'canary', 'SxS'),
  edge('Beta'),
  edge('Dev'),
  edge('Canary', 'SxS'),
];

/** By its id, by another tool's spelling (`stable`, `chrome-beta`, `msedge`) or by its name. */
export function knownBrowser(typed: string): KnownBrowser {
  const word = typed.trim().toLowerCase();
  const id = word
    .replace(/^chrome-/, '')
    .replace(/^msedge/, 'edge')
    .replace(/^stable$/, 'chrome');
  const known = KNOWN_BROWSERS.find((each) => each.id === id || each.name.toLowerCase() === word);
  if (known) return known;
  throw usageError(
    `"${typed}" is no browser or channel; there are stable, ${KNOWN_BROWSERS.slice(1)
      .map((each) => each.id)
      .join(', ')}`,
  );
}

/** Where its program may be. A bare name is to be looked up on PATH. */
export function programPaths(browser: KnownBrowser, env: Environment, platform = process.platform): string[] {
  const { name, linux, windows } = browser;
  if (platform === 'darwin')
    return ['', env.HOME].flatMap((root) =>
      root === undefined ? [] : `${root}/Applications/${name}.app/Contents/MacOS/${name}`,
    );
  if (platform !== 'win32') return linux;
  // Some MCP clients pass on only a few variables.
  const programs =
    windowsVariable(env, 'ProgramFiles') ?? `${windowsVariable(env, 'SystemDrive') ?? 'C:'}\\Program Files`;
  const roots = [
    programs,
    windowsVariable(env, 'ProgramFiles(x86)') ?? `${programs} (x86)`,
    windowsVariable(env, 'LOCALAPPDATA'),
  ];
  return roots.flatMap((root) => (root ? `${root}\\${windows}` : []));
}

/** Where it may keep its user's profiles. */
export function dataFolders({ data, flatpak }: KnownBrowser, env: Environment, platform = process.platform): string[] {
  if (platform === 'darwin') return [`${env.HOME}/Library/Application Support/${data.darwin}`];
  if (platform === 'win32') return [`${windowsVariable(env, 'LOCALAPPDATA')}\\${data.win32}\\User Data`];
  const own = data.linux.includes('chrom') && env.CHROME_CONFIG_HOME;
  return [
    `${own || env.XDG_CONFIG_HOME || `${env.HOME}/.config`}/${data.linux}`,
    ...(flatpak ? [`${env.HOME}/.var/app/${flatpak}/config/${data.linux}`] : []),
    ...(data.linux === 'chromium' ? [`${env.HOME}/snap/chromium/common/chromium`] : []),
  ];
}

/** Windows ignores the case of a variable's name, but a copy of the environment does not. */
function windowsVariable(env: Environment, name: string): string | undefined {
  return Object.entries(env).find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
}
