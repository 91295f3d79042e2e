// The one tokenizer of a command line. A client may load it, so it imports only the table of flags.
import { camelCase, FLAG_SPECS, type FlagName } from './flags.ts';
import { negatedBy, specOf, type Spelling, SPELLINGS } from './spellings.ts';

/** A global flag, under any of its spellings. */
export interface GivenFlag {
  spelling: Spelling;
  /** As it was typed. */
  label: string;
  /** Absent when the line ends before the flag's value. */
  text?: string;
}

export interface Tokens {
  flags: GivenFlag[];
  /** The other words, each with its place in the line. */
  rest: { word: string; index: number }[];
}

const BY_SHORT = new Map<string, Spelling>(
  FLAG_SPECS.flatMap(([name, { short }]) => (short ? [[`-${short}`, { name }]] : [])),
);

/** Splits `--name=value` or `--name`; anything else is not a long flag. */
export function splitFlag(word: string): { name: string; inline?: string } | undefined {
  const [, name, inline] = /^--([a-z][\w-]*)(?:=(.*))?$/is.exec(word) ?? [];
  return name ? { name: camelCase(name), inline } : undefined;
}

/** `-300` is a number, and `-q click e3` is a step of a batch. */
export function isFlag(word: string): boolean {
  return /^(--[a-z][\w-]*(=.*)?|-[a-z]+\d*)$/is.test(word);
}

export function tokenize(argv: string[]): Tokens {
  const tokens: Tokens = { flags: [], rest: [] };
  for (let index = 0, hasEnded = false; index < argv.length; index++) {
    const word = argv[index] as string;
    hasEnded ||= word === '--';
    const long = splitFlag(word);
    const negated = long && long.inline === undefined ? negatedBy(long.name) : undefined;
    const spelling = hasEnded ? undefined : (negated ?? (long ? SPELLINGS.get(long.name) : BY_SHORT.get(word)));
    if (!spelling) {
      tokens.rest.push({ word, index });
      continue;
    }
    const text = long?.inline ?? (specOf(spelling).kind === 'switch' ? String(!negated) : argv[++index]);
    tokens.flags.push({ spelling, label: word.split('=')[0] as string, text });
  }
  return tokens;
}

/** The unchecked text of one flag, for what must be known before the line is parsed, or though it cannot be. */
export function flagText(argv: string[], name: FlagName): string | undefined {
  return tokenize(argv).flags.findLast(({ spelling }) => spelling.name === name)?.text;
}
