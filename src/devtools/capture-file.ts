/** Where captures go, and how a large one gets there without being held in memory. */
import {
  accessSync,
  constants,
  createWriteStream,
  existsSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { privateDir, unwritable } from '../core/files.ts';
import type { SessionPaths } from '../core/paths.ts';

/** The path given, or a new name such as `trace-<time>.json` in that folder or in our own. */
export function capturePath(given: string | undefined, paths: SessionPaths, kind: string, extension = ''): string {
  if (given !== undefined && !isFolder(given)) return given;
  const time = new Date().toISOString().replace(/[-:Z]/g, '').replace(/[T.]/g, '-');
  return join(given ?? privateDir(join(privateDir(paths.home), 'captures')), `${kind}-${time}${extension}`);
}

export function isFolder(path: string): boolean {
  return /[/\\]$/.test(path) || (existsSync(path) && statSync(path).isDirectory());
}

/** A new path among the files that go with the session. */
export function scratchPath(paths: SessionPaths, extension: string): string {
  return join(privateDir(paths.scratch), `${crypto.randomUUID()}${extension}`);
}

/** Fails now, before a recording is ended for a file that could not hold it. */
export function requireWritable(path: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    accessSync(existsSync(path) ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw unwritable(path, error);
  }
}

/** Writes a file whole or not at all, and returns its size. */
export async function writeChunks(
  path: string,
  chunks: AsyncIterable<Uint8Array | string>,
  mode = 0o666,
): Promise<number> {
  requireWritable(path);
  // A rename would replace a device, a named pipe or a link instead of writing to it.
  const direct = existsSync(path) && !statSync(path).isFile();
  const target = existsSync(path) && !direct ? realpathSync(path) : path;
  const partial = direct ? path : `${target}.${crypto.randomUUID().slice(0, 8)}.partial`;
  try {
    const { pipeline } = await import('node:stream/promises');
    const file = createWriteStream(partial, { mode });
    await pipeline(chunks, file);
    if (!direct) renameSync(partial, target);
    return file.bytesWritten;
  } catch (error) {
    if (!direct) rmSync(partial, { force: true });
    throw unwritable(path, error);
  }
}
