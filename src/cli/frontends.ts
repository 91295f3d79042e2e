/** The commands that take over the terminal and run others. */
import type { Caller, Frontend, Reply } from '../ipc/wire.ts';
import { runFrontend, type RunFrontend } from './run-frontend.ts';

const FRONTENDS: Record<string, () => Promise<RunFrontend>> = {
  async batch() {
    const { batch } = await import('./batch.ts');
    return (frontend, caller) => batch(frontend, caller, () => import('../client/cold.ts'));
  },
  interactive: async () => (await import('./interactive.ts')).interactive,
  run: async () => (await import('./script.ts')).runScript,
  mcp: async () => (await import('../mcp/server.ts')).serveStandardStreams,
};

export async function enter(frontend: Frontend, caller: Caller): Promise<Reply> {
  return runFrontend(await (FRONTENDS[frontend.name] as () => Promise<RunFrontend>)(), frontend, caller);
}
