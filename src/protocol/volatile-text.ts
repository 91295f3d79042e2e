/** The parts of a text that differ from one run to the next by themselves. */

const IDS_AND_TIMES = [
  /\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b/,
  /\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?/,
  /\b\d{1,2}:\d\d:\d\d(\.\d+)?( ?[ap]m\b)?/,
  /\b(?=[a-z]*\d)[\da-f]{12,}\b/,
].map(({ source }) => source);
/** One of each plural form that any language has. */
const COUNTS = [1, 2, 3, 5, 11, 21];

const patterns = new Map<string, RegExp>();

/** How the language says that something was seconds, minutes or hours ago, by the runtime's own locale data. */
function agesIn(language: string): string[] {
  const format = new Intl.RelativeTimeFormat(/^[a-z]{2,3}(?=-|$)/i.exec(language)?.[0] ?? 'en');
  const sourceOf = ({ type, value }: Intl.RelativeTimeFormatPart): string =>
    type === 'literal' ? RegExp.escape(value) : String.raw`(?<![\p{L}\d])(?:\d+|\p{L}+)`;
  const units = ['second', 'minute', 'hour'] as const;
  return units.flatMap((unit) => COUNTS.map((count) => format.formatToParts(-count, unit).map(sourceOf).join('')));
}

/**
 * The text with a star for each UUID, hash, timestamp and age. Plain numbers stay, since they may tell two things apart.
 * A page that names no language, or a wrong one, is most often in English.
 */
export function steady(text: string, language = 'en'): string {
  const pattern = patterns.getOrInsertComputed(language, () => {
    const ages = [...new Set([...agesIn(language), ...agesIn('en')])].toSorted((a, b) => b.length - a.length);
    return new RegExp([...IDS_AND_TIMES, ...ages].join('|'), 'giu');
  });
  return text.replace(pattern, '*');
}
