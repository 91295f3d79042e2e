import { describe, expect, test } from 'bun:test';
import fc from 'fast-check';
import { PagehandError } from '../../src/base/errors.ts';
import { describedTarget, parseTarget } from '../../src/protocol/target.ts';
import { Redactor } from '../../src/security/redactor.ts';
import { COMMANDS } from '../../src/pipeline/catalog.ts';
import type { Command } from '../../src/command/define.ts';
import { stepTraitsOf } from '../../src/command/signature.ts';
import { Addresses } from '../../src/features/flows/addresses.ts';
import { compare, mergeExchanges, type Observation } from '../../src/features/flows/replay/compare.ts';
import { changedFields, fieldsNamed, fieldsOf } from '../../src/features/flows/fields.ts';
import { lasting, type Exchange, type Value } from '../../src/features/flows/flow.ts';
import { Journal, type Entry } from '../../src/features/flows/journal.ts';
import { rebased } from '../../src/features/flows/replay/play.ts';
import { literal, patternSource, regExp } from '../../src/features/flows/playwright/code.ts';
import { Variables } from '../../src/features/flows/variables.ts';

const SEEDED = { seed: 7, numRuns: 300 };
const anyText = fc.string({
  unit: fc.oneof(fc.constantFrom(...`'"\\\`\${}*/[]=:\n\u2028`), fc.string({ unit: 'binary', maxLength: 1 })),
});

describe('a target', () => {
  test('of any text is understood, or refused as bad usage', () => {
    const prefix = fc.constantFrom('', 'role=', 'text=', 'css=', 'described=', '@e', '//', 'role=button[name=');
    fc.assert(
      fc.property(prefix, fc.oneof(anyText, fc.json()), (start, rest) => {
        try {
          expect(parseTarget(start + rest).typed).toBeString();
        } catch (error) {
          expect(error).toBeInstanceOf(PagehandError);
          expect(error).toMatchObject({ code: 'usage' });
        }
      }),
      { ...SEEDED, numRuns: 3000 },
    );
  });

  test.each([
    ['@E12', { by: 'ref', ref: 'e12' }],
    ['[ref=e3]', { by: 'ref', ref: 'e3' }],
    ['10, -2.5', { by: 'point', x: 10, y: -2.5 }],
    ['role=Button:"Save: all"', { by: 'role', value: 'button', name: 'Save: all' }],
    ['label=Email', { by: 'label', value: 'Email' }],
    ['//a', { by: 'xpath', value: '//a' }],
    ['a[href="x=1"]', { by: 'bare', value: 'a[href="x=1"]' }],
  ])('%s keeps its meaning', (typed, meaning) => {
    expect(parseTarget(typed)).toEqual({ ...meaning, typed });
  });

  test('carries any description unchanged', () => {
    fc.assert(
      fc.property(anyText, fc.array(anyText), (name, texts) => {
        const description = { role: 'button', name, row: { tag: 'tr', texts } };
        expect(parseTarget(describedTarget(description))).toMatchObject({ description });
      }),
      SEEDED,
    );
  });
});

describe('the shape of a body', () => {
  const changes = (a: unknown, b: unknown) => changedFields(fieldsOf(a), fieldsOf(b));
  const otherValues = (value: unknown): unknown => {
    if (Array.isArray(value)) return [...value, ...value].toReversed().map(otherValues);
    if (typeof value === 'object')
      return value && Object.fromEntries(Object.entries(value).map(([key, each]) => [key, otherValues(each)]));
    return typeof value === 'string' ? `${value}!` : typeof value === 'number' ? 0.5 : !value;
  };

  test('is the same whatever its values, and the length and order of its lists', () => {
    fc.assert(
      fc.property(fc.jsonValue(), (body) => void expect(changes(body, otherValues(body))).toEqual([])),
      SEEDED,
    );
  });

  test('names a field that is dropped, once, whatever was in it', () => {
    fc.assert(
      fc.property(fc.jsonValue(), fc.jsonValue(), (kept, lost) => {
        expect(changes({ list: [{ kept, lost }] }, { list: [{ kept }] })).toMatchObject([
          { field: 'list[].lost', now: undefined },
        ]);
      }),
      SEEDED,
    );
  });

  test('does not change with an empty list, keys that are ids, or a null among the items', () => {
    expect(changes({ list: [{ a: 1 }] }, { list: [] })).toEqual([]);
    expect(changes({ 1001: { a: 1 } }, { 1002: { a: 2 } })).toEqual([]);
    expect(changes([{ a: 'x' }], [{ a: 'y' }, { a: null }])).toEqual([]);
    expect(changes({ a: 'x' }, { a: null })).toEqual([{ field: 'a', was: 'string', now: 'null' }]);
  });
});

