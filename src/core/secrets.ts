import { MASK } from './text.ts';

const SECRET_WORD =
  /^(pass(word|wd|phrase|code)?|pwd|secret|token|jwt|apikey|auth|authorization|credentials?|signature|sig|otp|cvv|cvc|csrf|xsrf|sessionid|sid|cookie)$/;
const SECRET_PAIR = /(api|access|private|secret)key|sessionid|password|token$/;

/** Whether a field, parameter or header of this name holds a secret. */
export function isSecretName(name: string): boolean {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/);
  return words.some((word) => SECRET_WORD.test(word)) || SECRET_PAIR.test(words.join(''));
}

/** The URL with its password and its token-like parameters hidden, and nothing else changed. */
export function maskUrl(url: string): string {
  return url
    .replace(/^([a-z]+:\/\/[^/?#:@]*):[^/?#@]*@/i, `$1:${MASK}@`)
    .replace(/([?&#])([^=&#?]+)=[^&#]+/g, (whole, lead: string, name: string) =>
      isSecretName(name) ? `${lead}${name}=${MASK}` : whole,
    );
}
