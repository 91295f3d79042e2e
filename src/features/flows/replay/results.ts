/** What a replay or a diff found, and how it reads. */
import { plural } from '../../../base/text.ts';
import type { Difference } from './compare.ts';

export interface StepResult {
  text: string;
  status: 'passed' | 'different' | 'failed' | 'skipped';
  ms: number;
}

export interface FlowResult {
  name: string;
  path: string;
  ms: number;
  steps: StepResult[];
  differences: Difference[];
  /** Its file now expects what this run did. */
  updated?: boolean;
  /** The failed requests and errors that an update adds to what it expects, or would add. */
  newFailures?: string[];
}

/** Each difference under its step. `texts` are the steps' own. */
export function differenceLines(differences: Difference[], texts: string[]): string[] {
  return [...Map.groupBy(differences, ({ step }) => step)].flatMap(([step, own]) => [
    step === undefined ? 'between steps' : `step ${step}: ${texts[step - 1]}`,
    ...own.flatMap(({ text }) => text.split('\n').map((line) => `  ${line}`)),
  ]);
}

export const hasPassed = ({ differences, updated, newFailures = [] }: FlowResult): boolean =>
  differences.length + newFailures.length === 0 || updated === true;

export function verdict({ steps, differences, updated }: FlowResult): string {
  const failure = differences.find(({ kind }) => kind === 'failed');
  if (failure) return `failed at step ${failure.step} of ${steps.length}`;
  const found = differences.length === 0 ? 'no differences' : plural(differences.length, 'difference');
  return `${plural(steps.length, 'step')}, ${found}${updated ? '; the file is updated' : ''}`;
}

export function linesOf({ differences, steps, updated, newFailures = [] }: FlowResult): string[] {
  const texts = steps.map(({ text }) => text);
  const head = updated ? 'it now expects these failures:' : 'not updated, as it would expect these failures:';
  const failures = newFailures.length > 0 ? [head, ...newFailures.map((each) => `  ${each}`)] : [];
  return [...differenceLines(differences, texts), ...failures];
}

export function resultText(result: FlowResult): string {
  const head = `${hasPassed(result) ? 'ok' : 'FAIL'} ${result.name}: ${verdict(result)}`;
  return [head, ...linesOf(result).map((line) => `  ${line}`)].join('\n');
}
