import { Client } from '../client/client.ts';
import { currentCaller, print, terminalHandlers } from './terminal.ts';

const argv = process.argv.slice(2);
const caller = currentCaller();
const isPlainMcp = argv[0] === 'mcp' && argv.slice(1).every((word) => word === '--slim');
const reply = isPlainMcp
  ? await (await import('./mcp.ts')).plainMcp(argv.length > 1, caller)
  : await new Client(caller, () => import('./ways.ts')).run(argv, terminalHandlers);
await print(reply);
process.exit(reply.exitCode);
