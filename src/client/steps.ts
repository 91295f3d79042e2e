/** Command lines that are run one after another, by `batch`, `--interactive` and MCP's `run`. */
import { splitLine } from '../command/split-line.ts';
import { PagehandError } from '../base/errors.ts';
import type { Settings } from '../config/flags.ts';
import { variablesOf } from '../config/settings.ts';
import { plural } from '../base/text.ts';
import type { Caller, Reply } from '../ipc/wire.ts';
import { errorReply } from '../pipeline/render.ts';

/** The caller for commands that inherit the flags given to their batch, script or server. */
export function inheriting(caller: Caller, { all, page: _, ...settings }: Settings): Caller {
  // As a variable, `--all` would make `close` end every session.
  const output = all && caller.output === 'stream' ? 'whole' : caller.output;
  return { ...caller, output, env: { ...caller.env, ...variablesOf(settings) } };
}

/** A blank line or a comment is no command. */
export function isCommand(line: string): boolean {
  return !/^\s*(#|$)/.test(line);
}

/** A line that cannot be split gets a reply like any other. */
export async function runLine(line: string, caller: Caller, run: (argv: string[]) => Promise<Reply>): Promise<Reply> {
  try {
    return await run(splitLine(line));
  } catch (error) {
    return errorReply(error, [], caller);
  }
}

interface StepFailure {
  /** From 1. */
  step: number;
  reply: Reply;
}

export interface StepRunner<Step> {
  run(step: Step, caller: Caller): Promise<Reply>;
  /** Runs `changes`. */
  changes(): Promise<Reply>;
  show(reply: Reply): unknown;
}

/**
 * Every step is brief but the last, and `changes` then adds what they held back, before the results of any readers
 * that end the list. Returns the failures: at most one, unless it keeps going.
 */
export async function runSteps<Step>(
  steps: Step[] | AsyncIterable<Step>,
  caller: Caller,
  { run, changes, show }: StepRunner<Step>,
  keepGoing = false,
): Promise<{ ran: number; failures: StepFailure[] }> {
  const failures: StepFailure[] = [];
  const count = Array.isArray(steps) ? steps.length : undefined;
  // A program that reads JSON gets each step's effects in that step's envelope.
  const holdsBack = caller.output !== 'json';
  const waiting: Reply[] = [];
  const flush = async (): Promise<void> => {
    for (const reply of waiting.splice(0)) await show(reply);
  };
  let [ran, deferred] = [0, false];
  for await (const step of steps) {
    ran++;
    const reply = await run(step, holdsBack && ran !== count ? inheriting(caller, { brief: true }) : caller);
    deferred = reply.deferred ?? (deferred && reply.exitCode !== 0);
    waiting.push(reply);
    // Whoever writes steps to a pipe may be waiting for this reply.
    if (!deferred || !reply.reads || count === undefined) await flush();
    if (reply.exitCode !== 0) failures.push({ step: ran, reply });
    if (failures.length > 0 && !keepGoing) break;
  }
  if (deferred && holdsBack) await show(await changes());
  await flush();
  return { ran, failures };
}

/** `left` counts the steps that were not run, where that is known. */
export function stepsFailed(failures: StepFailure[], left: number | undefined): PagehandError {
  const named = failures.map(({ step, reply }) => `step ${step}${reply.failed ? ` (${reply.failed})` : ''}`);
  const rest =
    left === undefined ? '; no later step was run' : left > 0 ? `; ${plural(left, 'later step')} not run` : '';
  return new PagehandError('step-failed', `${named.join(', ')} failed${rest}`);
}
