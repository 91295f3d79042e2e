/** Text as search terms. */

const WORDS = /[\p{L}\p{M}\p{N}]+/gu;
/** Scripts that put no spaces between words are searched by pairs of characters. */
const UNSPACED = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]+)/u;
const NOT_ASCII = /[\u0080-\uffff]/;
/** As `read` writes one, and unlike code such as `handlers[name](event)`. */
export const LINK = /\[([^[\]]+)\]\((?:\.?\/|[a-z]+:)[^()\s`]*\)/g;
/** What a question is made of, apart from its subject. */
const FILLER = new Set(
  'a an the of to in on at by for from with and or is are was were be been do does did can could should would will i we you it its this that these those there what which who when where why how if as my about'.split(
    ' ',
  ),
);

/** In small letters, with no accents. */
function folded(text: string): string {
  const lower = text.toLowerCase();
  return NOT_ASCII.test(lower)
    ? lower
        .normalize('NFKD')
        .replace(/[\u0300-\u036f]/g, '')
        .normalize()
    : lower;
}

/** A quick test that passes every text in which `wordsIn` and `stem` could find one of the terms. */
export function mayHave(text: string, terms: string[]): boolean {
  const plain = folded(text);
  return terms.some((term) => plain.includes(term.length > 1 && term.endsWith('y') ? term.slice(0, -1) : term));
}

export function wordsIn(markdown: string): string[] {
  const text = folded(markdown.replace(LINK, '$1'));
  if (!NOT_ASCII.test(text)) return text.match(/[a-z\d]+/g) ?? [];
  const words = text.match(WORDS) ?? [];
  if (!UNSPACED.test(text)) return words;
  return words.flatMap((word) =>
    word.split(UNSPACED).flatMap((part, index) => (index % 2 ? pairsOf(part) : part || [])),
  );
}

function pairsOf(run: string): string[] {
  const letters = [...run];
  return letters.length < 2 ? letters : letters.slice(1).map((letter, index) => letters[index] + letter);
}

/** Enough of English endings to match `returns` with `returned`, and `raising` with `raise`. */
export function stem(word: string): string {
  if (word.length < 4) return word;
  return word
    .replace(/ies$|ied$/, 'y')
    .replace(/(?<![su])s$/, '')
    .replace(/(?<=.{3})(ing|ed|e)$/, '')
    .replace(/(?<=..)([^\ds])\1$/, '$1');
}

/** The stems to look for. Filler counts only when there is nothing else. */
export function termsOf(question: string): string[] {
  const words = wordsIn(question);
  const reportOptions = words.filter((word) => !FILLER.has(word));
  return [...new Set((reportOptions.length > 0 ? reportOptions : words).map(stem))];
}
