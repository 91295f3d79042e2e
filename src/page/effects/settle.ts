/** Watches one action from its first input until the work that it started is done. */
import type { Message } from '../rpc/problem.ts';
import { MAX_DIFF_LINES, reportAlerts, reportChanges } from './report.ts';
import { learnedListeners } from '../aria/listeners.ts';
import { ancestry } from '../snapshot/nodes.ts';
import type { Changes, InPage, ReportMode, Resumption, Settled } from '../../protocol/page-api.ts';
import { label } from '../aria/identify.ts';
import { notify } from '../rpc/notify.ts';
import { contextOf, nodeFor } from '../refs/fingerprint.ts';
import { lastPopup, POPUP } from '../refs/section.ts';
import { isEditorRoot } from '../aria/roles.ts';
import { pageTree } from '../snapshot/page-tree.ts';
import { isTextField, valueOf } from '../aria/state.ts';
import { isTicker, noteTicks } from './tickers.ts';
import { closest, contains, focusedElement } from '../dom/tree.ts';
import { currentAction, setCurrentAction, type Action } from './action.ts';
import { pendingWork, seemsToWait } from './awaited.ts';
import { ChangeLog, type Differences, type Entry } from './diff.ts';
import { Timeline, timerText, type Moment } from './late-work.ts';
import { MinorEffects } from './minor-effects.ts';
import { listenForWork, nextTask, PendingWork } from './work.ts';
import { awaitTasks, TASKS } from './tasks.ts';

/** For so long after an action the tree keeps up with the page, to catch what comes and goes. */
const LINGER_MS = 15_000;
/** A clock or a ticker is reported until it has changed so often with no action behind it. */
const MAX_BACKGROUND_CHANGES = 3;

const MAX_SEARCHED_ELEMENTS = 10_000;
const BETWEEN_ACTIONS: Moment = { from: 0, to: 0, isLate: true };

/** The document between actions. It has no log before the first. */
const idle: {
  log?: ChangeLog;
  /** All that has changed since the first of a run of brief actions began. */
  deferred?: ChangeLog;
  /** The minor effects of the last of them. */
  minor?: Message[];
  lingerUntil: number;
  notified: boolean;
  updateTimer?: number;
} = {
  lingerUntil: 0,
  notified: false,
};
const backgroundChanges = new WeakMap<Element, number>();

pageTree.onChange = (before, after) => {
  const moment = currentAction()?.timeline.moment() ?? BETWEEN_ACTIONS;
  for (const log of new Set([(currentAction() ?? idle).log, idle.deferred])) log?.record(before, after, moment);
};

pageTree.onMutation = (records) => {
  const action = currentAction();
  action?.timeline.noteMutation();
  if (!action) noteTicks(records);
  else
    for (const { target, addedNodes, attributeName } of records) {
      action.mutated.add(target);
      for (const node of addedNodes) action.inserted.add(node);
      if (attributeName === 'src' && target instanceof HTMLImageElement) action.minorEffects.image = target;
    }
  if (!idle.log) return;
  onProgress();
  if (!action && performance.now() > idle.lingerUntil) return;
  const update = (): void => {
    idle.updateTimer = undefined;
    pageTree.update();
    currentAction()?.timeline.noteUpdate();
    currentAction()?.wake?.();
  };
  idle.updateTimer ??= window.setTimeout(update, action ? 10 : 100);
};

function onProgress(): void {
  if (!idle.notified) notify({ news: 'changed' });
  idle.notified = true;
}

/** Begins an action, or goes on with the one under way. `expected` says that the reply states the element's new value itself. */
export function arm(element?: Element, expected = false): Action {
  const action = currentAction() ?? begin(expected ? undefined : element);
  if (element) {
    addTarget(action, element);
    pageTree.update();
    action.opener = { element, name: nodeFor(element)?.name ?? '', record: contextOf(element) };
  }
  action.log.expected = expected ? element : undefined;
  return action;
}

function begin(control: Element | undefined): Action {
  listenForWork();
  pageTree.update();
  absorbListeners();
  const earlier = idle.log ?? new ChangeLog();
  // Before the action can be taken for their cause.
  earlier.reviewRefs(idle.deferred);
  const ended = new AbortController();
  const action: Action = {
    log: (idle.log = new ChangeLog()),
    earlier,
    minorEffects: new MinorEffects(control, ended.signal),
    work: new PendingWork(() => (onProgress(), action.wake?.())),
    timeline: new Timeline(ended.signal),
    ended,
    targets: new Map(),
    edited: false,
    hovering: false,
    mutated: new Set(),
    inserted: new Set(),
    invalid: new Map(),
    animationsBefore: new Map(document.getAnimations().map((each) => [each, (each.effect as KeyframeEffect).target])),
  };
  const options = { capture: true, signal: ended.signal };
  const onInvalid = ({ target }: Event): void => {
    action.invalid.set(target as Element, (target as HTMLInputElement).validationMessage);
    pageTree.touch(target as Element);
  };
  const onKey = (): void => addTarget(action, focusedElement() ?? document.documentElement, true);
  addEventListener('invalid', onInvalid, options);
  for (const type of ['keydown', 'beforeinput']) addEventListener(type, onKey, options);
  addEventListener('drop', ({ dataTransfer }) => (action.edited ||= Boolean(dataTransfer?.files.length)), options);
  idle.notified = false;
  setCurrentAction(action);
  return action;
}

