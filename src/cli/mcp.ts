import { readLines } from '../client/lines.ts';
import type { Way } from '../commands/way-words.ts';
import type { Caller } from '../core/wire.ts';
import { LineTransport } from '../mcp/transport.ts';
import { write } from './terminal.ts';

export async function mcp(way: Way<'mcp'>, caller: Caller): Promise<number> {
  let served: Promise<AsyncDisposable> | undefined;
  const transport = new LineTransport({
    slim: way.switches.slim ?? false,
    write: (text) => write(Bun.stdout, text),
    load: () => (served = import('../mcp/server.ts').then(({ serve }) => serve(transport, way, caller))),
  });
  const signalled = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, resolve);
  });
  await Promise.race([transport.read(readLines(Bun.stdin.stream())), signalled]);
  await (await served)?.[Symbol.asyncDispose]();
  return 0;
}
