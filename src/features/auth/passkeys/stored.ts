/** A passkey in a state file: Playwright's form, with the account's name added. */
import { createPrivateKey, createPublicKey } from 'node:crypto';
import { z } from 'zod';
import type { Passkey } from './passkeys.ts';

const recode = (text: string, encoding: 'base64' | 'base64url'): string =>
  Buffer.from(text, 'base64').toString(encoding);

function publicKeyOf(privateKey: string): string | undefined {
  try {
    const key = createPrivateKey({ key: Buffer.from(privateKey, 'base64'), format: 'der', type: 'pkcs8' });
    return createPublicKey(key).export({ format: 'der', type: 'spki' }).toString('base64url');
  } catch {
    return undefined;
  }
}

export const storedPasskey = z.object({
  id: z.string().min(1),
  rpId: z.string().min(1),
  userHandle: z.string(),
  privateKey: z.string().refine(publicKeyOf, 'expected a PKCS #8 key'),
  publicKey: z.string().optional(),
  signCount: z.number().int().default(0),
  userName: z.string().optional(),
  /** A site must name one that is not. */
  discoverable: z.boolean().optional(),
});
export type StoredPasskey = z.output<typeof storedPasskey>;

export function toStored(passkey: Passkey): StoredPasskey {
  const { credentialId, rpId = '', userHandle = '', privateKey, signCount, userName, isResidentCredential } = passkey;
  return {
    id: recode(credentialId, 'base64url'),
    rpId,
    userHandle: recode(userHandle, 'base64url'),
    privateKey: recode(privateKey, 'base64url'),
    publicKey: publicKeyOf(privateKey),
    signCount,
    userName,
    discoverable: isResidentCredential,
  };
}

export function fromStored({
  id,
  rpId,
  userHandle,
  privateKey,
  signCount,
  userName,
  discoverable,
}: StoredPasskey): Passkey {
  return {
    credentialId: recode(id, 'base64'),
    isResidentCredential: discoverable ?? true,
    rpId,
    userHandle: recode(userHandle, 'base64') || undefined,
    privateKey: recode(privateKey, 'base64'),
    signCount,
    userName,
  };
}
