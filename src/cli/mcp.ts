import { readLines } from '../client/lines.ts';
import type { Way } from '../commands/way-words.ts';
import type { Caller, Reply } from '../core/wire.ts';
import type { McpWay } from '../mcp/server.ts';
import { LineTransport } from '../mcp/transport.ts';
import { write } from './terminal.ts';

export function mcp(way: Way<'mcp'>, caller: Caller): Promise<number> {
  return serveStreams(way.switches.slim ?? false, async () => ({ way, caller }));
}

/** With no global flag to check, even the settings wait until the client has its list of tools. */
export async function plainMcp(slim: boolean, caller: Caller): Promise<Reply> {
  try {
    const exitCode = await serveStreams(slim, async () => {
      const { settings } = (await import('../core/settings.ts')).readSettings(['mcp'], caller);
      return {
        way: { switches: { slim }, settings },
        caller: (await import('../client/steps.ts')).inheriting(caller, settings),
      };
    });
    return { exitCode, stdout: '', stderr: '' };
  } catch (error) {
    return (await import('../daemon/render.ts')).refuse(error, [], caller);
  }
}

async function serveStreams(slim: boolean, setUp: () => Promise<{ way: McpWay; caller: Caller }>): Promise<number> {
  let served: Promise<AsyncDisposable> | undefined;
  const transport = new LineTransport({
    slim,
    write: (text) => write(Bun.stdout, text),
    load: () =>
      (served = Promise.all([import('../mcp/server.ts'), setUp()]).then(([{ serve }, { way, caller }]) =>
        serve(transport, way, caller),
      )),
  });
  const signalled = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, resolve);
  });
  await Promise.race([transport.read(readLines(Bun.stdin.stream())), signalled]);
  await (await served)?.[Symbol.asyncDispose]();
  return 0;
}
