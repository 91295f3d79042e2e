/** The middle of a command's way, which `respond.ts` lays out whole. */
import { lateChanges, newDocumentViews } from '../session/changes.ts';
import { valuesOf } from '../command/signature.ts';
import { reachNamedTab } from '../features/browsers/commands.ts';
import { limitMcp } from './mcp-limits.ts';
import { journaling } from '../features/flows/journaling.ts';
import { holdChoosers } from '../features/transfers/commands.ts';
import { enforceGuards } from '../features/guards/middleware.ts';
import { Redactor } from '../security/redactor.ts';
import { CommandFiles } from '../store/command-files.ts';
import type { CallerStreams } from '../ipc/caller-streams.ts';
import { TabScope } from '../browser/frames/tab-scope.ts';
import type { Tab } from '../browser/tabs/tab.ts';
import { waitUntil } from '../features/wait/wait.ts';
import { CATALOG } from './catalog.ts';
import type { BaseContext, Contexts, Invocation, Middleware, Outcome } from '../command/define.ts';
import { prepareRestart } from '../features/sessions/commands.ts';
import { parse } from './parse.ts';
import { hasCode, ignore, PagehandError, toPagehandError, usageError } from '../base/errors.ts';
import { homeDir, sessionPaths } from '../ipc/paths.ts';
import { Task } from '../base/task.ts';
import { oneLine, truncate } from '../base/text.ts';
import type { Caller } from '../ipc/wire.ts';
import { Action, reportModeOf } from '../session/action.ts';
import { inOrder, renderReports } from '../session/effects.ts';
import type { SessionHost } from '../session/host.ts';
import type { Session } from '../session/session.ts';
import { watchAction } from './debug.ts';
import { takeTurn } from '../browser/tabs/queue.ts';
import { waitForPerson } from '../features/live-view/watching.ts';
import { feedTimeline } from './timeline.ts';
import { checkStep, runStep } from './step.ts';
import { failed } from './render.ts';

const DEFAULT_TIMEOUT_MS = 30_000;
/** Added to a wait that the user gave, so that the wait ends first and can say why. */
const LEEWAY_MS = 200;
/** A line that wrapped could not be drawn over. */
const PROGRESS_WIDTH = 79;
/** Outermost first. */
const MIDDLEWARE: Middleware[] = [
  feedTimeline,
  limitMcp,
  enforceGuards,
  reachNamedTab,
  waitForPerson,
  journaling,
  holdChoosers,
  prepareRestart,
];

/** Who runs a command, and for whom. */
export interface Runner {
  caller: Caller;
  /** Absent where no daemon runs. */
  host?: SessionHost;
  streams: CallerStreams;
  progress?: (text: string) => void;
  /** Told of the session before the command does anything in it. */
  watch?: (session: Session) => void;
  /** Aborted when the caller has gone or cancelled. */
  signal?: AbortSignal;
}

