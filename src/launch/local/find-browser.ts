import { existsSync, readFileSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { PagehandError } from '../../base/errors.ts';
import type { Settings } from '../../config/flags.ts';
import type { Environment } from '../../ipc/wire.ts';
import { KNOWN_BROWSERS, knownBrowser, programPaths, type KnownBrowser } from './known-browsers.ts';
import { isSnap, lacksItsSnap } from './snap.ts';

export const OTHER_BROWSER = 'name another browser with --executable-path, or run: pagehand install --browser';

export function browsersDir(home: string): string {
  return `${home}/browsers`;
}

/** Holds the path of the browser that was fetched last, below `browsersDir`. */
export function fetchedPointer(home: string): string {
  return `${browsersDir(home)}/current`;
}

/** The program that the settings name, or else the best one there is. */
export function chooseBrowser(
  { executablePath, channel, profile = '' }: Settings,
  env: Environment,
  home: string,
): string | undefined {
  if (executablePath) {
    const found = locate(executablePath, env);
    if (found) return found;
    throw new PagehandError('no-browser', `there is no program at ${executablePath}`, OTHER_BROWSER);
  }
  // On macOS each browser has a key of its own for cookies, and drops those that it cannot read.
  if (!channel && process.platform === 'darwin' && isAbsolute(profile))
    return systemBrowser(env) ?? fetchedBrowser(home);
  if (!channel) return fetchedBrowser(home) ?? systemBrowser(env);
  const browser = knownBrowser(channel);
  const found = installed(browser, env);
  if (found) return found;
  const cause = `${browser.name} is not installed; looked for ${programPaths(browser, env).join(', ')}`;
  throw new PagehandError('no-browser', cause, 'install it, or leave out --channel');
}

/** One that Pagehand fetched comes first: it was fetched because the system's was missing or would not do. */
export async function findBrowser(env: Environment, home: string): Promise<string | undefined> {
  return chooseBrowser({}, env, home);
}

/** A snap comes last, since it cannot read all of the user's files. */
export function systemBrowser(env: Environment): string | undefined {
  const found = (): IteratorObject<string> =>
    KNOWN_BROWSERS.values().flatMap((browser) => [installed(browser, env) ?? []].flat());
  return found().find((program) => !isSnap(program)) ?? found().find(Boolean);
}

/**
 * macOS takes any running copy of an app for the user's own, and sends it their links and their clicks on its icon.
 * So there we fetch a browser of our own, unless the user names a browser, or a profile that may be one's.
 */
export function shouldFetch(settings: Settings, env: Environment, home: string, platform = process.platform): boolean {
  const { executablePath, channel, profile = '' } = settings;
  if (executablePath || channel || fetchedBrowser(home)) return false;
  return (platform === 'darwin' && !isAbsolute(profile)) || !systemBrowser(env);
}

function installed(browser: KnownBrowser, env: Environment): string | undefined {
  return programPaths(browser, env)
    .map((path) => locate(path, env))
    .find((program) => program && !lacksItsSnap(program));
}

function fetchedBrowser(home: string): string | undefined {
  if (!existsSync(fetchedPointer(home))) return undefined;
  return [`${browsersDir(home)}/${readFileSync(fetchedPointer(home), 'utf8')}`].find(existsSync);
}

function locate(program: string, env: Environment): string | undefined {
  return Bun.which(program, { PATH: env.PATH ?? '' }) ?? undefined;
}
