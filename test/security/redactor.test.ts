import { describe, expect, test } from 'bun:test';
import fc from 'fast-check';
import { KnownValues } from '../../src/security/known-values.ts';
import { Redactor } from '../../src/security/redactor.ts';
import { secrets } from '../../src/security/secrets.ts';

const RUNS = { seed: 4, numRuns: 200 };
const redact = (text: string) => new Redactor().text(text);
const redactData = <T>(value: T) => new Redactor().data(value) as unknown;

const jsonWith = (keys: string[]) =>
  fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.oneof(fc.integer(), fc.constantFrom(1.5, null, true), fc.stringMatching(/^[a-z "\\{}[\]:,=é]{0,8}$/)),
      fc.constantFrom('password:', 'token=', "password='", 'Password: ', '<pwd>'),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom(...keys), tie('value'), { maxKeys: 3, noNullPrototype: true }),
    ),
  })).value;

describe('by key', () => {
  test('JSON without secrets stays exactly as it was', () => {
    fc.assert(
      fc.property(jsonWith(['a', 'author', 'token_type', 'id']), fc.nat(2), (value, indent) => {
        const text = JSON.stringify(value, null, indent);
        expect(redact(text)).toBe(text);
      }),
      RUNS,
    );
  });

  test('a secret is hidden at any depth of escaping and wherever the text is cut, and the JSON stays valid', () => {
    const others = jsonWith(['a', 'b']);
    const keys = fc.constantFrom('password', 'accessToken', 'client_secret');
    fc.assert(
      fc.property(others, others, keys, fc.nat(2), fc.nat(), (before, after, key, depth, cut) => {
        const nested = (secret: string) => {
          let text = JSON.stringify([before, { [key]: secret, after }]);
          for (let level = 0; level < depth; level++) text = JSON.stringify({ body: text });
          return text;
        };
        const text = nested('XXXX"X\\X');
        expect(redact(text)).toBe(nested('[hidden]'));
        expect(redact(text.slice(0, cut % text.length))).not.toContain('X');
      }),
      RUNS,
    );
  });

  /** `§` stands where the secret is. */
  test.each([
    'https://ada:§@h.test/a?q=token&api%5Fkey=§#access_token=§',
    '/cb?code=§&country_code=DE&key=name',
    '/in?next=%2Fcb%3Ftoken%3D§%26a%3D1',
    '[{"name":"password","value":"§"},{"name":"ref","value":"e2"}]',
    String.raw`{"query":"{ login(password: \"§\") }"}`,
    'sent Authorization: Bearer § to /x?token=§',
    'token §',
    '<input name=_csrf value=§><input name=q value=b>',
    'f({credentials:"include",apiKey:"§"})',
    String.raw`<script>push([1,"5:{\"user\":\"ada\",\"accessToken\":\"§\"}"])</script>`,
    String.raw`<script>x="{\"state\":\"{\\\"token\\\":\\\"§\\\"}\"}"</script>`,
    String.raw`<script>JSON.parse('{\u0022jwt\u0022:\u0022§\u0022}')</script>`,
    String.raw`<script>x="/cb?a=1\u0026token=§\u0026b=2"</script>`,
    '<script>a["apiKey"] = `§`; set("sid=§; path=/")</script>',
    '<div data-page="{&quot;token&quot;:&quot;§&quot;,&quot;secret&quot;:[&quot;§&quot;]}">',
    '<div x-init="start({&#39;token&#39;: &#39;§&#39;})"><a href="/r?x=1&amp;token=§">',
    '<input data-if="a > b" value="§" id="pwd"><textarea name="private_key">§</textarea>',
    '<r><token><![CDATA[§]]></token><access-token>§</access-token><wsse:Password a="b">§</wsse:Password></r>',
    '<r><add key="ApiKey" value="§"/><param name="password">§</param></r>',
    '{"error":"cannot connect to postgresql+psycopg2://app:§@db/x"}',
    '{"error":"bad Server=db;Password=§; see https://h.test/a?token=§ for more"}',
    '[{"value":"§","name":"password"},{"Name":"token","Values":["§"]},["x-api-key","§"]]',
    'pass1=§&pwd2=§&pin=§&APIToken=§&recovery_codes[0]=§&SAMLResponse=§&card%5Bnumber%5D=§&Passwort=§',
    '[error] {password: "§"} at https://§@git.test/a',
    '--b\r\nContent-Disposition: form-data; name="password"\r\n\r\n§\r\n--b--',
    '{"name":"cookie","value":"theme=§; sid=§"}',
  ])('hides the secrets in %j', (form) =>
    expect(redact(form.replaceAll('§', 'Zq8vN3kLp0Xw7Rt2'))).toBe(form.replaceAll('§', '[hidden]')),
  );

  test('a number that is hidden leaves valid JSON, and a big one keeps its digits', () =>
    expect(redact('{"id":12345678901234567890,"otp":123456,"hasPassword":true}')).toBe(
      '{"id":12345678901234567890,"otp":"[hidden]","hasPassword":true}',
    ));

  test('headers keep their scheme, and the names and attributes of cookies', () =>
    expect(
      redactData({
        'Access-Control-Allow-Credentials': 'true',
        authorization: 'Bearer abc',
        'Proxy-Authorization': 'abc123',
        cookie: 'a=1; b=2',
        'set-cookie': 'a=1; Path=/\nb=2; HttpOnly',
        'sec-websocket-protocol': 'v4.channel.k8s.io, bearer, abc, token.abc, graphql-ws',
      }),
    ).toEqual({
      'Access-Control-Allow-Credentials': 'true',
      authorization: 'Bearer [hidden]',
      'Proxy-Authorization': '[hidden]',
      cookie: 'a=[hidden]; b=[hidden]',
      'set-cookie': 'a=[hidden]; Path=/\nb=[hidden]; HttpOnly',
      'sec-websocket-protocol': 'v4.channel.k8s.io, bearer, [hidden], token.[hidden], graphql-ws',
    }));

  test.each([
    '{"token":"USDC","token_price":"1.0004","nextPageToken":"CAUQAA1234567890abcdef","cookies":"oatmeal"}',
    '{"credentials":{"degree":"PhD"}}',
    '{"pass":12,"pin":13,"sig":0.05,"max_token":4096,"signature":"Regards, Ann","auth":"none"}',
    '{"product_code":"A1B2C3D4E5F6G7H8","key":"sku-2024-blue-large-01","code":"ERR_HTTP2_PROTOCOL_ERROR"}',
    '{"auth":{"user":{"id":1002,"name":"Ada"}},"required":["password","email"],"shipping":"fast"}',
    '{"errors":{"password":["must be at least 8 characters"]},"forgotPassword":"Forgot your password?"}',
    '<script>labels={password:"Password"};token=a&&b;e.password=t;x={token:`${t}`,url:`//${u}:${p}@h`}</script>',
    'type:a?"password":"text",accesskey:"accessKey"',
    'var u="/in?password="+p+"&x=1",password=e;',
    '<label id=password>Your word</label><input type=submit name=set_password value=Save><auth-box>Hi</auth-box>',
    'pass=12&show_password=true&at=http://h.test:80?to=a@b.test',
    "Unexpected token '<', auth: user signed in",
    'Password: secret_sauce, risk-assessment-of-2024-q1, sk-folding-cube-spinner',
  ])('leaves alone %s', (text) => expect(redact(text)).toBe(text));

  test('the user adds keys', () => {
    const redactor = new Redactor({ secretKey: ['ssn,geheim_code'] });
    expect(redactor.text('{"ssn":"078051120","GeheimCode":"x","id":"7"}')).toBe(
      '{"ssn":"[hidden]","GeheimCode":"[hidden]","id":"7"}',
    );
  });

  test('finds a secret after long runs and deep nesting', () => {
    const units = ['[', '"', 'a', '/', 'a=', 'token=', '<a ', 'eyJ-', '?a=?', "a:'", '\\', 'a:\\"', '://a:', ' ', '="'];
    for (const unit of [...units, 'a:&quot;', '<token><![CDATA[', '<a b="', '="{&quot;', '{"value":1,"id":"pw"'])
      expect(redact(`x ${unit.repeat(100_000 / unit.length)}\n password="hunter22"`), unit).not.toContain('hunter');
  });
});

