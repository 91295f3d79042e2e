/** What `ask` replies. */
import { plural } from '../../../base/text.ts';
import type { Inspection } from '../../components/inspect.ts';
import { inspectionText } from '../../components/text.ts';

export interface AnsweredStep {
  command: string;
  /** With typed values masked. */
  text: string;
  tab: string;
}

export interface Answer {
  endedBy: 'done' | 'until';
  steps: AnsweredStep[];
  comment?: string;
  /** The `--until` that was given, and whether the page shows it. */
  until?: { expected: string; met: boolean };
  /** The page as they left it. */
  url: string;
  title: string;
  picked?: Inspection & { picture?: string };
}

export function stepsText(steps: AnsweredStep[]): string {
  if (steps.length === 0) return 'the person did nothing in the page';
  const namesTabs = steps.some(({ tab }) => tab !== steps[0]?.tab);
  const lines = steps.map(({ text, tab }) => `  ${text}${namesTabs ? ` (in ${tab})` : ''}`);
  return [`the person took ${plural(steps.length, 'step')}:`, ...lines].join('\n');
}

export const commentText = (comment: string | undefined): string[] =>
  comment ? [`their comment: ${JSON.stringify(comment)}`] : [];

export function answerText({ endedBy, steps, comment, until, url, title, picked }: Answer): string {
  if (picked)
    return [
      `the person picked ${inspectionText(picked)}`,
      ...commentText(comment),
      ...(picked.picture ? [`picture: ${picked.picture}`] : []),
    ].join('\n');
  return [
    endedBy === 'done' ? 'the person pressed Done' : `${JSON.stringify(until?.expected)} is in the page`,
    ...commentText(comment),
    stepsText(steps),
    `now at ${url}${title && ` ${JSON.stringify(title)}`}`,
  ].join('\n');
}

export function unmetUntil({ until }: Answer): string | undefined {
  return until && !until.met ? `${JSON.stringify(until.expected)} is not in the page` : undefined;
}
