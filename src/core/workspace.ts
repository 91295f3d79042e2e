import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { homeDir } from './paths.ts';
import type { Caller } from './wire.ts';

/** A project's folder for scripts, failure traces and site notes. `init` makes it. */
export const WORKSPACE = '.pagehand';

/** The nearest one at or above the caller's folder. The home folder has the same name, and is none. */
export function findWorkspace(caller: Caller): string | undefined {
  const homes = [homeDir(caller), homeDir({ ...caller, env: { ...caller.env, PAGEHAND_HOME: undefined } })];
  for (let folder = caller.cwd; ; folder = dirname(folder)) {
    const path = join(folder, WORKSPACE);
    if (isOwnFolder(path) && !homes.some((home) => join(home) === path)) return path;
    if (dirname(folder) === folder) return undefined;
  }
}

/** One in a shared folder such as /tmp may be another user's. */
function isOwnFolder(path: string): boolean {
  const found = existsSync(path) && statSync(path);
  return found && found.isDirectory() && found.uid === (process.getuid?.() ?? found.uid);
}
