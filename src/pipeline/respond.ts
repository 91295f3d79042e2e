/**
 * The order in which every command is handled:
 *
 * 1. parse (`parse.ts`)
 * 2. page: a later page of a cut output ends here (`kept-output.ts`)
 * 3. guard and journal (`MIDDLEWARE` in `execute.ts`)
 * 4. start the session, queue in the tab, run, settle (`runInScope` there)
 * 5. redact (`redact.ts`)
 * 6. render (`render.ts`)
 */
import { toPagehandError } from '../base/errors.ts';
import { type Redacted, redactError, redactOutcome } from './redact.ts';
import { Redactor } from '../security/redactor.ts';
import { KeptOutput } from './kept-output.ts';
import type { Invocation } from '../command/define.ts';
import { parse } from './parse.ts';
import { maskedLine } from '../command/signature.ts';
import type { Caller, Frontend, Reply } from '../ipc/wire.ts';
import { execute, type Runner } from './execute.ts';
import { failed, errorReply, render, wantsJson } from './render.ts';
import { pointToSiteNotes } from './site-notes.ts';

const kept = new KeptOutput();

/** The invocation, or the reply that says what is wrong with the command line. */
export function tryParse(argv: string[], caller: Caller): Invocation | Reply {
  try {
    return parse(argv, caller);
  } catch (error) {
    return errorReply(error, argv, caller);
  }
}

export function frontendOf({ name, input, settings }: Invocation): Frontend {
  return { name, input, settings };
}

export async function respond(invocation: Invocation, runner: Runner): Promise<Reply> {
  const { command, settings } = invocation;
  const redactor = new Redactor(settings, command.publicKeys);
  const outcome = await outcomeOf(invocation, runner, redactor);
  const { cut, ...reply } = render(outcome, command, settings, runner.caller);
  if (cut) kept.keep(invocation, runner.caller, outcome);
  return {
    ...reply,
    images: outcome.images,
    deferred: outcome.deferred,
    reads: command.effect === 'read',
    failed: outcome.error && maskedLine(invocation, redactor.strict),
  };
}

async function outcomeOf(invocation: Invocation, runner: Runner, redactor: Redactor): Promise<Redacted> {
  try {
    const earlier = kept.take(invocation, runner.caller);
    if (earlier) return earlier;
    const outcome = await execute(invocation, runner);
    pointToSiteNotes(invocation, outcome, runner);
    if (outcome.error) (await import('./failure-trace.ts')).leaveTrace(invocation, outcome, runner, redactor.strict);
    return redactOutcome(
      outcome,
      invocation,
      redactor,
      wantsJson(invocation.settings, runner.caller) ? 'fields' : 'text',
    );
  } catch (error) {
    return failed(redactError(toPagehandError(error), redactor));
  }
}
