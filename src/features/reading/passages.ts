/** The few blocks of a page that answer a question. */
import { truncate } from '../../base/text.ts';
import { markdownOf, type Block } from './markdown.ts';
import { rank } from './ranking.ts';
import { LINK, mayHave, termsOf, wordsIn } from './words.ts';

/** In characters, for all passages together. */
const BUDGET = 2500;
const MAX_PIECE_LENGTH = 800;
const MAX_HEADING_LENGTH = 160;
/** A block this short is a label, and its value is next to it. */
const MAX_LABEL_LENGTH = 50;
/** Of the rows or items that a line introduces. */
const MAX_FOLLOWING = 12;
const MAX_TRIED = 60;
/** Half a piece at most: a line or a sentence, else whole words, else anything. */
const UNITS = /.{0,400}?(?:\n|[.!?] |。|$)|.{1,400} |.{1,400}/gsu;

export interface Passages {
  markdown: string;
  /** Good matches that did not fit. */
  more: number;
  /** The question's words that are nowhere in the content. */
  missing: string[];
}

/** `recordAt` gives the line of the record that a block's source is in. */
export async function findPassages(
  blocks: Block[],
  question: string,
  recordAt: (source: number) => Promise<string | undefined>,
): Promise<Passages> {
  const pieces = blocks.flatMap(split);
  const terms = termsOf(question);
  const { ranked, missing } = rank(pieces, question, terms);
  const chosen = new Set<number>();
  let markdown = '';
  const fits = (indexes: number[]): boolean => {
    const longer = written(pieces, new Set([...chosen, ...indexes]), terms);
    if (longer.length > BUDGET && chosen.size + indexes.length > 1) return false;
    for (const index of indexes) chosen.add(index);
    markdown = longer;
    return true;
  };
  const tried = ranked.slice(0, MAX_TRIED);
  const lines = await Promise.all(tried.map((index) => recordLine(pieces[index] as Block, recordAt)));
  const records = new Map<string, number>();
  const repeats = new Set<number>();
  for (const [at, index] of tried.entries()) {
    const line = lines[at];
    if (line === undefined) {
      if (!fits(withContext(pieces, index, terms))) fits([index]);
      continue;
    }
    const piece = pieces[index] as Block;
    // Several blocks of one record may match, and two rows may be alike.
    const first = records.get(line);
    if (first !== undefined && piece.kind !== 'row' && Math.abs(first - index) <= MAX_FOLLOWING) repeats.add(index);
    else {
      records.set(line, index);
      pieces[index] = { ...piece, kind: 'row', text: line, prefix: ['', ''], group: piece.group ?? records };
      fits([index]);
    }
  }
  const more = ranked.filter((index) => !chosen.has(index) && !repeats.has(index)).length;
  return { markdown: truncate(markdown, BUDGET), more, missing };
}

/** Only where the line says more than the block, by its refs or by the record's other blocks, and loses nothing. */
async function recordLine(
  { kind, text, source, group }: Block,
  recordAt: (source: number) => Promise<string | undefined>,
): Promise<string | undefined> {
  const line = source === undefined || kind === 'code' ? undefined : await recordAt(source);
  if (line === undefined || (group && !line.includes('ref='))) return undefined;
  const has = new Set(wordsIn(line));
  return wordsIn(text.replaceAll('[x]', '')).every((word) => has.has(word)) ? line : undefined;
}

/** A long block in pieces, cut between lines or sentences where it has any. */
function split(block: Block): Block[] {
  if (block.text.length <= MAX_PIECE_LENGTH) return [block];
  const lines = block.text.split('\n');
  const fences = block.kind === 'code' ? [`${lines.shift()}\n`, `\n${lines.pop()}`] : ['', ''];
  const units = lines.join('\n').match(UNITS) ?? [];
  const texts = [''];
  for (const unit of units) {
    if ((texts.at(-1) as string).length + unit.length > MAX_PIECE_LENGTH) texts.push(unit);
    else texts[texts.length - 1] += unit;
  }
  return texts.map((text) => ({ ...block, text: fences[0] + text.trimEnd() + fences[1] }));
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
  const isLabel = text.length < MAX_LABEL_LENGTH && !group && !/[.。]$/.test(text);
  if (isLabel || /[:?]$/.test(text) || pieces[index + 1]?.kind === 'row') {
    const list = pieces[index + 1]?.group;
    for (let next = index + 1; pieces[next] && beside(next) && next <= index + MAX_FOLLOWING; next++) {
      if (next > index + 1 && (!list || pieces[next]?.group !== list)) break;
      indexes.push(next);
    }
  }
  if (isLabel && beside(index - 1) && (pieces[index - 1]?.text.length ?? MAX_LABEL_LENGTH) < MAX_LABEL_LENGTH)
    indexes.push(index - 1);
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
      truncate(text.replace(LINK, '$1').replace(/^#+ |^\*\*|\*\*$/g, ''), MAX_HEADING_LENGTH),
    );
    return (trail.length > 0 ? `## ${trail.join(' › ')}\n` : '') + markdownOf(blocks);
  });
  return passages.join('\n\n');
}