export async function execute(invocation: Invocation, runner: Runner): Promise<Outcome> {
  const { settings, session } = invocation;
  const { caller, host, signal } = runner;
  using task = new Task(deadlineOf(invocation));
  const redactor = new Redactor(settings, invocation.command.publicKeys);
  task.progress = (text) => runner.progress?.(truncate(oneLine(redactor.text(text)), PROGRESS_WIDTH));
  const cancel = (): void => task.abort(new PagehandError('cancelled', 'the command was cancelled'));
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel, { once: true });

  const outcome: Outcome = { late: [], effects: [], notes: [] };
  const paths = sessionPaths(homeDir(caller), session);
  const note = (text: string): void => void outcome.notes.push(text);
  const streams: CallerStreams = {
    read: (path, limit) => (
      (task.waitingFor = `something to be written to ${path}`),
      task.race(runner.streams.read(path, limit))
    ),
    write: (path, bytes) => (
      (task.waitingFor = `something to read ${path}`),
      task.race(runner.streams.write(path, bytes))
    ),
  };
  const asker = settings.json ? { ...caller, streamsOutput: undefined } : caller;
  const files = new CommandFiles({
    caller: asker,
    paths,
    redactor,
    streams,
    note,
    force: invocation.input.force === true,
  });
  for (const path of valuesOf(invocation, 'inputFile')) files.addInput(path);
  const context: Contexts['daemon'] = {
    task,
    settings,
    caller,
    host,
    sessionName: session,
    paths,
    catalog: CATALOG,
    files,
    redactor,
    note,
    announce: async (text) => caller.streamsOutput && streams.write('/dev/stderr', Buffer.from(`${text}\n`)),
    showImage:
      caller.mcp && ((bytes, mimeType) => void (outcome.images ??= []).push({ data: bytes.toBase64(), mimeType })),
    report({ late, effects }) {
      outcome.late.push(...late);
      outcome.effects.push(...effects);
    },
    runStep: (command, stop) =>
      runStep(command, invocation, caller, (step, asker) =>
        execute(step, {
          ...runner,
          caller: asker,
          host: step.command.scope === 'none' ? undefined : host,
          signal: stop,
        }),
      ),
    checkStep: (command) => checkStep(command, invocation, caller),
    async invoke(argv) {
      try {
        return await execute(parse(['--session', session, ...argv], caller), {
          ...runner,
          signal: task.signal,
        });
      } catch (error) {
        return failed(error);
      }
    },
  };
  const core = async (): Promise<Outcome> => {
    try {
      await runInScope(invocation, context, outcome, runner);
    } catch (error) {
      outcome.error = toPagehandError(error);
      if (outcome.error.code === 'internal')
        console.error(invocation.name, redactor.strict.text(String((error as Error).stack)));
      // This reply has reported the loss.
      if (host && outcome.error.code === 'browser-gone') host.lost = undefined;
    }
    return Object.assign(outcome, {
      usedStdout: files.usedStdout,
      deferred: host?.current?.browser.tabs.some(({ action }) => action.deferred),
      late: inOrder(outcome.late),
      effects: inOrder(outcome.effects),
    });
  };
  try {
    return await MIDDLEWARE.reduceRight<() => Promise<Outcome>>(
      (next, middleware) => () => middleware(invocation, context, next),
      core,
    )();
  } catch (error) {
    return { ...outcome, error: toPagehandError(error) };
  } finally {
    signal?.removeEventListener('abort', cancel);
  }
}

function deadlineOf({ command, input, settings }: Invocation): number {
  const own = typeof command.timeout === 'function' ? command.timeout(input) : command.timeout;
  return settings.timeout ?? (own === undefined ? DEFAULT_TIMEOUT_MS + (settings.wait ?? 0) : own + LEEWAY_MS);
}

/** To pass over `--in` would let a wait or a key go to the whole page. */
function requireTarget(invocation: Invocation): void {
  if (invocation.name.startsWith('find ') || valuesOf(invocation, 'target').length > 0) return;
  throw usageError(`--in narrows a target, and ${invocation.name} was given none`, 'name a target, or leave --in out');
}

