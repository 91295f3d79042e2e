import { inheriting } from '../client/steps.ts';
import type { Caller, Frontend, Reply } from '../ipc/wire.ts';
import { errorReply } from '../pipeline/render.ts';

/** Prints as it goes, and returns the exit code. */
export type RunFrontend = (frontend: Frontend, caller: Caller) => Promise<number>;

export async function runFrontend(run: RunFrontend, frontend: Frontend, caller: Caller): Promise<Reply> {
  const inherited = inheriting(caller, frontend.settings);
  try {
    return { exitCode: await run(frontend, inherited), stdout: '', stderr: '' };
  } catch (error) {
    return errorReply(error, [], inherited);
  }
}
