import { expect, test } from 'bun:test';
import { Types } from '@paulirish/trace_engine';
import fc from 'fast-check';
import { hottest } from '../../src/features/performance/profile/hottest.ts';
import { fieldData, publicAddress } from '../../src/features/performance/trace/field-data.ts';
import { CATEGORIES } from '../../src/features/performance/trace/recording.ts';
import { serve } from '../support/site.ts';

const SEEDED = { seed: 6, numRuns: 300 };
const site = serve();
const QUERY = '/v1/records:queryRecord';

function ask(answer: (body: Record<string, string>) => Response, allows = true) {
  site.hits.length = 0;
  site.route(QUERY, (_, { body }) => answer(JSON.parse(body)));
  const env = { CRUX_API_KEY: 'key-4711', CRUX_API_URL: site.origin };
  return fieldData({ url: 'https://me:pw@shop.example.com/a?b=c#d', device: 'phone', env, allows: () => allows });
}
const refusal = (code: number, status: string) =>
  Response.json({ error: { code, status, message: 'key-4711' } }, { status: code });

test('field data falls back from the page to its origin, and reads CLS from its string', async () => {
  const metrics = {
    cumulative_layout_shift: { percentiles: { p75: '0.05' } },
    interaction_to_next_paint: { percentiles: { p75: 180 } },
  };
  const found = await ask(({ url }) => (url ? refusal(404, 'NOT_FOUND') : Response.json({ record: { metrics } })));
  expect(found).toEqual({ scope: 'origin', device: 'phone', cls: 0.05, inp: 180 });
  expect(site.hits.map(({ path, body }) => [path, JSON.parse(body)])).toEqual([
    [`${QUERY}?key=key-4711`, { url: 'https://shop.example.com/a', formFactor: 'PHONE' }],
    [`${QUERY}?key=key-4711`, { origin: 'https://shop.example.com', formFactor: 'PHONE' }],
  ]);
});

test.each([
  ['has none', () => refusal(404, 'NOT_FOUND')],
  ['answered 429 RESOURCE_EXHAUSTED', () => refusal(429, 'RESOURCE_EXHAUSTED')],
  ['answered 404 with no record', () => new Response('<h1>Lost</h1>', { status: 404 })],
  ['could not be reached', () => Response.redirect(`${site.origin}/elsewhere`)],
])('when the API "%s", that is an answer and not a failure', async (reason, answer) => {
  const found = await ask(answer);
  expect(found).toEqual({ none: expect.stringContaining(reason) });
  expect(JSON.stringify(found)).not.toContain('key-4711');
});

test('an allowlist binds the question too', async () => {
  expect(await ask(() => refusal(404, 'NOT_FOUND'), false)).toHaveProperty('none');
  expect(site.hits).toEqual([]);
});

test('no local name, no address literal and no name served from a private address counts as public', () => {
  for (const host of [
    'localhost',
    'app.localhost',
    'wiki',
    'NAS.Local.',
    'db.internal',
    'shop.test',
    '0x7f.1',
    '[::1]',
  ])
    expect(publicAddress(`http://${host}:3000/`), host).toBeUndefined();
  expect(publicAddress('file:///home/me/a.html')).toBeUndefined();
  fc.assert(
    fc.property(fc.ipV4(), (ip) => publicAddress(`http://${ip}/`) === undefined),
    SEEDED,
  );
  for (const server of ['10.1.2.3', '172.31.0.1', '192.168.0.9', '127.0.0.1', '[fd12::1]', '[::1]', '::ffff:10.0.0.1'])
    expect(publicAddress('https://wiki.example.com/', server), server).toBeUndefined();
  expect(publicAddress('https://wiki.example.com/', '203.0.113.7')?.href).toBe('https://wiki.example.com/');
});

test("in any profile, the functions' own times add up to the whole, and recursion counts once", () => {
  const calls = fc.array(fc.record({ parent: fc.nat(), name: fc.nat(3), time: fc.nat(9) }), { minLength: 1 });
  fc.assert(
    fc.property(calls, (all) => {
      const nodes = all.map(({ name }, id) => ({
        id,
        callFrame: { functionName: `f${name}`, url: 'a.js', scriptId: '1', lineNumber: name, columnNumber: 0 },
        children: all.flatMap(({ parent }, child) => (child > 0 && parent % child === id ? child : [])),
      }));
      const timeDeltas = [0, ...all.map(({ time }) => time * 1000)];
      const whole = all.reduce((sum, { time }) => sum + time, 0);
      const hot = hottest({ nodes, samples: nodes.map(({ id }) => id), timeDeltas, startTime: 0, endTime: 0 });
      expect(hot.reduce((sum, { self }) => sum + self, 0)).toBe(whole);
      expect(Math.max(...hot.map(({ total }) => total))).toBe(whole);
    }),
    SEEDED,
  );
});

test("traces record the engine's categories, but for high-resolution sampling", () => {
  const missing = Types.Events.DefaultCategories.filter((category) => !CATEGORIES.includes(category));
  expect(missing).toEqual(['disabled-by-default-v8.cpu_profiler.hires']);
});
