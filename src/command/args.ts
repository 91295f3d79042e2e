/** The kinds of argument. Each turns a word into a value, and is tagged so that help, guards and types can tell it. */
import { parseSwitch } from '../config/flag-values.ts';
import { z } from 'zod';
import { parseDuration } from '../base/duration.ts';
import { parseTarget } from '../protocol/target.ts';
import { completeUrl } from '../base/url.ts';

export type ArgKind =
  | 'text'
  | 'secret'
  | 'target'
  | 'url'
  | 'number'
  | 'duration'
  | 'switch'
  | 'onOff'
  | 'json'
  | 'choice'
  | 'inputFile'
  | 'outputFile'
  | 'folder';

export const PATH_KINDS: ArgKind[] = ['inputFile', 'outputFile', 'folder'];

const kinds = new WeakMap<object, ArgKind>();

function tagged<T extends z.ZodType>(kind: ArgKind, schema: T): T {
  // `describe` copies a schema and keeps its definition.
  kinds.set(schema.def, kind);
  return schema;
}

function parsed<T>(
  kind: ArgKind,
  parse: (word: string) => T,
): z.ZodPipe<z.ZodString, z.ZodTransform<Awaited<T>, string>> {
  return tagged(kind, z.string().transform(parse));
}

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)$/;

export const arg = {
  text: () => z.string(),
  /** Left out of traces and flows. */
  secret: () => tagged('secret', z.string()),
  target: () => parsed('target', parseTarget),
  url: () => parsed('url', completeUrl),
  number: (min = -Infinity, max = Infinity) =>
    tagged(
      'number',
      z
        .string()
        .regex(DECIMAL, 'needs a number')
        .transform(Number)
        .pipe(z.number().min(min, `is at least ${min}`).max(max, `is at most ${max}`)),
    ),
  integer: (min = 0, max = Number.MAX_SAFE_INTEGER) =>
    tagged(
      'number',
      z
        .string()
        .regex(/^[+-]?\d+$/, 'needs a whole number')
        .transform(Number)
        .pipe(z.number().min(min, `is at least ${min}`).max(max, `is at most ${max}`)),
    ),
  /** In milliseconds. A bare number is of `unit`. */
  duration: (unit: 'ms' | 's' = 'ms') => parsed('duration', (word) => parseDuration(word, unit)),
  /** A flag that takes no value. */
  switch: () => tagged('switch', z.boolean()).optional(),
  /** A word such as `on` or `off`. */
  onOff: () => parsed('onOff', (word) => parseSwitch(word, 'the value')),
  json: <T extends z.ZodType>(shape: T) => tagged('json', z.string().transform(readJson).pipe(shape)),
  /** One of these words, in any case. */
  choice: <const T extends readonly [string, ...string[]]>(...words: T) =>
    tagged(
      'choice',
      z
        .string()
        .toLowerCase()
        .pipe(z.enum(words, `is one of ${words.join(', ')}`)),
    ),
  /** Paths reach a command absolute. */
  inputFile: () => tagged('inputFile', z.string().min(1, 'is empty')),
  outputFile: () => tagged('outputFile', z.string().min(1, 'is empty')),
  folder: () => tagged('folder', z.string().min(1, 'is empty')),
};

function readJson(word: string, context: z.RefinementCtx): unknown {
  try {
    return JSON.parse(word);
  } catch (error) {
    context.addIssue(`is not JSON: ${(error as Error).message}`);
    return z.NEVER;
  }
}

/** One word of a parsed command line. */
export interface ArgWord {
  key: string;
  index: number;
  value: string | boolean;
  /** A `variable` is the name of the one that holds the text. */
  kind: ArgKind | 'variable';
  /** As typed. Absent for a positional argument. */
  flag?: string;
  list: boolean;
}

export interface ArgShape {
  kind: ArgKind;
  optional: boolean;
  /** It takes several words, or its flag may be repeated. */
  list: boolean;
  choices?: string[];
  summary?: string;
}

export function shapeOf(outer: z.ZodType): ArgShape {
  const shape: ArgShape = { kind: 'text', optional: false, list: false };
  for (let schema = outer; ;) {
    shape.summary ??= schema.description;
    if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) shape.optional = true;
    else if (schema instanceof z.ZodArray) shape.list = true;
    else {
      const kind = kinds.get(schema.def) ?? 'text';
      return {
        ...shape,
        kind,
        choices: kind === 'choice' ? ((schema as z.ZodPipe).out as z.ZodEnum).options.map(String) : undefined,
      };
    }
    schema = schema.unwrap() as z.ZodType;
  }
}
