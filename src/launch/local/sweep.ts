import { rmSync } from 'node:fs';
import type { SessionPaths } from '../../ipc/paths.ts';
import { removeProfile } from './local.ts';

/** Removes what a session keeps on disk while it runs, whether it ended well or was killed. */
export function sweep(paths: SessionPaths): void {
  removeProfile(`${paths.scratch}/profile`);
  rmSync(paths.scratch, { recursive: true, force: true });
}
