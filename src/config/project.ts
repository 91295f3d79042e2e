// Every command loads this file, so it keeps clear of node:fs and node:path, which take time to load.
import { homeDir } from '../ipc/paths.ts';
import type { Caller } from '../ipc/wire.ts';

export const CONFIG_FILE = 'pagehand.json';
/** A project's folder for scripts, failure traces and site notes. `init` makes it. */
export const WORKSPACE = '.pagehand';

/** What Bun gives as the time of a file that is not there. */
const NEVER = 2 ** 52 - 1;

/** The path of the nearest entry with one of these names, at or above the caller's folder. */
export function findUpwards(caller: Pick<Caller, 'cwd' | 'env'>, names: string[]): string | undefined {
  // Pagehand's own folder has the name of a workspace, and is none.
  const homes = [caller.env, { ...caller.env, PAGEHAND_HOME: undefined }].map((env) =>
    homeDir({ cwd: caller.cwd, env }).replaceAll('\\', '/'),
  );
  for (const parts = caller.cwd.replace(/[/\\]$/, '').split(/[/\\]/); parts.length > 0; parts.pop()) {
    for (const name of names) {
      const path = `${parts.join('/')}/${name}`;
      if (Bun.file(path).lastModified !== NEVER && !homes.includes(path)) return path;
    }
  }
  return undefined;
}

export function projectRoot(caller: Pick<Caller, 'cwd' | 'env'>): string | undefined {
  return findUpwards(caller, ['.git', WORKSPACE, CONFIG_FILE])?.replace(/\/[^/]*$/, '');
}

/** The session of a command that names none: that of the caller's project, such as `shop-1x9k2f`, or `default`. */
export function projectSession(caller: Pick<Caller, 'cwd' | 'env'>): string {
  const root = projectRoot(caller);
  if (root === undefined) return 'default';
  const name = /[\p{L}\p{N}][^/]*$/u.exec(root)?.[0].replace(/[^\p{L}\p{N}_.]+/gu, '-') ?? 'project';
  return `${[...name].slice(0, 30).join('')}-${Bun.hash(root).toString(36).slice(-6)}`;
}
