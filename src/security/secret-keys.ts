/** The key names that hold a secret whatever its origin. `--secret-key` adds to them. */

/** Whether a value under some key is a secret. */
export type ValueTest = (value: string) => boolean;

const SETTING = /^(true|false|null|undefined|none|yes|no|on|off|required|optional|include|same-origin|omit)$/;
/** `password: "Password"` is a caption, and `password: ["is too short"]` an error that the caller needs to read. */
const PROSE = /^(\p{Lu}\p{Ll}+:?|\p{L}[\p{L}'’,.:!?]*( [\p{L}'’,.:!?*-]+| \d{1,3})+)$/u;

export const anyValue: ValueTest = (value) => value !== '' && !SETTING.test(value);
const unlessProse: ValueTest = (value) => anyValue(value) && !PROSE.test(value);
/** `{"token":"USDC"}` names a coin. */
const unlessWord: ValueTest = (value) =>
  !/\s/.test(value) && (value.length >= 20 || (value.length >= 4 && /[^\p{L}.]/u.test(value)));
const longNumberOrWord: ValueTest = (value) => /^\d{4,}$/.test(value) || unlessWord(value);

/** Long, and not made of words and numbers as `sku-2024-blue-large` and `ERR_HTTP2_PROTOCOL_ERROR` are. */
export function looksRandom(value: string): boolean {
  if (value.length < 16 || !/^[\w.~+/=%:|-]+$/.test(value)) return false;
  const parts = value.split(/[^a-z\d]+/i);
  const mixed = parts.filter((part) => /\d/.test(part) && /[a-z]/i.test(part));
  const count = (part: string, pattern: RegExp): number => part.match(pattern)?.length ?? 0;
  return (
    mixed.length >= 3 ||
    mixed.some((part) => part.length >= 12 || count(part, /\d(?=\D)|\D(?=\d)/g) >= 3) ||
    parts.some((part) => part.length >= 16 && count(part, /[a-z][A-Z]/g) * 5 > part.length)
  );
}

/** For where a value may as well be prose: after `token:` or `token` in a log. */
export function looksGenerated(value: string): boolean {
  return looksRandom(value) || (/^[\w.~+/=%|-]{8,}$/.test(value) && /\d/.test(value) && /[a-z]/i.test(value));
}

/** In lower case, letters only. A star stands for any start, as in `newPassword` and `x-api-key`. */
const KEYS: [names: string, test: ValueTest][] = [
  ['*passphrase mnemonic seedphrase *privatekey *cardnumber ccnumber cvv cvc *authorization', anyValue],
  ['*password *passwd passwordconfirmation *passwort pwd *secret *secretkey *apikey *secretaccesskey', unlessProse],
  ['*accesstoken *refreshtoken idtoken *authtoken apitoken *sessiontoken *securitytoken privatetoken', unlessProse],
  ['csrf *csrftoken *xsrftoken csrfmiddlewaretoken authenticitytoken samlresponse recoverycodes', unlessProse],
  ['token jwt bearer *sessionid *sessid', unlessWord],
  ['pass pin passcode otp totp', longNumberOrWord],
  ['key accesskey code *session sid auth sig *signature ticket', looksRandom],
];

const TESTS = new Map(KEYS.flatMap(([names, test]) => names.split(' ').map((name) => [name, test] as const)));
const ENDINGS = [...TESTS].flatMap(([name, test]) => (name.startsWith('*') ? [[name.slice(1), test] as const] : []));

/** The whole key and its last part, so that both `card[number]` and `user.password` are known. */
export function spellingsOf(key: string): string[] {
  const parts = key.toLowerCase().split(/[.[\]:]+/);
  const words = parts.map((part) => part.replace(/[^\p{L}]/gu, '')).filter(Boolean);
  return [words.join(''), words.at(-1) ?? ''];
}

export function builtInTest(key: string): ValueTest | undefined {
  const [whole = '', last = ''] = spellingsOf(key);
  return TESTS.get(whole) ?? TESTS.get(last) ?? ENDINGS.find(([ending]) => whole.endsWith(ending))?.[1];
}

export function isSecretField(key: string, value: string): boolean {
  return builtInTest(key)?.(value) ?? false;
}
