/** The terminal's cold path: the client's own, and the commands that take over the terminal. */
import type { ColdPath } from '../client/client.ts';
import * as cold from '../client/cold.ts';
import { inheriting } from '../client/steps.ts';
import { readWay, type Way, type WayName } from '../commands/way-words.ts';
import type { Caller, Reply } from '../core/wire.ts';
import { refuse } from '../daemon/render.ts';

/** Prints as it goes, and returns the exit code. */
type Enter<Name extends WayName> = (way: Way<Name>, caller: Caller) => Promise<number>;

const WAYS: { [Name in WayName]: () => Promise<Enter<Name>> } = {
  batch: async () => (await import('./batch.ts')).batch,
  interactive: async () => (await import('./interactive.ts')).interactive,
  run: async () => (await import('./script.ts')).runScript,
  mcp: async () => async (way, caller) => {
    const { serveStreams } = await import('./mcp.ts');
    const server = () => import('../mcp/server.ts');
    await serveStreams(way.switches.slim ?? false, async (transport) => (await server()).serve(transport, way, caller));
    return 0;
  },
};

async function enterWay(argv: string[], caller: Caller): Promise<Reply | undefined> {
  const way = readWay(argv, caller);
  if (!way) return undefined;
  try {
    const enter = (await WAYS[way.name]()) as Enter<WayName>;
    return { exitCode: await enter(way, inheriting(caller, way.settings)), stdout: '', stderr: '' };
  } catch (error) {
    return refuse(error, argv, caller);
  }
}

export const runLocally: ColdPath['runLocally'] = async (argv, caller, handlers) =>
  (await enterWay(argv, caller)) ?? cold.runLocally(argv, caller, handlers);

export const startDaemon: ColdPath['startDaemon'] = async (session, argv, caller, handlers) =>
  (await enterWay(argv, caller)) ?? cold.startDaemon(session, argv, caller, handlers);

export const { daemonLost } = cold;
