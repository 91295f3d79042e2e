/** What a reply shows of the page: a diff for a small change, and a view for a large one or a new document. */
import type { Effect } from '../base/effect.ts';
import { hasCode, ignore } from '../base/errors.ts';
import { plural } from '../base/text.ts';
import type { PageDocument } from '../browser/frames/document.ts';
import { snapshotOf, snapshotText, type Line } from '../browser/frames/snapshot.ts';
import { FRAME_TIMEOUT_MS, TabScope } from '../browser/frames/tab-scope.ts';
import type { Tab } from '../browser/tabs/tab.ts';
import { Task } from '../base/task.ts';
import { GONE } from '../cdp/errors.ts';
import type { Changes, ReportMode, SnapshotOptions } from '../protocol/page-api.ts';
import { unknownEffect } from './effects.ts';

/** The command's own deadline may have passed. */
const VIEW_TIMEOUT_MS = 3000;
const MIN_REPEATED_LINES = 4;

/** The text of the landmarks that the agent was last shown in each tab. */
export const shownLandmarks = new WeakMap<Tab, Set<string>>();

export function diffEffects({ lines, more }: Changes): Effect[] {
  const effects = lines.map(({ sign, line, gone }): Effect => ({
    kind: 'change',
    text: `${sign} ${line}${gone ? ' (gone again)' : ''}`,
    sign,
    gone,
  }));
  const rest: Effect = { kind: 'change', text: `… and ${plural(more, 'more change')}; see: snapshot`, more };
  return more > 0 ? [...effects, rest] : effects;
}

export async function changeEffects(page: TabScope, document: PageDocument, changes: Changes): Promise<Effect[]> {
  return [...diffEffects(changes), ...(changes.view ? await viewEffect(page, document, 'changed') : [])];
}

/** The view of each document that has come since the agent was last shown the tab. */
export async function newDocumentViews(page: TabScope): Promise<Effect[]> {
  const { tab } = page;
  const { unshown } = tab.action;
  const frames = unshown.has(tab.frames.main) ? [tab.frames.main] : [...unshown];
  if (!tab.isResponsive || frames.some(({ navigation }) => navigation.pending)) return [];
  unshown.clear();
  const documents = frames.flatMap(({ document, navigation }) =>
    document && !navigation.current.error ? document : [],
  );
  return (await Promise.all(documents.map((document) => viewEffect(page, document, 'all')))).flat();
}

async function viewEffect(
  { tab, settings }: TabScope,
  document: PageDocument,
  view: SnapshotOptions['view'],
): Promise<Effect[]> {
  using task = new Task(VIEW_TIMEOUT_MS);
  try {
    const { lines } = await snapshotOf(new TabScope(tab, task, settings), document, { view, reveal: settings.reveal });
    const isPage = view === 'all' && !document.frame.parent;
    const text = snapshotText(isPage ? withoutRepeats(lines, tab) : lines);
    return text ? [{ kind: 'change', text: isPage ? text : `view:\n${text}`, view: true }] : [];
  } catch (error) {
    return hasCode(error, ...GONE, 'dialog', 'crashed') ? [] : [unknownEffect('the new view', error)];
  }
}

/** A site's menus are the same on each of its pages. */
function withoutRepeats(lines: Line[], tab: Tab): Line[] {
  const [before, now] = [shownLandmarks.get(tab), new Set<string>()];
  shownLandmarks.set(tab, now);
  const kept: Line[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as Line;
    const length = line.isChrome ? lines.slice(at + 1).findIndex(({ depth }) => depth <= line.depth) : 0;
    const part = lines.slice(at, length < 0 ? undefined : at + length + 1);
    const text = part.flatMap((each) => each.text.filter((segment) => typeof segment === 'string')).join('\n');
    if (part.length >= MIN_REPEATED_LINES) now.add(text);
    const repeats = before?.has(text);
    kept.push(
      repeats ? { ...line, text: [...line.text, ' (as before; click by name, since its refs are new)'] } : line,
    );
    if (repeats) at += part.length - 1;
  }
  return kept;
}

/** The page changes that came after the last action's reply. With `all`, those that brief actions held back too. */
export async function lateChanges(page: TabScope, mode: ReportMode, all = false): Promise<Effect[]> {
  const { tab, task } = page;
  if (!tab.isResponsive || tab.action.runningSince !== undefined || task.signal.aborted) return [];
  const documents = tab.frames.all.flatMap(({ document, navigation }) =>
    (document?.dirty || (all && document?.deferred)) && !navigation.pending ? [document] : [],
  );
  const changes = await Promise.all(
    documents.map(async (document) => {
      if (document.deferred && !all) return [];
      document.dirty = document.deferred = false;
      // An action that a dialog cut short is still being watched.
      if (tab.action.armed.delete(document)) document.post('disarm', [false]);
      const late = await task.within(FRAME_TIMEOUT_MS, document.call('takeLateChanges', [mode], task)).catch(ignore);
      return late ? changeEffects(page, document, late) : [];
    }),
  );
  return changes.flat();
}

/** All that brief actions have held back in the tab. */
export async function takeDeferred(page: TabScope): Promise<Effect[]> {
  const { action } = page.tab;
  const [effects = [], views] = [action.deferred, await newDocumentViews(page)];
  action.deferred = undefined;
  const changes = await lateChanges(page, 'view', true);
  return [...effects, ...(views.length > 0 ? views : changes)];
}

/** A whole snapshot leaves nothing to show. */
export function noteShown({ action, frames }: Tab): void {
  action.unshown.clear();
  for (const { document } of frames.all) {
    if (document?.deferred) document.post('dropDeferred', []);
    if (document) document.deferred = false;
  }
}
