/** Which blocks match a question, best first. */
import MiniSearch from 'minisearch';
import type { Block } from './markdown.ts';
import { mayHave, stem, wordsIn } from './words.ts';

/** A match that scores less than this share of the best is noise. */
const MIN_SCORE_SHARE = 0.3;
const PHRASE_BOOST = 3;
const MIN_PREFIX_LENGTH = 4;

const isTitle = ({ kind }: Block): boolean => kind === 'heading' || kind === 'term';

/** By BM25, over each piece's own words and those of its headings. */
export function rank(pieces: Block[], question: string, terms: string[]): { ranked: number[]; missing: string[] } {
  // Only the question's terms are indexed, and only in the pieces that have any.
  const known = new Map<string, string | undefined>();
  const termFor = (word: string): string | undefined => {
    if (!known.has(word)) {
      const stemmed = stem(word);
      const begun = (term: string): boolean => term.length >= MIN_PREFIX_LENGTH && stemmed.startsWith(term);
      known.set(word, terms.includes(stemmed) || terms.some(begun) ? stemmed : undefined);
    }
    return known.get(word);
  };
  const tokens = new Map<string, string[]>();
  const index = new MiniSearch({
    fields: ['text', 'title', 'trail'],
    tokenize: (text) => tokens.getOrInsertComputed(text, wordsIn),
    processTerm: termFor,
  });
  const titles = new Map<Block, boolean>();
  const isRelevant = (title: Block): boolean => titles.getOrInsertComputed(title, ({ text }) => mayHave(text, terms));
  const textOf = (blocks: Block[]): string => blocks.map(({ text }) => text).join(' ');
  for (const [id, piece] of pieces.entries()) {
    // A title is found through what stands under it, if anything does.
    if (isTitle(piece) && pieces[id + 1]?.under.includes(piece)) continue;
    const { text, header = '', under } = piece;
    if (!mayHave(text, terms) && !under.some(isRelevant) && !mayHave(header, terms)) continue;
    index.add({ id, text, title: textOf(under.slice(-1)), trail: `${textOf(under.slice(0, -1))} ${header}` });
  }
  // The rest count only towards how rare a term is. They come last, so as not to weigh on the average length.
  for (const id of pieces.keys()) if (!index.has(id)) index.add({ id });

  const phrase = ` ${wordsIn(question).join(' ')} `;
  const hasPhrase = ({ text }: Block): boolean =>
    ` ${tokens.getOrInsertComputed(text, wordsIn).join(' ')} `.includes(phrase);
  const results = index.search(terms.join(' '), {
    tokenize: () => terms,
    processTerm: (term) => term,
    prefix: (term) => term.length >= MIN_PREFIX_LENGTH,
    boost: { title: 2, trail: 0.5 },
    boostDocument(id: number) {
      const piece = pieces[id] as Block;
      const opens = piece.under.at(-1) === pieces[id - 1];
      return ([piece, ...piece.under.slice(-1)].some(hasPhrase) ? PHRASE_BOOST : 1) * (opens ? 1.2 : 1);
    },
  });
  const met = new Set(results.flatMap(({ queryTerms }) => queryTerms));
  return {
    ranked: results
      .filter(({ score }) => score >= (results[0]?.score ?? 0) * MIN_SCORE_SHARE)
      .map(({ id }) => id as number),
    missing: [...new Set(wordsIn(question))].filter((word) => terms.includes(stem(word)) && !met.has(stem(word))),
  };
}
