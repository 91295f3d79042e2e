import type { Step, Value } from '../flow.ts';
import { flagValues } from '../flow.ts';
import { literal, patternSource, regExp, unsupported, type Code } from './code.ts';

/** What the steps of one test share. */
export interface TestContext {
  /** For `test.use`, as Playwright takes them only when it makes a context. */
  options: string[];
  severalTabs: boolean;
  /** A page has been used, so an option would now hold too early. */
  begun: boolean;
}

/** One step, as the functions that write it see it. */
export class CodegenContext {
  readonly args: Value[];
  /** The variable that holds its tab, and the one that holds its frame or else its tab. */
  readonly page: string;
  readonly scope: string;

  constructor(
    readonly step: Step,
    readonly code: Code,
    readonly test: TestContext,
  ) {
    this.args = step.args ?? [];
    this.page = pageName(step.tab);
    this.scope = step.flags?.frame === undefined ? this.page : 'inner';
  }

  /** An argument that cannot be a secret or an element. */
  word(index: number): string | undefined {
    const value = this.args[index];
    if (value === undefined || typeof value === 'string') return value;
    throw unsupported(`this argument of ${this.step.command}`);
  }

  get words(): string[] {
    return this.args.map((_, index) => this.word(index) as string);
  }

  text(index: number): string {
    return this.code.text(this.args[index]);
  }

  textsFrom(index: number): string[] {
    return this.args.slice(index).map((value) => this.code.text(value));
  }

  values(flag: string): Value[] {
    const given = this.step.flags?.[flag];
    return given === undefined ? [] : flagValues(given).filter((value) => typeof value !== 'boolean');
  }

  flag(name: string): string | undefined {
    return this.values(name).find((value) => typeof value === 'string');
  }

  has(flag: string): boolean {
    return Boolean(this.step.flags?.[flag]);
  }

  /** A setting that other tabs must not get. */
  get isForOneOfSeveral(): boolean {
    return this.test.severalTabs && this.has('this-tab');
  }

  target(index = 0): string {
    if (this.has('in')) throw unsupported('--in on this step');
    return this.code.locator(this.scope, this.args[index], this.flag('nth'));
  }
}

export const pageName = (tab = 1): string => (tab === 1 ? 'page' : `page${tab}`);

/** Statements, each without its semicolon. */
export type Writer = (context: CodegenContext) => string | string[];

/** `{ a: 1 }` of the options that are given, or nothing. */
export function optionsCode(options: Record<string, string | number | boolean | undefined>): string {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return given.length > 0 ? `{ ${given.map(([name, value]) => `${name}: ${value}`).join(', ')} }` : '';
}

export const maybeLiteral = (text: string | undefined): string | undefined =>
  text === undefined ? text : literal(text);

/** One of Pagehand's URL patterns: a substring, or a glob that may leave out the origin and the query. */
export function urlPattern(pattern: string): string {
  const source = patternSource(pattern.replace(/\*+/g, '*'));
  return regExp(pattern.includes('*') ? `^([a-z]+://([^/]*)?)?${source}($|[?#])` : source);
}
