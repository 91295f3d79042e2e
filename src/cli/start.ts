/** What the launcher and the compiled client both do, each with its own way to the code that is seldom needed. */
import { Client, type ColdPath } from '../client/client.ts';
import type { Caller } from '../core/wire.ts';
import { print, terminalHandlers } from './terminal.ts';

interface Later {
  cold: () => Promise<ColdPath>;
  plainMcp: () => Promise<typeof import('./plain-mcp.ts')>;
}

export async function start(argv: string[], caller: Caller, { cold, plainMcp }: Later): Promise<never> {
  // With no global flag to check, even the settings wait until the client has its list of tools.
  const slim = argv[1] === '--slim';
  if (argv[0] === 'mcp' && argv.length === (slim ? 2 : 1)) {
    const { serveStreams } = await import('./mcp.ts');
    await serveStreams(slim, async (transport) => (await plainMcp()).servePlainly(transport, slim, caller));
    process.exit(0);
  }
  const reply = await new Client(caller, cold).run(argv, terminalHandlers);
  await print(reply);
  process.exit(reply.exitCode);
}
