/** Says, for the compiled client, that the daemon went before it replied. */
import { daemonLost } from '../client/cold.ts';
import { currentCaller, print } from './terminal.ts';

const reply = await daemonLost(process.argv.slice(2), currentCaller());
await print(reply);
process.exit(reply.exitCode);
