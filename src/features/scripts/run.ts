/** One run of a script: its steps, through the pipeline, and what the reply tells of them. */
import { Task } from '../../base/task.ts';

import { PagehandError } from '../../base/errors.ts';

import type { Contexts } from '../../command/define.ts';
import { awaitUntil, reportChanges, VIEW_TIMEOUT_MS } from '../shared/steps.ts';
import { tabNamed } from '../tabs/commands.ts';
import { Digest } from './digest.ts';
import { DEFAULT_TIMEOUT_MS } from './limits.ts';
import type { Ending, Failure, StepRequest, StepResponse, TabState } from './messages.ts';
import { STRICT_MARK } from './messages.ts';
import { runInSandbox } from './sandbox.ts';

export interface ScriptResult extends Ending {
  logs: string[];
  steps: string[];
  unverified?: string;
  /** The reply goes on with the page's changes. */
  hasChanges: boolean;
}

type Context = Contexts['session'];

export async function runScript(source: string, context: Context): Promise<ScriptResult> {
  const { task, settings, runStep } = context;
  const timeout = settings.timeout ?? DEFAULT_TIMEOUT_MS;
  task.restart(timeout + 2 * VIEW_TIMEOUT_MS);
  using script = new Task(timeout);
  script.waitingFor = 'the script to finish';
  script.remedy = 'allow longer with --timeout';
  task.signal.addEventListener('abort', () => script.abort(task.signal.reason as PagehandError));

  const digest = new Digest();
  const logs: string[] = [];
  const notes = new Set<string>();
  const step = async (request: StepRequest): Promise<StepResponse> => {
    const outcome = await runStep(request.command, script.signal);
    const { error, images = [] } = outcome;
    digest.add(request, { ...outcome, maskedLine: unmarked(outcome.maskedLine) });
    if (!request.silent) outcome.notes.forEach((note) => notes.add(note));
    for (const { data, mimeType } of images) context.showImage?.(Uint8Array.fromBase64(data), mimeType);
    const value = typeof request.command === 'string' && !outcome.wantsJson ? outcome.text : outcome.data;
    return { id: request.id, value, failure: error && failureOf(error), tab: tabState(context) };
  };
  const ending = await runInSandbox(source, { tab: tabState(context), step, log: (text) => logs.push(text) }, script);
  if (!ending.failure && settings.until !== undefined) {
    task.restart(script.remaining + 2 * VIEW_TIMEOUT_MS);
    const unmet = await awaitUntil(settings.until, script.remaining, context);
    ending.failure = unmet && { ...failureOf(unmet), message: `the script was done, but it ${unmet.message}` };
  }
  notes.forEach(context.note);
  const hasChanges = !settings.brief && (await reportChanges(context));
  return { ...ending, logs, steps: digest.lines(), unverified: digest.unverified, hasChanges };
}

const unmarked = (text: string): string => text.replaceAll(STRICT_MARK, '');
const failureOf = ({ code, message, next }: PagehandError): Failure => ({
  code,
  message: unmarked(message),
  next: next && unmarked(next),
});

function tabState({ browser, settings, redactor }: Context): TabState {
  const tab = settings.tab === undefined ? browser.selected : tabNamed(browser, settings.tab);
  return redactor.data({ url: tab?.url ?? 'about:blank', dialog: tab?.dialogs.open });
}
