import type { Invocation } from '../commands/define.ts';
import { parse } from '../commands/parse.ts';
import type { Caller, Reply } from '../core/wire.ts';
import { execute, failed, type Runner } from './pipeline.ts';
import { render } from './render.ts';

/** The invocation, or the reply that says what is wrong with the command line. */
export function understand(argv: string[], caller: Caller): Invocation | Reply {
  try {
    return parse(argv, caller);
  } catch (error) {
    return refuse(error, argv, caller);
  }
}

/** The reply for a command that never ran. Its flags may not have been read, so `--json` is looked for by hand. */
export function refuse(error: unknown, argv: string[], caller: Caller): Reply {
  const flags = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
  const json = flags.includes('--json') || /^(1|true)$/i.test(caller.env.PAGEHAND_JSON ?? '');
  return render(failed(error), undefined, { json }, caller);
}

export async function respond(invocation: Invocation, runner: Runner): Promise<Reply> {
  const outcome = await execute(invocation, runner);
  return { ...render(outcome, invocation.command, invocation.settings, runner.caller), images: outcome.images };
}
