/** The parts of a text that differ from one run to the next by themselves. */

const IDS_AND_TIMES = [
  /\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b/,
  /\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?/,
  /\b\d{1,2}:\d\d:\d\d(\.\d+)?( ?[ap]m\b)?/,
  /\b(?=[a-z]*\d)[\da-f]{12,}\b/,
].map(({ source }) => source);
/** One of each plural form that any language has. */
const COUNTS = [1, 2, 3, 5, 11, 21];

/** How the language says that something was seconds, minutes or hours ago, by the runtime's own locale data. */
function agesIn(language: string): string[] {
  const locale = /^[a-z]{2,3}(?=-|$)/i.exec(language)?.[0] ?? 'en';
  const format = new Intl.RelativeTimeFormat(locale);
  // Among other words, "now" is seldom an age.
  const now = `^${RegExp.escape(new Intl.RelativeTimeFormat(locale, { numeric: 'auto' }).format(0, 'second'))}$`;
  const sourceOf = ({ type, value }: Intl.RelativeTimeFormatPart): string =>
    type === 'literal' ? RegExp.escape(value) : String.raw`(?<![\p{L}\d])(?:\d+|\p{L}+)`;
  const units = ['second', 'minute', 'hour'] as const;
  return [
    now,
    ...units.flatMap((unit) => COUNTS.map((count) => format.formatToParts(-count, unit).map(sourceOf).join(''))),
  ];
}

/** Puts a star for each age, and each match of `sources`. A page that names no language, or a wrong one, is most often in English. */
function starring(sources: string[]): (text: string, language?: string) => string {
  const patterns = new Map<string, RegExp>();
  return (text, language = 'en') => {
    const pattern = patterns.getOrInsertComputed(language, () => {
      const ages = [...new Set([...agesIn(language), ...agesIn('en')])].toSorted((a, b) => b.length - a.length);
      return new RegExp([...sources, ...ages].join('|'), 'giu');
    });
    return text.replace(pattern, '*');
  };
}

/** The text with a star for each UUID, hash, timestamp and age. Plain numbers stay, since they may tell two things apart. */
export const steady = starring(IDS_AND_TIMES);
export const ageless = starring([]);
