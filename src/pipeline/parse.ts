/** From argv to an invocation. */
import { parseSwitch } from '../config/flag-values.ts';
import { parseFlags, resolveSettings } from '../config/settings.ts';
import { isFlag, splitFlag, tokenize } from '../config/argv.ts';
import { projectSession } from '../config/project.ts';
import { PATH_KINDS } from '../command/args.ts';
import { resolve, sep } from 'node:path';
import { z } from 'zod';
import { usageError, type PagehandError } from '../base/errors.ts';
import { FLAG_SPECS, kebabCase, type Settings } from '../config/flags.ts';
import { suggest } from '../base/suggest.ts';
import { truncate } from '../base/text.ts';
import type { Caller } from '../ipc/wire.ts';
import { ALIASES, FLAG_ALIASES, type Rewriter } from '../command/aliases.ts';
import { COMMANDS } from './catalog.ts';
import type { Command, Invocation } from '../command/define.ts';
import { signatureOf, usageOf, type Signature } from '../command/signature.ts';

const MAX_NAME_LENGTH = 3;
const SHORT_FLAGS = /^-([a-z]+)(\d*)$/i;

export function parse(argv: string[], caller: Caller): Invocation {
  const tokens = tokenize(argv);
  const typed = tokens.rest.map(({ word }) => word);
  const rest = Object.hasOwn(FLAG_ALIASES, typed[0] ?? '')
    ? (FLAG_ALIASES[typed[0] as string] as Rewriter)(typed)
    : typed;
  const firstWord = rest.findIndex((word) => word !== '--' && !isFlag(word));
  const words = firstWord < 0 ? [] : rewrite(rest.slice(firstWord));
  const name = commandAt(words);
  // Whatever follows the script of `run` is the script's.
  const [script, next] = name && COMMANDS.get(name)?.passesArgumentsOn ? tokens.rest.slice(firstWord + 1) : [];
  if (
    script &&
    !script.word.startsWith('-') &&
    script.index + 1 < argv.length &&
    !(next?.word === '--' && next.index === script.index + 1)
  )
    return parse(argv.toSpliced(script.index + 1, 0, '--'), caller);

  const flags = parseFlags(tokens.flags, caller.cwd);
  if (flags.version) return invocation('version', [], flags, caller);
  if (flags.help) return invocation('help', name ? [name] : words.slice(0, 1), flags, caller);
  if (name)
    return invocation(name, [...rest.slice(0, firstWord), ...words.slice(name.split(' ').length)], flags, caller);
  const [first = '--'] = rest;
  if (first !== '--' && first.startsWith('-') && subcommands(words[0]).length === 0)
    throw unknownFlag(first, undefined);
  throw firstWord < 0 ? usageError('no command was given', 'pagehand help') : unknownCommand(words);
}

export function rewrite(words: string[]): string[] {
  const [first = '', ...rest] = words;
  const alias = Object.hasOwn(ALIASES, first) && !commandAt(words) ? ALIASES[first] : undefined;
  if (!alias) return words;
  if (typeof alias !== 'string') return alias(rest);
  // A word that the default subcommand has no use for is a misspelt subcommand.
  const misspelt = alias.startsWith(`${first} `) && /^[a-z]/i.test(rest[0] ?? '') && !COMMANDS.get(alias)?.positional;
  return misspelt ? words : [...alias.split(' '), ...rest];
}

function commandAt(words: string[]): string | undefined {
  for (let length = MAX_NAME_LENGTH; length > 0; length--) {
    const name = words.slice(0, length).join(' ');
    if (COMMANDS.has(name) && name.split(' ').length === length) return name;
  }
  return undefined;
}

export function subcommands(prefix: string | undefined): string[] {
  return [...COMMANDS.keys()].filter((name) => name.startsWith(`${prefix} `));
}

function unknownCommand([first = '', second]: string[]): PagehandError {
  const family = subcommands(first);
  if (family.length > 0) {
    const [near] = second ? suggest(`${first} ${second}`, family) : [];
    const known = [...new Set(family.map((name) => name.split(' ')[1]))].join(', ');
    const cause = `${second ? `"${first} ${truncate(second, 40)}" is not a command; ` : ''}${first} takes one of: ${known}`;
    return usageError(cause, near ? `did you mean: pagehand ${near}` : `pagehand help ${first}`);
  }
  const [near] = suggest(
    first,
    new Set([...[...COMMANDS.keys()].map((name) => name.split(' ')[0] as string), ...Object.keys(ALIASES)]),
  );
  return usageError(
    `"${truncate(first, 40)}" is not a command`,
    near ? `did you mean: pagehand ${near}` : 'pagehand help',
  );
}

