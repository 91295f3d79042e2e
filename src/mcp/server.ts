/** The MCP server. No daemon or browser starts before a call needs one. */
import { tmpdir } from 'node:os';
import { dirname } from 'node:path';
import { ProtocolError, ProtocolErrorCode, Server, type Transport } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { Client } from '../client/client.ts';
import type { Way } from '../commands/way-words.ts';
import type { Settings } from '../core/flags.ts';
import type { Caller, McpAccess } from '../core/wire.ts';
import { callTool } from './call.ts';
import { IDENTITY } from './identity.ts';
import { Roots } from './roots.ts';
import { listed, toolsFor } from './tools.ts';

type McpWay = Pick<Way<'mcp'>, 'switches' | 'settings'>;

/** Disposing of the result ends the server's own session. */
export function serve(transport: Transport, { switches, settings }: McpWay, inherited: Caller): AsyncDisposable {
  const ownsSession = settings.session === undefined || undefined;
  const env = {
    ...inherited.env,
    ...(ownsSession && { PAGEHAND_SESSION: `mcp-${crypto.randomUUID().slice(0, 8)}` }),
  };
  const caller: Caller = { cwd: inherited.cwd, env, output: settings.all ? 'whole' : 'stream', ownsSession };
  const client = new Client(caller, () => import('../client/cold.ts'));
  const tools = toolsFor(switches.slim ?? false);
  let used = false;

  const newServer = (): Server => {
    const { serverInfo, ...options } = IDENTITY;
    const server = new Server(serverInfo, options);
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
