/** A command that a script, or a command that wraps others, gives. It may do what its caller could by typing it, within the session as it is. */
import { splitLine } from '../command/split-line.ts';
import { PagehandError, toPagehandError } from '../base/errors.ts';
import type { Invocation, Outcome, StepOutcome } from '../command/define.ts';
import { maskedLine } from '../command/signature.ts';
import { tokenize } from '../config/argv.ts';
import { kebabCase } from '../config/flags.ts';
import { parseFlags, sessionFlagIn, variablesOf } from '../config/settings.ts';
import type { Caller } from '../ipc/wire.ts';
import { Redactor } from '../security/redactor.ts';
import { parse } from './parse.ts';
import { redactError, redactOutcome } from './redact.ts';

export async function runStep(
  given: string[] | string,
  outer: Invocation,
  outerCaller: Caller,
  execute: (invocation: Invocation, caller: Caller) => Promise<Outcome>,
): Promise<StepOutcome> {
  const caller = inheriting(outerCaller, outer);
  let invocation: Invocation;
  try {
    invocation = parseStep(given, outer, caller);
  } catch (error) {
    const redacted = redactError(toPagehandError(error), new Redactor(outer.settings));
    return { name: '', maskedLine: 'a step that was not run', error: redacted, late: [], effects: [], notes: [] };
  }
  const { name, command, settings, layers } = invocation;
  const outcome = await execute(invocation, caller);
  const redactor = new Redactor(settings, command.publicKeys);
  const { fields, ...shown } = redactOutcome(outcome, invocation, redactor, 'both');
  return {
    ...shown,
    name,
    maskedLine: maskedLine(invocation, redactor.strict),
    acts: command.effect === 'act',
    data: outcome.result?.data === undefined ? undefined : fields?.data,
    wantsJson: layers.flags.json,
  };
}

/** The flags that shape the outer reply, or bound the whole, are not the steps'. Each is brief. */
function inheriting(caller: Caller, { layers, session }: Invocation): Caller {
  const { json: _json, all: _all, page: _page, timeout: _timeout, until: _until, ...flags } = layers.flags;
  const env = { ...caller.env, ...variablesOf({ ...flags, session, brief: true }) };
  return { ...caller, output: 'whole', streamsOutput: undefined, env };
}

/** Throws what `runStep` would fail with before it ran anything. */
export function checkStep(given: string, outer: Invocation, caller: Caller): void {
  parseStep(given, outer, inheriting(caller, outer));
}

function parseStep(given: string[] | string, outer: Invocation, caller: Caller): Invocation {
  const refusal = (what: string, next: string): PagehandError =>
    new PagehandError('not-allowed', `${what} from within a ${outer.name} command`, next);
  const argv = typeof given === 'string' ? splitLine(given) : given;
  const flag = sessionFlagIn(parseFlags(tokenize(argv).flags, caller.cwd));
  if (flag) throw refusal(`--${kebabCase(flag)} cannot be changed`, `give it to ${outer.name} itself`);
  const invocation = parse(argv, caller);
  const { inClient, endsSession, restarts, runsSteps } = invocation.command;
  if (inClient || endsSession || restarts || runsSteps)
    throw refusal(`${invocation.name} cannot be run`, 'run it as a command of its own');
  return invocation;
}
