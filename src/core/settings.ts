import { resolve } from 'node:path';
import { parseDuration } from './duration.ts';
import { usageError } from './errors.ts';
import { camelCase, FLAG_SPECS, kebabCase, type FlagSpec, type Settings } from './flags.ts';
import type { Caller } from './wire.ts';

type Value = Settings[keyof Settings];

const BY_NAME = new Map<string, [string, FlagSpec]>(FLAG_SPECS.map((entry) => [entry[0], entry]));
const BY_SHORT = new Map(FLAG_SPECS.map((entry) => [`-${entry[1].short}`, entry]));
const VARIABLES = FLAG_SPECS.filter(([name]) => name !== 'help' && name !== 'version').map(
  ([name, spec]) => [name, spec, `PAGEHAND_${kebabCase(name).replaceAll('-', '_').toUpperCase()}`] as const,
);

/** Splits `--name=value` or `--name`; anything else is not a long flag. */
export function splitFlag(word: string): { name: string; inline?: string } | undefined {
  const [, name, inline] = /^--([a-z][\w-]*)(?:=(.*))?$/is.exec(word) ?? [];
  return name ? { name: camelCase(name), inline } : undefined;
}

/** Takes the global flags out of `argv` and lays them over the caller's variables. */
export function readSettings(argv: string[], caller: Caller): { settings: Settings; rest: string[] } {
  const flags: Record<string, Value> = {};
  const rest: string[] = [];
  const words = argv.values();
  for (const word of words) {
    if (word === '--') {
      rest.push(word, ...words);
      break;
    }
    const long = splitFlag(word);
    const [name, spec] = (long ? BY_NAME.get(long.name) : BY_SHORT.get(word)) ?? [];
    if (!name || !spec) {
      rest.push(word);
      continue;
    }
    const label = `--${kebabCase(name)}`;
    const text = long?.inline ?? (spec.kind === 'switch' ? 'true' : words.next().value);
    if (text === undefined) throw usageError(`${label} needs a value`, `${label} ${spec.value}`);
    const value = parseValue(spec, text, label, caller.cwd);
    flags[name] = Array.isArray(value) ? [...((flags[name] as string[] | undefined) ?? []), ...value] : value;
  }
  return { settings: { ...fromVariables(caller), ...flags }, rest };
}

function fromVariables({ env, cwd }: Caller): Settings {
  const settings: Record<string, Value> = {};
  for (const [name, spec, variable] of VARIABLES) {
    const text = env[variable];
    if (text) settings[name] = parseValue(spec, text, variable, cwd);
  }
  return settings;
}

export function parseSwitch(text: string, label: string): boolean {
  if (/^(true|1|on|yes)$/i.test(text)) return true;
  if (/^(false|0|off|no)$/i.test(text)) return false;
  throw usageError(`${label} is true or false, not "${text}"`);
}

function parseValue({ kind }: FlagSpec, text: string, label: string, cwd: string): Value {
  switch (kind) {
    case 'switch':
      return parseSwitch(text, label);
    case 'count':
      if (!/^\d{1,15}$/.test(text)) throw usageError(`${label} needs a whole number, not "${text}"`);
      return Number(text);
    case 'duration':
      return parseDuration(text);
    case 'seconds':
      return parseDuration(text, 's');
    case 'path':
      // A bare name is looked up on PATH.
      return /[/\\]/.test(text) ? resolve(cwd, text) : text;
    case 'list':
      return text.split(/\r?\n/).filter(Boolean);
    case 'paths':
      return text.split(/\r?\n/).flatMap((path) => (path ? resolve(cwd, path) : []));
    case 'text':
      if (!text) throw usageError(`${label} is empty`);
      return text;
  }
}

/** The settings that hold for a browser's life. */
export function launchSettings(settings: Settings): Settings {
  return Object.fromEntries(Object.entries(settings).filter(([name]) => BY_NAME.get(name)?.[1].launch));
}
