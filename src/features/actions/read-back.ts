/** Whether a field holds what was put into it. A mask may dress the text up; it may not change what it says. */
import { beforeBlanks } from '../../protocol/input-masks.ts';

const NUMBER = /^-?(\d+\.?\d*|\.\d+)$/;

/** Sign, whole part, the separator of its thousands, and the fraction with its own. */
const AMOUNT =
  /^(-?)\p{Sc}?\s?(-?)([1-9]\d{0,2}(?:([.,'\s])\d{3})(?:\4\d{3})*|[1-9]\d*|0)(?:([.,])(\d+))?\s?[\p{Sc}%]?$/u;

/** What the text may mean as an amount: `1,250` reads in two ways. */
function amountsOf(text: string): number[] {
  const [, before, after, whole, thousands, point, fraction] = AMOUNT.exec(text.trim()) ?? [];
  if (!whole || (point && point === thousands)) return [];
  const readings = [`${whole.replace(/\D/g, '')}.${fraction ?? 0}`];
  if (!point && /^\d+[.,]\d+$/.test(whole)) readings.push(whole.replace(',', '.'));
  return readings.map((each) => (before || after ? -1 : 1) * Number(each));
}

function essence(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[\s\p{P}\p{Sm}\p{Sc}\p{Sk}\p{Cf}]/gu, '')
    .toLowerCase();
}

function symbols(text: string): string[] {
  return [...text.replace(/[\s\p{L}\p{N}\p{Cf}]/gu, '')];
}

/** Blank lines aside, which a rich editor draws as it likes, each line must be there with its indentation. */
export function holdsLines(value: string, wanted: string): boolean {
  const linesOf = (text: string): string[] => text.split('\n').filter((line) => line.trim());
  const [held, meant] = [linesOf(value), linesOf(wanted)];
  if (meant.length <= 1) return holds(value, wanted);
  const isKept = (line: string, at: number): boolean => {
    const other = held[at] as string;
    return other.search(/\S/) === line.search(/\S/) && holds(other, line);
  };
  return held.length === meant.length && meant.every(isKept);
}

/** Where two texts of several lines part, since a cut quotation of one may not show it. */
export function firstDifference(value: string, wanted: string): { line: number; held?: string } {
  const [held, meant] = [value.split('\n'), wanted.split('\n')];
  const at = meant.findIndex((line, index) => line !== held[index]);
  const index = at < 0 ? meant.length : at;
  return { line: index + 1, held: held[index] };
}

export function holds(value: string, wanted: string): boolean {
  if (value === wanted) return true;
  if (!wanted && beforeBlanks(value) !== value) return /^(\+\d{1,3})?\W*$/.test(beforeBlanks(value));
  const [held, meant] = [amountsOf(value), amountsOf(wanted)];
  if (held.length > 0 && meant.length > 0) {
    if (!meant.some((amount) => held.includes(amount))) return false;
    if (held.length + meant.length === 2 && !NUMBER.test(wanted.trim())) return true;
  }
  if (NUMBER.test(wanted.trim())) {
    const asNumber = /^[^\d-]*(-?)[^\d.-]*((?:\d{1,3}(?:[, ']\d{3})+|\d*)\.?\d*)\D*$/.exec(value.trim());
    const digits = asNumber?.[2]?.replace(/[, ']/g, '');
    if (digits && !/^0\d/.test(wanted.trim())) return Number(`${asNumber?.[1]}${digits}`) === Number(wanted);
    if (wanted.includes('.') && value.includes(','))
      return Number(value.replace(/[^\d,-]/g, '').replace(',', '.')) === Number(wanted);
  }
  const [has, needs] = [essence(value), essence(wanted)];
  // A telephone mask adds the country code.
  const coded =
    value.trimStart().startsWith('+') &&
    needs.length > 5 &&
    has.endsWith(needs) &&
    /^\d{1,3}$/.test(has.slice(0, -needs.length));
  if (has !== needs && !coded) return false;
  // Between digits, punctuation is only layout. In words, as in an address, it is part of what was meant.
  if (/^\d+$/.test(needs)) return !/^-\d+$|^\d*\.\d+$/.test(wanted.trim());
  const kept = symbols(value);
  let from = 0;
  return symbols(wanted).every((symbol) => (from = kept.indexOf(symbol, from) + 1) > 0);
}

/** The pieces that a tag input would have made of the text, to be left with this value. */
export function tagsOf(text: string, value: string): string[] {
  const rest = value.trimStart();
  const taken = text.endsWith(rest) ? text.slice(0, text.length - rest.length) : '';
  return /[,;\s]$/.test(taken) ? taken.split(/[,;\s]+/).filter(Boolean) : [];
}

/** What is left when an editor has turned Markdown's marks into formatting. */
export function withoutMarkup(text: string): string {
  return text.replace(/^ *(?:(?:[-*+>]|#{1,6}|\d+[.)]|\[[ x]?\]) )+/, '').replace(/([*_~`]{1,3})(\S.*?)\1/g, '$2');
}
