import { existsSync } from 'node:fs';
import type { Environment } from '../core/wire.ts';

const ON_PATH = [
  'google-chrome',
  'google-chrome-stable',
  'chromium',
  'chromium-browser',
  'microsoft-edge',
  'brave-browser',
];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge', 'Brave Browser'];
const WINDOWS_PROGRAMS = [
  'Google\\Chrome\\Application\\chrome.exe',
  'Chromium\\Application\\chrome.exe',
  'Microsoft\\Edge\\Application\\msedge.exe',
  'BraveSoftware\\Brave-Browser\\Application\\brave.exe',
];

export function browsersDir(home: string): string {
  return `${home}/browsers`;
}

/** A browser of the system's, else the newest one that Pagehand fetched. */
export async function findBrowser(env: Environment, home: string): Promise<string | undefined> {
  return (
    systemBrowser(env) ??
    (existsSync(browsersDir(home)) ? (await import('./download.ts')).newestDownload(home) : undefined)
  );
}

export function systemBrowser(env: Environment): string | undefined {
  if (process.platform === 'darwin') {
    const folders = ['/Applications', `${env.HOME}/Applications`];
    return MAC_APPS.flatMap((app) => folders.map((dir) => `${dir}/${app}.app/Contents/MacOS/${app}`)).find(existsSync);
  }
  if (process.platform === 'win32') {
    const folders = [env.ProgramFiles, env['ProgramFiles(x86)'], env.LOCALAPPDATA].filter(Boolean);
    return WINDOWS_PROGRAMS.flatMap((program) => folders.map((dir) => `${dir}\\${program}`)).find(existsSync);
  }
  for (const name of ON_PATH) {
    const path = Bun.which(name, { PATH: env.PATH ?? '' });
    if (path) return path;
  }
  return ['/opt/google/chrome/chrome'].find(existsSync);
}
