import { afterAll, describe, expect, test } from 'bun:test';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Ajv from 'ajv';
import fc from 'fast-check';
import { templatePath } from '../../src/features/network/api/paths.ts';
import { inferSchema, shapeText } from '../../src/features/network/api/shape.ts';
import { edited } from '../../src/features/network/resend/edits.ts';
import { graphqlCalls } from '../../src/features/network/capture/graphql.ts';
import { numbersShownAs } from '../../src/features/network/search.ts';
import { BodyStore } from '../../src/features/network/capture/body-store.ts';

const RUNS = { seed: 4, numRuns: 200 };
/** JSON whose objects often share keys. */
const jsonWith = (keys: string[], leaf: fc.Arbitrary<unknown>) =>
  fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      leaf,
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom(...keys), tie('value'), { maxKeys: 3, noNullPrototype: true }),
    ),
  })).value;
const leaf = fc.oneof(fc.integer(), fc.constantFrom(1.5, null, true), fc.stringMatching(/^[a-z "\\{}[\]:,é]{0,8}$/));

describe('inference', () => {
  test('every sample validates against the merged schema', () => {
    const ajv = new Ajv({ allowUnionTypes: true, strict: false, ownProperties: true });
    const samples = fc.array(jsonWith(['a', 'b', '17', '18', '*', 'constructor', ''], leaf), {
      minLength: 1,
      maxLength: 4,
    });
    fc.assert(
      fc.property(samples, (values) => ajv.validate({ items: inferSchema(values) }, values)),
      RUNS,
    );
  });

  test('an object keyed by ids is a map, and great depth is cut off', () => {
    expect(shapeText(inferSchema([{ 17: { n: 1 }, 18: { n: 1.5 } }]))).toBe('{[id]: {n: number}}');
    expect(shapeText(inferSchema([JSON.parse('['.repeat(2000) + ']'.repeat(2000))]))).toBe('[]'.repeat(25));
  });

  test.each([
    ['/api/v2/oauth2/s3/i18n/base64/v1beta1/2fa/sha256', '/api/v2/oauth2/s3/i18n/base64/v1beta1/2fa/sha256'],
    [
      '/categories/12/line-items/550e8400-e29b-41d4-a716-446655440000',
      '/categories/{categoryId}/line-items/{lineItemId}',
    ],
    ['/l10n_v2/x509v3/base64url2/step-1/oauth2v2/ec2v2', '/l10n_v2/x509v3/base64url2/step-1/oauth2v2/ec2v2'],
    ['/orders/ORD-1002/files/507f1f77bcf86cd799439011.json', '/orders/{orderId}/files/{fileId}.json'],
    ['/customers/cus_9s6XKzkNRiz8i3/1/2', '/customers/{customerId}/{id}/{id2}'],
  ])('%s is %s', (path, template) => expect(templatePath(path).template).toBe(template));

  test('GraphQL is told from a search', () => {
    const labels = (payload: unknown) => {
      const text = JSON.stringify(payload);
      return graphqlCalls('http://h.test/', { text, bytes: Buffer.from(text), mimeType: '' }).map(({ label }) => label);
    };
    expect(labels({ query: 'query plans' })).toEqual([]);
    expect(labels([{ query: '{ me }' }, { query: 'query A { a } mutation B { b }', operationName: 'B' }])).toEqual([
      'query {me}',
      'mutation B',
    ]);
  });
});

test('an amount in any convention stands for its value and its cents', () => {
  const formats = [
    ['en-US', 'USD'],
    ['de-DE', 'EUR'],
    ['fr-FR', 'EUR'],
    ['en-IN', 'INR'],
    ['en-GB', 'CHF'],
  ] as const;
  fc.assert(
    fc.property(fc.integer({ min: -1e11, max: 1e11 }), fc.constantFrom(...formats), (cents, [locale, currency]) => {
      const shown = (cents / 100).toLocaleString(locale, { style: 'currency', currency });
      expect(numbersShownAs(shown)).toEqual(expect.arrayContaining([cents, cents / 100]));
    }),
    RUNS,
  );
});

test('an edit changes one field and no other', () => {
  fc.assert(
    fc.property(jsonWith(['a', 'b'], leaf), fc.integer(), (other, qty) => {
      const body = Buffer.from(JSON.stringify({ other, query: { qty: 0 } }));
      const { body: changed } = edited({ url: 'http://h.test/', headers: {}, body }, `query.qty=${qty}`);
      expect(changed.toString()).toBe(JSON.stringify({ other, query: { qty } }));
    }),
    RUNS,
  );
});

describe('the body store', () => {
  const folder = mkdtempSync(join(tmpdir(), 'ph-store-'));
  afterAll(() => rmSync(folder, { recursive: true }));

  test('gives back the very bytes or says that they were evicted, and leaves no file', () => {
    fc.assert(
      fc.property(fc.array(fc.uint8Array({ maxLength: 40 }), { maxLength: 30, size: 'max' }), (bodies) => {
        using store = new BodyStore(folder, 100);
        const got = bodies.map((body) => store.put(body)).map((stored) => store.get(stored));
        for (const [index, each] of got.entries()) {
          if ('missing' in each && index < got.length - 1) expect(each.missing).toContain('evicted');
          else expect(each).toEqual(Buffer.from(bodies[index]!));
        }
        expect(readdirSync(folder)).toEqual([]);
      }),
      RUNS,
    );
  });

  test('goes on when it cannot write, and recovers', () => {
    const blocked = join(folder, 'blocked');
    writeFileSync(blocked, '');
    using store = new BodyStore(blocked);
    expect(store.put(Buffer.from('a'))).toEqual({ missing: expect.stringContaining('could not be written') });
    rmSync(blocked);
    expect(store.get(store.put(Buffer.from('b')))).toEqual(Buffer.from('b'));
  });
});
