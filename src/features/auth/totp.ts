/** One-time codes, as an authenticator app makes them. */
import { Secret, TOTP, URI } from 'otpauth';
import { usageError } from '../../base/errors.ts';
import type { Task } from '../../base/task.ts';
import { secrets } from '../../security/secrets.ts';

/** Shorter than any site's, and longer than a code that was given by mistake. */
const MIN_SECRET_BYTES = 10;
/** A code with less time left might reach the site too late. */
const MIN_LIFE_MS = 2000;

/** From a site's Base32 key, or the `otpauth://` address in its QR code. An error never quotes it. */
export function parseTotp(text: string): TOTP {
  let parsed;
  try {
    parsed = /^\s*otpauth:/i.test(text)
      ? URI.parse(text.trim())
      : new TOTP({ secret: Secret.fromBase32(text.replace(/[\s-]/g, '')) });
  } catch {}
  if (!(parsed instanceof TOTP) || parsed.secret.bytes.length < MIN_SECRET_BYTES)
    throw usageError(
      '--totp is neither a Base32 key of 16 characters or more, nor an otpauth://totp/ address',
      'give the key that the site shows beside its QR code, and not a code',
    );
  secrets.addPassword(parsed.secret.base32);
  return parsed;
}

export async function freshCode(secret: string, task: Task): Promise<string> {
  const totp = parseTotp(secret);
  while (totp.remaining() < Math.min(MIN_LIFE_MS, totp.period * 500)) await task.sleep(totp.remaining());
  return totp.generate();
}
