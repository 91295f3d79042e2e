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
import { hasCode, messageOf, PagehandError } from '../base/errors.ts';

/** A file that is written beside its target and then takes its place, so that a failure leaves the old one whole. */
export class FileReplacement implements Disposable {
  readonly #target: string;
  readonly #partial: string;
  #descriptor?: number;

  /** Without `mode`, a file that is replaced keeps its own. */
  constructor(path: string, mode?: number) {
    const existing = statSync(path, { throwIfNoEntry: false });
    // A rename would replace a link instead of writing to it.
    this.#target = existing ? realpathSync(path) : path;
    mkdirSync(dirname(this.#target), { recursive: true });
    this.#partial = `${dirname(this.#target)}/.${crypto.randomUUID()}.partial`;
    this.#descriptor = openSync(this.#partial, 'wx', mode ?? (existing?.mode ?? 0o666) & 0o777);
  }

  write(piece: string | Uint8Array): void {
    writeFileSync(this.#descriptor as number, piece);
  }

  commit(): void {
    this.#close();
    renameSync(this.#partial, this.#target);
  }

  #close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  [Symbol.dispose](): void {
    this.#close();
    rmSync(this.#partial, { force: true });
  }
}

/** For Pagehand's own files. What a command writes for its caller goes through `CommandFiles`. */
export function writeWhole(path: string, content: string | Uint8Array, mode?: number): void {
  try {
    using file = new FileReplacement(path, mode);
    file.write(content);
    file.commit();
  } catch (error) {
    throw unwritable(path, error);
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

/** The one way in which a user's bytes become text. It drops a byte order mark. */
export function decodeText(bytes: Uint8Array, name: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    const cause = `${name} is not UTF-8 text; it may be in another encoding, such as Windows-1252 or UTF-16`;
    throw new PagehandError('bad-encoding', cause, 'save it as UTF-8');
  }
}

export function unreadable(path: string, error: unknown): PagehandError {
  if (error instanceof PagehandError) return error;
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
