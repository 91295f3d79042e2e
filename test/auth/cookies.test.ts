import { beforeEach, describe, expect, test } from 'bun:test';
import { readFileSync, writeFileSync } from 'node:fs';
import { cdpProxy } from '../support/cdp-proxy.ts';
import { startChromium } from '../support/chromium.ts';
import { cli } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const { ok, fails, run, json, seen, cwd } = cli();
const site = serve();
const page = site.page('<p>shop');
site.route('/sent', ({ headers }) => new Response(headers.get('cookie')));
const signIn = site.route('/sign-in', () => html('in', { headers: { 'set-cookie': 'sid=s3cret-value; HttpOnly' } }));

/** The cookies that the server gets from the open page. */
const sent = async (): Promise<string[]> =>
  ((await seen(`fetch('/sent').then((reply) => reply.text())`)) as string).split('; ').filter(Boolean).toSorted();

function file(content: string): string {
  writeFileSync(`${cwd}/cookies`, content);
  return 'cookies';
}

test('a cookie or an item needs a site', async () => {
  await fails('no-site', 'cookies', 'set', 'a', '1');
  await fails('no-site', 'storage', 'local');
});

describe('cookies', () => {
  beforeEach(async () => {
    await ok('cookies', 'clear');
    await ok('open', page);
  });

  test('are set with their attributes, read and cleared', async () => {
    await ok('cookies', 'set', 'theme', '007');
    await ok(
      'cookies',
      'set',
      'sid',
      'x',
      '--http-only',
      '--same-site',
      'Strict',
      '--expires',
      String(Date.now() / 1000 + 600),
    );
    await ok('cookies', 'set', 'theme', 'other', '--domain', '127.0.0.1');
    expect(await sent()).toEqual(['sid=x', 'theme=007']);
    expect(await seen('document.cookie')).toBe('theme=007');
    expect(await ok('cookies', 'get', 'theme')).toBe('007');
    expect(await ok('cookies')).toMatch(
      /^sid=\[hidden] {2}localhost\/ HttpOnly SameSite=Strict until 20.*\ntheme=007 {2}localhost\/\ntheme=other/,
    );
    await ok('cookies', 'clear', '--domain', 'localhost');
    expect(await sent()).toEqual([]);
    expect((await json('cookies', 'list')).data).toMatchObject([{ name: 'theme', domain: '127.0.0.1' }]);
    await fails('not-found', 'cookies', 'get', 'sid');
  });

  test('keep an HttpOnly value hidden unless it is revealed', async () => {
    await ok('open', signIn);
    const outputs = [
      await run('cookies'),
      await run('cookies', 'get', 'sid'),
      await run('cookies', '--json'),
      await run('cookies', 'get', 'sid', '--json'),
    ];
    expect(JSON.stringify(outputs)).not.toContain('s3cret');
    expect(await ok('cookies', 'get', 'sid', '--reveal')).toBe('s3cret-value');
  });

  test('list no long token, even one that scripts can read', async () => {
    const token = '9f2c4b7a1e6d3f8c5b0a7e41';
    await ok('cookies', 'set', 'sessionid', token);
    await ok('cookies', 'set', 'remember_me', 'Zx81kLm92nBv73cXa64s');
    expect(await ok('cookies')).toContain('remember_me=[hidden]');
    await ok('cookies', 'clear', 'remember_me');
    expect(await ok('cookies')).toContain('sessionid=[hidden]');
    expect(await ok('cookies', 'get', 'sessionid')).toBe('[hidden]');
    expect(await ok('cookies', 'get', 'sessionid', '--reveal')).toBe(token);
  });

  test('of one name on two paths are not mixed up', async () => {
    await ok('cookies', 'set', 'a', '1');
    await ok('cookies', 'set', 'a', '2', '--path', '/deep');
    await fails('ambiguous', 'cookies', 'get', 'a');
    expect(await ok('cookies', 'get', 'a', '--path', '/deep')).toBe('2');
  });

  test('that the browser does not take are a failure', async () => {
    await fails('cookie-refused', 'cookies', 'set', 'a', 'x; HttpOnly');
    await fails('cookie-refused', 'cookies', 'set', 'a', 'x'.repeat(5000));
    await fails('cookie-expired', 'cookies', 'set', 'a', 'x', '--expires', '2001-01-01');
    const mixed = file(
      JSON.stringify([
        { name: 'good', value: '1' },
        { name: 'b;d', value: '2' },
      ]),
    );
    expect(await fails('cookie-refused', 'cookies', 'import', mixed)).toContain(
      'b;d for localhost); it took the other 1',
    );
    expect(await sent()).toEqual(['good=1']);
  });

  test('of a named context are its own', async () => {
    await ok('cookies', 'set', 'a', 'outer');
    await ok('tab', 'new', page, '--context', 'guest');
    await ok('cookies', 'set', 'b', 'inner');
    expect(await sent()).toEqual(['b=inner']);
    await ok('cookies', 'clear');
    await ok('tab', 'close');
    expect(await sent()).toEqual(['a=outer']);
  });

  test.each([
    [
      'JSON',
      '[{"name":"a","value":"x%20y=","domain":"localhost","hostOnly":true,"sameSite":"unspecified"},{"name":"b","value":"","url":"http://localhost"}]',
    ],
    [
      'cookies.txt',
      '\ufeff# Netscape HTTP Cookie File\r\n\r\n#HttpOnly_localhost\tFALSE\t/\tFALSE\t0\ta\tx%20y=\r\n.localhost\tTRUE\t/\tFALSE\t\tb\t\r\nlocalhost\tFALSE\t/\tFALSE\t5\told\t1\r\n',
    ],
    ['a Cookie header', 'Cookie: a=x%20y=; b=\n'],
    ['a cURL command', `curl '${site.origin}/api' \\\n  -H 'accept: */*' \\\n  -b 'a=x%20y=; b='`],
  ])('are imported from %s', async (_, content) => {
    expect(await ok('cookies', 'import', file(content))).toStartWith('imported 2 cookies for ');
    expect(await sent()).toEqual(['a=x%20y=', 'b=']);
  });

  test('that an export calls unrestricted and not secure are set, and stay not secure', async () => {
    const cookie = { name: 'old', value: '1', domain: 'localhost', sameSite: 'no_restriction', secure: false };
    const { notes } = await json('cookies', 'import', file(JSON.stringify([cookie])));
    expect(notes).toEqual([expect.stringContaining('left SameSite=None off old,')]);
    expect(await sent()).toEqual(['old=1']);
    expect(await ok('cookies', 'list')).toBe('old=1  localhost/');
  });

  test('from a cURL command go to its host, and not to the open page', async () => {
    await ok('cookies', 'import', file(`curl -H 'Referer: ${page}' -H 'cookie: a=1' ${site.otherOrigin}/api`));
    expect(await sent()).toEqual([]);
    await ok('open', site.other(page));
    expect(await sent()).toEqual(['a=1']);
  });

  test('in a file with a bad line are not imported at all', async () => {
    const content = 'localhost\tFALSE\t/\tFALSE\t0\ta\t1\nlocalhost\tFALSE\t/\tFALSE\tsoon\tb\t2\n';
    expect(await fails('bad-file', 'cookies', 'import', file(content))).toContain('line 2: expected Unix seconds');
    expect(await sent()).toEqual([]);
  });
});

