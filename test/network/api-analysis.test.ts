import { afterAll, beforeAll, describe, expect, test } from 'bun:test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Validator } from '@seriousme/openapi-schema-validator';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { chromium } from 'playwright-core';
import { BARE_ARGS, EXECUTABLE } from '../support/chromium.ts';
import { cli, ROOT } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, json, fails, cwd } = cli();
const written = (name: string) => JSON.parse(readFileSync(join(cwd, name), 'utf8'));

async function validOpenApi(): Promise<any> {
  await ok('analyze', '--openapi', 'api.json');
  expect(await new Validator().validate(written('api.json'))).toEqual({ valid: true });
  return written('api.json');
}

describe('analyze', () => {
  test('merges all samples, and keeps hosts and operations apart', async () => {
    const cors = { headers: { 'access-control-allow-origin': '*' } };
    site.route('/v2/users/7', () => Response.json({ id: 7, email: null, tags: [] }));
    site.route('/v2/users/8', () => Response.json({ id: 8, email: 'a@b.c', tags: ['x'], admin: true }));
    site.route('/v2/teams/blue', () => Response.json({ slug: 'blue' }));
    site.route('/oauth2/status', () => Response.json({ up: true }, cors));
    site.route('/graphql', (_, { body }) =>
      Response.json({ data: body.includes('Pay') ? { pay: true } : { me: 'ada' } }),
    );
    await ok(
      'open',
      site.page(`<script type=module>
      const headers = { authorization: 'Bearer abc' };
      for (const path of ['users/7?page=1', 'users/8?page=2&sort=name', 'users/9?page=1', 'teams/blue']) await fetch('/v2/' + path, { headers });
      for (const origin of ['', '${site.otherOrigin}']) await fetch(origin + '/oauth2/status');
      for (const call of [{ query: 'query Me { me }' }, { query: 'mutation Pay($n: Int) { pay(n: $n) }', variables: { n: 1 } }])
        await fetch('/graphql', { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(call) });
      console.log('loaded');
    </script>`),
    );
    await ok('wait', 'console', 'loaded');
    expect((await ok('analyze')).replace(/ \(r\d+\)/g, '')).toBe(`${site.origin}
POST /graphql ×2
  query Me → {data: {me: string}}
  mutation Pay {n: integer} → {data: {pay: boolean}}
GET /oauth2/status
  200 {up: boolean}
GET /v2/teams/{teamId}
  auth: Bearer
  200 {slug: string}
GET /v2/users/{userId} ×3
  auth: Bearer
  query {page: integer, sort?: string}
  200 {id: integer, email: string | null, tags: string[], admin?: boolean}
  404 text/plain
${site.otherOrigin}
GET /oauth2/status
  200 {up: boolean}`);
    const { paths, components } = await validOpenApi();
    expect(paths['/oauth2/status'].get.servers).toHaveLength(2);
    expect(paths['/v2/users/{userId}'].get.security).toEqual([{ Bearer: [] }]);
    expect(components.securitySchemes.Bearer).toEqual({ type: 'http', scheme: 'bearer' });
    expect((await json('analyze', 'users')).data.endpoints).toHaveLength(1);
    await fails('no-request', 'analyze', 'absent', '--openapi', 'none.json');
  });

  describe('on Swagger UI over json-server', () => {
    const jsonServer = require('json-server');
    const posts = [
      { id: 1, title: 'First', score: 1.5, author: null },
      { id: 2, title: 'Second', score: 2, author: { name: 'Ada' }, draft: true },
    ];
    const operation = (operationId: string, more = {}) => ({
      operationId,
      responses: { 200: { description: '' } },
      ...more,
    });
    const spec = {
      openapi: '3.0.0',
      info: { title: 'Blog', version: '1' },
      paths: {
        '/posts': {
          get: operation('list'),
          post: operation('create', {
            requestBody: { content: { 'application/json': { example: { title: 'Third' } } } },
          }),
        },
        '/posts/{id}': {
          get: operation('read', {
            parameters: [{ name: 'id', in: 'path', required: true, example: '2', schema: { type: 'string' } }],
          }),
        },
      },
    };
    const page = `<link rel=stylesheet href=swagger-ui.css><div id=ui></div><script src=swagger-ui-bundle.js></script>
      <script>SwaggerUIBundle({ dom_id: '#ui', spec: ${JSON.stringify(spec)}, tryItOutEnabled: true, docExpansion: 'full' })</script>`;
    const server = jsonServer
      .create()
      .get('/', (_: unknown, response: any) => response.send(page))
      .use(jsonServer.defaults({ static: `${ROOT}/node_modules/swagger-ui-dist`, logger: false, bodyParser: true }))
      .use(jsonServer.router({ posts }))
      .listen(0, '127.0.0.1');
    afterAll(() => server.close());

    test('every captured body validates against the schema inferred for it', async () => {
      await ok('open', `localhost:${server.address().port}`);
      for (const name of ['create', 'list', 'read'])
        expect(
          await ok(
            'click',
            `#operations-default-${name} .execute`,
            '--wait',
            '20',
            '--until',
            `#operations-default-${name} .live-responses-table`,
          ),
        ).toMatch(/\/posts\S* 20[01]/);
      const { paths } = await validOpenApi();
      expect(Object.keys(paths).toSorted()).toEqual(['/posts', '/posts/{postId}']);
      const ajv = new Ajv({ allowUnionTypes: true });
      const calls = (await json('network', '/posts', '--type', 'api')).data;
      expect(calls).toHaveLength(3);
      for (const { id, url, method, status } of calls) {
        const { requestBody, responses } =
          paths[url.endsWith('posts') ? '/posts' : '/posts/{postId}'][method.toLowerCase()];
        const got = (await json('network', 'get', id)).data;
        for (const [part, body] of [
          [responses[status], got.responseBody],
          [requestBody, got.requestBody],
        ].filter(([, text]) => text)) {
          const { schema } = part.content['application/json'];
          expect([ajv.validate(schema, JSON.parse(body)), ajv.validate(schema, [{ id: 'text' }])]).toEqual([
            true,
            false,
          ]);
        }
      }
    });
  });
});

