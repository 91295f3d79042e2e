/** The MCP server. No daemon or browser starts before a call needs one. */
import { writeStream } from '../ipc/caller-streams.ts';
import { readLines } from '../client/lines.ts';
import { LineTransport } from './transport.ts';
import { tmpdir } from 'node:os';
import { dirname } from 'node:path';
import { ProtocolError, ProtocolErrorCode, Server, type Transport } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { Client } from '../client/client.ts';
import type { Settings } from '../config/flags.ts';
import type { Caller, Frontend, McpAccess } from '../ipc/wire.ts';
import { callTool } from './call.ts';
import { VERSION } from '../base/version.ts';
import { Roots } from './roots.ts';
import { listed, toolsFor } from './tools.ts';

const INSTRUCTIONS =
  'Each action replies with what it caused: navigation, requests, errors, and page changes with refs (+ added, - removed, ~ changed). Read that before asking for a snapshot. A "pagehand …" hint in a reply is a command for the run tool.';

/** Serves until the input ends or a signal comes. */
export async function serveStandardStreams(frontend: Frontend, caller: Caller): Promise<number> {
  const signalled = Promise.withResolvers();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, signalled.resolve);
  const transport = new LineTransport((text) => writeStream('-', text));
  await using _ = serve(transport, frontend, caller);
  await Promise.race([transport.read(readLines(Bun.stdin.stream())), signalled.promise]);
  return 0;
}

/** Disposing of the result ends the server's own session. */
function serve(transport: Transport, { input, settings }: Frontend, inherited: Caller): AsyncDisposable {
  const ownsSession = settings.session === undefined || undefined;
  const env = {
    ...inherited.env,
    ...(ownsSession && { PAGEHAND_SESSION: `mcp-${crypto.randomUUID().slice(0, 8)}` }),
  };
  const caller: Caller = { cwd: inherited.cwd, env, output: settings.all ? 'whole' : 'stream', ownsSession };
  const client = new Client(caller, () => import('../client/cold.ts'));
  const tools = toolsFor(input.slim ?? false);
  let used = false;

  const newServer = (): Server => {
    const server = new Server(
      { name: 'pagehand', version: VERSION },
      { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
    );
    const roots = new Roots(server);
    server.setRequestHandler('tools/list', () => ({ tools: [...tools].map(listed) }));
    server.setRequestHandler('tools/call', async ({ params }, context) => {
      const tool = tools.get(params.name);
      if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `there is no tool "${params.name}"`);
      const paths = await roots.of(context);
      if (!Array.isArray(paths)) return paths;
      used = true;
      const asker = { ...caller, mcp: accessTo(paths, settings, caller) };
      return callTool(tool, params.arguments, { client, caller: asker, signal: context.mcpReq.signal });
    });
    return server;
  };
  serveStdio(newServer, { transport });
  return { [Symbol.asyncDispose]: async () => void (ownsSession && used && (await client.run(['close']))) };
}

function accessTo(roots: string[], { workspace = [], allowUnrestrictedPaths }: Settings, { cwd }: Caller): McpAccess {
  // Some clients start their servers in the root folder, which is nobody's choice of a workspace.
  const working = dirname(cwd) === cwd ? [] : [cwd];
  const folders = [...new Set([...workspace, ...roots, ...working, tmpdir()])];
  return { folders, unrestricted: allowUnrestrictedPaths ?? false };
}
