import { expect, test } from 'bun:test';
import fc from 'fast-check';
import { Allowlist } from '../../src/security/allowlist.ts';
import { PagehandError } from '../../src/base/errors.ts';
import { changed, viewportOf, type Device } from '../../src/features/emulation/state.ts';
import { parseViewport, viewportText } from '../../src/features/emulation/viewport.ts';
import { parseHeaderLine } from '../../src/features/intercept/header-syntax.ts';

const SEEDED = { seed: 7, numRuns: 300 };
/** Few labels, so that hosts often nest in, or end like, each other. */
const host = fc
  .array(fc.constantFrom('a', 'b', 'ab'), { minLength: 1, maxLength: 3 })
  .map((labels) => `${labels.join('.')}.test`);
const port = fc.constantFrom('', ':80', ':443', ':3000');
const list = fc
  .array(fc.tuple(fc.constantFrom('', '*.'), host, port), { minLength: 1, maxLength: 3 })
  .map((entries) => Allowlist.parse(entries.map((parts) => parts.join('')).join()));
const url = fc
  .tuple(fc.constantFrom('http://', 'https://', 'ws://', 'wss://'), host, port, fc.constantFrom('/', '/a.test?b#c'))
  .map((parts) => parts.join(''));

test('a list that covers another allows all that the other does', () => {
  fc.assert(
    fc.property(
      list,
      list,
      url,
      (wide, narrow, address) => !(wide.covers(narrow) && narrow.allows(address)) || wide.allows(address),
    ),
    { ...SEEDED, numRuns: 3000 },
  );
});

test('the patterns that bind sockets agree with the check that binds requests', () => {
  const agree = (each: Allowlist, address: string) =>
    each.urlPatterns.some((pattern) => new URLPattern(pattern).test(address)) === each.allows(address);
  fc.assert(fc.property(list, url, agree), { ...SEEDED, numRuns: 1000 });
  expect(agree(Allowlist.parse('[::1]:3000'), 'ws://[::1]:3000/')).toBe(true);
});

test('an allowed host elsewhere in a URL allows nothing', () => {
  const disguises = (name: string) => [
    `http://${name}@other.invalid/`,
    `http://${name}.other.invalid/`,
    `http://other.invalid/${name}`,
    `http://other.invalid\\@${name}/`,
    `http://x${name}/`,
    `file://${name}/`,
    `view-source:http://${name}/`,
  ];
  fc.assert(
    fc.property(
      host,
      (name) => !disguises(name).some((address) => Allowlist.parse(`${name},*.${name}`).allows(address)),
    ),
    SEEDED,
  );
});

test('a wildcard stands for subdomains, and hosts match however they are spelt', () => {
  const allowed = Allowlist.parse(' *.Shop.test. ,\r\nbücher.test, 127.1 ');
  const urls = ['https://a.b.shop.test', 'https://XN--BCHER-KVA.test.', 'http://127.0.0.1:9', 'https://shop.test'];
  expect(urls.map((each) => allowed.allows(each))).toEqual([true, true, true, false]);
});

test('any text is a list that reads back the same, or a usage error', () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab1.*:,[]/ %é('), maxLength: 10 });
  fc.assert(
    fc.property(text, (typed) => {
      let parsed: Allowlist;
      try {
        parsed = Allowlist.parse(typed);
      } catch (error) {
        return error instanceof PagehandError && error.code === 'usage';
      }
      return Allowlist.parse(parsed.text).text === parsed.text;
    }),
    SEEDED,
  );
});

const side = fc.integer({ min: 1, max: 10_000 });
const viewport = fc.record(
  {
    width: side,
    height: side,
    scale: fc.constantFrom(0.5, 1, 2.625),
    mobile: fc.constant(true),
    touch: fc.constant(true),
    landscape: fc.constant(true),
  },
  { requiredKeys: ['width', 'height'] },
);

test('a viewport reads back as it is shown', () => {
  fc.assert(
    fc.property(viewport, (each) => void expect(parseViewport(viewportText(each))).toEqual(each)),
    SEEDED,
  );
});

test('of a device and a viewport, the one set last gives the size', () => {
  const step = fc.tuple(fc.boolean(), viewport);
  fc.assert(
    fc.property(fc.array(step, { minLength: 1 }), (steps) => {
      const changes = steps.map(([isDevice, each]) =>
        isDevice ? { device: { viewport: each } as Device } : { viewport: each },
      );
      return viewportOf(changes.reduce(changed, {}))?.width === steps.at(-1)?.[1].width;
    }),
    SEEDED,
  );
});

test('no line break gets into a header', () => {
  const word = fc.stringMatching(/^[a-z]{1,5}$/);
  fc.assert(
    fc.property(word, fc.constantFrom('\r', '\n', '\r\n', '\0'), word, (before, code, after) => {
      expect(() => parseHeaderLine(`${before}${code}${after}: value`)).toThrow('not a header name');
      expect(() => parseHeaderLine(`Name: ${before}${code}${after}`)).toThrow('line break');
    }),
    SEEDED,
  );
});
