/** The script's functions, sent to the page as text. */
import { line } from '../../../base/command-line.ts';
import { textOf } from './api.ts';
import { misuse, step } from './host.ts';
import { targetOf } from './selectors.ts';

export type PageFunction = string | ((...args: never[]) => unknown);

/** Of an object that stands for an element. */
export const SELECTOR = Symbol('selector');

/** The value as source. An element becomes one of the call's targets. */
function literal(value: unknown, targets?: string[]): string {
  if (typeof value === 'function') throw misuse('a function cannot be an argument for the page');
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value !== 'object' || value === null || value instanceof RegExp) return String(value);
  if (value instanceof Promise) throw misuse('an argument for the page is a promise', 'await it');
  if (value instanceof Date) return `new Date(${value.getTime()})`;
  if (Array.isArray(value)) return `[${value.map((each) => literal(each, targets)).join()}]`;
  if (SELECTOR in value) {
    if (!targets) throw misuse('an element cannot be an argument of this call', 'use locator.evaluate');
    return `$elements[${targets.push(targetOf(value[SELECTOR] as string)) - 1}]`;
  }
  const fields = Object.entries(value).map(([key, each]) => `[${JSON.stringify(key)}]:${literal(each, targets)}`);
  return `{${fields.join()}}`;
}

/** An expression that calls the function. As in Playwright, a string is an expression and gets no arguments. */
export function callOf(code: PageFunction, arg: unknown, first?: string, targets?: string[]): string {
  if (typeof code !== 'function') return textOf(code, 'the code');
  return `(${String(code)})(${[first ?? [], arg === undefined ? [] : literal(arg, targets)].flat().join()})`;
}

/** With `element`, the function's first argument is its match, or with `each` the list of its matches. */
export function evaluate(
  code: PageFunction,
  arg: unknown,
  { element, each, wait }: { element?: string; each?: boolean; wait?: string } = {},
): Promise<unknown> {
  const targets = element === undefined ? [] : [element];
  const first = element && (each ? '$elements' : '$elements[0]');
  const call = callOf(code, arg, first, each ? undefined : targets);
  // Any function may change the page.
  const flags = { settle: true, each, wait };
  if (typeof code !== 'function')
    return step(line('eval', [call, ...targets], { format: element ? undefined : 'script', ...flags }));
  return step(line('eval', [`(...$elements) => ${call}`, ...targets], { format: 'function', ...flags }));
}
