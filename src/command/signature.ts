/** What a command's definition says about its arguments. */
import type { StepTraits } from './step-traits.ts';
import type { Redactor } from '../security/redactor.ts';
import { quote } from 'shlex';
import { z } from 'zod';
import { kebabCase } from '../config/flags.ts';
import { MASK, oneLine, truncate } from '../base/text.ts';
import { arg, type ArgShape, type ArgWord, shapeOf } from './args.ts';
import type { Command, Invocation } from './define.ts';

export interface Signature {
  schema: z.ZodObject;
  all: Map<string, ArgShape>;
  positional: [string, ArgShape][];
  flags: Map<string, ArgShape>;
}

const VALUE_NAMES: Partial<Record<ArgShape['kind'], string>> = {
  number: 'N',
  duration: 'D',
  inputFile: 'FILE',
  outputFile: 'FILE',
  target: 'TARGET',
  url: 'URL',
};
const signatures = new WeakMap<Command, Signature>();

export function signatureOf(command: Command): Signature {
  let signature = signatures.get(command);
  if (!signature) {
    const fields = { ...command.input?.() };
    if (command.writesFiles || Object.values(fields).some((schema) => shapeOf(schema).kind === 'outputFile'))
      fields.force = arg.switch().describe('Replace a file that is an input, or of another kind');
    const all = new Map(Object.entries(fields).map(([key, schema]) => [key, shapeOf(schema)]));
    const order = command.positional ?? [];
    signature = {
      schema: z.object(fields),
      all,
      positional: order.map((key) => [key, all.get(key) as ArgShape]),
      flags: new Map([...all].filter(([key]) => !order.includes(key))),
    };
    signatures.set(command, signature);
  }
  return signature;
}

/** `--button left|right|middle` */
export function flagUsage(key: string, { kind, choices }: ArgShape): string {
  return `--${kebabCase(key)}${kind === 'switch' ? '' : ` ${choices?.join('|') ?? VALUE_NAMES[kind] ?? 'TEXT'}`}`;
}

export function listedFlags(command: Command): [string, ArgShape][] {
  return [...signatureOf(command).flags].filter(([key]) => !command.unlisted?.includes(key));
}

/** `click <target> [--force]` */
export function usageOf(name: string, command: Command): string {
  const positional = signatureOf(command).positional.map(([key, { optional, list, choices }]) => {
    const word = choices?.join('|') ?? kebabCase(key);
    return `${optional ? `[${word}]` : `<${word}>`}${list ? '…' : ''}`;
  });
  const flags = listedFlags(command).map(([key, shape]) =>
    shape.optional ? `[${flagUsage(key, shape)}]` : flagUsage(key, shape),
  );
  return [name, ...(command.usage ? [command.usage] : positional), ...flags].join(' ');
}

/** The positional arguments, then the flags. An address is whole, and a path absolute. */
export function wordsOf({ command, words, input }: Invocation): ArgWord[] {
  const { positional, flags } = signatureOf(command);
  return [...positional, ...flags].flatMap(([key, { kind, list }]) => {
    const values = [(kind === 'url' ? (input[key] as string | undefined) : words[key]) ?? []].flat();
    const flag = flags.has(key) ? kebabCase(key) : undefined;
    return values.map((value, index) => ({
      key,
      index,
      value,
      flag,
      list,
      kind: command.wordKind?.({ key, index, value }, input) ?? kind,
    }));
  });
}

export function valuesOf(invocation: Invocation, ...kinds: ArgWord['kind'][]): string[] {
  return wordsOf(invocation).flatMap(({ kind, value }) => (kinds.includes(kind) ? String(value) : []));
}

/** A command line to name the command by, short and without its secrets. */
export function maskedLine(invocation: Invocation, redactor: Redactor): string {
  const words = wordsOf(invocation).flatMap(({ kind, value, flag }) => [
    ...(flag ? [`--${flag}`] : []),
    ...(value === true ? [] : [kind === 'secret' ? MASK : quote(truncate(oneLine(redactor.text(String(value))), 80))]),
  ]);
  return truncate([invocation.name, ...words].join(' '), 200);
}

export function stepTraitsOf({ step, scope, effect }: Command): StepTraits | undefined {
  const isStep = step === undefined ? scope === 'tab' && effect === 'act' : step !== false;
  return isStep ? { kind: 'action', ...step } : undefined;
}
