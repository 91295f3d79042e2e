/** The settings of one command: flags over variables over the project's file over the user's. */
import type { GivenFlag } from './argv.ts';
import { readConfigs } from './config.ts';
import { usageError } from '../base/errors.ts';
import { assign } from './flag-values.ts';
import { FLAG_SPECS, kebabCase, EXCLUSIVE_FLAGS, type FlagName, type Settings } from './flags.ts';
import { FOREIGN_VARIABLES, specOf, SPELLINGS, type Spelling } from './spellings.ts';
import type { Caller } from '../ipc/wire.ts';

const VARIABLES = [...SPELLINGS.keys()]
  .filter((word) => word !== 'help' && word !== 'version')
  .map((word): [string, string] => [variableOf(word), word]);

function variableOf(word: string): string {
  return `PAGEHAND_${kebabCase(word).replaceAll('-', '_').toUpperCase()}`;
}

/** The two layers of a command's settings. */
export interface Layers {
  flags: Settings;
  /** From variables and config files. */
  standing: Settings;
}

/** How a command takes the config files. One that reports on the session or ends it answers whatever their keys say. */
export type ConfigUse = 'strict' | 'lenient' | 'none';

/** Lays the flags over the caller's variables and config files. */
export function resolveSettings(
  flags: Settings,
  caller: Caller,
  use: ConfigUse = 'strict',
): { settings: Settings; layers: Layers } {
  const variables = [FOREIGN_VARIABLES, VARIABLES].map((table) => readVariables(table, caller));
  const standing = [...configsFor(use, flags, caller), ...variables].reduce(overlay, {});
  // `"all": true` asks for uncut output, and must not make `close` end every session.
  if (use === 'lenient') delete standing.all;
  return { settings: overlay(standing, flags), layers: { flags: overlay({}, flags), standing } };
}

function configsFor(use: ConfigUse, flags: Settings, caller: Caller): Settings[] {
  if (use === 'none') return [];
  try {
    return readConfigs(caller, use === 'lenient');
  } catch (error) {
    // A file that cannot be read at all may name a session, so these go on only when told which are meant.
    if (use === 'lenient' && (flags.all || flags.session)) return [];
    throw error;
  }
}

export function parseFlags(given: GivenFlag[], cwd: string): Settings {
  const flags: Settings = {};
  for (const { spelling, label, text } of given) {
    if (text === undefined) throw usageError(`${label} needs a value`, `${label} ${specOf(spelling).value}`);
    assign(flags, spelling, text, { label, base: cwd });
  }
  return flags;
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
  for (const alternatives of EXCLUSIVE_FLAGS)
    if (alternatives.some((name) => given[name])) for (const name of alternatives) delete kept[name];
  // Headers that were meant for one endpoint must not reach another.
  if (lower.cdp && lower.cdp !== (given.cdp ?? kept.cdp)) delete kept.cdpHeader;
  // No higher place can take this guard off.
  return { ...kept, ...given, ...(lower.noEval && { noEval: true }) };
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

/** The global flags that shape one command and no more. */
const COMMAND_FLAGS = new Set<string>([
  'json',
  'quiet',
  'brief',
  'debug',
  'timeout',
  'until',
  'wait',
  'in',
  'nth',
  'tab',
  'frame',
  'maxOutput',
  'page',
  'all',
  'reveal',
  'secretKey',
  'help',
  'version',
] satisfies FlagName[]);

/** A flag that chooses a program, a session or a guard. That is for the user, and not for an MCP client or a script. */
export function sessionFlagIn(flags: Settings): string | undefined {
  return Object.keys(flags).find((flag) => !COMMAND_FLAGS.has(flag));
}
