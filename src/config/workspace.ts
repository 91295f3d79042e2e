import { findUpwards, WORKSPACE } from './project.ts';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Caller } from '../ipc/wire.ts';

/** The nearest one at or above the caller's folder. */
export function findWorkspace(caller: Caller): string | undefined {
  const path = findUpwards(caller, [WORKSPACE]);
  return path && isOwnFolder(path) ? join(path) : undefined;
}

/** One in a shared folder such as /tmp may be another user's. */
function isOwnFolder(path: string): boolean {
  const found = existsSync(path) && statSync(path);
  return found && found.isDirectory() && found.uid === (process.getuid?.() ?? found.uid);
}
