/** A script's text stays text on its way into a selector, a command line and the page. */
import { expect, test } from 'bun:test';
import fc from 'fast-check';
import { line } from '../../src/base/command-line.ts';
import { callOf } from '../../src/features/scripts/guest/evaluate.ts';
import { byAttribute, byRole, textValue } from '../../src/features/scripts/guest/selectors.ts';
import { parse } from '../../src/pipeline/parse.ts';
import { parseTarget } from '../../src/protocol/target.ts';

const RUNS = { seed: 1, numRuns: 200 };
const text = fc.string({
  unit: fc.constantFrom('a', ' ', '"', "'", '`', '\\', '>>', ']', '/', '-', '--json', '\n'),
  minLength: 1,
});

test('no text ends its part of a selector', () =>
  fc.assert(
    fc.property(text, fc.boolean(), (given, asRegExp) => {
      const name = asRegExp ? new RegExp(given.replace(/[\\\]]/g, '\\$&')) : given;
      const parts = [
        byRole('button', { name }),
        `internal:has-text=${textValue(name)}`,
        byAttribute('alt', name),
        'nth=0',
      ];
      expect(parseTarget(parts.join(' >> '))).toHaveProperty('parts.length', 4);
    }),
    RUNS,
  ));

test('no text becomes a flag', () =>
  fc.assert(
    fc.property(text, (given) => {
      const { input, layers } = parse(line('fill', ['e1', given]), { cwd: '/', env: {}, output: 'stream' });
      expect([input.text, layers.flags]).toEqual([given, {}]);
    }),
    RUNS,
  ));

test('an argument of evaluate arrives as it was', () =>
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      // oxlint-disable-next-line no-eval
      const arrived = (0, eval)(callOf((arg: never) => arg, value));
      expect(JSON.stringify(arrived)).toBe(JSON.stringify(value));
    }),
    RUNS,
  ));
