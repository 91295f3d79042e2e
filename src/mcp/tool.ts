/** A tool is a mapping from its parameters to command lines. It holds no command's logic. */
import { z } from 'zod';
import type { Flags } from '../base/command-line.ts';

type Shape = Record<string, z.ZodType>;

/** The words of a command, or a line as someone typed it. */
export type Step = string[] | string;

interface Definition<S extends Shape> {
  description: string;
  input: S;
  /** `read` changes nothing. `mild` changes a setting or saves a file. `act` may do anything that a page can. */
  effect: 'read' | 'mild' | 'act';
  /** Its first step undoes something, so none is run unless all of them parse. */
  checksFirst?: true;
  /** They run in order until one fails. */
  steps(input: z.output<z.ZodObject<S>>): Step[];
  /** The file that gets the result in place of the reply. */
  saveTo?(input: z.output<z.ZodObject<S>>): string | undefined;
}

export interface Tool extends Definition<Shape> {
  /** Refuses a parameter that it does not know. */
  schema: z.ZodObject;
  /** A look at the page once the steps are done. They stay done, and a success, if it fails. */
  afterwards?(input: Record<string, unknown>): Step | undefined;
}

export function tool<S extends Shape>(definition: Definition<S>): Tool {
  return { ...definition, schema: z.strictObject(definition.input) };
}

const pageId = z.int().optional();

/** A tool that takes `pageId`. Its steps are aimed at that tab, and do not select it. */
export function pageTool<S extends Shape>(definition: Definition<S> & { steps(input: never): string[][] }): Tool {
  const aimed = (input: Record<string, unknown>, step: string[]): string[] =>
    input.pageId === undefined ? step : [`--tab=t${input.pageId as number}`, ...step];
  return {
    ...tool<Shape>({
      ...definition,
      input: { pageId, ...definition.input },
      steps: (input) => definition.steps(input as never).map((step) => aimed(input, step as string[])),
    }),
    afterwards: (input) => (input.includeSnapshot ? aimed(input, ['snapshot']) : undefined),
  };
}

/** The kinds of parameter that tools share. */
export const param = {
  text: z.string(),
  optionalText: z.string().optional(),
  switch: z.boolean().optional(),
  count: z.int().min(0).optional(),
  timeout: z.int().min(0).optional().describe('ms'),
  choice: <const T extends readonly [string, ...string[]]>(...words: T) => z.enum(words).optional(),
};

export const paging = { pageSize: z.int().min(1).optional(), pageIdx: param.count.describe('From 0') };

export function pagingFlags({ pageSize, pageIdx = 0 }: { pageSize?: number; pageIdx?: number }): Flags {
  return { limit: pageSize, offset: pageSize && pageSize * pageIdx };
}