describe('requests', () => {
  const run = (steps: Partial<Exchange>[][], background: Partial<Exchange>[] = []): Observation => {
    const whole = (each: Partial<Exchange>): Exchange => ({ request: 'POST /save', ...each });
    return { steps: steps.map((requests) => ({ requests: requests.map(whole) })), background: background.map(whole) };
  };
  const kinds = (a: Observation, b: Observation) => compare(a, b).map(({ step, kind }) => `${step} ${kind}`);

  test('may slip into another step, and may not go or double', () => {
    expect(kinds(run([[{}], []]), run([[], [{}]]))).toEqual([]);
    expect(kinds(run([[{}], [{}]]), run([[], [{ times: 2 }]]))).toEqual([]);
    expect(kinds(run([[{}], [{}]]), run([[{}], []]))).toEqual(['2 removed']);
    expect(kinds(run([[{}]]), run([[{ times: 2 }]]))).toEqual(['1 count']);
  });

  describe('to one path', () => {
    const to = (query: string, ...got: string[]): Partial<Exchange> => ({
      request: `GET /${query}`,
      query: fieldsNamed('query', new URLSearchParams(query).keys()),
      got: fieldsNamed('object', got),
    });
    const texts = (a: Partial<Exchange>[], b: Partial<Exchange>[]) =>
      compare(run([a]), run([b])).map(({ text }) => text);

    test('are as many endpoints as they have queries', () => {
      const [posts, tags] = [to('?route=/posts', 'id'), to('?route=/tags', 'id')];
      expect(texts([posts, tags], [posts])).toEqual(['request removed: GET /?route=/tags']);
      expect(texts([posts], [tags])).toEqual([
        'request removed: GET /?route=/posts',
        'request added: GET /?route=/tags',
      ]);
      expect(texts([to('?do=list', 'a'), to('?do=get', 'b')], [to('?do=list', 'b'), to('?do=get', 'a')])).toHaveLength(
        4,
      );
      expect(texts([to('?ids'), to('')], [to('')])).toEqual(['request removed: GET /?ids']);
    });

    test('do not differ by a value, and differ by a name as by a field', () => {
      expect(texts([to('?q=t'), to('?q=tea')], [to('?q=te')])).toEqual([]);
      expect(texts([to('?q=tea')], [to('?q=t'), to('?q=tea')])).toEqual([]);
      expect(texts([to('?q=tea')], [to('?page&q=tea')])).toEqual(['GET /?q=tea: query field page (string) added']);
    });

    test('are one endpoint for a flow of version 1, whose names have no query', () => {
      const both = [to('?route=/posts', 'a'), to('?page&route=/tags', 'b')];
      const recorded = { ...mergeExchanges(both as Exchange[]), request: 'GET /' };
      expect(texts([recorded], both)).toEqual([]);
      expect(texts([recorded], both.slice(1))).toEqual(['GET /: response body field a (string) dropped']);
    });

    test.each([
      ['?rest_route=%2Fwp%2Fv2%2Fposts%2F12&_locale=user', '?_locale=user&rest_route=/wp/v2/posts/{postId}'],
      ['?page=2&ids[0]=4&ids[1]=5&1699999999', '?ids[]&page'],
      ['?password=swordfish&q=two+words&a+b=c', '?a%20b=c&password&q'],
    ])('with %s are told apart as %s', (query, variant) => {
      expect(new Addresses(undefined, new Redactor()).variant(`https://a.test/${query}`)).toBe(variant);
    });
  });

  test('that are polls need not come, and must look the same when they do', () => {
    const poll = { timing: 'polled', status: [200] } satisfies Partial<Exchange>;
    expect(kinds(run([[]], [poll]), run([[]]))).toEqual([]);
    expect(kinds(run([[]]), run([[]], [poll]))).toEqual([]);
    const read = { request: 'GET /inbox' };
    expect(kinds(run([[]]), run([[read]], [{ ...poll, ...read }]))).toEqual([]);
    expect(kinds(run([[]]), run([[{}]], [poll]))).toEqual(['1 added']);
    expect(kinds(run([[]], [poll]), run([[]], [{ ...poll, status: [500] }]))).toEqual(['undefined status']);
  });

  test.each([
    ['https://a.test/app/orders/1002?x=1', '/orders/{orderId}'],
    ['https://a.test/app/assets/index-BxQ3kLmN.js', '/assets/index-*.js'],
    ['https://a.test/app/oauth2/v2/user-profile.json', '/oauth2/v2/user-profile.json'],
    ['https://a.test/app/docs/abcdefgh', '/docs/{docId}'],
    ['http://127.0.0.1:4711/me', 'http://127.0.0.1/me'],
  ])('to %s are known as %s', (url, endpoint) => {
    const addresses = new Addresses('https://a.test/app', new Redactor());
    addresses.learnIds({ docs: [{ id: 'abcdefgh' }] });
    expect(addresses.endpoint(url)).toBe(endpoint);
  });

  test('move to another deployment only from under the recorded origin', () => {
    expect(rebased('http://a:1/x?y', 'http://a:1', 'http://b/app')).toBe('http://b/app/x?y');
    expect(rebased('http://a:1/app/x', 'http://a:1', 'http://b/app')).toBe('http://b/app/x');
    expect(rebased('http://a:10/x', 'http://a:1', 'http://b')).toBe('http://a:10/x');
  });
});

