/** A session's allowlist and `--no-eval`, which stand through restarts, crashes and idle exits until `close`. */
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
/** Any other launch flag could bring a proxy, an extension or another browser, and with it a way round a guard. */
const HARMLESS = new Set(['headed', 'headless', 'keepNavigations', 'channel']);
const START_AFRESH = 'a session keeps its guards until it is closed';

export interface Guards {
  list?: Allowlist;
  noEval?: boolean;
}

interface SavedGuards extends Guards {
  /** Digests of the launch flags that were in force when the first guard was given. They may hold passwords. */
  launch: Record<string, string>;
}

const standing = new WeakMap<SessionHost, SavedGuards | undefined>();

/** The guards that bind this command. Those that it gives may only tighten the ones before. */
export function guardsInForce(host: SessionHost, paths: SessionPaths, settings: Settings): Guards {
  if (!standing.has(host)) standing.set(host, read(paths));
  const before = standing.get(host);
  const given = settings.allowedDomains === undefined ? undefined : Allowlist.parse(settings.allowedDomains);
  if (before) requireNoLooser(before, given, settings);
  const list = !given || (before?.list && given.covers(before.list)) ? before?.list : given;
  const noEval = before?.noEval || settings.noEval || undefined;
  if (list === before?.list && noEval === before?.noEval) return { list, noEval };

  const launch = before?.launch ?? digests({ ...settings, ...host.current?.settings });
  writeWhole(fileOf(paths), JSON.stringify({ version: 1, domains: list?.text, noEval, launch }), 0o600);
  standing.set(host, { list, noEval, launch });
  return { list, noEval };
}

export function forgetGuards(paths: SessionPaths): void {
  rmSync(fileOf(paths), { force: true });
}

export function forgetAllGuards({ runDir }: SessionPaths): void {
  const names = existsSync(runDir) ? readdirSync(runDir) : [];
  for (const name of names) if (name.endsWith(SUFFIX)) rmSync(`${runDir}/${name}`, { force: true });
}

function requireNoLooser({ list, launch }: SavedGuards, given: Allowlist | undefined, settings: Settings): void {
  if (given && list && !list.covers(given))
    throw new PagehandError('blocked-domain', `the allowed domains (${list.text}) cannot be widened`, START_AFRESH);
  const [name] = Object.entries(digests(settings)).find(([key, digest]) => launch[key] !== digest) ?? [];
  if (!name) return;
  const cause = `--${kebabCase(name)} cannot change under ${list ? 'an allowlist' : '--no-eval'}`;
  throw new PagehandError(list ? 'blocked-domain' : 'blocked-script', cause, START_AFRESH);
}

function digests(settings: Settings): Record<string, string> {
  const flags = Object.entries(launchSettings(settings)).filter(([name, value]) => value && !HARMLESS.has(name));
  return Object.fromEntries(flags.map(([name, value]) => [name, Bun.SHA256.hash(JSON.stringify(value), 'hex')]));
}

function read(paths: SessionPaths): SavedGuards | undefined {
  try {
    const text = readFileSync(fileOf(paths), 'utf8');
    const shape = z.object({
      version: z.literal(1),
      domains: z.string().optional(),
      noEval: z.boolean().optional(),
      launch: z.record(z.string(), z.string()),
    });
    const { domains, noEval, launch } = shape.parse(JSON.parse(text));
    return { list: domains === undefined ? undefined : Allowlist.parse(domains), noEval, launch };
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    const cause = `cannot read the session's guards in ${fileOf(paths)}: ${messageOf(error)}`;
    throw new PagehandError('read-failed', cause, 'pagehand close, then give --allowed-domains or --no-eval again');
  }
}

function fileOf({ record }: SessionPaths): string {
  return record + SUFFIX;
}