test('by shape', () => {
  const body = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\nBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj';
  const pem = `-----BEGIN PRIVATE KEY-----\n${body}\n-----END PRIVATE KEY-----`;
  const tokens = [`sk-proj-${'Ab3'.repeat(9)}`, `ghp_${'x1'.repeat(18)}`, 'eyJhbGciOiJI.eyJzdWIiOiIx.c2ln'];
  for (const secret of [pem, ...tokens]) {
    expect(redact(`it is ${secret} now`)).toBe('it is [hidden] now');
    expect(redact(JSON.stringify({ note: `a\n${secret}` }))).toBe(String.raw`{"note":"a\n[hidden]"}`);
  }
});

describe('by origin', () => {
  const password = fc
    .string({ unit: fc.constantFrom(...'abXY19 "\\/&%+<é密'), maxLength: 8 })
    .map((part) => `Qz7${part}Kw5`);
  const encodings: ((text: string) => string)[] = [
    (text) => text,
    (text) => JSON.stringify(text),
    (text) => JSON.stringify(JSON.stringify(text)),
    (text) => new URLSearchParams({ q: JSON.stringify(text) }).toString(),
    (text) => new URL(`http://h.test/?q=${text}`).href,
    encodeURIComponent,
    Bun.escapeHTML,
  ];
  const knowing = (value: string) => {
    const known = new KnownValues();
    known.add(value, true);
    return known;
  };

  test('a value is found inside longer text, in each encoding', () => {
    fc.assert(
      fc.property(password, fc.constantFrom(...encodings), (value, encode) => {
        const text = encode(`ada:${value} logged`);
        const [span] = knowing(value).spans(text);
        expect(text.slice(span?.start, span?.end)).toMatch(/^Qz7.*Kw5$/);
      }),
      RUNS,
    );
  });

  test('and in Base64, wherever it starts', () => {
    fc.assert(
      fc.property(password, fc.nat(5), fc.constantFrom('base64', 'base64url' as const), (value, lead, alphabet) => {
        const text = Buffer.from(`${'u'.repeat(lead)}${value}!`).toString(alphabet);
        expect(knowing(value).spans(text)).not.toBeEmpty();
      }),
      RUNS,
    );
  });

  test('and where a reply has cut it', () => {
    secrets.addPassword('correct-horse-9');
    expect(redact('a correct-ho… and …horse-9, but correct-ho whole')).toBe(
      'a [hidden]… and …[hidden], but correct-ho whole',
    );
  });

  test('a short or common value is hidden only in its field', () => {
    secrets.addPassword('admin', 'p');
    secrets.addPassword('password');
    expect(redact('u=admin&p=admin {"role":"admin","p":"admin","type":"password"}')).toBe(
      'u=admin&p=[hidden] {"role":"admin","p":"[hidden]","type":"password"}',
    );
  });

  test('a number is hidden only where it stands whole', () => {
    secrets.addPassword('20481632');
    expect(redact('{"a":20481632,"b":1204816321}')).toBe('{"a":"[hidden]","b":1204816321}');
  });

  test('an HttpOnly cookie that holds an address or a word hides nothing elsewhere', () => {
    secrets.addCookies(['http%3A%2F%2Flocalhost%3A3000', 'production'].map((value) => ({ value, httpOnly: true })));
    expect(redact('http://localhost:3000 in production')).toBe('http://localhost:3000 in production');
  });

  test('a password outlasts any number of rotated tokens', () => {
    const known = knowing('Qz7-first');
    for (let index = 0; index < 9000; index++) known.add(`token${index}x`, false);
    expect(known.spans('Qz7-first token8999x')).toHaveLength(2);
    expect(known.spans('token0x')).toBeEmpty();
  });
});
