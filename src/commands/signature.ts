/** What a command's definition says about its arguments. */
import type { Redactor } from '../security/redactor.ts';
import { quote } from 'shlex';
import { z } from 'zod';
import { kebabCase } from '../core/flags.ts';
import { MASK, oneLine, truncate } from '../core/text.ts';
import { arg, type ArgShape, shapeOf } from './args.ts';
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

/** A command line to name the command by, short and without its secrets. */
export function maskedLine({ name, command, words }: Invocation, redactor: Redactor): string {
  const { positional, flags } = signatureOf(command);
  const shown = ([key, { kind }]: [string, ArgShape]): string[] =>
    [words[key] ?? []].flat().map((word) => {
      if (kind === 'secret') return MASK;
      return quote(truncate(oneLine(redactor.text(String(word))), 80));
    });
  const flagWords = [...flags].flatMap(([key, shape]) =>
    shown([key, shape]).map((word) => `--${kebabCase(key)}${words[key] === true ? '' : ` ${word}`}`),
  );
  return truncate([name, ...positional.flatMap(shown), ...flagWords].join(' '), 200);
}
