/** A frame that is busy or has crashed may hold anything, so no command takes it for empty. */
import { GONE } from '../../cdp/errors.ts';
import { hasCode, ignore } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import { PageError, type PageDocument } from './document.ts';
import type { Frame } from './frame.ts';
import { shortUrl } from '../navigation/navigation.ts';

const MAX_NAMED = 3;

export interface Survey<T> {
  results: T[];
  /** The frames that gave no result, and have not gone either. */
  silent: Frame[];
}

/** Runs `operation` in each frame. They have until `waitMs()` after `first`, whose thread some of them share. */
export async function surveyFrames<T>(
  first: Promise<T>,
  frames: Frame[],
  operation: (document: PageDocument) => Promise<T>,
  waitMs: () => number,
  task: Task,
): Promise<Survey<T>> {
  const answers = new Map<Frame, T[]>();
  const ask = async (frame: Frame): Promise<void> => {
    try {
      answers.set(frame, [await operation(await frame.ready(task))]);
    } catch (error) {
      if (frame.crashed) return;
      if (!hasCode(error, ...GONE)) throw error;
      answers.set(frame, []);
    }
  };
  const asking = Promise.all(frames.map(ask));
  asking.catch(ignore);
  const own = await first;
  if (frames.length > 0) await task.within(waitMs(), asking);
  return {
    results: [own, ...frames.flatMap((frame) => answers.get(frame) ?? [])],
    silent: frames.filter((frame) => !answers.has(frame) && !frame.detached),
  };
}

/** `the frame http://ads.example/ did not answer` */
export function silenceText(silent: Frame[]): string {
  const named = silent
    .slice(0, MAX_NAMED)
    .map(({ url, crashed }) => `the frame ${shortUrl(url)} ${crashed ? 'has crashed' : 'did not answer'}`);
  return named.join(', ') + (silent.length > MAX_NAMED ? `, and ${silent.length - MAX_NAMED} more` : '');
}

export function silenceRemedy(silent: Frame[]): string {
  const first = silent.some(({ crashed }) => crashed) ? 'pagehand reload' : 'try again';
  return `${first}, or look in one document with --frame <url part>, which may be the page's own`;
}

/** `unknown` is what cannot be told because of them. */
export function silenceError(unknown: string, silent: Frame[]): PageError {
  const cause = `cannot tell ${unknown}: ${silenceText(silent)}`;
  return new PageError({ code: 'frame-silent', cause, next: silenceRemedy(silent), retryable: true });
}

const noted = new WeakMap<Task, Set<Frame>>();

/** For a command that shows what the other frames hold. Its reply names each of these once. */
export function noteSilence(silent: Frame[], task: Task): void {
  const known = noted.get(task) ?? new Set();
  const fresh = silent.filter((frame) => !known.has(frame));
  const tab = fresh[0]?.tab;
  if (!tab) return;
  noted.set(task, known.union(new Set(fresh)));
  tab.browser.activity.report(tab, { kind: 'note', text: `not everything was read: ${silenceText(fresh)}` });
}
