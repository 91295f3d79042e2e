/** The blanks that a mask shows where it wants characters, as in `12/__` and `dd/mm/yyyy`. */

const MAX_MASK_LENGTH = 60;
const BLANK = /[_•]|(?<=[/.:-])([dmyhx])\1+(?!\p{L})|(?<!\p{L})([dmyhx])\2+(?=[/.:-])/giu;
const LETTER = /\p{L}/u;

/** The value up to its first blank. One that is no mask, such as `user_`, stays whole. */
export function beforeBlanks(value: string): string {
  const first = value.length > MAX_MASK_LENGTH ? -1 : value.search(BLANK);
  if (first < 0) return value;
  const [entered, rest] = [value.slice(0, first), value.slice(first)];
  const onlyBlanks = !/[\p{L}\p{N}]/u.test(rest.replace(BLANK, ''));
  return onlyBlanks && value.length > 1 && (!LETTER.test(entered) || rest.length > 2) ? entered : value;
}
