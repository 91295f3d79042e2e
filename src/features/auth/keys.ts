/** The vault's key: in the system keychain, or in a private file where there is none. */
import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, rmSync } from 'node:fs';
import { hasCode, ignore, PagehandError } from '../../base/errors.ts';
import { privateDir, writeWhole } from '../../store/files.ts';
import { damaged, readBounded } from '../../store/json-file.ts';
import type { Task } from '../../base/task.ts';

export type KeyPlace = 'keychain' | 'file';
export type Keychain = Pick<typeof Bun.secrets, 'get' | 'set'>;

const KEY_BYTES = 32;

export class Keys {
  readonly path: string;
  /** Each home folder has a key of its own. */
  readonly #entry: { service: string; name: string };

  constructor(
    private readonly home: string,
    private readonly task: Task,
    private readonly keychain: Keychain = Bun.secrets,
  ) {
    this.path = `${home}/vault.key`;
    this.#entry = { service: 'pagehand', name: home };
  }

  /** The key to encrypt with, made on first use. `usersOf` names the entries that a new key in a place would lock out. */
  async forWriting(usersOf: (place: KeyPlace) => string[]): Promise<{ key: Buffer; place: KeyPlace }> {
    const requireUnused = (place: KeyPlace): void => {
      const names = usersOf(place);
      if (names.length > 0) throw this.#missing(place, `the key of ${names.join(', ')}`);
    };
    if (!existsSync(this.path)) {
      requireUnused('file');
      let key = await this.#ask(this.keychain.get(this.#entry));
      if (key === null) {
        requireUnused('keychain');
        key = await this.#ask(
          this.keychain.set({ ...this.#entry, value: newKey() }).then(() => this.keychain.get(this.#entry)),
        );
      }
      if (key) return { key: Buffer.from(key, 'hex'), place: 'keychain' };
      this.#createFile();
    }
    return { key: await this.forReading('file'), place: 'file' };
  }

  async forReading(place: KeyPlace): Promise<Buffer> {
    const key = place === 'file' ? this.#fromFile() : await this.#ask(this.keychain.get(this.#entry));
    if (key) return Buffer.from(key, 'hex');
    throw this.#missing(place, "the vault's key");
  }

  #missing(place: KeyPlace, what: string): PagehandError {
    const where = place === 'file' ? `${this.path} is missing` : 'the system keychain does not give it';
    const next = 'restore or unlock it, or delete each sign-in that needs it and save it again';
    return new PagehandError('no-key', `${what} is needed, and ${where}`, next);
  }

  /** Nothing where there is no keychain, or it refuses. */
  #ask(asking: Promise<string | null>): Promise<string | null | undefined> {
    this.task.waitingFor = 'the system keychain, which may be asking you to unlock it';
    return this.task.race(asking.catch(ignore));
  }

  #fromFile(): string | undefined {
    if (!existsSync(this.path)) return undefined;
    const key = readBounded(this.path, 'key').trim();
    if (Buffer.from(key, 'hex').length !== KEY_BYTES)
      throw damaged(this.path, 'key', `expected ${KEY_BYTES} bytes in hexadecimal`);
    return key;
  }

  /** A link cannot replace a file, so of two first saves at once both end up with one key. */
  #createFile(): void {
    const draft = `${privateDir(this.home)}/.${crypto.randomUUID()}.key`;
    writeWhole(draft, `${newKey()}\n`, 0o600);
    try {
      linkSync(draft, this.path);
    } catch (error) {
      if (!hasCode(error, 'EEXIST')) throw error;
    } finally {
      rmSync(draft);
    }
  }
}

function newKey(): string {
  return randomBytes(KEY_BYTES).toString('hex');
}
