/** Gathers what has happened in a tab into the effects of a reply. */
import type { Report, ReportOptions } from '../browser/tabs/activity.ts';
import type { TabScope } from '../browser/frames/tab-scope.ts';
import { FRAME_TIMEOUT_MS } from '../browser/frames/tab-scope.ts';
import { EFFECT_KINDS, type Effect } from '../base/effect.ts';
import { ignore, messageOf } from '../base/errors.ts';
import type { Changes } from '../protocol/page-api.ts';
import { Task } from '../base/task.ts';
import { oneLine, plural, truncate } from '../base/text.ts';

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

export function changeEffects({ lines, more }: Changes): Effect[] {
  const effects = lines.map(({ sign, line, gone }): Effect => ({
    kind: 'change',
    text: `${sign} ${line}${gone ? ' (gone again)' : ''}`,
    sign,
    gone,
  }));
  return more > 0
    ? [...effects, { kind: 'change', text: `… and ${plural(more, 'more change')}; see: snapshot`, more }]
    : effects;
}

/** The page changes that came after the last action's reply. */
export async function lateChanges({ tab, task }: TabScope): Promise<Effect[]> {
  if (!tab.isResponsive || tab.action.runningSince !== undefined || task.signal.aborted) return [];
  const documents = tab.frames.all.flatMap(({ document, navigation }) =>
    document?.dirty && !navigation.pending ? [document] : [],
  );
  const changes = await Promise.all(
    documents.map((document) => {
      document.dirty = false;
      // An action that a dialog cut short is still being watched.
      if (tab.action.armed.delete(document)) document.post('disarm', [false]);
      return task.within(FRAME_TIMEOUT_MS, document.call('takeLateChanges', [], task)).catch(ignore);
    }),
  );
  return changes.flatMap((each) => (each ? changeEffects(each) : []));
}

export function inOrder(effects: Effect[]): Effect[] {
  return effects.toSorted((a, b) => EFFECT_KINDS.indexOf(a.kind) - EFFECT_KINDS.indexOf(b.kind));
}
