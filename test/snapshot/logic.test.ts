import { expect, test } from 'bun:test';
import fc from 'fast-check';
import { chordFor, parseChord } from '../../src/browser/input/keys.ts';
import { holds } from '../../src/features/actions/read-back.ts';
import { beforeBlanks } from '../../src/protocol/input-masks.ts';
import { PagehandError } from '../../src/base/errors.ts';
import { completeUrl, matchesPattern } from '../../src/base/url.ts';

const check = (property: fc.IProperty<any>) => fc.assert(property, { seed: 7, numRuns: 500 });
const word = fc.stringMatching(/^[a-z]{1,8}$/);

function outcome(parse) {
  try {
    return parse();
  } catch (error) {
    expect(error).toBeInstanceOf(PagehandError);
    expect(error.code).toBe('usage');
    return undefined;
  }
}

test('any text is a chord or a usage error', () => {
  const part = fc.oneof(
    fc.constantFrom('ctrl', 'Shift', '+', '', 'constructor', '__proto__', 'F5', 'é'),
    fc.string({ unit: 'binary' }),
  );
  check(
    fc.property(fc.array(part, { maxLength: 4 }), fc.boolean(), (parts, mac) => {
      const chord = outcome(() => parseChord(parts.join('+'), mac));
      if (chord) expect(chord.key.key).toBeString();
    }),
  );
});

test('the case and order of modifiers do not matter', () => {
  check(
    fc.property(fc.shuffledSubarray(['Control', 'Shift', 'Alt', 'Meta']), (modifiers) => {
      const typed = [...modifiers, 'Enter'].join('+');
      expect(parseChord(typed.toLowerCase(), false)).toEqual(parseChord(typed.toUpperCase(), false));
      expect(parseChord(typed, false).modifiers.toSorted()).toEqual(modifiers.toSorted());
    }),
  );
});

test('each printable ASCII character has a key that types it', () => {
  for (let code = 32; code < 127; code++)
    expect(chordFor(String.fromCharCode(code))?.key.text).toBe(String.fromCharCode(code));
});

test('a glob agrees with the regular expression that it stands for', () => {
  const text = fc.stringMatching(/^[ab]{0,8}$/);
  check(
    fc.property(fc.array(text, { minLength: 2, maxLength: 4 }), fc.stringMatching(/^[ab]{1,12}$/), (parts, url) => {
      fc.pre(parts.some(Boolean));
      expect(matchesPattern(parts.join('*'), url)).toBe(new RegExp(`^${parts.join('.*')}$`).test(url));
    }),
  );
});

test('a path matches its address as it was typed, with or without the origin and the query', () => {
  const segment = fc.stringMatching(/^[a-z\d é日~()$^|-]{0,5}[a-zé]$/);
  check(
    fc.property(fc.array(segment, { minLength: 1, maxLength: 3 }), word, (segments, query) => {
      const path = `/${segments.join('/')}`;
      const { href } = new URL(`http://shop.test${path}?q=${query}`);
      for (const pattern of [path, `*${path}`, `shop.test${path}*`, `${path}?q=*`, `/*?q=${query}`])
        expect(matchesPattern(pattern, href), pattern).toBe(true);
      for (const pattern of [`${path}/`, `*${path}_`, `other.test${path}*`])
        expect(matchesPattern(pattern, href), pattern).toBe(false);
    }),
  );
});

test('any text is a whole URL or a usage error, and completing twice changes nothing', () => {
  check(
    fc.property(fc.oneof(fc.string(), fc.webUrl(), fc.domain()), (typed) => {
      const url = outcome(() => completeUrl(typed));
      if (url) expect(completeUrl(url)).toBe(url);
    }),
  );
});

test('a mask may dress digits up, and may not lose or change one', () => {
  check(
    fc.property(fc.stringMatching(/^[1-9]\d{9}$/), fc.nat(9), (digits, at) => {
      const dress = (text) => text.replace(/(\d{3})(\d{3})/, '($1) $2-');
      expect(holds(dress(digits), digits)).toBe(true);
      expect(holds(dress(digits.slice(0, at) + digits.slice(at + 1)), digits)).toBe(false);
    }),
  );
});

test("a mask's blanks are told from text that only looks like them", () => {
  expect(['__/__', '12/2_', '12/mm/yyyy', 'AB-___'].map(beforeBlanks)).toEqual(['', '12/2', '12/', 'AB-']);
  for (const text of ['_', 'user_', 'a__b', '__init__', 'add.', '5 mm']) expect(beforeBlanks(text)).toBe(text);
  expect([holds('+1 (___) ___', ''), holds('+1 (4__) ___', ''), holds('old', '')]).toEqual([true, false, false]);
});

test('old text that stays, or text that is cut, is a mismatch', () => {
  check(fc.property(word, word, (old, text) => !holds(old + text, text) && !holds(text, text + old)));
});
