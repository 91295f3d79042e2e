import { closeSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { messageOf } from '../../../base/errors.ts';
import { privateDir } from '../../../store/files.ts';
import { formatBytes } from '../../../base/text.ts';
import { noteGarbage } from '../../shared/garbage.ts';

const STORE_CAPACITY = 256e6;
export const MAX_BODY_BYTES = 20e6;

/** Says why a body cannot be had. */
export interface Missing {
  missing: string;
}

/** `offset` counts all the bytes ever written, so it tells when the ring has come round. */
export type Stored = { offset: number; length: number } | Missing;

export function tooLarge(bytes: number): Missing {
  return { missing: `its ${formatBytes(bytes)} are over the limit of ${formatBytes(MAX_BODY_BYTES)}` };
}

/** Bodies in one file of bounded size, where the newest overwrite the oldest. */
export class BodyStore implements Disposable {
  #file?: number;
  #head = 0;
  #closed = false;

  constructor(
    private readonly folder: string,
    private readonly capacity = STORE_CAPACITY,
  ) {}

  /** Never throws: capture goes on without a disk. */
  put(bytes: Uint8Array): Stored {
    const { length } = bytes;
    noteGarbage(length);
    if (length > Math.min(MAX_BODY_BYTES, this.capacity)) return tooLarge(length);
    if (this.#closed) return { missing: 'the session has ended' };
    const room = this.capacity - (this.#head % this.capacity);
    const offset = this.#head + (length > room ? room : 0);
    // Even a write that fails may have overwritten what was there.
    this.#head = offset + length;
    try {
      this.#file ??= this.#open();
      for (let done = 0; done < length;)
        done += writeSync(this.#file, bytes, done, length - done, (offset % this.capacity) + done);
      return { offset, length };
    } catch (error) {
      return { missing: `it could not be written to disk (${messageOf(error)})` };
    }
  }

  get(stored: Stored): Buffer | Missing {
    if ('missing' in stored) return stored;
    const { offset, length } = stored;
    if (this.#file === undefined || this.#head - offset > this.capacity)
      return { missing: `it was evicted to keep all bodies within ${formatBytes(this.capacity)}` };
    noteGarbage(length);
    const bytes = Buffer.allocUnsafe(length);
    readSync(this.#file, bytes, 0, length, offset % this.capacity);
    return bytes;
  }

  /** The file has no name once it is open, so it is gone with the process however that ends. */
  #open(): number {
    const path = `${privateDir(this.folder)}/bodies-${crypto.randomUUID()}`;
    const file = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
    return file;
  }

  [Symbol.dispose](): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
    this.#closed = true;
  }
}
