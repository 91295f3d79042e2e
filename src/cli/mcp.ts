/** MCP on the standard streams. The compiled client holds this file, so that the opening waits for nothing else. */
import { writeStream } from '../core/caller-streams.ts';
import { readLines } from '../client/lines.ts';
import { LineTransport } from '../mcp/transport.ts';

/** Resolves when the input has ended, or a signal has come, and what `serve` began has been disposed of. */
export async function serveStreams(
  slim: boolean,
  serve: (transport: LineTransport) => Promise<AsyncDisposable>,
): Promise<void> {
  let served: Promise<AsyncDisposable> | undefined;
  const signalled = Promise.withResolvers();
  const transport: LineTransport = new LineTransport({
    slim,
    write: (text) => writeStream('-', text),
    load() {
      // Until now there was nothing to clean up.
      for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, signalled.resolve);
      return (served = serve(transport));
    },
  });
  await Promise.race([transport.read(readLines(Bun.stdin.stream())), signalled.promise]);
  await (await served)?.[Symbol.asyncDispose]();
}
