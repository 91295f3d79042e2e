/** Copies a local profile's cookies into a cloud profile. The local one is only read. */
import { Database } from 'bun:sqlite';
import { cpSync, existsSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { Browser } from '../../browser/tabs/browser.ts';
import { pageScripts } from '../../browser/frames/page-scripts.ts';
import { hasCode, messageOf, PagehandError } from '../../base/errors.ts';
import { privateDir } from '../../store/files.ts';
import { inDomain, readCookies, writeCookies, type Cookie } from '../auth/cookies/cookies.ts';
import type { Cloud } from '../../launch/cloud/cloud.ts';
import { rent } from '../../launch/cloud/rent.ts';
import type { Endpoint, LaunchRequest } from '../../launch/endpoint.ts';
import { chooseBrowser } from '../../launch/local/find-browser.ts';
import { profileText, type LocalProfile } from '../../launch/local/local-profiles.ts';
import { browserFolder, spawnBrowser } from '../../launch/local/local.ts';
import { sweep } from '../../launch/local/sweep.ts';

const STORES = ['Network/Cookies', 'Cookies'];
/** Chrome counts microseconds from 1601. */
const CHROME_EPOCH = 11_644_473_600_000;
const INSTEAD = 'attach to the browser with --auto-connect and run state save; then state load on the provider';

export interface Synced {
  provider: string;
  profile: string;
  cookies: number;
  domains: string[];
  /** In the local profile, and not to be decrypted outside it. */
  unreadable: number;
  refused: number;
}

export interface SyncJob {
  local: LocalProfile;
  cloud: Cloud;
  /** The cloud profile's id or name. By default one of the local profile's name, made if need be. */
  into?: string;
  /** All, if empty. */
  domains: string[];
}

export async function syncProfile({ local, cloud, into, domains }: SyncJob, request: LaunchRequest): Promise<Synced> {
  const wanted = (cookie: Pick<Cookie, 'domain'>): boolean =>
    domains.length === 0 || domains.some((domain) => inDomain(cookie as Cookie, domain));
  const read = await readLocalCookies(local, request);
  const cookies = read.cookies.filter(wanted);
  const unreadable = Math.max(0, read.stored.filter(wanted).length - cookies.length);
  if (cookies.length === 0) {
    const where = `${profileText(local)}${domains.length > 0 ? ` for ${domains.join(', ')}` : ''}`;
    throw unreadable > 0
      ? new PagehandError(
          'cookies-unreadable',
          `none of the ${unreadable} cookies of ${where} could be decrypted`,
          INSTEAD,
        )
      : new PagehandError(
          'no-cookies',
          `there are no cookies in ${where}`,
          'sign in there first; Chrome saves cookies within a minute',
        );
  }

  const profile = into === undefined ? await cloud.profileNamed(local.name) : await cloud.profileId(into);
  const endpoint = await rent(cloud, { profile }, request);
  const { set, refused } = await withBrowser(endpoint, (browser) =>
    writeCookies(browser, undefined, cookies, request.task),
  );
  if (set.length === 0)
    throw new PagehandError('cookies-refused', `the browser on ${cloud.name} took none of the cookies`);
  return {
    provider: cloud.name,
    profile: endpoint.lease.profile ?? profile,
    cookies: set.length,
    domains: [...new Set(set.map(({ domain }) => domain.replace(/^\./, '')))].toSorted(),
    unreadable,
    refused: refused.length,
  };
}

/** Only the browser that wrote the cookies can decrypt them, so it is started on a copy of their file. */
async function readLocalCookies(local: LocalProfile, request: LaunchRequest) {
  const { env, paths, task } = request;
  const { executablePath, chromeArg = [] } = request.settings;
  const executable = chooseBrowser({ executablePath, channel: local.browser }, env, paths.home) as string;
  const scratch = mkdtempSync(`${privateDir(paths.runDir)}/sync-`);
  const copy = {
    ...request,
    settings: { chromeArg: [...chromeArg, `--profile-directory=${local.folder}`] },
    paths: { ...paths, scratch },
  };
  try {
    const folder = `${browserFolder(executable, copy)}/profile`;
    const store = copyCookies(local, folder);
    if (!store) return { stored: [], cookies: [] };
    const stored = storedCookies(store);
    task.waitingFor = `${executable} to read the cookies; it may be asking for the keychain`;
    const endpoint = spawnBrowser(executable, { folder, usesKeychain: true }, copy);
    return { stored, cookies: await withBrowser(endpoint, (browser) => readCookies(browser, undefined, task)) };
  } finally {
    sweep(copy.paths);
  }
}

/** Returns the path of the copy, if there was anything to copy. */
function copyCookies({ dataFolder, folder }: LocalProfile, into: string): string | undefined {
  const store = STORES.find((each) => existsSync(join(dataFolder, folder, each)));
  if (!store) return undefined;
  try {
    cpSync(join(dataFolder, 'Local State'), join(into, 'Local State'));
    for (const file of [store, `${store}-journal`, `${store}-wal`])
      if (existsSync(join(dataFolder, folder, file))) cpSync(join(dataFolder, folder, file), join(into, folder, file));
  } catch (error) {
    throw new PagehandError(
      'read-failed',
      `cannot copy the cookies: ${messageOf(error)}`,
      'quit the browser, then try again',
    );
  }
  return join(into, folder, store);
}

/** The cookies that last, counted before Chrome sees the file: it drops those that it cannot decrypt, without a word. */
function storedCookies(file: string): { domain: string }[] {
  using database = new Database(file);
  const query = 'SELECT host_key AS domain FROM cookies WHERE is_persistent AND expires_utc / 1000 > ?';
  return database.query<{ domain: string }, [number]>(query).all(Date.now() + CHROME_EPOCH);
}

async function withBrowser<T>(endpoint: Endpoint, work: (browser: Browser) => Promise<T>): Promise<T> {
  try {
    return await work(new Browser(endpoint, await pageScripts()));
  } catch (error) {
    throw hasCode(error, 'browser-gone') ? await endpoint.explainFailure() : error;
  } finally {
    await endpoint.release();
  }
}