async function runInScope(
  invocation: Invocation,
  base: Contexts['daemon'],
  outcome: Outcome,
  { watch }: Runner,
): Promise<void> {
  const { command, input } = invocation;
  const { host, task, settings } = base;
  let data: unknown;
  const run = async (context: BaseContext): Promise<void> => void (data = await command.run(input, context));
  const finish = (): void =>
    void Object.assign(outcome, {
      result: { data },
      error: command.failure?.(data),
      unverified: command.unverified?.(data),
    });
  if (settings.in !== undefined && command.scope === 'tab') requireTarget(invocation);
  if (command.scope === 'none' || command.scope === 'daemon') return run(base).then(finish);
  if (!host) throw new PagehandError('internal', `${invocation.name} needs a daemon`);

  if (command.restarts) await host.stop();
  const session = await host.ensure(invocation, base);
  watch?.(session);
  const { browser } = session;
  const context = { ...base, host, session, browser };
  if (command.scope === 'session') {
    const { selected } = browser;
    using _ = watchAction(invocation, session, undefined, outcome);
    await run(context).finally(() => reportLate(invocation, context, selected, outcome));
    return finish();
  }

  if (command.autoStart && settings.tab === undefined && browser.selected?.closed !== false)
    browser.selected = await browser.newTab({}, task);
  const tab = await browser.reach(settings.tab, task);
  using _ = command.immediate ? undefined : await takeTurn(tab, task);
  using _debug = watchAction(invocation, session, tab, outcome);
  const page = new TabScope(tab, task, settings);
  // The answers come before those of the command's own calls.
  if (tab.isResponsive) for (const { document } of tab.frames.all) document?.post('reportSecrets', []);
  if (command.effect === 'act') await runAction(invocation, { ...context, tab, page }, run, outcome);
  else
    await run({ ...context, tab, page, settle: async () => {}, complete: async () => {} } as Contexts['tab']).finally(
      () => reportLate(invocation, context, tab, outcome, page),
    );
  finish();
}

async function runAction(
  { command: { expectsEffect }, input, settings }: Invocation,
  context: Omit<Contexts['tab'], 'settle' | 'complete'>,
  run: (context: Contexts['tab']) => Promise<void>,
  outcome: Outcome,
): Promise<void> {
  const { page, task } = context;
  const { until } = settings;
  const shownBefore = until !== undefined && (await waitUntil(page, until, 0).then(() => true, ignore));
  const action = new Action(page, reportModeOf(settings));
  let completed: Promise<void> | undefined;
  const awaitResult = async (): Promise<void> => {
    // What an earlier action left there gets the time to go.
    if (shownBefore) await action.settle();
    if (until !== undefined) await waitUntil(page, until).catch((error: unknown) => explainUntil(error, outcome));
    if (shownBefore) context.note(`${JSON.stringify(until)} was in the page before the action too`);
    await action.settle();
  };
  const complete = (): Promise<void> => (completed ??= awaitResult());
  try {
    await run({ ...context, settle: () => action.settle(), complete });
    if (!action.isSettled || until !== undefined) await complete();
  } catch (error) {
    // A failed action may have done something too.
    if ((!action.isSettled || until !== undefined) && !task.signal.aborted) await action.settle();
    throw error;
  } finally {
    context.report(await action.finish());
    outcome.hadEffect = action.hadEffect;
  }
  const expected = typeof expectsEffect === 'function' ? expectsEffect(input) : expectsEffect;
  if (expected && outcome.effects.length === 0 && !action.hadEffect)
    outcome.effects.push({ kind: 'note', text: 'no effect seen' });
}

function explainUntil(error: unknown, outcome: Outcome): never {
  if (!hasCode(error, 'timeout')) throw error;
  outcome.unmetUntil = true;
  throw new PagehandError('timeout', `the action was done, but it ${error.message}`, error.next);
}

/** After the command, so that a wait tells what happened while it waited. */
async function reportLate(
  { command, settings }: Invocation,
  { browser }: Contexts['session'],
  tab: Tab | undefined,
  outcome: Outcome,
  page?: TabScope,
): Promise<void> {
  // What a running action causes is for its own reply.
  if (tab?.action.runningSince !== undefined) return;
  // What a wait was for is likely to be a new view. Any other reader has been asked for something else.
  const showsView =
    command.step && command.step.kind === 'wait' && reportModeOf(settings) === 'view' && !tab?.action.deferred;
  const views = page && showsView ? await newDocumentViews(page) : [];
  const changes = page ? await lateChanges(page, showsView && views.length === 0 ? 'view' : 'diff') : [];
  const told = await renderReports(browser.activity.take(tab), { late: true });
  outcome.late.push(
    ...told,
    ...changes.filter(({ gone }) => gone || (!command.showsPage && views.length === 0)),
    ...views,
  );
}
