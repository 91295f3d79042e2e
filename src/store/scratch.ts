import { join } from 'node:path';
import { privateDir } from './files.ts';
import type { SessionPaths } from '../ipc/paths.ts';

/** A new path among the files that go with the session. */
export function scratchPath(paths: SessionPaths, extension: string): string {
  return join(privateDir(paths.scratch), `${crypto.randomUUID()}${extension}`);
}
