/** A session's launch flags hold until `close`: through a restart, a crash, an idle end and the death of its daemon. */
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { PagehandError } from '../base/errors.ts';
import { writeWhole } from '../store/files.ts';
import { kebabCase, EXCLUSIVE_FLAGS, type FlagName, type Settings } from '../config/flags.ts';
import type { SessionPaths } from '../ipc/paths.ts';
import { flagsFile } from '../ipc/session-record.ts';
import { launchSettings, type Layers } from '../config/settings.ts';
import { isGiven, sourceOf } from '../launch/launch.ts';

const VERSION = 1;
/** What belongs to one way of getting a browser, and means nothing or something else to another. */
const OF_THE_SOURCE: FlagName[] = ['port', 'cdp', 'autoConnect', 'provider', 'cdpHeader', 'profile'];
const OF_A_LOCAL_BROWSER: FlagName[] = ['proxy', 'proxyBypass', 'extension'];

export interface KeptFlags {
  flags: Settings;
  /** Those that hold a secret, and so were not written down. */
  withheld: FlagName[];
  /** What variables and config files asked for and a flag overrode. Digests, since a value may hold a secret. */
  overridden?: Record<string, string>;
}

export function flagsToKeep(settings: Settings, standing: Settings = {}): KeptFlags {
  const all = Object.entries(launchSettings(settings));
  const overridden = Object.entries(standing)
    .filter(([name]) => name in launchSettings(standing) || EXCLUSIVE_FLAGS.flat().includes(name as FlagName))
    .filter(([name, value]) => !Bun.deepEquals(value, settings[name as FlagName]))
    .map(([name, value]) => [name, digestOf(value)] as const);
  const flags = Object.fromEntries(all.filter(([, value]) => isGiven(value)));
  return { flags, withheld: [], ...(overridden.length > 0 && { overridden: Object.fromEntries(overridden) }) };
}

/** The flags that decide where a session's traffic and cookies go. Any other may be why a browser does not start. */
export function bindingFlags(settings: Settings): Settings {
  const names: string[] = [...OF_THE_SOURCE, 'proxy', 'proxyBypass'];
  return Object.fromEntries(Object.entries(settings).filter(([name]) => names.includes(name)));
}

/** A variable or config key that a flag overrode at launch counts as left out, for as long as it stays the same. */
export function withoutOverridden(settings: Settings, { flags }: Layers, { overridden }: KeptFlags): Settings {
  if (!overridden) return settings;
  const counts = ([name, value]: [string, unknown]): boolean =>
    name in flags || !(name in overridden) || overridden[name] !== digestOf(value);
  return Object.fromEntries(Object.entries(settings).filter(counts));
}

function digestOf(value: unknown): string {
  return Bun.SHA256.hash(JSON.stringify(value), 'base64');
}

export function saveFlags(paths: SessionPaths, { flags, overridden }: KeptFlags): void {
  if (Object.keys(flags).length === 0 && !overridden) return rmSync(flagsFile(paths), { force: true });
  const secret = {
    proxy: flags.proxy?.includes('@'),
    cdp: /[@?]/.test(flags.cdp ?? ''),
    cdpHeader: flags.cdpHeader,
  };
  const withheld = Object.entries(secret).flatMap(([name, is]) => (is ? (name as FlagName) : []));
  // A withheld flag keeps its place, so that it still tells what kind of session this is.
  const shown = { ...flags, ...Object.fromEntries(withheld.map((name) => [name, true])) };
  writeWhole(flagsFile(paths), JSON.stringify({ version: VERSION, flags: shown, withheld, overridden }), 0o600);
}

export function loadFlags(paths: SessionPaths): KeptFlags {
  const file = flagsFile(paths);
  if (!existsSync(file)) return { flags: {}, withheld: [] };
  try {
    const { version, ...kept } = JSON.parse(readFileSync(file, 'utf8')) as KeptFlags & { version: number };
    if (version === VERSION) return kept;
  } catch {
    // Told below, as for another version.
  }
  throw new PagehandError('read-failed', `cannot read the session's launch flags in ${file}`, 'pagehand close');
}

/** The kept flags that `given` neither repeats nor overrules. */
export function inherit({ flags, withheld }: KeptFlags, given: Settings): Settings {
  const overruled = EXCLUSIVE_FLAGS.filter((alternatives) => alternatives.some((name) => given[name])).flat();
  const source = sourceOf(given);
  const sameSource =
    source && source === sourceOf(flags) && (given[source] === flags[source] || withheld.includes(source));
  if (given.isolated || (source && !sameSource)) overruled.push(...OF_THE_SOURCE);
  if (source) overruled.push(...OF_A_LOCAL_BROWSER);
  const inherited = Object.entries(flags).filter(([name]) => !(name in given) && !overruled.includes(name as FlagName));
  const missing = inherited.find(([name]) => withheld.includes(name as FlagName))?.[0];
  if (missing === undefined) return Object.fromEntries(inherited);
  const cause = `the session ran with a --${kebabCase(missing)} that held a secret, which was not kept when its daemon ended`;
  throw new PagehandError('session-lost', cause, 'give that flag again, or pagehand close to start without it');
}

/** A flag that is left out changes nothing. One that differs from the running browser's is refused. */
export function refuseConflict(running: Settings, given: Settings): void {
  const wanted = { ...launchSettings(given), ...(given.isolated && { profile: '' }) };
  for (const [name, value] of Object.entries(wanted)) {
    const current = running[name as FlagName];
    if (isGiven(value) ? Bun.deepEquals(value, current) : !isGiven(current)) continue;
    const how = !isGiven(current) ? 'without' : isGiven(value) ? 'with another' : 'with';
    const cause = `the browser is running ${how} --${kebabCase(name)}`;
    throw new PagehandError('launch-conflict', cause, 'pagehand restart with the new flags, or use another --session');
  }
}
