import {
  chmodSync,
  closeSync,
  lstatSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { hasCode, messageOf, PagehandError } from './errors.ts';

/** Text may come in pieces, so that a large file need not be held in memory. */
type Content = string | Uint8Array | Iterable<string>;

/** Writes a file whole or not at all, making its folder if need be. Without `mode`, one that is replaced keeps its own. */
export function writeWhole(path: string, content: Content, mode?: number): void {
  let partial: string | undefined;
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    // A rename would replace a device, a named pipe or a link instead of writing to it.
    if (existing && !existing.isFile()) return writePieces(openSync(path, 'w'), content);
    const target = existing ? realpathSync(path) : path;
    mkdirSync(dirname(target), { recursive: true });
    partial = `${dirname(target)}/.${crypto.randomUUID()}.partial`;
    writePieces(openSync(partial, 'wx', mode ?? (existing?.mode ?? 0o666) & 0o777), content);
    renameSync(partial, target);
  } catch (error) {
    if (partial) rmSync(partial, { force: true });
    throw unwritable(path, error);
  }
}

function writePieces(file: number, content: Content): void {
  try {
    const pieces = typeof content === 'string' || content instanceof Uint8Array ? [content] : content;
    for (const piece of pieces) writeFileSync(file, piece);
  } finally {
    closeSync(file);
  }
}

/** Makes a folder that only its owner can enter, and returns it. */
export function privateDir(path: string): string {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    const { uid, mode } = lstatSync(path);
    if (uid !== (process.getuid?.() ?? uid)) throw new Error('it belongs to another user');
    if (mode & 0o077) chmodSync(path, 0o700);
    return path;
  } catch (error) {
    throw unusableFolder(path, error);
  }
}

export function unusableFolder(path: string, error: unknown): PagehandError {
  const next = remedy(error, 'set PAGEHAND_HOME to a folder that you can write to');
  return new PagehandError('home-unusable', `cannot use the folder ${path}: ${messageOf(error)}`, next);
}

function remedy(error: unknown, elsewhere: string): string {
  return hasCode(error, 'ENOSPC', 'EDQUOT') ? `make room on that disk, or ${elsewhere}` : elsewhere;
}

/** The text of a file that the user named, without any byte order mark. */
export async function readText(path: string): Promise<string> {
  try {
    return await Bun.file(path).text();
  } catch (error) {
    throw unreadable(path, error);
  }
}

export function unreadable(path: string, error: unknown): PagehandError {
  return new PagehandError('read-failed', `cannot read ${path}: ${messageOf(error)}`, 'check the path');
}

export function unwritable(path: string, error: unknown): PagehandError {
  if (error instanceof PagehandError) return error;
  return new PagehandError(
    'write-failed',
    `cannot write ${path}: ${messageOf(error)}`,
    remedy(error, 'choose another path'),
  );
}
