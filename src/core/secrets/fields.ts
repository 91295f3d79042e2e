/** Which fields hold a secret, going by their names and their values. */

/** Words for what a person chooses, which may look like anything. */
const PASSWORD_WORD = /^(pass(word|wd|w|phrase)?|pwd?|pswd?|secrets?|mnemonic)$/;
const PASSWORD_PAIR = /password|secret$|(seed|recovery)phrase/;
/** Words for what a machine makes, which is never prose. */
const TOKEN_WORD = /^(token|jwt|bearer|auth|authorization|credentials?|signature|sig|hmac|csrf|xsrf|sid|cookies?)$/;
const TOKEN_PAIR =
  /(api|access|private|secret|subscription|signing|encryption|master|licen[cs]e)key|sess(ion)?id|token$|^samlresponse$/;
/** Words for a secret that is a number. */
const CODE_WORD = /^(passcode|otp|totp|cvv|cvc)$/;
const CODE_PAIR =
  /(card|cc)number|(^|_)pin(_?code|_?number)?$|(verification|security|recovery|backup|mfa|2fa)_?codes?$/;
/** These have an everyday sense too: tests that pass, a pin on a map, a letter's signature, who is signed in. */
const LOOK_ALIKE = /^(pass|pin|auth|sig|signature|sid)$/;
/** `token_type` and `passwordLength` tell of a secret and hold none. */
const ABOUT_A_SECRET =
  /^(type|url|uri|endpoint|count|length|at|in|expiry|expires|method|mode|provider|scheme|policy|required|enabled|error|status|name|label|placeholder|title|rate|limit|usage|strength|consent|visible)$/;
/** Names that hold a secret only when the value looks like one. */
const DOUBTFUL_WORD = /^(keys?|code|session|ticket|access|refresh|tokens|verifier|assertion)$/;
const PUBLIC_KIND = /^(product|item|sku|country|error|status|tracking|sort|cache|row|translation|public)$/;

/** Any name that the patterns above could match has one of these in it. Most have none, and cost no more. */
const TELLING =
  /pass|ps?w|secret|token|jwt|bearer|key|auth|cred|sig|otp|cv[vc]|srf|sid|cookie|sess|number|code|ticket|access|refresh|verif|assert|pin|hmac|phrase|mnemonic|saml/i;

export const JWT = /^eyJ[\w-]+\.[\w-]+\.[\w-]*$/;
/** Secrets that say what they are. */
const SELF_EVIDENT =
  /^(-----BEGIN [A-Z ]{0,20}PRIVATE KEY|([sr]k_(live|test)|gh[pousr]|github_pat)_\w{16,}$|xox[abps]-[\w-]{16,}$)/;
const SETTING =
  /^(true|false|null|undefined|none|yes|no|on|off|required|optional|include|same-origin|omit|Bearer ?|Basic ?)$/;
const SENTENCE = /^(?!(Bearer|Basic|Token) \S+$)\p{L}[\p{L}'’,.:!?]*( [\p{L}'’,.:!?*-]+| \d{1,3}){1,40}$/u;

type Kind = 'password' | 'token' | 'code' | 'doubtful' | 'plain';

/** Without the digits that tell `pass1` from `pass2`. */
function wordsOf(name: string): string[] {
  return name
    .slice(-200)
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3 $2$4')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .map((word) => word.replace(/\d{1,2}$/, ''))
    .filter(Boolean);
}

function kindOf(name: string): Kind {
  if (!TELLING.test(name)) return 'plain';
  const words = wordsOf(name);
  const last = words.at(-1) ?? '';
  const has = (word: RegExp): boolean => words.some((each) => word.test(each));
  if (ABOUT_A_SECRET.test(last)) return 'plain';
  if (has(CODE_WORD) || CODE_PAIR.test(words.join('_').replace('_number', 'number'))) return 'code';
  if (has(PASSWORD_WORD) || PASSWORD_PAIR.test(words.join(''))) return 'password';
  if (has(TOKEN_WORD) || TOKEN_PAIR.test(words.join(''))) return 'token';
  return DOUBTFUL_WORD.test(last) && !PUBLIC_KIND.test(words.at(-2) ?? '') ? 'doubtful' : 'plain';
}

