/** The settings of one command: flags over variables over the project's file over the user's. */
import { readConfigs } from './config.ts';
import { usageError } from './errors.ts';
import { assign, parseSwitch } from './flag-values.ts';
import { camelCase, FLAG_SPECS, kebabCase, RIVALS, type FlagName, type Settings } from './flags.ts';
import { FOREIGN_VARIABLES, negatedBy, specOf, SPELLINGS, type Spelling } from './spellings.ts';
import type { Caller } from './wire.ts';

export { parseSwitch };

const BY_SHORT = new Map<string, Spelling>(
  FLAG_SPECS.flatMap(([name, { short }]) => (short ? [[`-${short}`, { name }]] : [])),
);
const VARIABLES = [...SPELLINGS.keys()]
  .filter((word) => word !== 'help' && word !== 'version')
  .map((word): [string, string] => [variableOf(word), word]);
/** These answer whatever a config file's keys say. */
const ALWAYS_ANSWERING = new Set(['close', 'stop', 'status']);

function variableOf(word: string): string {
  return `PAGEHAND_${kebabCase(word).replaceAll('-', '_').toUpperCase()}`;
}

/** Splits `--name=value` or `--name`; anything else is not a long flag. */
export function splitFlag(word: string): { name: string; inline?: string } | undefined {
  const [, name, inline] = /^--([a-z][\w-]*)(?:=(.*))?$/is.exec(word) ?? [];
  return name ? { name: camelCase(name), inline } : undefined;
}

/** The two layers of a command's settings. */
export interface Layers {
  flags: Settings;
  /** From variables and config files. */
  standing: Settings;
}

export interface CommandLine {
  settings: Settings;
  layers: Layers;
  /** The words that are no global flags. */
  rest: string[];
}

/** Takes the global flags out of `argv` and lays them over the caller's variables and config files. */
export function readSettings(argv: string[], caller: Caller): CommandLine {
  const { flags, rest } = readFlags(argv, caller.cwd);
  const [command = ''] = rest;
  const configs = configsFor(command, flags, caller);
  const variables = [FOREIGN_VARIABLES, VARIABLES].map((table) => readVariables(table, caller));
  const standing = [...configs, ...variables].reduce(overlay, {});
  // A standing wish for whole output must not end every session.
  if (command === 'close' || command === 'stop') delete standing.all;
  return { settings: overlay(standing, flags), layers: { flags: overlay({}, flags), standing }, rest };
}

function configsFor(command: string, flags: Settings, caller: Caller): Settings[] {
  if (flags.help || flags.version || command === 'help') return [];
  const lenient = ALWAYS_ANSWERING.has(command);
  try {
    return readConfigs(caller, lenient);
  } catch (error) {
    // A file that cannot be read at all may name a session, so these go on only when told which are meant.
    if (lenient && (flags.all || flags.session)) return [];
    throw error;
  }
}

/** The global flags in `argv`, under any spelling, and the words that are left. */
export function readFlags(argv: string[], cwd: string): { flags: Settings; rest: string[] } {
  const flags: Settings = {};
  const rest: string[] = [];
  const words = argv.values();
  for (const word of words) {
    if (word === '--') {
      rest.push(word, ...words);
      break;
    }
    const long = splitFlag(word);
    const negated = long && long.inline === undefined ? negatedBy(long.name) : undefined;
    const spelling = negated ?? (long ? SPELLINGS.get(long.name) : BY_SHORT.get(word));
    if (!spelling) {
      rest.push(word);
      continue;
    }
    const { kind, value } = specOf(spelling);
    const label = word.split('=')[0] as string;
    const text = long?.inline ?? (kind === 'switch' ? String(!negated) : words.next().value);
    if (text === undefined) throw usageError(`${label} needs a value`, `${label} ${value}`);
    assign(flags, spelling, text, { label, base: cwd });
  }
  return { flags, rest };
}

function readVariables(table: [variable: string, spelling: string][], { env, cwd }: Caller): Settings {
  const settings: Settings = {};
  for (const [variable, word] of table) {
    const text = env[variable];
    // An empty variable is one that is not set, but an empty allowlist must never mean that all is allowed.
    if (text === undefined || (text === '' && word !== 'allowedDomains')) continue;
    const spelling = SPELLINGS.get(word) as Spelling;
    if (!spelling.name || !(spelling.name in settings))
      assign(settings, spelling, text, { label: variable, base: cwd });
  }
  return settings;
}

function overlay(lower: Settings, higher: Settings): Settings {
  const kept = { ...lower };
  const given = higher.headless === undefined ? higher : { headed: !higher.headless, ...higher };
  for (const rivals of RIVALS) if (rivals.some((name) => given[name])) for (const name of rivals) delete kept[name];
  // Headers that were meant for one endpoint must not reach another.
  if (lower.cdp && lower.cdp !== (given.cdp ?? kept.cdp)) delete kept.cdpHeader;
  return { ...kept, ...given };
}

/** The variables that would give a command these settings. */
export function variablesOf({ help: _help, version: _version, ...settings }: Settings): Record<string, string> {
  const variables: Record<string, string> = {};
  for (const [name, { kind }] of FLAG_SPECS) {
    const value = (settings as Settings)[name];
    if (value === undefined) continue;
    const unit = kind === 'duration' || kind === 'seconds' ? 'ms' : '';
    variables[variableOf(name)] = Array.isArray(value) ? value.join('\n') : `${value}${unit}`;
  }
  return variables;
}

/** The settings that hold for a browser's life. */
export function launchSettings(settings: Settings): Settings {
  return Object.fromEntries(Object.entries(settings).filter(([name]) => specOf({ name: name as FlagName }).launch));
}
