/** Replays several flows, side by side if asked, and writes the reports. */
import type { StepTable } from '../../../command/step-traits.ts';
import { relative, resolve } from 'node:path';
import { secrets } from '../../../security/secrets.ts';
import type { Redactor } from '../../../security/redactor.ts';
import type { CommandFiles } from '../../../store/command-files.ts';
import type { Settings } from '../../../config/flags.ts';
import { isOffered, requireOffered } from '../../../security/offered-variables.ts';
import type { SessionPaths } from '../../../ipc/paths.ts';
import type { Task } from '../../../base/task.ts';
import type { Caller } from '../../../ipc/wire.ts';
import type { FeatureHost } from '../../../session/feature.ts';
import { plural } from '../../../base/text.ts';
import { loadState, openState } from '../../auth/state/state.ts';
import { FlowFile } from '../file.ts';
import { expectedOf, newFailures } from './compare.ts';
import { filesOf, variablesOf, type Flow } from '../flow.ts';
import { movesOf, requireVariables } from './play.ts';
import { replay, updated, type Replayed, type Script } from './replay.ts';
import { htmlReport } from '../report/html.ts';
import { junitReport } from '../report/junit.ts';
import type { FlowResult } from './results.ts';
import { ReplayContext, type Invoke } from './replay-context.ts';

/** Each step has a deadline of its own, so this one only backs those up. */
const STEP_TIMEOUT_MS = 15 * 60_000;

interface SuiteOptions {
  update?: boolean;
  acceptFailures?: boolean;
  baseUrl?: string;
  state?: string;
  jobs: number;
  junit?: string;
  html?: string;
}

interface SuiteContext {
  session: FeatureHost;
  task: Task;
  caller: Caller;
  settings: Settings;
  paths: SessionPaths;
  files: CommandFiles;
  redactor: Redactor;
  invoke: Invoke;
  note(text: string): void;
  stepTable: StepTable;
}

export async function replayAll(
  words: string[],
  options: SuiteOptions,
  context: SuiteContext,
): Promise<{ flows: FlowResult[]; reports: string[] }> {
  const { session, task, settings, invoke } = context;
  const began = performance.now();
  // A mistake in any file stops the run before a step has changed anything.
  const files = words.map((word) => new FlowFile(word, context));
  const scripts = await Promise.all(files.map((file) => scriptOf(file, options.baseUrl?.replace(/\/+$/, ''), context)));
  const state = options.state === undefined ? undefined : await openState(options.state, context);
  const [junit, html] = [
    options.junit && context.files.output(options.junit, 'junit'),
    options.html && context.files.output(options.html, 'report'),
  ];

  const results: Replayed[] = [];
  const queue = scripts.entries();
  const work = async (): Promise<void> => {
    for (const [index, script] of queue) {
      await using stage = new ReplayContext(session, task, invoke);
      results[index] = await replay(script, stage, {
        report: html ? { reveal: settings.reveal === true } : undefined,
        prepare: async ({ contextId }) => void (state && (await loadState(session, state, contextId, task))),
        beforeStep(text) {
          if (settings.timeout === undefined) task.restart(STEP_TIMEOUT_MS);
          task.progress((task.waitingFor = text));
        },
      });
    }
  };
  // Every stage is cleared away before a failure is reported.
  const workers = await Promise.allSettled(Array.from({ length: options.jobs }, work));
  for (const worker of workers) if (worker.status === 'rejected') throw worker.reason;

  for (const [index, result] of options.update ? results.entries() : []) {
    const { flow } = scripts[index] as Script;
    if (!flow) context.note(`${result.name} is a Chrome Recorder file, which has nothing to update`);
    const isNew = flow?.steps.every(({ expect }) => !expect);
    if (!flow || !result.observed || (result.differences.length === 0 && !isNew)) continue;
    const next = updated(flow, result.observed);
    result.newFailures = newFailures(expectedOf(flow), expectedOf(next));
    if (result.newFailures.length > 0 && !options.acceptFailures) continue;
    const file = files[index] as FlowFile;
    await file.write(context.files.rewrite(file.path, 'flow'), next);
    result.updated = true;
  }

  if (junit) await context.files.write(junit, junitReport(results, performance.now() - began));
  if (html) await context.files.write(html, htmlReport(results, context.redactor));
  const withheld = results.flatMap(({ steps }) => steps.filter(({ picture }) => picture === 'secret')).length;
  if (withheld > 0)
    context.note(
      `the report lacks ${plural(withheld, 'picture')} in which the page showed a secret; --reveal keeps them`,
    );
  return {
    flows: results.map(withoutEvidence),
    reports: [options.junit, options.html].filter((path) => path !== undefined),
  };
}

async function scriptOf(file: FlowFile, baseUrl: string | undefined, context: SuiteContext): Promise<Script> {
  const { name, path, folder } = file;
  const { env } = context.caller;
  const redactor = context.redactor.strict;
  const content = await file.read(context.stepTable);
  if ('recording' in content) {
    const { recorderMoves } = await import('./recorder.ts');
    return { name, path, moves: recorderMoves(content.recording, path, baseUrl), redactor };
  }
  const { flow } = content;
  requireOffered(variablesOf(flow), context.caller);
  requireVariables(flow, name, env);
  noteReach(flow, file, context);
  const { wait } = context.settings;
  const moves = movesOf(flow, { env, folder, baseUrl, flags: wait === undefined ? [] : [`--wait=${wait}ms`] });
  for (const variable of variablesOf(flow)) secrets.addPassword(env[variable] as string);
  return { name, path, moves, flow, baseUrl: baseUrl ?? flow.baseUrl, redactor };
}

/** A flow may be a stranger's. It is expected to take only its own variables, and files near it. */
function noteReach(flow: Flow, { name, folder }: FlowFile, context: SuiteContext): void {
  const isOutside = (path: string): boolean =>
    [folder, context.caller.cwd].every((root) => relative(root, path).startsWith('..'));
  const taken = [
    ...variablesOf(flow).flatMap((variable) => (isOffered(variable) ? [] : `$${variable}`)),
    ...filesOf(flow)
      .map((file) => resolve(folder, file))
      .filter(isOutside),
  ];
  if (taken.length > 0) context.note(`${name} takes ${taken.join(', ')} from this machine`);
}

function withoutEvidence({ observed: _, steps, ms, ...result }: Replayed): FlowResult {
  return {
    ...result,
    ms: Math.round(ms),
    steps: steps.map(({ text, status, ms }) => ({ text, status, ms: Math.round(ms) })),
  };
}
