/** The few blocks of a page that answer a question. */
import MiniSearch from 'minisearch';
import { truncate } from '../../core/text.ts';
import { markdownOf, type Block } from './markdown.ts';
import { mayHave, stem, termsOf, wordsIn } from './words.ts';

/** In characters, for all passages together. */
const BUDGET = 2500;
const LONGEST_PIECE = 800;
const LONGEST_HEADING = 160;
/** A block this short is a label, and its value is next to it. */
const LABEL = 50;
/** A match that scores less than this share of the best is noise. */
const WEAKEST = 0.3;
/** Of the rows or items that a line introduces. */
const MOST_FOLLOWING = 12;
const MOST_TRIED = 60;
const PHRASE_BOOST = 3;
const SHORTEST_PREFIX = 4;
const LINK = /\[([^[\]]+)\]\([a-z/.][^()\s`]*\)/gi;

export interface Passages {
  markdown: string;
  /** Good matches that did not fit. */
  more: number;
  /** The question's words that are nowhere in the content. */
  missing: string[];
}

export function findPassages(blocks: Block[], question: string): Passages {
  const pieces = blocks.flatMap(split);
  const terms = termsOf(question);
  const { ranked, missing } = rank(pieces, question, terms);
  const chosen = new Set<number>();
  let markdown = '';
  const fits = (indexes: number[]): boolean => {
    const longer = written(pieces, new Set([...chosen, ...indexes]), terms);
    if (longer.length > BUDGET && chosen.size > 0) return false;
    for (const index of indexes) chosen.add(index);
    markdown = longer;
    return true;
  };
  for (const index of ranked.slice(0, MOST_TRIED)) if (!fits(withContext(pieces, index, terms))) fits([index]);
  return { markdown, more: ranked.filter((index) => !chosen.has(index)).length, missing };
}

/** A long block in pieces, cut between lines or sentences where it has any. */
function split(block: Block): Block[] {
  if (block.text.length <= LONGEST_PIECE) return [block];
  const lines = block.text.split('\n');
  const fences = block.kind === 'code' ? [`${lines.shift()}\n`, `\n${lines.pop()}`] : ['', ''];
  const units = lines.join('\n').match(UNITS) ?? [];
  const texts = [''];
  for (const unit of units) {
    if ((texts.at(-1) as string).length + unit.length > LONGEST_PIECE) texts.push(unit);
    else texts[texts.length - 1] += unit;
  }
  return texts.map((text) => ({ ...block, text: fences[0] + text.trimEnd() + fences[1] }));
}

const UNITS = new RegExp(
  `.{0,${LONGEST_PIECE / 2}}?(?:\\n|[.!?] |。|$)|.{1,${LONGEST_PIECE / 2}} |.{1,${LONGEST_PIECE / 2}}`,
  'gsu',
);

const isTitle = ({ kind }: Block): boolean => kind === 'heading' || kind === 'term';

/** By BM25, over each piece's own words and those of its headings. */
function rank(pieces: Block[], question: string, terms: string[]): { ranked: number[]; missing: string[] } {
  // Only the question's terms are indexed, and only in the pieces that have any.
  const known = new Map<string, string | undefined>();
  const termFor = (word: string): string | undefined => {
    if (!known.has(word)) {
      const stemmed = stem(word);
      const begun = (term: string): boolean => term.length >= SHORTEST_PREFIX && stemmed.startsWith(term);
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
    prefix: (term) => term.length >= SHORTEST_PREFIX,
    boost: { title: 2, trail: 0.5 },
    boostDocument(id: number) {
      const piece = pieces[id] as Block;
      const opens = piece.under.at(-1) === pieces[id - 1];
      return ([piece, ...piece.under.slice(-1)].some(hasPhrase) ? PHRASE_BOOST : 1) * (opens ? 1.2 : 1);
    },
  });
  const met = new Set(results.flatMap(({ queryTerms }) => queryTerms));
  return {
    ranked: results.filter(({ score }) => score >= (results[0]?.score ?? 0) * WEAKEST).map(({ id }) => id as number),
    missing: [...new Set(wordsIn(question))].filter((word) => terms.includes(stem(word)) && !met.has(stem(word))),
  };
}

/** The piece, with the neighbours that it makes no sense without. */
function withContext(pieces: Block[], index: number, terms: string[]): number[] {
  const { kind, text, under, group } = pieces[index] as Block;
  const beside = (at: number): boolean => pieces[at]?.under.at(-1) === under.at(-1) && pieces[at]?.kind !== 'heading';
  const indexes = [index];
  // Where the title is what was asked for, the opening says what it is.
  const title = under.at(-1);
  const opening = title && mayHave(title.text, terms) ? pieces.lastIndexOf(title, index) + 1 : 0;
  if (opening > 0 && pieces[opening]?.kind === 'text') indexes.push(opening);
  if (kind !== 'text') return indexes;
  const isLabel = text.length < LABEL && !group && !/[.。]$/.test(text);
  if (isLabel || /[:?]$/.test(text) || pieces[index + 1]?.kind === 'row') {
    const list = pieces[index + 1]?.group;
    for (let next = index + 1; pieces[next] && beside(next) && next <= index + MOST_FOLLOWING; next++) {
      if (next > index + 1 && (!list || pieces[next]?.group !== list)) break;
      indexes.push(next);
    }
  }
  if (isLabel && beside(index - 1) && (pieces[index - 1]?.text.length ?? LABEL) < LABEL) indexes.push(index - 1);
  return indexes;
}

/** A passage for each section, in the order of its best match. Within it, the pieces keep the page's order. */
function written(pieces: Block[], chosen: Set<number>, terms: string[]): string {
  // An address is worth its length only where the link is what was asked for.
  const brief = (block: Block): Block =>
    block.kind === 'code'
      ? block
      : { ...block, text: block.text.replace(LINK, (link, words: string) => (mayHave(words, terms) ? link : words)) };
  const sections = Map.groupBy(chosen, (index) => pieces[index]?.under.at(-1));
  const passages = [...sections.values()].map((indexes) => {
    const blocks = indexes.toSorted((a, b) => a - b).map((index) => brief(pieces[index] as Block));
    const trail = (blocks[0] as Block).under.map(({ text }) =>
      truncate(text.replace(LINK, '$1').replace(/^#+ |^\*\*|\*\*$/g, ''), LONGEST_HEADING),
    );
    return (trail.length > 0 ? `## ${trail.join(' › ')}\n` : '') + markdownOf(blocks);
  });
  return passages.join('\n\n');
}
