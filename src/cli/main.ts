import { Client } from '../client/client.ts';
import { currentCaller, print, terminalHandlers } from './terminal.ts';

const client = new Client(currentCaller(), () => import('./ways.ts'));
const reply = await client.run(process.argv.slice(2), terminalHandlers);
await print(reply);
process.exit(reply.exitCode);
