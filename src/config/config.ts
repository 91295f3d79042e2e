/** The user's and the project's config files. Each command reads them afresh, so this keeps clear of zod. */
import { CONFIG_FILE, findUpwards } from './project.ts';
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { Allowlist } from '../security/allowlist.ts';
import { hasCode, PagehandError } from '../base/errors.ts';
import { assign } from './flag-values.ts';
import { FLAGS, kebabCase, type FlagName, type FlagSpec, type Settings } from './flags.ts';
import { checkVersion, damaged, parseJson, readBounded } from '../store/json-file.ts';
import { homeDir } from '../ipc/paths.ts';
import { specOf, spellingOfKey, SPELLINGS } from './spellings.ts';
import { truncate } from '../base/text.ts';
import type { Caller } from '../ipc/wire.ts';

const FORMAT = { what: 'config', version: 1 };
const MAX_BYTES = 1e6;
/** Keys that are about the file and are no settings. */
const ABOUT = new Set(['version', '$schema']);

/** The user's settings, then the project's. A `lenient` reading leaves out each key that is at fault. */
export function readConfigs(caller: Caller, lenient: boolean): [user: Settings, project: Settings] {
  const userPath = `${homeDir(caller)}/config.json`;
  const user = readConfig(userPath, lenient, () => {});
  const projectPath = findUpwards(caller, [CONFIG_FILE]);
  if (!projectPath) return [user, {}];
  const project = readConfig(projectPath, lenient, (name, given) => {
    const limit = projectLimit(name, given, user);
    if (!limit) return;
    const next = `remove it there; if you trust it, give it as --${kebabCase(name)} or in ${userPath}`;
    throw new PagehandError(
      'config-refused',
      `${projectPath} sets ${name}, and a project's file may not ${limit}`,
      next,
    );
  });
  return [user, project];
}

/** What a project's file would do with this key, if it may not. */
function projectLimit(name: FlagName, given: Settings, user: Settings): string | undefined {
  const { trusted, launch }: FlagSpec = FLAGS[name];
  const { allowedDomains: wanted } = given;
  if (trusted && given[name] !== false)
    return launch ? 'choose the browser or what it is started with' : 'loosen a guard';
  if (given.contentBoundaries === false && user.contentBoundaries) return 'loosen a guard';
  if (given.isolated === false && user.isolated) return 'loosen a guard';
  if (wanted && user.allowedDomains && !Allowlist.parse(user.allowedDomains).covers(Allowlist.parse(wanted)))
    return "allow a host that the user's list does not";
  return undefined;
}

function readConfig(path: string, lenient: boolean, vet: (name: FlagName, given: Settings) => void): Settings {
  const settings: Settings = {};
  for (const [key, value] of entriesOf(path)) {
    try {
      const given = readKey(key, value, path);
      for (const name of Object.keys(given)) vet(name as FlagName, given);
      Object.assign(settings, given);
    } catch (error) {
      if (!lenient) throw hasCode(error, 'usage') ? damaged(path, FORMAT.what, error.message) : error;
    }
  }
  return settings;
}

function entriesOf(path: string): [string, unknown][] {
  if (!isFile(path)) return [];
  const text = readBounded(path, FORMAT.what, MAX_BYTES);
  const config = text.trim() ? parseJson(text, path, FORMAT.what) : {};
  if (typeof config !== 'object' || config === null || Array.isArray(config))
    throw damaged(path, FORMAT.what, 'expected an object of settings');
  checkVersion(config, path, FORMAT);
  return Object.entries(config).filter(([key, value]) => !ABOUT.has(key) && value !== null);
}

function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch (error) {
    // A home folder that cannot be used is for the command that needs it to report.
    if (hasCode(error, 'ENOTDIR', 'EACCES')) return false;
    throw error;
  }
}

function readKey(key: string, value: unknown, path: string): Settings {
  const spelling = spellingOfKey(key);
  if (!spelling || spelling.name === 'help' || spelling.name === 'version') throw unknownKey(key, path);
  const { kind } = specOf(spelling);
  const isHostList = spelling.name === 'allowedDomains' || spelling.name === 'proxyBypass';
  const takesList = isHostList || kind === 'list' || kind === 'paths';
  const items: unknown[] = takesList && Array.isArray(value) ? value : [value];
  if (items.some((item) => typeof item === 'object'))
    throw damaged(path, FORMAT.what, `${key}: expected ${takesList ? 'text or a list of texts' : 'a single value'}`);

  const settings: Settings = {};
  for (const text of isHostList ? [items.join(',')] : items.map(String)) {
    // No shell has been here to do it.
    const expanded = kind.startsWith('path') ? text.replace(/^~(?=[/\\]|$)/, () => homedir()) : text;
    assign(settings, spelling, expanded, { label: key, base: dirname(path) });
  }
  return settings;
}

function unknownKey(key: string, path: string): PagehandError {
  const { suggest } = require('../base/suggest.ts') as typeof import('../base/suggest.ts');
  const [near] = suggest(key, SPELLINGS.keys());
  const hint = near && near !== key ? `; did you mean ${near}?` : '';
  return damaged(path, FORMAT.what, `${JSON.stringify(truncate(key, 40))} is not a setting${hint}`);
}
