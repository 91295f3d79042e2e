/** The profiles of the browsers that the user has on this machine. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, messageOf, PagehandError, usageError } from '../../base/errors.ts';
import type { Environment } from '../../ipc/wire.ts';
import { dataFolders, KNOWN_BROWSERS, knownBrowser } from './known-browsers.ts';

export interface LocalProfile {
  /** As `--browser` takes it. */
  browser: string;
  /** What the user calls it. */
  name: string;
  /** Its folder's name, such as `Default`. */
  folder: string;
  dataFolder: string;
}

interface LocalState {
  profile?: { info_cache?: Record<string, { name?: string }> };
}

/** `note` is told of each browser whose list cannot be read. */
export function localProfiles(
  env: Environment,
  only: string | undefined,
  note: (text: string) => void,
): LocalProfile[] {
  return (only ? [knownBrowser(only)] : KNOWN_BROWSERS).flatMap((browser) =>
    dataFolders(browser, env).flatMap((dataFolder) => {
      const file = join(dataFolder, 'Local State');
      try {
        const { profile } = JSON.parse(new TextDecoder().decode(readFileSync(file))) as LocalState;
        const listed = Object.entries(profile?.info_cache ?? {});
        return listed.map(([folder, { name = folder }]) => ({ browser: browser.id, name, folder, dataFolder }));
      } catch (error) {
        if (!hasCode(error, 'ENOENT', 'ENOTDIR')) note(`cannot read ${file}: ${messageOf(error)}`);
        return [];
      }
    }),
  );
}

/** By name or by folder, in any case. */
export function pickProfile(profiles: LocalProfile[], wanted: string): LocalProfile {
  const matching = profiles.filter(({ name, folder }) =>
    [name, folder].some((each) => each.toLowerCase() === wanted.toLowerCase()),
  );
  if (matching.length > 1)
    throw usageError(
      `several profiles match "${wanted}": ${matching.map(profileText).join('; ')}`,
      'choose one with --browser, or by its folder',
    );
  if (matching[0]) return matching[0];
  throw new PagehandError(
    'no-profile',
    `no browser on this machine has a profile "${wanted}"`,
    'pagehand local-profiles',
  );
}

export function profileText({ browser, name, folder }: LocalProfile): string {
  return `${browser} ${JSON.stringify(name)} (${folder})`;
}
