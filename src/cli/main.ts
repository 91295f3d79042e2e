import { start } from './start.ts';
import { currentCaller } from './terminal.ts';

await start(process.argv.slice(2), currentCaller(), {
  cold: () => import('./ways.ts'),
  plainMcp: () => import('./plain-mcp.ts'),
});
