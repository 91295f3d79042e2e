import { expect, test } from 'bun:test';
import fc from 'fast-check';
import type { Content, ContentNode } from '../../src/protocol/inspect-api.ts';
import { blocksOf, markdownOf, type Block } from '../../src/features/reading/markdown.ts';
import { findPassages } from '../../src/features/reading/passages.ts';
import { physical } from '../../src/features/styles/properties.ts';
import { accepts } from '../../src/features/transfers/accept.ts';
import { safeName } from '../../src/features/transfers/file-names.ts';

const SEEDED = { seed: 7, numRuns: 200 };
const node = (tag: string, ...children: Content[]): ContentNode => ({ tag, children });
const blocks = (...content: Content[]) => blocksOf(content, (url) => url);

const word = fc.integer({ min: 0, max: 999 }).map((number) => ` w${number} `);
const TAGS = 'p h1 h3 ul ol li dl dt dd table tr td th blockquote a strong em sup summary iframe'.split(' ');
const { tree } = fc.letrec<{ tree: Content }>((tie) => ({
  tree: fc.oneof(
    { maxDepth: 6 },
    word,
    fc.record({ tag: fc.constantFrom('pre', 'code'), children: fc.tuple(word) }),
    fc.record({ tag: fc.constantFrom(...TAGS), children: fc.array(tie('tree'), { maxLength: 4 }) }),
    fc
      .array(fc.array(tie('tree'), { maxLength: 3 }), { maxLength: 3 })
      .map((rows) => node('table', ...rows.map((cells) => node('tr', ...cells.map((cell) => node('td', cell)))))),
  ),
}));

test('Markdown keeps every word of any tree', () => {
  const wordsIn = (text: string): string[] => (text.match(/w\d+/g) ?? []).toSorted();
  fc.assert(
    fc.property(fc.array(tree, { maxLength: 4 }), (content) => {
      expect(wordsIn(markdownOf(blocks(...content)))).toEqual(wordsIn(JSON.stringify(content)));
    }),
    SEEDED,
  );
});

test('text cannot pose as a heading, and code cannot leave its fence', () => {
  const text = fc.string({ unit: fc.constantFrom('#', '`', '```', ' ', '\n', '\u2028', 'a') });
  fc.assert(
    fc.property(text, (given) => {
      expect(Bun.markdown.html(markdownOf(blocks(node('p', given))))).not.toMatch(/<h\d|<pre/);
      expect(Bun.markdown.html(markdownOf(blocks(node('pre', `x${given}`))))).toMatch(
        /^<pre><code>[^<]*<\/code><\/pre>\n$/,
      );
    }),
    SEEDED,
  );
});

const found = async (content: Block[], question: string) =>
  (await findPassages(content, question, async () => undefined)).markdown;

test('a word is found in a block of any length, within the budget', async () => {
  const filler = fc
    .tuple(fc.constantFrom('lorem ', 'Ipsum. ', 'x\n', '😀 '), fc.nat(1500))
    .map(([unit, count]) => unit.repeat(count));
  await fc.assert(
    fc.asyncProperty(filler, filler, fc.constantFrom('p', 'pre', 'h2'), async (before, after, tag) => {
      const markdown = await found(blocks(node('h1', 'Title'), node(tag, `${before}needle ${after}`)), 'needle');
      expect(markdown).toContain('needle');
      expect(markdown.length).toBeLessThan(2600);
    }),
    { ...SEEDED, numRuns: 50 },
  );
});

test('a line that introduces a large table stays within the budget', async () => {
  const rows = Array.from({ length: 20 }, () => node('tr', node('td', 'long '.repeat(100)), node('td', 'cell')));
  expect(await found(blocks(node('p', 'The needle:'), node('table', ...rows)), 'needle')).toBe('The needle:');
});

test.each([
  ['返品の期限', '返品の期限は30日です。'],
  ['resume', 'Attach your Résumé.'],
  ['policies', 'Our policy is simple.'],
  ['dispatch', 'Dispatch with handlers[name](event).'],
  ['C-3PO', 'Ask C-3PO.'],
])('"%s" finds "%s"', async (question, text) => {
  expect(await found(blocks(node('p', 'Other words.'), node('p', text)), question)).toBe(text);
});

test('any suggested name becomes one visible file name that fits', () => {
  const name = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 400, size: 'max' }),
    fc.string({ unit: fc.constantFrom('.', '..', '/', '\\', ' ', '-', 'con', 'a', '\0', '\u202e') }),
  );
  fc.assert(
    fc.property(name, (suggested) => {
      const safe = safeName(suggested);
      // oxlint-disable-next-line no-control-regex
      expect(safe).not.toMatch(/^$|^[.-]|[. ]$|[/\\:\0-\x1f\u202e]|^con(\.|$)/);
      expect(Buffer.byteLength(safe)).toBeLessThan(245);
    }),
    SEEDED,
  );
  expect(safeName('Résumé 2026.final.pdf')).toBe('Résumé 2026.final.pdf');
});

test.each([
  ['.PDF, .doc', 'a.pdf', true],
  ['.tar.gz', 'a.tar.gz', true],
  ['image/*', 'a.JPG', true],
  ['image/jpg', 'a.jpeg', true],
  ['audio/wav', 'a.wav', true],
  ['text/xml', 'a.xml', true],
  ['application/x-zip-compressed', 'a.zip', true],
  ['jpg', 'a.txt', true],
  ['image/*', 'a.txt', false],
  ['text/csv', 'a.txt', false],
  ['.png', 'png', false],
])('accept="%s" with %s is %p', (accept, name, expected) => {
  expect(accepts(accept, name)).toBe(expected);
});

test.each([
  ['margin-inline-start', 'horizontal-tb', 'rtl', 'margin-right'],
  ['inset-block-start', 'vertical-rl', 'ltr', 'right'],
  ['max-inline-size', 'vertical-lr', 'ltr', 'max-height'],
  ['border-block-end-color', 'horizontal-tb', 'ltr', 'border-bottom-color'],
])('%s in %s %s is %s', (logical, writingMode, direction, expected) => {
  expect(physical(logical, { writingMode, direction })).toBe(expected);
});

test('the headings above the nearest one count too', async () => {
  const content = blocks(node('h1', 'Refunds'), node('h2', 'Period'), node('p', 'Thirty days.'));
  expect(await found(content, 'refunds')).toContain('Thirty days.');
});