describe.each(['local', 'session'])('%s storage', (kind) => {
  test('is set, read and cleared', async () => {
    const area = `${kind}Storage`;
    await ok('open', page);
    await ok('storage', kind, 'set', 'set', `'); "\\ 007`);
    await seen(`${area}.setItem('getItem', '1'); ${area}.setItem('user', '{"name":"Ada","accessToken":"t0ken"}')`);
    expect(await seen(`Storage.prototype.getItem.call(${area}, 'set')`)).toBe(`'); "\\ 007`);
    expect(await ok('storage', kind)).toBe(`getItem=1\nset='); "\\ 007\nuser={"name":"Ada","accessToken":"[hidden]"}`);
    expect(await ok('storage', kind, 'user')).not.toContain('t0ken');
    expect(await ok('storage', kind, 'user', '--reveal')).toContain('t0ken');
    expect(await ok('storage', kind, 'get', 'set')).toBe(`'); "\\ 007`);
    expect(await fails('not-found', 'storage', kind, 'nope')).toContain('it has: getItem, set, user');
    await ok('storage', kind, 'clear', 'set');
    expect(await seen(`${area}.length`)).toBe(2);
    await ok('storage', kind, 'clear');
    expect(await seen(`${area}.length`)).toBe(0);
  });
});

test('storage that is full refuses an item', async () => {
  await seen(`localStorage.setItem('big', 'x'.repeat(5_242_870))`);
  expect(await fails('storage-failed', 'storage', 'local', 'set', 'more', 'y'.repeat(1000))).toContain('quota');
});

test("in an attached browser, other sites' cookies are spared, and a state is saved without a tab being opened", async () => {
  await using theirs = await startChromium({ url: signIn });
  await theirs.send('Storage.setCookies', { cookies: [{ name: 'bank', value: '1', domain: 'bank.example' }] });
  const attached = (...argv: string[]) => ok('--session', 'attached', '--port', String(theirs.port), ...argv);
  await attached('open', signIn);
  await attached('storage', 'local', 'set', 'a', '1');
  await attached('open', site.other(signIn));
  await attached('state', 'save', 'attached.json');
  expect(JSON.parse(readFileSync(`${cwd}/attached.json`, 'utf8')).origins).toMatchObject([
    { origin: site.origin, localStorage: [{ name: 'a' }] },
  ]);
  expect(await attached('cookies')).not.toContain('bank');
  await attached('cookies', 'clear');
  await attached('close');
  const { cookies } = await theirs.send('Storage.getCookies');
  expect(cookies.map(({ domain }: { domain: string }) => domain).toSorted()).toEqual(['bank.example', 'localhost']);
  expect(await theirs.tabs()).toHaveLength(1);
});

test('a browser that opens no pages saves the origin that is open, and names the one that it cannot reach', async () => {
  await using theirs = await startChromium({ url: page });
  const refused = /^(Target.createTarget|Storage.[gs]etCookies)$/;
  using proxy = cdpProxy(theirs.wsUrl, {
    onCall: ({ method }) => (refused.test(method) ? { error: 'Not supported' } : undefined),
  });
  const attached = (...argv: string[]) => ok('--session', 'app', '--cdp', proxy.wsUrl, ...argv);
  await attached('open', site.other(page));
  await attached('open', signIn);
  await attached('storage', 'local', 'set', 'a', '1');
  const output = await attached('state', 'save', 'app');
  expect(output).toContain('saved 1 cookie, 1 origin (1 local item)');
  expect(output).toContain(`left out: the storage of ${site.otherOrigin}`);
  await attached('close');
});
