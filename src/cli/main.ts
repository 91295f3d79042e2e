import { start } from './start.ts';
import { currentCaller } from './terminal.ts';

const caller = currentCaller();

await start(process.argv.slice(2), caller, {
  cold: () => import('../client/cold.ts'),
  enter: async (frontend) => (await import('./frontends.ts')).enter(frontend, caller),
});
