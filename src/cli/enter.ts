import { inheriting } from '../client/steps.ts';
import { readWay, type Way, type WayName } from '../commands/way-words.ts';
import type { Caller, Reply } from '../core/wire.ts';
import { refuse } from '../daemon/render.ts';

/** Prints as it goes, and returns the exit code. */
type Enter<Name extends WayName> = (way: Way<Name>, caller: Caller) => Promise<number>;

export type Ways = { [Name in WayName]: Enter<Name> };

/** Runs a command that takes over the terminal. Nothing if the line names none of `ways`. */
export async function enterWay(ways: Partial<Ways>, argv: string[], caller: Caller): Promise<Reply | undefined> {
  const way = readWay(argv, caller);
  const enter = way && (ways[way.name] as Enter<WayName> | undefined);
  if (!enter) return undefined;
  try {
    return { exitCode: await enter(way, inheriting(caller, way.settings)), stdout: '', stderr: '' };
  } catch (error) {
    return refuse(error, argv, caller);
  }
}
