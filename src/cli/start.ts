/** What the launcher and the compiled client both do, each with its own way to the code that is seldom needed. */
import { Client, type ColdPath } from '../client/client.ts';
import type { Caller, Frontend, Reply } from '../ipc/wire.ts';
import { print, terminalHandlers } from './terminal.ts';

interface Deferred {
  cold: () => Promise<ColdPath>;
  enter: (frontend: Frontend) => Promise<Reply>;
}

export async function start(argv: string[], caller: Caller, { cold, enter }: Deferred): Promise<never> {
  const reply = await new Client(caller, cold).run(argv, { ...terminalHandlers, enter });
  await print(reply);
  process.exit(reply.exitCode);
}
