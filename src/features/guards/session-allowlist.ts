/** A session's allowlist, which stands through restarts, crashes and idle exits until `close`. */
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { z } from 'zod';
import { Allowlist } from '../../security/allowlist.ts';
import { hasCode, messageOf, PagehandError } from '../../base/errors.ts';
import { writeWhole } from '../../store/files.ts';
import { kebabCase, type Settings } from '../../config/flags.ts';
import type { SessionPaths } from '../../ipc/paths.ts';
import { launchSettings } from '../../config/settings.ts';
import type { SessionHost } from '../../session/host.ts';

const SUFFIX = '.allowlist';
/** Any other launch flag could bring a proxy, an extension or another browser, and with it a way round the list. */
const HARMLESS = new Set(['headed', 'headless', 'keepNavigations', 'channel']);
const START_AFRESH = 'a session keeps its allowlist until it is closed';

interface SavedAllowlist {
  list: Allowlist;
  /** Digests of the launch flags that were in force when the list was first given. They may hold passwords. */
  launch: Record<string, string>;
}

const standing = new WeakMap<SessionHost, SavedAllowlist | undefined>();

/** The list that binds this command. One that it gives may only narrow the one before. */
export function listInForce(host: SessionHost, paths: SessionPaths, settings: Settings): Allowlist | undefined {
  if (!standing.has(host)) standing.set(host, read(paths));
  const before = standing.get(host);
  const given = settings.allowedDomains === undefined ? undefined : Allowlist.parse(settings.allowedDomains);
  if (before) requireNoWider(before, given, settings);
  if (!given || (before && given.covers(before.list))) return before?.list;

  const launch = before?.launch ?? digests({ ...settings, ...host.current?.settings });
  writeWhole(fileOf(paths), JSON.stringify({ version: 1, domains: given.text, launch }), 0o600);
  standing.set(host, { list: given, launch });
  return given;
}

export function forgetList(paths: SessionPaths): void {
  rmSync(fileOf(paths), { force: true });
}

export function forgetAllLists({ runDir }: SessionPaths): void {
  const names = existsSync(runDir) ? readdirSync(runDir) : [];
  for (const name of names) if (name.endsWith(SUFFIX)) rmSync(`${runDir}/${name}`, { force: true });
}

function requireNoWider({ list, launch }: SavedAllowlist, given: Allowlist | undefined, settings: Settings): void {
  if (given && !list.covers(given))
    throw new PagehandError('blocked-domain', `the allowed domains (${list.text}) cannot be widened`, START_AFRESH);
  const [name] = Object.entries(digests(settings)).find(([key, digest]) => launch[key] !== digest) ?? [];
  if (name)
    throw new PagehandError('blocked-domain', `--${kebabCase(name)} cannot change under an allowlist`, START_AFRESH);
}

function digests(settings: Settings): Record<string, string> {
  const flags = Object.entries(launchSettings(settings)).filter(([name, value]) => value && !HARMLESS.has(name));
  return Object.fromEntries(flags.map(([name, value]) => [name, Bun.SHA256.hash(JSON.stringify(value), 'hex')]));
}

function read(paths: SessionPaths): SavedAllowlist | undefined {
  try {
    const text = readFileSync(fileOf(paths), 'utf8');
    const shape = z.object({ version: z.literal(1), domains: z.string(), launch: z.record(z.string(), z.string()) });
    const { domains, launch } = shape.parse(JSON.parse(text));
    return { list: Allowlist.parse(domains), launch };
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    const cause = `cannot read the session's allowlist in ${fileOf(paths)}: ${messageOf(error)}`;
    throw new PagehandError('read-failed', cause, 'pagehand close, then give --allowed-domains again');
  }
}

function fileOf({ record }: SessionPaths): string {
  return record + SUFFIX;
}
