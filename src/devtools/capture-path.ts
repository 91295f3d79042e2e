import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { privateDir } from '../core/files.ts';
import type { SessionPaths } from '../core/paths.ts';

/** Where a capture is saved: the path given, or a new name such as `trace-<time>.json` in that folder or in our own. */
export function capturePath(given: string | undefined, paths: SessionPaths, kind: string, extension = ''): string {
  if (given !== undefined && !isFolder(given)) return given;
  const time = new Date().toISOString().replace(/[-:Z]/g, '').replace(/[T.]/g, '-');
  return join(given ?? privateDir(join(privateDir(paths.home), 'captures')), `${kind}-${time}${extension}`);
}

function isFolder(path: string): boolean {
  return /[/\\]$/.test(path) || (existsSync(path) && statSync(path).isDirectory());
}
