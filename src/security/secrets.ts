/** The secrets that this process has seen at their origin. A daemon serves one session, so they are that session's. */
import { KnownValues, MIN_LENGTH } from './known-values.ts';
import { builtInTest, spellingsOf } from './secret-keys.ts';
import { Withheld } from './withheld.ts';

/** Words that people keep as a password, and that pages are full of. */
const COMMON =
  /^(password|secret|admin(istrator)?|default|changeme|welcome|testing|example|postgres|wordpress|grafana|public|manager|system|server|operator|student|customer|master|develop(er|ment))$/i;
const MIN_DIGITS = 8;
const MIN_TOKEN_LENGTH = 8;

function isDistinctive(value: string): boolean {
  return value.trim().length >= (/^\d+$/.test(value) ? MIN_DIGITS : MIN_LENGTH) && !COMMON.test(value);
}

class Secrets {
  readonly known = new KnownValues();
  readonly withheld = new Withheld(isDistinctive);
  /** The passwords that were typed, by the name of their field. A short or common one is hidden only there. */
  readonly byField = new Map<string, Set<string>>();

  /** From a password field, the vault or `--from-env`. */
  addPassword(value: string, field?: string): void {
    if (isDistinctive(value)) this.known.add(value, true);
    else if (value && field) this.byField.getOrInsert(spellingsOf(field)[0] as string, new Set()).add(value);
  }

  /** From a credential header or an HttpOnly cookie, where sites also keep languages, flags and return addresses. */
  addToken(value: string): void {
    const decoded = unescape(value);
    const isSetting = /^[\p{L}_/-]{0,15}$|^(https?:)?\/(?![\w+/-]{20,}=*$)/u.test(decoded);
    if (value.length < MIN_TOKEN_LENGTH || isSetting) return;
    // A JWT is known by its shape, and all of them start alike.
    this.known.add(/^eyJ[\w-]+\.[\w-]+\.([\w-]{16,})$/.exec(value)?.[1] ?? value, false);
    if (decoded !== value) this.known.add(decoded, false);
  }

  addHeaders(headers: Record<string, string>): void {
    for (const [name, value] of Object.entries(headers)) {
      if (name.toLowerCase() === 'set-cookie') this.#addSetCookie(value);
      if (!CREDENTIAL_HINT.test(name) || !builtInTest(name)?.(value)) continue;
      const [, scheme, credential = value] = /^([a-z][\w-]{2,20}) (\S+)$/i.exec(value) ?? [];
      this.addToken(credential);
      if (scheme?.toLowerCase() === 'basic')
        this.addPassword(
          Buffer.from(credential, 'base64')
            .toString()
            .replace(/^[^:]*:?/, ''),
        );
    }
  }

  addCookies(cookies: { value: string; httpOnly?: boolean }[]): void {
    for (const { value, httpOnly } of cookies) if (httpOnly) this.addToken(value);
  }

  /** The values of `Set-Cookie`, a line each. */
  #addSetCookie(header: string): void {
    for (const [, value = ''] of header.matchAll(/^[^=;\n]*=([^;\n]+);[^\n]*\bhttponly\b/gim)) this.addToken(value);
  }
}

/** Spares the usual headers of every request a look at the list of keys. */
const CREDENTIAL_HINT = /^x-|auth|token|key|secret|pass|sess/i;

export const secrets = new Secrets();