function addTarget(action: Action, element: Element, byKeys = false): void {
  if (element === document.body || element === document.documentElement) return;
  const takesText = isTextField(element) || isEditorRoot(element);
  if (!action.targets.has(element)) action.targets.set(element, takesText ? valueOf(element) : undefined);
  action.edited ||= byKeys && takesText;
}

/** What changes from here on is for a later reply, as is the action's own work if it was not `reported`. */
export function disarm(reported: boolean, isBrief = false): void {
  const action = currentAction();
  if (!action) return;
  action.pointer?.shield?.lower();
  action.ended.abort();
  setCurrentAction(undefined);
  if (reported) idle.log = new ChangeLog();
  if (reported && !isBrief) idle.deferred = undefined;
  idle.lingerUntil = performance.now() + LINGER_MS;
}

export function takeLateChanges(mode: ReportMode): InPage<Changes> {
  const { log, deferred } = idle;
  if (currentAction() || !log) return { lines: [], more: 0 };
  pageTree.update();
  absorbListeners();
  log.reviewRefs(deferred);
  const late = deferred ? withoutGone(deferred.differences(isNotBackground)) : lateDifferences(log);
  Object.assign(idle, { log: new ChangeLog(), deferred: undefined, notified: false });
  return withMinor(reportChanges(late, mode === 'view'), (deferred && idle.minor) ?? []);
}

function withMinor(changes: InPage<Changes>, minor: Message[]): InPage<Changes> {
  changes.lines.push(...minor.map((line) => ({ sign: '~' as const, line })));
  return changes;
}

export function dropDeferred(): void {
  if (idle.deferred) Object.assign(idle, { log: new ChangeLog(), deferred: undefined });
}

/** The steps on the way have shown their alerts, and the rest of what came and went is the views between. */
const withoutGone = (differences: Differences): Differences => ({ ...differences, gone: [] });

const isNotBackground = (element: Element): boolean => (backgroundChanges.get(element) ?? 0) < MAX_BACKGROUND_CHANGES;

/** Of the lines that tick, one is enough to show that the page does. */
function lateDifferences(log: ChangeLog): Differences {
  const differences = log.differences(countBackgroundChange);
  const ticks = ({ line }: Entry): boolean => isTicker(line.node.element);
  const first = differences.entries.find(ticks);
  const entries = differences.entries.filter((entry) => entry === first || !ticks(entry));
  return { ...differences, entries, gone: differences.gone.filter((entry) => !ticks(entry)) };
}

/** To learn that an element listens is a change only where the element has yet to be reported. */
function absorbListeners(): void {
  const elements = learnedListeners.splice(0).flatMap((each) => each.deref() ?? []);
  if (elements.length === 0) return;
  const added = [idle.log, idle.deferred].flatMap((log) => log?.added ?? []);
  const arrived = new Set(added.flatMap(({ node }) => ancestry(node)).map(({ element }) => element));
  const { true: fresh = [], false: old = [] } = Object.groupBy(
    elements,
    (element) => `${arrived.has(pageTree.nodeAround(element)?.element as Element)}`,
  );
  pageTree.refresh(fresh, true);
  pageTree.refresh(old, false);
}

/** A whole snapshot builds the tree afresh, so what has changed until then is recorded first. */
export function catchUp(): void {
  if (idle.log && pageTree.isBuilt) pageTree.update();
}

/** Whether the action under way brought the element into view. */
export function hasArrived(element: Element): boolean {
  pageTree.update();
  return idle.log?.added.some(({ node }) => node.tag !== 'body' && contains(node.element, element)) ?? false;
}

/** Whether the action under way has changed no line so far. */
export function isUneventful(): boolean {
  pageTree.update();
  return idle.log?.isEmpty ?? true;
}

/** Whether the action under way put the element, or a part that holds it, into the DOM. */
export function wasInserted(element: Element): boolean {
  return closest(element, (each) => currentAction()?.inserted.has(each)) !== undefined;
}

