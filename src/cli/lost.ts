/** Says, for the compiled client, that the daemon went before it replied. */
import { enter } from './frontends.ts';
import { daemonLost } from '../client/cold.ts';
import { currentCaller, print, terminalHandlers } from './terminal.ts';

const caller = currentCaller();
const reply = await daemonLost(process.argv.slice(2), caller, {
  ...terminalHandlers,
  enter: (frontend) => enter(frontend, caller),
});
await print(reply);
process.exit(reply.exitCode);
