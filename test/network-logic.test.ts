import { afterAll, describe, expect, test } from 'bun:test';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Ajv from 'ajv';
import fc from 'fast-check';
import { maskBody, maskHeader, maskJson, maskJsonText, maskText, maskUrl } from '../src/core/secrets.ts';
import { templatePath } from '../src/devtools/api/paths.ts';
import { inferSchema, shapeText } from '../src/devtools/api/shape.ts';
import { edited } from '../src/devtools/network/edits.ts';
import { graphqlCalls } from '../src/devtools/network/graphql.ts';
import { numbersShownAs } from '../src/devtools/network/search.ts';
import { BodyStore } from '../src/devtools/network/store.ts';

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

describe('masking', () => {
  test('leaves JSON without secrets exactly as it was', () => {
    fc.assert(
      fc.property(jsonWith(['a', 'author', 'token_type', 'id'], leaf), fc.nat(2), (value, indent) => {
        const text = JSON.stringify(value, null, indent);
        expect(maskJsonText(text)).toBe(text);
      }),
      RUNS,
    );
  });

  test('hides a secret field among any others, wherever the text is cut', () => {
    const others = jsonWith(['a', 'b'], leaf);
    fc.assert(
      fc.property(
        others,
        others,
        fc.constantFrom('password', 'accessToken', 'client_secret'),
        fc.nat(),
        (before, after, name, cut) => {
          const value = [before, { [name]: 'XXXX"XX', after }];
          expect(maskJson(value)).toEqual([before, { [name]: '[hidden]', after }]);
          const text = JSON.stringify(value);
          expect(maskJsonText(text.slice(0, cut % text.length))).not.toContain('X');
        },
      ),
      RUNS,
    );
  });

  test.each([
    [
      maskUrl,
      'https://ada:p%40ss@h.test/a?q=token&api%5Fkey=k#access_token=t',
      'https://ada:[hidden]@h.test/a?q=token&api%5Fkey=[hidden]#access_token=[hidden]',
    ],
    [maskUrl, '/cb?code=4f9a1c77e2b04d5e9a1c&country_code=DE&key=name', '/cb?code=[hidden]&country_code=DE&key=name'],
    [maskUrl, '/in?next=%2Fcb%3Ftoken%3Dabc', '/in?next=%2Fcb%3Ftoken%3D[hidden]'],
    [
      maskJsonText,
      '{"id":12345678901234567890,"otp":123456,"hasPassword":true}',
      '{"id":12345678901234567890,"otp":"[hidden]","hasPassword":true}',
    ],
    [
      maskJsonText,
      '[{"name":"password","value":"e2"},{"name":"ref","value":"e2"}]',
      '[{"name":"password","value":"[hidden]"},{"name":"ref","value":"e2"}]',
    ],
    [maskJsonText, '{"query":"{ login(password: \\"p\\") }"}', '{"query":"{ login(password: \\"[hidden]\\") }"}'],
    [
      maskText,
      'sent Authorization: Bearer abc to /x?token=1',
      'sent Authorization: Bearer [hidden] to /x?token=[hidden]',
    ],
    [maskText, "Unexpected token '<', auth: user signed in", "Unexpected token '<', auth: user signed in"],
  ])('%p of %s', (mask, text, masked) => expect(mask(text)).toBe(masked));

  test('knows headers, markup and code', () => {
    expect(maskHeader('Access-Control-Allow-Credentials', 'true')).toBe('true');
    expect(maskHeader('Referer', 'http://h.test/?token=a')).toBe('http://h.test/?token=[hidden]');
    expect(maskHeader('Authorization', 'abc123')).toBe('[hidden]');
    expect(maskBody('<input name=_csrf value=a><input name=q value=b>', 'text/html')).toBe(
      '<input name=_csrf value="[hidden]"><input name=q value=b>',
    );
    expect(maskBody('f({credentials:"include",apiKey:"ab12cd34"})', 'text/javascript')).toBe(
      'f({credentials:"include",apiKey:"[hidden]"})',
    );
  });

  const [HTML, XML, JSON_TYPE] = ['text/html', 'text/xml', 'application/json'];
  /** `§` stands where the secret is. */
  test.each([
    [HTML, String.raw`<script>push([1,"5:{\"user\":\"ada\",\"accessToken\":\"§\"}"])</script>`],
    [HTML, String.raw`<script>x="{\"state\":\"{\\\"token\\\":\\\"§\\\"}\"}"</script>`],
    [HTML, String.raw`<script>JSON.parse('{\u0022jwt\u0022:\u0022§\u0022}')</script>`],
    [HTML, String.raw`<script>x="/cb?a=1\u0026token=§\u0026b=2"</script>`],
    [HTML, '<script>a["apiKey"] = `§`; set("sid=§; path=/")</script>'],
    [HTML, '<script type="application/json">{"fields":[{"name":"csrf","value":"§"}]}</script>'],
    [HTML, '<div data-page="{&quot;token&quot;:&quot;§&quot;,&quot;secrets&quot;:[&quot;§&quot;]}">'],
    [HTML, '<div x-init="start({&#39;token&#39;: &#39;§&#39;})"><a href="/r?x=1&amp;token=§">'],
    [HTML, '<input data-if="a > b" value="§" id="pwd"><textarea name="private_key">§</textarea>'],
    [XML, '<r><token><![CDATA[§]]></token><access-token>§</access-token><wsse:Password a="b">§</wsse:Password></r>'],
    [XML, '<r><add key="ApiKey" value="§"/><param name="password">§</param></r>'],
    ['', '<r><token>§</token></r>'],
    [JSON_TYPE, '{"error":"cannot connect to postgresql+psycopg2://app:§@db/x"}'],
    [JSON_TYPE, '{"error":"bad Server=db;Password=§; see https://h.test/a?token=§ for more"}'],
    [JSON_TYPE, '[{"value":"§","name":"password"},{"Name":"token","Values":["§"]},["x-api-key","§"]]'],
    [JSON_TYPE, String.raw`{"html":"<input name=\"_csrf\" value=\"§\">","auth":{"user":"ada","data":"§"}}`],
    [JSON_TYPE, 'pass1=§&pwd2=§&pin=§&APIToken=§&recovery_codes[0]=§&SAMLResponse=§'],
    ['', '[error] {password: "§"} at https://§@git.test/a'],
  ])('hides the secrets in %s %s', (type, form) =>
    expect(maskBody(form.replaceAll('§', 'Zq8vN3kLp0Xw7Rt2'), type)).toBe(form.replaceAll('§', '[hidden]')),
  );

  test('hides codes, keys in capitals and the tokens of sockets', () => {
    expect(maskJson({ pin: 4321, cvv: 123, password: 1234, pass: 'open sesame' })).toEqual({
      pin: '[hidden]',
      cvv: '[hidden]',
      password: '[hidden]',
      pass: '[hidden]',
    } as never);
    expect(maskUrl('/k?key=0123456789ABCDEF0123456789ABCDEF')).toBe('/k?key=[hidden]');
    expect(maskHeader('Sec-WebSocket-Protocol', 'v4.channel.k8s.io, bearer, abc, token.abc, graphql-ws')).toBe(
      'v4.channel.k8s.io, bearer, [hidden], token.[hidden], graphql-ws',
    );
  });

  test.each([
    [JSON_TYPE, '{"pass":1200,"pin":13,"sig":0.05,"max_token":4096,"signature":"Regards, Ann","auth":"none"}'],
    [JSON_TYPE, '{"product_code":"A1B2C3D4E5F6G7H8","key":"sku-2024-blue-large-01","code":"ERR_HTTP2_PROTOCOL_ERROR"}'],
    [JSON_TYPE, '{"auth":{"user":{"id":1002,"name":"Ada"}},"required":["password","email"],"shipping":"fast"}'],
    [JSON_TYPE, '{"errors":{"password":["must be at least 8 characters"]},"forgotPassword":"Forgot your password?"}'],
    [HTML, '<script>labels={password:"Password"};token=a&&b;x={token:`${t}`,url:`//${u}:${p}@h`}</script>'],
    [
      HTML,
      '<label id=password>Your word</label><input type=submit name=set_password value=Save><auth-box>Hi</auth-box>',
    ],
    ['', 'pass=12&show_password=true&at=http://h.test:80?to=a@b.test'],
  ])('leaves alone %s %s', (type, body) => expect(maskBody(body, type)).toBe(body));

  test('finds a secret after long runs and deep nesting, in linear time', () => {
    const units = ['[', '"', 'a', '/', 'a=', 'token=', '<a ', 'eyJ-', '?a=?', "a:'", '\\', 'a:\\"', '://a:', ' ', '="'];
    for (const unit of [...units, 'a:&quot;', '<token><![CDATA[', '<a b="', '="{&quot;', '{"value":1,"id":"pw"']) {
      const text = unit.repeat(100_000 / unit.length);
      const started = performance.now();
      for (const type of ['', HTML]) expect(maskBody(`x ${text}\n password="hunter22"`, type)).not.toContain('hunter');
      expect(performance.now() - started, unit).toBeLessThan(2000);
    }
  });
});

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
