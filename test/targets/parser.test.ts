import { expect, test } from 'bun:test';
import fc from 'fast-check';
import { PagehandError } from '../../src/base/errors.ts';
import { splitChain } from '../../src/protocol/selector.ts';
import { looksLikeTarget, parseTarget } from '../../src/protocol/target.ts';

const SEEDED = { seed: 16, numRuns: 1000 };
const anyText = fc.string({
  unit: fc.oneof(
    fc.constantFrom(...`'"\\/[]()=:, \n`, ' >> ', '"i', 'nth=1'),
    fc.string({ unit: 'binary', maxLength: 1 }),
  ),
});
const attributeValue = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`;

test('any text comes through quoting and nesting unchanged', () => {
  fc.assert(
    fc.property(anyText, anyText, fc.boolean(), fc.integer({ min: -9, max: 9 }), (text, name, whole, index) => {
      const suffix = whole ? 's' : 'i';
      const inner = `internal:text=${JSON.stringify(text)}${suffix} >> nth=${index}`;
      const typed = `e5 >> internal:role=row[name=${attributeValue(name)}${suffix}] >> internal:has=${JSON.stringify(inner)}`;
      expect(parseTarget(typed)).toEqual({
        by: 'chain',
        ref: 'e5',
        strict: true,
        typed,
        parts: [
          { by: 'role', value: 'row', name: { text: name, whole, anyCase: !whole } },
          {
            by: 'has',
            parts: [
              { by: 'text-match', match: { text, whole, anyCase: !whole } },
              { by: 'nth', index },
            ],
          },
        ],
      });
    }),
    SEEDED,
  );
});

test('a chain splits into the parts that it was made of', () => {
  const part = fc.oneof(
    fc.constantFrom('..', 'x-a >>> b', "text=Don't", 'text=/a >> [/]b/i', 'xpath=/html', 'text=5"', 'li > a'),
    anyText.map((text) => `tr:has-text(${JSON.stringify(text)})`),
    anyText.map((text) => `text=${JSON.stringify(text)}`),
  );
  fc.assert(
    fc.property(fc.array(part, { minLength: 1 }), (parts) => {
      expect(splitChain(parts.join(' >> '))).toEqual(parts);
    }),
    SEEDED,
  );
});

test('any chain is understood, or refused as bad usage', () => {
  const engine = fc.constantFrom(
    ...'|text=|text=/|role=a[|role=a[name=|nth=|visible='.split('|'),
    ...['role', 'text', 'attr', 'has', 'or', 'control', 'other'].map((name) => `internal:${name}=`),
  );
  fc.assert(
    fc.property(fc.array(fc.tuple(engine, anyText), { maxLength: 3 }), (parts) => {
      const typed = parts.map((part) => part.join('')).join(' >> ');
      try {
        expect(parseTarget(typed).typed).toBe(typed);
      } catch (error) {
        expect(error).toBeInstanceOf(PagehandError);
        expect(error).toMatchObject({ code: 'usage' });
      }
    }),
    SEEDED,
  );
});

test.each([
  ['text=Next >>', { by: 'text', value: 'Next >>' }],
  ['text=/api/users', { by: 'text', value: '/api/users' }],
  ['role=button[name=Save all]', { by: 'role', value: 'button', name: 'Save all' }],
  ['role=heading[level=2]', { by: 'role', value: 'heading', states: { level: '2' } }],
])('%s is no chain or pattern', (typed, meaning) => {
  expect(parseTarget(typed)).toEqual({ ...meaning, typed } as never);
});

test('--until tells a selector from text', () => {
  expect(['tr:has-text("Ada")', 'e5 >> b', 'li >> text=a', 'internal:text="a"i'].every(looksLikeTarget)).toBe(true);
  expect(['Home >> Orders', 'Status: visible'].some(looksLikeTarget)).toBe(false);
});