test('the id in an anchor is no difference, unless the flow names it', () => {
  const endsAt = (url: string): Observation => ({ steps: [{ url }], background: [] });
  const recorded = { steps: [lasting({ url: '/a#comment-27' })], background: [] };
  expect(compare(recorded, endsAt('/a#comment-28'))).toEqual([]);
  expect(compare(recorded, endsAt('/a#review-28'))).toHaveLength(1);
  expect(compare(endsAt('/a#tab-1'), endsAt('/a#tab-1'))).toEqual([]);
  expect(compare(endsAt('/a#tab-1'), endsAt('/a#tab-2'))).toHaveLength(1);
});

test('a secret in an address, a header or a script becomes a variable that restores it', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[a-z]{4}\d[\w.-]{8,20}\d$/), (secret) => {
      const words = [
        `https://ada:${secret}@a.test/?q=1&api_key=${secret}#top`,
        `{ "X-Team": "qa", "Cookie": "sid=${secret}" }`,
        `localStorage.token = '${secret}'`,
      ] as const;
      for (const value of words) {
        const parts = new Variables([], new Redactor()).valueOf({ kind: 'text', value }) as Value[];
        expect(JSON.stringify(parts)).not.toContain(secret);
        expect(parts.map((part) => (typeof part === 'string' ? part : secret)).join('')).toBe(value);
      }
    }),
    SEEDED,
  );
});

test('text in an exported test stays text', () => {
  // oxlint-disable-next-line typescript/no-implied-eval
  const evaluate = (code: string): unknown => new Function(`return ${code}`)();
  fc.assert(
    fc.property(anyText, (text) => {
      expect(evaluate(literal(text))).toBe(text);
      expect(evaluate(regExp(`^${patternSource(text)}$`))).toSatisfy((pattern: any) => pattern.test(text));
    }),
    SEEDED,
  );
});

test('the journal is bounded, and still knows the settings that it has let go of', () => {
  const silent = { on: () => undefined };
  const host = { use: () => ({ started: silent, finished: silent, logged: silent }), browser: { tabOpened: silent } };
  const journal = new Journal(host);
  const add = (command: string, value: string): void =>
    journal.add({
      command,
      traits: stepTraitsOf(COMMANDS.get(command) as Command),
      words: [{ kind: 'text', value }],
      startedAt: performance.now(),
    } as Entry);
  add('set media', 'light');
  add('intercept mock', '/a');
  add('set media', 'dark');
  add('intercept remove', '/a');
  for (let count = 0; count < 1500; count++) add('click', 'a');
  expect(journal.entries).toHaveLength(1000);
  expect(journal.forgottenSettings.map(({ words }) => words[0]?.value)).toEqual(['dark']);
  for (let count = 0; count < 10; count++) add('fill', 'x'.repeat(1e6));
  expect(journal.entries).toHaveLength(4);
});
