/** The parts of a text that differ from one run to the next by themselves. */

const VOLATILE = new RegExp(
  [
    /\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b/,
    /\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?/,
    /\b\d{1,2}:\d\d:\d\d(\.\d+)?( ?[ap]m\b)?/,
    /\b(?=[a-z]*\d)[\da-f]{12,}\b/,
    /\b(\d+|an?) (second|minute|hour)s? ago\b|\bjust now\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);

/** The text with a star for each UUID, hash and timestamp. Plain numbers stay, since they may tell two things apart. */
export function steady(text: string): string {
  return text.replace(VOLATILE, '*');
}
