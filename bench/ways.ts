/** Pagehand's ways in, each as a function that runs one command line in the benchmark's session. */
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { join } from 'shlex';
import { connect } from '../library/index.js';
import type { Bench, Timed } from './harness.ts';

export type Way = (argv: string[]) => Promise<Timed>;

function timed(run: (argv: string[]) => Promise<Omit<Timed, 'ms'>>): Way {
  return async (argv) => {
    const start = performance.now();
    const result = await run(argv);
    return { ...result, ms: performance.now() - start };
  };
}

export async function connectMcp(bench: Bench, [command = '', ...args]: string[]): Promise<Client> {
  const client = new Client({ name: 'bench', version: '1' });
  const env = bench.env as Record<string, string>;
  await client.connect(new StdioClientTransport({ command, args, env, cwd: bench.dir, stderr: 'ignore' }));
  return client;
}

export function textOf({ content }: Awaited<ReturnType<Client['callTool']>>): string {
  return content.map((part) => (part.type === 'text' ? part.text : '')).join('\n');
}

/** They end with `stack`. */
export async function openWays(
  bench: Bench,
  stack: AsyncDisposableStack,
): Promise<Record<'interactive' | 'MCP' | 'library', Way>> {
  const { dir: cwd, env, programs } = bench;
  const child = Bun.spawn([programs.pagehand, '--interactive'], { cwd, env, stdin: 'pipe' });
  stack.defer(async () => void (await child.stdin.end()));
  const lines = createInterface({ input: Readable.fromWeb(child.stdout as never) })[Symbol.asyncIterator]();
  const mcp = stack.adopt(await connectMcp(bench, [programs.pagehand, 'mcp', '--session', 'default']), (client) =>
    client.close(),
  );
  const library = stack.adopt(await connect({ cwd, env: { ...env, PAGEHAND_HOME: undefined } }), (client) =>
    client.disconnect(),
  );
  return {
    interactive: timed(async (argv) => {
      await Promise.all([child.stdin.write(`${JSON.stringify({ argv })}\n`), child.stdin.flush()]);
      for (;;) {
        const output: string = (await lines.next()).value;
        const { event, success } = JSON.parse(output);
        if (!event) return { output, ok: success };
      }
    }),
    MCP: timed(async (argv) => {
      const result = await mcp.callTool({ name: 'run', arguments: { commands: [join(argv)] } });
      return { output: textOf(result), ok: !result.isError };
    }),
    library: timed((argv) =>
      library.command(argv).then(
        (envelope) => ({ output: JSON.stringify(envelope), ok: true }),
        (error: Error) => ({ output: error.message, ok: false }),
      ),
    ),
  };
}
