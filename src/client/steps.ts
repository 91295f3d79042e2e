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

/**
 * Every step is brief but the last, where that is known. Returns the failures: at most one, unless it keeps going.
 * `deferred` says that `changes` has something to add.
 */
export async function runSteps<Step>(
  steps: Step[] | AsyncIterable<Step>,
  caller: Caller,
  run: (step: Step, caller: Caller) => Promise<Reply>,
  keepGoing = false,
): Promise<{ ran: number; failures: StepFailure[]; deferred: boolean }> {
  const failures: StepFailure[] = [];
  let [ran, deferred] = [0, false];
  for await (const step of steps) {
    // A program that reads JSON gets each step's effects in that step's envelope.
    const isBrief = caller.output !== 'json' && !(Array.isArray(steps) && ran === steps.length - 1);
    const reply = await run(step, isBrief ? inheriting(caller, { brief: true }) : caller);
    deferred = reply.deferred ?? (deferred && reply.exitCode !== 0);
    ran++;
    if (reply.exitCode !== 0) failures.push({ step: ran, reply });
    if (failures.length > 0 && !keepGoing) break;
  }
  return { ran, failures, deferred };
}

/** `left` counts the steps that were not run, where that is known. */
export function stepsFailed(failures: StepFailure[], left: number | undefined): PagehandError {
  const named = failures.map(({ step, reply }) => `step ${step}${reply.failed ? ` (${reply.failed})` : ''}`);
  const rest =
    left === undefined ? '; no later step was run' : left > 0 ? `; ${plural(left, 'later step')} not run` : '';
  return new PagehandError('step-failed', `${named.join(', ')} failed${rest}`);
}
