import type { Invocation } from '../commands/define.ts';
import { parse } from '../commands/parse.ts';
import { maskedLine } from '../commands/signature.ts';
import type { Caller, Reply } from '../core/wire.ts';
import { KeptOutput } from './kept-output.ts';
import { execute, type Runner } from './pipeline.ts';
import { refuse, render } from './render.ts';
import { pointToSiteNotes } from './site-notes.ts';

const kept = new KeptOutput();

/** The invocation, or the reply that says what is wrong with the command line. */
export function understand(argv: string[], caller: Caller): Invocation | Reply {
  try {
    return parse(argv, caller);
  } catch (error) {
    return refuse(error, argv, caller);
  }
}

export async function respond(invocation: Invocation, runner: Runner): Promise<Reply> {
  const outcome = kept.take(invocation, runner.caller) ?? (await execute(invocation, runner));
  pointToSiteNotes(invocation, outcome, runner);
  if (outcome.error) (await import('./failure-trace.ts')).leaveTrace(invocation, outcome, runner);
  const { cut, ...reply } = render(outcome, invocation.command, invocation.settings, runner.caller);
  if (cut) kept.keep(invocation, runner.caller, outcome);
  return { ...reply, images: outcome.images, failed: outcome.error && maskedLine(invocation) };
}
