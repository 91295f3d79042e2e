/** The commands that take over the terminal and run others. They are read without the catalog, which is slow to load. */
import type { Settings } from '../core/flags.ts';
import { parseSwitch, readFlags, readSettings, splitFlag, type CommandLine } from '../core/settings.ts';
import type { Caller } from '../core/wire.ts';

/** Each one's own flags, with their summaries. */
export const WAY_SWITCHES = {
  batch: { keepGoing: 'Run the remaining steps after a failure' },
  interactive: {},
  run: { fromStdin: 'Read a shell script from standard input' },
  mcp: { slim: 'Offer only the run tool' },
} as const;

export type WayName = keyof typeof WAY_SWITCHES;

export interface Way<Name extends WayName = WayName> {
  name: Name;
  switches: Partial<Record<keyof (typeof WAY_SWITCHES)[Name], boolean>>;
  words: string[];
  settings: Settings;
}

/** The global flags and the remaining words, with a way that was given as a flag spelled as its command. */
export function readCommandLine(argv: string[], caller: Caller): CommandLine {
  const { rest, ...read } = readSettings(endFlagsAtScript(argv, caller), caller);
  if (rest.length === 1 && /^--(interactive|pipe)$/.test(rest[0] as string)) return { ...read, rest: ['interactive'] };
  return { ...read, rest: rest[0] === '--from-stdin' ? ['run', ...rest] : rest };
}

/** Whatever follows the script of `run` is the script's. */
function endFlagsAtScript(argv: string[], caller: Caller): string[] {
  if (!argv.includes('run')) return argv;
  for (let length = 1; length < argv.length; length++) {
    const head = argv.slice(0, length);
    const [name = 'run', script] = wordsOf(head, caller);
    if (name !== 'run' || script?.startsWith('-')) break;
    if (script) return argv[length] === '--' ? argv : [...head, '--', ...argv.slice(length)];
  }
  return argv;
}

/** None while the last flag still lacks its value. */
function wordsOf(argv: string[], caller: Caller): string[] {
  try {
    return readFlags(argv, caller.cwd).rest;
  } catch {
    return [];
  }
}

/** Nothing for another command, or for a line with a fault, which the catalog's parser will name. */
export function readWay(argv: string[], caller: Caller): Way | undefined {
  try {
    const { settings, rest } = readCommandLine(argv, caller);
    const end = rest.includes('--') ? rest.indexOf('--') : rest.length;
    const [name = '', ...words] = [...rest.slice(0, end).filter((word) => !isFlag(word)), ...rest.slice(end + 1)];
    if (!Object.hasOwn(WAY_SWITCHES, name) || settings.help || settings.version) return undefined;
    if (words.length > 0 && (name === 'mcp' || name === 'interactive')) return undefined;
    const switches: Record<string, boolean> = {};
    for (const word of rest.slice(0, end).filter(isFlag)) {
      const flag = splitFlag(word);
      if (!flag || !Object.hasOwn(WAY_SWITCHES[name as WayName], flag.name)) return undefined;
      switches[flag.name] = parseSwitch(flag.inline ?? 'true', word);
    }
    return { name: name as WayName, switches, words, settings };
  } catch {
    return undefined;
  }
}

/** `-300` is a number, and `-q click e3` is a step of a batch. */
export function isFlag(word: string): boolean {
  return /^(--[a-z][\w-]*(=.*)?|-[a-z]+\d*)$/is.test(word);
}
