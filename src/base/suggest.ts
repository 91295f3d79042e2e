import { distance } from 'fastest-levenshtein';

/** The known words that `typed` was most likely meant to be, best first. */
export function suggest(typed: string, known: Iterable<string>, most = 1): string[] {
  const word = typed.toLowerCase().slice(0, 100);
  const tolerance = Math.max(2, Math.floor(word.length / 3));
  return [...known]
    .map((candidate) => ({ candidate, edits: distance(word, candidate.toLowerCase()) }))
    .filter(({ candidate, edits }) => edits <= tolerance || (word.length > 2 && candidate.toLowerCase().includes(word)))
    .toSorted((a, b) => a.edits - b.edits)
    .slice(0, most)
    .map(({ candidate }) => candidate);
}
