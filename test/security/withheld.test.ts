import { expect, test } from 'bun:test';
import fc from 'fast-check';
import { Withheld } from '../../src/security/withheld.ts';

const withheld = (value: string, isDistinctive: boolean): Withheld => {
  const values = new Withheld(() => isDistinctive);
  const typing = {};
  values.set(typing, value.slice(0, -1));
  values.set(typing, value);
  return values;
};

test('a short password is found whole, in JSON and in a form', () => {
  const passwords = fc.stringMatching(/^[a-z\d!*+.()[\]^$?|é]{3,5}$/);
  const property = fc.property(passwords, (password) => {
    const encoded = encodeURIComponent(password);
    for (const [text, form] of [
      [password, password],
      [JSON.stringify({ x: password }), password],
      [`x=${encoded}&y=`, encoded],
    ] as const) {
      const found = withheld(password, false).spans(text, false);
      expect(found.map(({ start, end }) => text.slice(start, end))).toContain(form);
    }
  });
  fc.assert(property, { seed: 20 });
});

test('a plain word stays in prose, and the start of a password is not one', () => {
  expect(withheld('admin', false).spans('Open the admin area', false)).toEqual([]);
  expect(withheld('admin', false).spans('Open the admin area', true)).toEqual([{ start: 9, end: 14 }]);
  expect(withheld('1234', false).spans('123 and 12345', true)).toEqual([]);
  expect(withheld('welcome1', true).spans('welcome home', true)).toEqual([]);
});
