/** Gathers what has happened in a tab into the effects of a reply. */
import type { Report, ReportOptions } from '../browser/tabs/activity.ts';
import { EFFECT_KINDS, type Effect } from '../base/effect.ts';
import { messageOf } from '../base/errors.ts';
import { Task } from '../base/task.ts';
import { oneLine, truncate } from '../base/text.ts';

/** Wording an effect may need the page or a source map. It has its own deadline, since the command's may have passed. */
const REPORT_TIMEOUT_MS = 3000;

export async function renderReports(reports: Report[], reportOptions: Omit<ReportOptions, 'task'>): Promise<Effect[]> {
  if (reports.length === 0) return [];
  using task = new Task(REPORT_TIMEOUT_MS);
  const word = async (report: Report): Promise<Effect | undefined> =>
    typeof report === 'function' ? report({ ...reportOptions, task }) : report;
  const effects = await Promise.all(
    reports.map((report) => task.race(word(report)).catch((error: unknown) => unknownEffect('one effect', error))),
  );
  return effects.filter((effect) => effect !== undefined);
}

/** A failure of ours must not read as "no effect seen". */
export function unknownEffect(what: string, error: unknown): Effect {
  return { kind: 'note', text: `${what} could not be read: ${truncate(oneLine(messageOf(error)), 200)}`, failed: true };
}

export function inOrder(effects: Effect[]): Effect[] {
  return effects.toSorted((a, b) => EFFECT_KINDS.indexOf(a.kind) - EFFECT_KINDS.indexOf(b.kind));
}