/** Whether some value would be a secret under this name. */
export function maySignalSecret(name: string): boolean {
  return kindOf(name) !== 'plain';
}

/** Whether a field, parameter or header of this name holds a secret. */
export function isSecretName(name: string): boolean {
  return !/^(plain|doubtful)$/.test(kindOf(name));
}

/** Whether the name is a secret's only by a word that has another sense. */
export function isLookAlike(name: string): boolean {
  const words = wordsOf(name);
  const others = words.filter((word) => !LOOK_ALIKE.test(word));
  return others.length < words.length && !maySignalSecret(others.join('_'));
}

/** One word with digits and letters in it, unlike prose. */
export function looksLikeToken(value: string, shortest: number): boolean {
  return value.length >= shortest && /^[\w.~+/=%:|-]+$/.test(value) && /\d/.test(value) && /[a-z]/.test(value);
}

/** Long, and not made of words and numbers as `sku-2024-blue-large` and `ERR_HTTP2_PROTOCOL_ERROR` are. */
export function looksRandom(value: string): boolean {
  if (value.length < 16 || !/^[\w.~+/=%:|-]+$/.test(value)) return false;
  const parts = value.split(/[^a-z\d]+/i);
  const mixed = parts.filter((part) => /\d/.test(part) && /[a-z]/i.test(part));
  const turns = (part: string, turn: RegExp): number => part.match(turn)?.length ?? 0;
  return (
    mixed.length >= 3 ||
    mixed.some((part) => part.length >= 12 || turns(part, /\d(?=\D)|\D(?=\d)/g) >= 3) ||
    parts.some((part) => part.length >= 16 && turns(part, /[a-z][A-Z]/g) * 5 > part.length) ||
    /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value)
  );
}

export function isSentence(value: string): boolean {
  return value.length <= 300 && SENTENCE.test(value);
}

const passwords = new Set<string>();

/** From now on a field that holds exactly this is secret, whatever its name. */
export function rememberPassword(value: string): void {
  if (value) passwords.add(value);
}

export function isKnownPassword(value: string): boolean {
  return passwords.has(value);
}

/** `password: "Password"` and `forgotPassword: "Forgot your password?"` are what a form shows. */
function isCaption(name: string, value: string): boolean {
  if (!/^\p{Lu}\p{Ll}+:?$/u.test(value) && !(/^\p{Lu}/u.test(value) && isSentence(value))) return false;
  const said = value.toLowerCase().split(/\P{L}+/u);
  return wordsOf(name).some((word) => isSecretName(word) && said.includes(word));
}

/** Like `isSecretName`, with the value to settle doubtful names and to clear what is plainly harmless. */
export function isSecretField(name: string, value: string): boolean {
  if (value === '') return false;
  if (passwords.has(value) || JWT.test(value) || SELF_EVIDENT.test(value)) return true;
  const kind = kindOf(name);
  if (kind === 'plain') return false;
  if (kind === 'doubtful') return looksRandom(value);
  if (SETTING.test(value) || isCaption(name, value)) return false;
  return !((/^\d\d?$/.test(value) || (kind === 'token' && isSentence(value))) && isLookAlike(name));
}

/** For what JSON has as a number. Secrets travel as text, but for codes of a few digits. */
export function isSecretNumber(name: string, written: string): boolean {
  if (passwords.has(written) && written.length >= 4) return true;
  if (!/^\d{3,}$/.test(written)) return false;
  const kind = kindOf(name);
  if (kind === 'password') return !isLookAlike(name) || written.length >= 6;
  return kind === 'code' || (kind === 'token' && written.length >= 6 && !isLookAlike(name));
}
