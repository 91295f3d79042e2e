/** A profile that lasts. */
import { existsSync, mkdirSync, readdirSync, readlinkSync, realpathSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { isAbsolute } from 'node:path';
import { ignore, messageOf, PagehandError } from '../../base/errors.ts';
import { privateDir } from '../../store/files.ts';
import { isAlive } from '../../ipc/session-record.ts';
import { checkName } from '../../store/stored-names.ts';
import type { Profile } from './chrome-args.ts';
import { Claims } from '../claims.ts';
import type { LaunchRequest } from '../endpoint.ts';

/** Marks a folder that we filled first, whose cookies need no key from the system's keychain. */
const OURS = '.pagehand-profile';
const SIGNS = [OURS, 'Local State', 'Default', 'SingletonLock'];
const LEAVE_TIMEOUT_MS = 5000;
const POLL_INTERVAL_MS = 25;

/** Takes the profile of this name or folder for the session, making it if need be. */
export async function holdProfile(
  nameOrFolder: string,
  { paths, task }: LaunchRequest,
  home = paths.home,
): Promise<Profile & { letGo(): void }> {
  const folder = isAbsolute(nameOrFolder) ? usersFolder(nameOrFolder) : namedFolder(nameOrFolder, home);
  const claims = new Claims(paths);
  const session = claims.take(folder);
  const instead = 'or use another --profile';
  if (session !== undefined) {
    const cause = `the profile ${nameOrFolder} is in use by the session ${session}`;
    throw new PagehandError('profile-in-use', cause, `pagehand close --session ${session}, ${instead}`);
  }
  // The browser of a daemon that was killed takes a moment to save and go.
  const deadline = performance.now() + (existsSync(`${folder}/${OURS}`) ? LEAVE_TIMEOUT_MS : 0);
  while (browserHolding(folder) && performance.now() < deadline && !task.signal.aborted)
    await task.sleep(POLL_INTERVAL_MS).catch(ignore);
  const pid = browserHolding(folder);
  if (pid !== undefined) {
    claims.dropAll();
    const cause = `the profile ${nameOrFolder} is in use by a browser with pid ${pid}`;
    throw new PagehandError('profile-in-use', cause, `quit that browser, attach to it with --auto-connect, ${instead}`);
  }
  if (readdirSync(folder).length === 0) writeFileSync(`${folder}/${OURS}`, '');
  return { folder, usesKeychain: !existsSync(`${folder}/${OURS}`), letGo: () => claims.dropAll() };
}

function namedFolder(name: string, home: string): string {
  checkName(name, 'profile');
  return realpathSync(privateDir(`${privateDir(`${home}/profiles`)}/${name}`));
}

function usersFolder(path: string): string {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    // Chrome would strew its files among the user's own.
    const names = readdirSync(path);
    if (!names.some((name) => SIGNS.includes(name)) && names.some((name) => !name.startsWith('.')))
      throw new Error(
        names.includes('Preferences') ? "it is one profile of a browser's data folder" : 'it holds other files',
      );
    return realpathSync(path);
  } catch (error) {
    throw new PagehandError(
      'no-profile',
      `cannot use ${path} as a profile: ${messageOf(error)}`,
      "name a new folder, or a browser's whole data folder",
    );
  }
}

/** On Linux and macOS, Chrome's lock is a link to `host-pid`. */
function browserHolding(folder: string): number | undefined {
  try {
    const [, host, pid] = /^(.*)-(\d+)$/.exec(readlinkSync(`${folder}/SingletonLock`)) ?? [];
    // Its socket goes with a reboot, after which the pid may be another program's.
    const held = host === hostname() && isAlive(Number(pid)) && existsSync(`${folder}/SingletonSocket`);
    return held ? Number(pid) : undefined;
  } catch {
    return undefined;
  }
}
