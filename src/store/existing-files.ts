/** Whether a file that is about to be replaced is of the kind that replaces it. */
import { closeSync, openSync, readFileSync, readSync, realpathSync, statSync } from 'node:fs';
import { hasCode } from '../base/errors.ts';
import { privateDir, writeWhole } from './files.ts';
import { FILE_KINDS, type FileKind, type FileKindSpec } from './file-kinds.ts';

const HEAD_BYTES = 65_536;

/** An empty file, as `mktemp` makes, is of every kind. */
export function isOfKind(path: string, kind: FileKind, home: string): boolean {
  const { signature }: FileKindSpec = FILE_KINDS[kind];
  if (statSync(path).size === 0) return true;
  if (signature) return signature.test(headOf(path));
  try {
    return readFileSync(markerOf(path, home), 'utf8') === stampOf(path);
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return false;
    throw error;
  }
}

/** A body or a result may be anything, so we note which files are ours, until someone edits them. */
export function markAsOurs(path: string, home: string): void {
  privateDir(home);
  writeWhole(markerOf(path, home), stampOf(path), 0o600);
}

const markerOf = (path: string, home: string): string => `${home}/written/${Bun.hash(realpathSync(path)).toString(36)}`;

function stampOf(path: string): string {
  const { size, mtimeMs } = statSync(path);
  return `${size} ${mtimeMs}`;
}

function headOf(path: string): string {
  const file = openSync(path, 'r');
  const buffer = Buffer.alloc(HEAD_BYTES);
  try {
    const head = buffer.subarray(0, readSync(file, buffer));
    const isGzip = head[0] === 0x1f && head[1] === 0x8b;
    const zlib = isGzip ? (require('node:zlib') as typeof import('node:zlib')) : undefined;
    const plain = zlib?.gunzipSync(head, { finishFlush: zlib.constants.Z_SYNC_FLUSH }) ?? head;
    return plain.toString('latin1', 0, HEAD_BYTES).replace(/^\xef\xbb\xbf/, '');
  } finally {
    closeSync(file);
  }
}
