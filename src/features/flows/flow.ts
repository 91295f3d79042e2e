/** What a flow is. `file.ts` reads and writes it. */
import type { StepTraits } from '../../command/step-traits.ts';
import { descriptionText, type Description } from '../../protocol/flow-api.ts';
import { truncate } from '../../base/text.ts';

export interface Variable {
  env: string;
}

/** A path relative to the flow's file. */
interface FilePath {
  file: string;
}

/** Selectors that search below an element, as `e5 >> text=Done` does. */
interface Below {
  from: Description;
  chain: string;
}

/** One argument. A list is text with variables in it. */
export type Value = string | Variable | FilePath | Description | Below | (string | Variable)[];

/** A flag that may be repeated has its values `each`. */
export type FlagValue = Value | boolean | { each: Value[] };

/** The type of each field of a body, by its path from `$`. A `?` after it says that some bodies lacked the field. */
export type Fields = Record<string, string>;

/** All the requests of one step to one endpoint. */
export interface Exchange {
  /** `PATCH /api/orders/{orderId}`, with its query as `variants.ts` tells, and the operation of a GraphQL call. */
  request: string;
  /** Absent for `fetch` and XHR. */
  type?: string;
  /** Absent when no answer had come. */
  status?: (number | 'failed')[];
  /** When more than one. */
  times?: number;
  /** `delayed` by a timer within its step, `late` for its step, or `polled`. */
  timing?: 'delayed' | 'late' | 'polled';
  query?: Fields;
  sent?: Fields;
  got?: Fields;
}

export interface Expectation {
  /** Where the step led, when that is not where the one before did. */
  url?: string;
  requests?: Exchange[];
  errors?: string[];
  /** Its page was left, or the recording ended, with work under way. So it may read more than is listed. */
  partial?: boolean;
}

export interface Step {
  command: string;
  /** Of its command. They are not written to the file. */
  traits: StepTraits;
  args?: Value[];
  flags?: Record<string, FlagValue>;
  /** Tabs count from 1, which is the default, in the order in which they opened. */
  tab?: number;
  /** Without it, what the step causes is not compared. */
  expect?: Expectation;
}

export interface Flow {
  /** The origin that `--base-url` replaces. */
  baseUrl?: string;
  /** Patterns of the requests that are neither recorded nor compared. */
  ignore?: string[];
  steps: Step[];
  /** What the pages asked for by themselves. It need not come again, and must look the same if it does. */
  background?: Exchange[];
}

export const isVariable = (value: unknown): value is Variable => has(value, 'env');
export const isFilePath = (value: unknown): value is FilePath => has(value, 'file');
export const isBelow = (value: unknown): value is Below => has(value, 'chain');
export const isDescription = (value: unknown): value is Description => has(value, 'role') || has(value, 'tag');

function has(value: unknown, key: string): boolean {
  return typeof value === 'object' && value !== null && key in value;
}

export function flagValues(value: FlagValue): (Value | boolean)[] {
  return typeof value === 'object' && 'each' in value ? value.each : [value];
}

/** An anchor such as `#comment-27` ends in an id, which the next run will not have. */
export const anyAnchorId = (url: string): string => url.replace(/(#[\p{L}_-]+[_-])\d+$/u, '$1*');

/** What a flow keeps of what a step caused. */
export const lasting = (seen: Expectation | undefined): Expectation | undefined =>
  seen && { ...seen, url: seen.url && anyAnchorId(seen.url) };

function valuesOf({ steps }: Flow): (Value | boolean)[] {
  return steps.flatMap(({ args = [], flags = {} }) => [...args, ...Object.values(flags).flatMap(flagValues)]).flat();
}

/** The names of the variables that the flow needs. */
export function variablesOf(flow: Flow): string[] {
  return [...new Set(valuesOf(flow).flatMap((value) => (isVariable(value) ? value.env : [])))];
}

export function filesOf(flow: Flow): string[] {
  return [...new Set(valuesOf(flow).flatMap((value) => (isFilePath(value) ? value.file : [])))];
}

function valueText(value: Value): string {
  if (typeof value === 'string')
    return /^[^\s"]+$/.test(value) ? truncate(value, 120) : JSON.stringify(truncate(value, 80));
  if (Array.isArray(value))
    return value.map((part) => (isVariable(part) ? `\${${part.env}}` : valueText(part))).join('');
  if (isVariable(value)) return `$${value.env}`;
  if (isBelow(value)) return `${descriptionText(value.from)} >> ${truncate(value.chain, 120)}`;
  return isFilePath(value) ? valueText(value.file) : descriptionText(value);
}

/** `fill textbox "Password" $FLOW_PASSWORD --submit` */
export function stepText({ command, args = [], flags = {} }: Step): string {
  const flagTexts = Object.entries(flags).flatMap(([name, flag]) =>
    flagValues(flag).map((value) => (typeof value === 'boolean' ? `--${name}` : `--${name} ${valueText(value)}`)),
  );
  return [command, ...args.map(valueText), ...flagTexts].join(' ');
}