describe('har', () => {
  let start: string;
  beforeAll(async () => {
    const pixel = Buffer.from('R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==', 'base64');
    site.route('/pixel.gif', () => new Response(pixel, { headers: { 'content-type': 'image/gif' } }));
    const zipped = {
      'content-encoding': 'gzip',
      'content-type': 'application/json',
      'set-cookie': 'a=1; Expires=Fri, 01 Jan 2100 00:00:00 GMT',
    };
    site.route('/zipped', () => new Response(Bun.gzipSync('{"name":"Zoë"}'), { headers: zipped }));
    site.route('/save', (_, { body }) => new Response(`saved ${body}`));
    const page = site.page(`<img src=/pixel.gif><script type=module>
      const { name } = await (await fetch('/zipped', { credentials: 'include' })).json();
      const saved = await (await fetch('/save', { method: 'POST', body: '{"n":1}' })).text();
      await document.images[0].decode();
      document.title = [name, saved, document.images[0].naturalWidth].join();
    </script>`);
    start = site.route('/start', () => Response.redirect(page));
    await ok('network', 'clear');
    await ok('open', start);
    await ok('wait', 'js', 'document.title');
    await ok('eval', `await fetch('${site.otherOrigin}/save?token=abc').catch(() => 1)`);
    await ok('open', site.other(site.page('Elsewhere')));
    await ok('har', 'all.har');
  });

  test('is valid, with timings that add up', () => {
    const ajv = addFormats(
      new Ajv({
        strict: false,
        unicodeRegExp: false,
        schemas: Object.values(require('har-schema')),
        validateSchema: false,
      }),
    );
    const har = written('all.har');
    ajv.validate('har.json#', har);
    expect(ajv.errors).toBeNull();
    expect(har.log.entries.length).toBeGreaterThanOrEqual(7);
    for (const { time, timings, pageref } of har.log.entries) {
      const { blocked, dns, connect, send, wait, receive } = timings;
      expect(Math.min(send, wait, receive)).toBeGreaterThanOrEqual(0);
      expect(
        [blocked, dns, connect, send, wait, receive].reduce((sum, ms) => sum + (ms === -1 ? 0 : ms), 0),
      ).toBeCloseTo(time, 2);
      expect(har.log.pages.map(({ id }: any) => id)).toContain(pageref);
    }
  });

  test('plays back in Playwright without the server', async () => {
    const { length } = site.hits;
    await using browser = await chromium.launch({
      executablePath: EXECUTABLE,
      args: BARE_ARGS.filter((each) => each.startsWith('--host')),
    });
    const page = await browser.newPage();
    await page.routeFromHAR(join(cwd, 'all.har'));
    await page.goto(start);
    await page.waitForFunction('document.title');
    expect(await page.title()).toBe('Zoë,saved {"n":1},1');
    expect(site.hits).toHaveLength(length);
  });
});
