import { lstatSync, readlinkSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { hasCode } from '../../base/errors.ts';
import type { SessionPaths } from '../../ipc/paths.ts';

const REMOVE_TRIES = 20;
const RETRY_DELAY_MS = 100;

/** Removes what a session keeps on disk while it runs, whether it ended well or was killed. */
export function sweep({ scratch }: SessionPaths): void {
  removeProfile(`${scratch}/profile`);
  const snapFolder = linkTarget(snapLink(scratch));
  if (snapFolder) {
    removeProfile(`${snapFolder}/profile`);
    removeFolder(snapFolder);
  }
  removeFolder(scratch);
}

/** Leads to the folder that a snap was given in place of `scratch`. */
export function snapLink(scratch: string): string {
  return `${scratch}/snap`;
}

/** Also removes the folder that Chrome keeps for its singleton socket in the system's temporary folder. */
export function removeProfile(profile: string): void {
  const socket = linkTarget(`${profile}/SingletonSocket`);
  if (socket && /chrom|edge|brave/i.test(basename(dirname(socket)))) removeFolder(dirname(socket));
  removeFolder(profile);
}

function linkTarget(path: string): string | undefined {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;
}

/** A process that was killed holds its files for a moment, above all on Windows. Bun ignores `maxRetries`. */
export function removeFolder(path: string): void {
  for (let tries = 1; ; tries++) {
    try {
      return rmSync(path, { recursive: true, force: true });
    } catch (error) {
      if (tries === REMOVE_TRIES || !hasCode(error, 'EBUSY', 'ENOTEMPTY', 'EPERM', 'EACCES')) throw error;
      Bun.sleepSync(RETRY_DELAY_MS);
    }
  }
}
