/** The terminal's cold path: the client's own, and the commands that take over the terminal. */
import type { ColdPath } from '../client/client.ts';
import * as cold from '../client/cold.ts';
import { enterWay, type Ways } from './enter.ts';

const WAYS: Ways = {
  batch: async (way, caller) => (await import('./batch.ts')).batch(way, caller, async () => cold),
  interactive: async (way, caller) => (await import('./interactive.ts')).interactive(way, caller),
  run: async (way, caller) => (await import('./script.ts')).runScript(way, caller),
  async mcp(way, caller) {
    const { serveStreams } = await import('./mcp.ts');
    const server = () => import('../mcp/server.ts');
    await serveStreams(way.switches.slim ?? false, async (transport) => (await server()).serve(transport, way, caller));
    return 0;
  },
};

export const runLocally: ColdPath['runLocally'] = async (argv, caller, handlers) =>
  (await enterWay(WAYS, argv, caller)) ?? cold.runLocally(argv, caller, handlers);

export const startDaemon: ColdPath['startDaemon'] = async (session, argv, caller, handlers) =>
  (await enterWay(WAYS, argv, caller)) ?? cold.startDaemon(session, argv, caller, handlers);

export const { daemonLost, afterUpgrade } = cold;