function unknownFlag(word: string, name: string | undefined): PagehandError {
  const own = name ? [...signatureOf(COMMANDS.get(name) as Command).flags.keys()] : [];
  const typed = word.split('=')[0] as string;
  const [near] = suggest(typed.replace(/^-+/, ''), [...own, ...FLAG_SPECS.map(([flag]) => flag)].map(kebabCase));
  const next = near && typed.length > 2 ? `did you mean --${near}?` : `pagehand help${name ? ` ${name}` : ''}`;
  return usageError(
    `${truncate(typed, 40)} is not a flag${name ? ` of ${name}` : ''}`,
    `${next} (put -- before text that starts with a dash)`,
  );
}

function invocation(name: string, args: string[], flags: Settings, caller: Caller): Invocation {
  const command = COMMANDS.get(name) as Command;
  const { settings, layers } = resolveSettings(flags, caller, command.config);
  const signature = signatureOf(command);
  const misuse = (cause: string): PagehandError => usageError(cause, `pagehand ${usageOf(name, command)}`);
  const { words, loose } = readFlags(name, command, args, misuse);
  if (loose.length > 0 && signature.positional.length === 0 && subcommands(name).length > 0)
    throw unknownCommand([name, ...loose]);
  Object.assign(words, assignPositional(signature, loose, misuse));
  for (const [key, { kind }] of signature.all) {
    const word = words[key];
    if (!PATH_KINDS.includes(kind) || !word || word === true) continue;
    words[key] = Array.isArray(word) ? word.map((path) => absolute(path, caller)) : absolute(word, caller);
  }

  const result = signature.schema.safeParse(words);
  if (!result.success) {
    const [{ path, message }] = result.error.issues as [z.core.$ZodIssue];
    const key = String(path[0]);
    const label = signature.flags.has(key) ? `--${kebabCase(key)}` : `<${kebabCase(key)}>`;
    const hint = signature.all.get(key)?.kind === 'target' ? ' (PowerShell drops @e3, so write e3)' : '';
    if (words[key] === undefined) throw misuse(`${name} needs ${label}${hint}`);
    const got =
      signature.all.get(key)?.kind === 'secret' ? '' : `; it was ${JSON.stringify(truncate(String(words[key]), 60))}`;
    const cause = misuse(`${label} ${message}${got}`);
    throw subcommands(name).length > 0 && /^[a-z]/.test(loose[0] ?? '') ? unknownCommand([name, ...loose]) : cause;
  }
  if (settings.page === 0) throw usageError('--page counts from 1');
  command.check?.(result.data);
  return {
    name,
    command,
    input: result.data,
    words,
    settings,
    layers,
    session: settings.session ?? projectSession(caller),
  };
}

/** A slash at the end stays, since it says that a folder is meant. `-` stays, and so does an empty word, to be refused. */
function absolute(path: string, { cwd }: Caller): string {
  const full = path === '' || path === '-' ? path : resolve(cwd, path);
  return /[/\\]$/.test(path) && !full.endsWith(sep) ? full + sep : full;
}

function readFlags(
  name: string,
  command: Command,
  args: string[],
  misuse: (cause: string) => PagehandError,
): { words: Invocation['words']; loose: string[] } {
  const { flags } = signatureOf(command);
  const words: Invocation['words'] = {};
  const loose: string[] = [];
  const remaining = args.values();
  const take = (key: string | undefined, typed: string, inline?: string): void => {
    const shape = key === undefined ? undefined : flags.get(key);
    if (key === undefined || !shape) throw unknownFlag(typed, name);
    if (shape.kind === 'switch') return void (words[key] = inline === undefined || parseSwitch(inline, typed));
    const value = inline ?? remaining.next().value;
    if (value === undefined) throw misuse(`${typed} needs a value`);
    words[key] = shape.list ? [...((words[key] as string[] | undefined) ?? []), value] : value;
  };
  for (const word of remaining) {
    const long = splitFlag(word);
    const [, letters, digits] = SHORT_FLAGS.exec(word) ?? [];
    if (word === '--') loose.push(...remaining);
    else if (long) take(long.name, word, long.inline);
    else if (letters)
      for (const letter of letters)
        take(command.short?.[letter], word, (letters.endsWith(letter) && digits) || undefined);
    else loose.push(word);
  }
  return { words, loose };
}

/** Optional arguments get words, from the left, only when the required ones have enough. */
function assignPositional(
  { positional }: Signature,
  loose: string[],
  misuse: (cause: string) => PagehandError,
): Invocation['words'] {
  const words: Invocation['words'] = {};
  const rest = [...loose];
  let spare = rest.length - positional.filter(([, { optional }]) => !optional).length;
  for (const [key, { optional, list }] of positional) {
    if (rest.length === 0 || (optional && spare-- <= 0)) continue;
    words[key] = list ? rest.splice(0) : (rest.shift() as string);
  }
  if (rest.length > 0)
    throw misuse(`${rest.length} more argument${rest.length > 1 ? 's' : ''} than expected; quote text that has spaces`);
  return words;
}
