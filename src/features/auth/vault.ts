/** Saved sign-ins, one encrypted file each. */
import { secrets } from '../../security/secrets.ts';
import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { z } from 'zod';
import { damaged, parseVersioned, readBounded } from '../../store/json-file.ts';
import { maybeJson } from '../../base/maybe-json.ts';
import { NamedStore } from '../../store/named-store.ts';
import type { Task } from '../../base/task.ts';
import { Keys, type Keychain, type KeyPlace } from './keys.ts';

export interface SignIn {
  /** Encrypted with the rest, so that nobody can aim the password at another site by editing the file. */
  url: string;
  username: string;
  password: string;
  /** The `otpauth://` address from which one-time codes are made. */
  totp?: string;
  /** What shows once the user is signed in. */
  until?: string;
}

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG = { authTagLength: 16 };
const FORMAT = {
  what: 'sign-in',
  version: 1,
  schema: z.object({ key: z.enum(['keychain', 'file']), nonce: z.base64(), tag: z.base64(), data: z.base64() }),
};

export class Vault {
  readonly store: NamedStore;
  readonly keys: Keys;

  constructor(home: string, task: Task, keychain?: Keychain) {
    this.store = new NamedStore(home, 'vault', FORMAT.what);
    this.keys = new Keys(home, task, keychain);
  }

  /** Returns where the key is. */
  async save(name: string, signIn: SignIn): Promise<KeyPlace> {
    const path = this.store.pathOf(name);
    // Only an entry that we can read may be replaced.
    if (existsSync(path)) await this.open(name);
    const { key, place } = await this.keys.forWriting((where) =>
      this.store.names.filter((each) => this.#placeOfKey(each) === where),
    );
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, key, nonce, TAG);
    const data = Buffer.concat([cipher.update(JSON.stringify(signIn)), cipher.final()]);
    this.store.write(path, {
      version: FORMAT.version,
      key: place,
      nonce: nonce.toString('base64'),
      tag: cipher.getAuthTag().toString('base64'),
      data: data.toString('base64'),
    });
    return place;
  }

  #placeOfKey(name: string): unknown {
    return Object(maybeJson(readFileSync(this.store.pathOf(name), 'utf8'))).key;
  }

  async open(name: string): Promise<SignIn> {
    const path = this.store.require(this.store.pathOf(name));
    const { key: place, nonce, tag, data } = parseVersioned(readBounded(path, FORMAT.what), path, FORMAT);
    const key = await this.keys.forReading(place);
    try {
      const decipher = createDecipheriv(CIPHER, key, Buffer.from(nonce, 'base64'), TAG).setAuthTag(
        Buffer.from(tag, 'base64'),
      );
      const signIn = JSON.parse(
        Buffer.concat([decipher.update(data, 'base64'), decipher.final()]).toString(),
      ) as SignIn;
      secrets.addPassword(signIn.password);
      return signIn;
    } catch {
      throw damaged(path, FORMAT.what, 'it has been changed, or was encrypted with another key');
    }
  }
}
