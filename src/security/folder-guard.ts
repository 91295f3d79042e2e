/** Under MCP, the files that may be read and written. */
import { readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { hasCode, messageOf, PagehandError } from '../base/errors.ts';
import { homeDir } from '../ipc/paths.ts';
import type { Caller } from '../ipc/wire.ts';

const NEXT = 'use a path inside one of them, or start the MCP server with --workspace DIR';

export class FolderGuard {
  private constructor(
    private readonly folders: string[],
    /** Pagehand's own, with the vault and the user's config. It is out of bounds wherever it lies. */
    private readonly home: string,
  ) {}

  /** The guard on a request, if it has one. */
  static of(caller: Caller): FolderGuard | undefined {
    const { mcp } = caller;
    return mcp && !mcp.unrestricted ? new FolderGuard(mcp.folders, homeDir(caller)) : undefined;
  }

  requirePath(path: string): void {
    const real = realPath(path);
    const named = real === path ? path : `${path}, which leads to ${real},`;
    if (contains(realPath(this.home), real))
      throw new PagehandError('blocked-path', `${named} is in Pagehand's private folder`, 'choose another path');
    if (this.folders.some((folder) => contains(realPath(folder), real))) return;
    throw new PagehandError(
      'blocked-path',
      `${named} is outside the allowed folders (${this.folders.join(', ')})`,
      NEXT,
    );
  }

  requireUrl(address: string): void {
    const url = localFileUrl(address);
    if (!url) return;
    let path: string;
    try {
      path = fileURLToPath(url);
    } catch (error) {
      throw new PagehandError('blocked-path', `${url.href} is not a file on this machine: ${messageOf(error)}`);
    }
    this.requirePath(path);
  }
}

/** For a path that is not an argument of a file kind. Those are checked for every command. */
export function requireAllowedPath(path: string, { caller }: { caller: Caller }): void {
  FolderGuard.of(caller)?.requirePath(resolve(caller.cwd, path));
}

/** The `file:` URL that opening `address` would read, if any. */
export function localFileUrl(address: string): URL | undefined {
  const url = URL.parse(address);
  if (url?.protocol === 'view-source:') return localFileUrl(url.pathname);
  return url?.protocol === 'file:' ? url : undefined;
}

function contains(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** Where a read or a write would land, for a file that need not exist yet and a link that may dangle. */
function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'ENOTDIR') || dirname(path) === path)
      throw new PagehandError('blocked-path', `cannot tell where ${path} leads: ${messageOf(error)}`);
  }
  const folder = realPath(dirname(path));
  const entry = join(folder, basename(path));
  const target = linkTarget(entry);
  // Not `join`, which would fold a `..` away before the link ahead of it is followed.
  return target === undefined ? entry : realPath(isAbsolute(target) ? target : folder + sep + target);
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}
