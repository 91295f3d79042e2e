import { describe, expect, test } from 'bun:test';
import fc from 'fast-check';
import { quote } from 'shlex';
import { PagehandError } from '../../src/base/errors.ts';
import { parseCookieFile } from '../../src/features/auth/cookies/cookie-file.ts';
import { placeCookie } from '../../src/features/auth/cookies/cookie-json.ts';

const RUNS = { seed: 20_270_101, numRuns: 300 };
const parse = (text: string) =>
  parseCookieFile(text, 'jar').map((cookie) => placeCookie(cookie, { url: 'http://page.example' }));

const cookies = fc.array(
  fc.record(
    {
      name: fc.stringMatching(/^c[\w.$!#-]{0,8}$/),
      value: fc.stringMatching(/^[!#-+\--:<-~]{0,20}$/),
      domain: fc.constantFrom('a.example', '.b.example', 'localhost'),
      path: fc.constantFrom('/', '/a/b'),
      expires: fc.oneof(fc.constant(-1), fc.integer({ min: 1, max: 4e9 })),
      httpOnly: fc.boolean(),
      secure: fc.boolean(),
    },
    { noNullPrototype: true },
  ),
  { minLength: 1, maxLength: 5 },
);
type Cookies = typeof cookies extends fc.Arbitrary<infer T> ? T : never;

const upper = (flag: boolean): string => String(flag).toUpperCase();
const asHeader = (all: Cookies): string => all.map(({ name, value }) => `${name}=${value}`).join('; ');
const asCurl = (all: Cookies): string => `curl https://a.example/x \\\n  -H ${quote(`cookie: ${asHeader(all)}`)}`;
const asNetscape = (all: Cookies, end = '\n'): string =>
  all
    .map(({ name, value, domain, path, expires, httpOnly, secure }) =>
      [
        (httpOnly ? '#HttpOnly_' : '') + domain,
        upper(domain.startsWith('.')),
        path,
        upper(secure),
        Math.max(0, expires),
        name,
        value,
      ].join('\t'),
    )
    .join(end);

describe('cookies come back as they were written', () => {
  test('as JSON or cookies.txt, with any line ending', () => {
    fc.assert(
      fc.property(cookies, fc.constantFrom('\n', '\r\n', '\r', '\n\n'), (all, end) => {
        expect(parse(JSON.stringify(all))).toEqual(all);
        expect(parse(`# Netscape HTTP Cookie File${end}${asNetscape(all, end)}`)).toEqual(all);
      }),
      RUNS,
    );
  });

  test('in a header or a cURL command', () => {
    fc.assert(
      fc.property(cookies, (all) => {
        const at = (domain: string, secure: boolean) => all.map(({ name, value }) => ({ name, value, domain, secure }));
        expect(parse(asHeader(all))).toMatchObject(at('page.example', false));
        expect(parse(`GET / HTTP/1.1\r\nAccept: */*\r\nCOOKIE: ${asHeader(all)}\r\n`)).toMatchObject(
          at('page.example', false),
        );
        expect(parse(asCurl(all))).toMatchObject(at('a.example', true));
      }),
      RUNS,
    );
  });
});

test('any damage gives cookies or an error that names the file', () => {
  const valid = cookies.chain((all) =>
    fc.constantFrom(JSON.stringify(all), asNetscape(all), asHeader(all), asCurl(all)),
  );
  const noise = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 4 }),
    fc.constantFrom(...'\t\n"\'\\^;=[{', 'null', "$'\\u", '1e999'),
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(12), noise), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(valid, edits, (text, changes) => {
      const damaged = changes.reduce(
        (now, [at, cut, added]) =>
          now.slice(0, at % (now.length + 1)) + added + now.slice((at % (now.length + 1)) + cut),
        text,
      );
      let found;
      try {
        found = parse(damaged);
      } catch (error) {
        expect(error).toBeInstanceOf(PagehandError);
        return expect(error).toMatchObject({ code: 'bad-file', message: expect.stringMatching(/^jar /) });
      }
      for (const cookie of found)
        expect([typeof cookie?.name, Number.isFinite(cookie?.expires)]).toEqual(['string', true]);
    }),
    { ...RUNS, numRuns: 3000 },
  );
});

test.each([
  [
    "an extension's export",
    '[{"domain":"a.example","hostOnly":false,"expirationDate":2e9,"sameSite":"no_restriction","secure":true,"storeId":null,"name":"a","value":"1"}]',
    { domain: '.a.example', expires: 2e9, sameSite: 'None' },
  ],
  ["Selenium's", '[{"name":"a","value":"1","domain":"a.example","expiry":2000000000}]', { expires: 2e9 }],
  [
    'other letter case',
    '{"Name":"a","Value":1,"HttpOnly":"TRUE","same_site":"STRICT"}',
    { value: '1', httpOnly: true, sameSite: 'Strict' },
  ],
  ['milliseconds', '[{"name":"a","value":"1","expires":2000000000000}]', { expires: 2e9 }],
  ['a date', '{"cookies":[{"name":"a","value":"1","expires":"2033-05-18T03:33:20Z"}]}', { expires: 2e9 }],
  [
    "a spreadsheet's",
    '"#HttpOnly_a.example"\t"FALSE"\t"/"\t"FALSE"\t"2.0E+09"\t"a"\t"""1"""',
    { httpOnly: true, expires: 2e9, value: '"1"' },
  ],
  ['spaces for tabs', 'a.example  true  /  false  0  a  1', { domain: '.a.example', name: 'a', value: '1' }],
  [
    "Chrome's cURL for cmd.exe",
    'curl ^"https://a.example/?q=^%^20^" ^\r\n  -b ^"a=^\\^"x^&y^\\^"^"',
    { domain: 'a.example', value: '"x&y"' },
  ],
  [
    "Chrome's cURL for bash",
    String.raw`curl 'https://a.example' --data-raw 'http://b.example' -b $'a=it\'s\u0021'`,
    { domain: 'a.example', value: "it's!" },
  ],
])('reads %s', (_, text, cookie) => {
  expect(parse(text)).toMatchObject([cookie]);
});

test.each([
  ['', 'it holds no cookies'],
  ['a\0=\0b\0', 'not UTF-8'],
  ['some notes', 'line 1: expected JSON, cookies.txt'],
  ['sid=hunter2; Path=/; HttpOnly', 'looks like Set-Cookie'],
  ['[{"name":"a","value":"hunter2","sameSite":"often"}]', '[0].sameSite: expected Strict, Lax or None'],
  ["curl https://a.example -b 'a=hunter2", 'never closed'],
  ['curl https://a.example -b jar.txt', 'from a file'],
  ['curl a.example -b a=hunter2 ;\ncurl b.example -b b=2', 'several cURL commands'],
  ['a=1;'.repeat(10_001), 'the limit is 10000'],
])('refuses a file with the cause, and quotes no value (%#)', (text, cause) => {
  expect(() => parse(text)).toThrow(cause);
  expect(() => parse(text)).not.toThrow('hunter2');
});

test('a cURL address with no scheme is still where the cookies go', () => {
  expect(parse('curl -s -m 5 a.example/x -b a=1')).toMatchObject([{ domain: 'a.example' }]);
  expect(() => parse('curl -b a=1')).toThrow('no address');
});