export async function settle(
  budget: number,
  mode: ReportMode,
  discovered: boolean,
  answers: Resumption[] = [],
): Promise<InPage<Settled> | 'discover'> {
  const deadline = performance.now() + budget;
  const action = currentAction() ?? arm();
  const { log, minorEffects, work } = action;
  let pending: string[];
  for (let scrolled = false; ;) {
    // Frameworks render a task or two after the event.
    await nextTask();
    await nextTask();
    const hasTasks = await awaitTasks(work.began, deadline);
    pageTree.update();
    pending = [...pendingWork(action), ...(hasTasks ? [TASKS] : [])];
    const left = deadline - performance.now();
    // Scrolling is reported only when nothing else is, and may itself bring more to report.
    if (
      pending.length === 0 &&
      log.isEmpty &&
      !scrolled &&
      (scrolled = await minorEffects.scrollingEnded(work.askedToScroll, deadline))
    )
      continue;
    if (pending.length === 0 || left <= 0) break;
    await new Promise<void>((resolve) => {
      action.wake = resolve;
      setTimeout(resolve, left);
    });
  }
  if (!discovered && mode !== 'brief' && mayHaveNewListeners(action)) return 'discover';
  absorbListeners();
  notePopup(action);
  if (seemsToWait(action)) pending.push(...work.distantTimers.values().map(timerText));
  idle.notified = false;
  const attribution = action.timeline.attribute(answers);
  return { ...report(action, mode), ...attribution, pending, overlapped: [...work.overlapped] };
}

function report(action: Action, mode: ReportMode): Pick<InPage<Settled>, 'earlier' | 'changes' | 'hadEffect'> {
  const { log, earlier, minorEffects } = action;
  const { deferred } = idle;
  const isBrief = mode === 'brief';
  // A deferred log holds what came between the steps too.
  const run = deferred === log ? undefined : deferred;
  log.reviewRefs(deferred);
  const parts = log.split();
  const own = (parts?.own ?? log).differences(
    (element) => isNotBackground(element) || !earlier.added.some(({ node }) => node.element === element),
  );
  const isQuiet = Object.values(own).every(({ length }) => length === 0);
  const invalid = [...action.invalid].map(([field, text]) => `${label(field)} is invalid: ${text}`);
  const minor = minorEffects.lines(isQuiet && invalid.length === 0);
  deferred?.stated.add(log.expected);
  const whole = run && !isBrief ? splitRun(run) : undefined;
  const changes = isBrief
    ? reportAlerts(own)
    : reportChanges(whole ? { ...whole.own, gone: own.gone } : own, mode === 'view');
  withMinor(changes, [...invalid, ...(action.altered ?? []), ...(isBrief ? [] : minor)]);
  const before = whole?.late
    ? [reportChanges(whole.late, false)]
    : [
        reportLate(earlier, run !== undefined),
        ...(parts ? [reportLate(parts.late, run !== undefined || isBrief)] : []),
      ];
  if (isBrief) Object.assign(idle, { deferred: deferred ?? log, minor });
  return {
    earlier: { lines: before.flatMap(({ lines }) => lines), more: before.reduce((sum, { more }) => sum + more, 0) },
    changes,
    hadEffect: !isQuiet || minor.length > 0,
  };
}

function reportLate(log: ChangeLog, alertsOnly: boolean): InPage<Changes> {
  return alertsOnly ? reportAlerts(lateDifferences(log)) : reportChanges(lateDifferences(log), false);
}

/** Late changes are told apart from those of a run of brief actions, unless they are a whole view of it. */
function splitRun(run: ChangeLog): { own: Differences; late?: Differences } {
  const parts = run.split();
  const late = parts?.late.differences(isNotBackground);
  return parts && late && late.entries.length + late.removed.length <= MAX_DIFF_LINES
    ? { own: parts.own.differences(isNotBackground), late: withoutGone(late) }
    : { own: run.differences(isNotBackground) };
}

/** Only the browser can list listeners, and it goes through the whole document for that. */
function mayHaveNewListeners({ log, inserted }: Action): boolean {
  const hasArrivals = (inserted.size > 0 && log.added.length > 0) || (idle.deferred?.added.length ?? 0) > 0;
  const isPlain = (node: Node): boolean => !(node instanceof Element);
  return (
    hasArrivals &&
    (idle.deferred !== undefined || !inserted.values().every(isPlain)) &&
    document.getElementsByTagName('*').length < MAX_SEARCHED_ELEMENTS
  );
}

/** A popup is for the record whose control opened it, or whose same control was pressed while it was open. */
function notePopup({ log, opener }: Action): void {
  const opened = log.added.find(({ form, node }) => form === 'node' && POPUP.test(node.role))?.node;
  const popup = opened?.element ?? (opener?.name === lastPopup.opener ? lastPopup.element?.deref() : undefined);
  const isNested = contains(lastPopup.element?.deref() ?? document.head, opener?.element ?? null);
  if (!opener || !popup || isNested || contains(popup, opener.element)) return;
  Object.assign(lastPopup, {
    element: new WeakRef(popup),
    role: opened?.role ?? lastPopup.role,
    opener: opener.name,
    record: opener.record,
  });
  const node = pageTree.nodeOf(popup);
  if (node) log.noteChanged(node);
}

/** Returns whether the element's changes are still worth reporting. */
function countBackgroundChange(element: Element): boolean {
  const count = (backgroundChanges.get(element) ?? 0) + 1;
  backgroundChanges.set(element, count);
  return count < MAX_BACKGROUND_CHANGES;
}
