import { describe, expect, test } from 'bun:test';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { cli } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const { ok, run, fails, json, seen, cwd, home } = cli();
const script = (code: string) => () => new Response(code, { headers: { 'content-type': 'text/javascript' } });
const blank = site.page('<title>Blank</title>');
site.route('/echo', (_, hit) => Response.json({ path: hit.path }));

async function idOf(pattern: string, ...flags: string[]): Promise<string> {
  return (await json('network', 'list', pattern, ...flags)).data.at(-1).id;
}
const details = async (pattern: string, ...flags: string[]) =>
  (await json('network', 'get', await idOf(pattern, '--preserved'), ...flags)).data;

describe('capture', () => {
  test('sees every request that the server saw, from frames and workers of every kind', async () => {
    site.route('/worker.js', script(`fetch('/echo?from=worker').then(() => postMessage(1))`));
    site.route(
      '/shared.js',
      script(`onconnect = (e) => fetch('/echo?from=shared').then(() => e.ports[0].postMessage(1))`),
    );
    site.route('/sw.js', script(`oninstall = (e) => e.waitUntil(fetch('/echo?from=service').then((r) => r.text()))`));
    const frame = site.other(
      site.page(`<script>fetch('/echo?from=frame').then(() => parent.postMessage(1, '*'))</script>`),
    );
    await ok('open', blank);
    await seen(`const heard = (port) => new Promise((done) => (port.onmessage = done));
      document.body.innerHTML = '<iframe src="${frame}"></iframe>';
      navigator.serviceWorker.register('/sw.js', { scope: '/elsewhere/' }).then((r) => (window.registration = r));
      await Promise.all([heard(window), heard(new Worker('/worker.js')), heard(new SharedWorker('/shared.js').port),
        ...Array.from({ length: 500 }, (_, n) => fetch('/echo?n=' + n).then((r) => r.text()))]); 1`);
    await ok('wait', 'js', 'window.registration?.active');
    const rows = (await json('network', 'list', '/echo')).data;
    const paths = rows.map(({ url }: any) => url.replace(/^.*(?=\/echo)/, ''));
    expect(paths.toSorted()).toEqual(
      site
        .hitsOn('/echo')
        .map(({ path }) => path)
        .toSorted(),
    );
    expect(rows).toHaveLength(504);
    expect(rows.filter(({ status, pending }: any) => status !== 200 || pending)).toEqual([]);
    for (const source of ['worker', 'shared', 'service', 'frame'])
      expect((await details(`from=${source}`)).responseBody).toBe(`{"path":"/echo?from=${source}"}`);
    expect((await details(frame)).responseBody).toContain('from=frame');
    expect(await ok('network', '.js')).not.toContain('pending');
  });

  test('keeps each hop of a sign-in, with the cookies that crossed the wire', async () => {
    const hop =
      (location: string, cookies: string[] = []) =>
      () =>
        new Response(null, {
          status: 302,
          headers: [['location', location], ...cookies.map((each) => ['set-cookie', each])],
        });
    site.route('/login', hop('/step', ['sid=s3cr3t; HttpOnly; Path=/', 'theme=dark; Path=/']));
    site.route('/step', hop('/home'));
    site.route('/home', () => html('<h1>Home</h1>'));
    await ok(
      'open',
      site.page('<form method=post action=/login><input name=user value=ada><button>Go</button></form>'),
    );
    expect(await ok('click', 'button')).toMatch(/r\d+ POST \/login 302/);
    expect(await ok('network')).toMatch(
      /^r\d+ POST \/login 302 redirect.*\nr\d+ GET \/step 302 redirect.*\nr\d+ GET \/home 200 document/,
    );
    const login = await details('/login', '--reveal');
    expect(login).toMatchObject({ requestBody: 'user=ada', redirectedTo: `${site.origin}/step` });
    expect(login.responseHeaders['set-cookie']).toBe('sid=s3cr3t; HttpOnly; Path=/\ntheme=dark; Path=/');
    expect(login.requestHeaders.cookie).toBeUndefined();
    expect((await details('/step', '--reveal')).requestHeaders.cookie).toBe('sid=s3cr3t; theme=dark');
    expect(await ok('network', 'get', await idOf('/home'))).toContain('cookie: sid=[hidden]; theme=[hidden]');
  });

  test('keeps bodies, large ones too, when the page is left for another site at once', async () => {
    const large = JSON.stringify({ rows: 'é'.repeat(2.5e6) });
    site.route('/large', () => new Response(large, { headers: { 'content-type': 'application/json' } }));
    const png = Uint8Array.from([0x89, 0x50, 0x4e, 0x47, 0, 0xff, 0xfe]);
    site.route('/dot.png', () => new Response(png, { headers: { 'content-type': 'image/png' } }));
    // The page leaves in the very task in which it reads its last body, so no copy of that can have been made.
    await ok(
      'open',
      site.page(`<img src=/dot.png><button onclick="Promise.all([fetch('/large', { method: 'POST', body: 'x'.repeat(2e6) }),
      ...Array.from({ length: 40 }, (_, n) => fetch('/echo?race=' + n))].map(async (r) => (await r).text()))
      .then(() => (location = '${site.other(blank)}'))">Go</button>`),
    );
    await ok('click', 'button');
    await ok('wait', 'url', site.otherOrigin);
    expect(await ok('network', '/large')).toBe('no requests');
    expect(
      (await json('network', 'search', '/echo?race=', '--preserved')).data.matches.filter(({ path }: any) => path),
    ).toHaveLength(40);
    await ok('network', 'get', await idOf('/large', '--preserved'), '--request-file', 'sent', '--response-file', 'got');
    expect(readFileSync(join(cwd, 'got'), 'utf8') === large).toBe(true);
    expect(statSync(join(cwd, 'sent')).size).toBe(2e6);
    expect((await details('/dot.png', '--response-file', 'dot.png')).responseBody).toContain(join(cwd, 'dot.png'));
    expect(readFileSync(join(cwd, 'dot.png'))).toEqual(Buffer.from(png));
    expect((await details('/dot.png')).responseBody).toBe('(binary, 7 B of image/png)');
  });

  test('keeps the bodies that never crossed the network, and those that a frame never read', async () => {
    site.route(
      '/answering.js',
      script(`onactivate = () => clients.claim();
      onfetch = (e) => e.request.url.endsWith('/offline') && e.respondWith(new Response('from the worker'))`),
    );
    site.route('/cached.js', () => new Response('1 + 1', { headers: { 'cache-control': 'max-age=600' } }));
    site.route('/unread', () => new Response('never read', { headers: { 'cache-control': 'no-store' } }));
    const frame = site.other(site.page(`<script>fetch('/unread')</script>`));
    const page = site.page(`<script src=/cached.js></script><iframe src=${frame}></iframe>`);
    await ok('intercept', 'mock', '/mocked', '{"mock":true}');
    for (const visit of [1, 2]) await ok('open', `${page}?${visit}`);
    await ok('wait', 'networkidle');
    await ok(
      'eval',
      `await (await fetch('/mocked')).text(); const worker = await navigator.serviceWorker.register('/answering.js');
      await new Promise((done) => (navigator.serviceWorker.oncontrollerchange = done));
      await (await fetch('/offline')).text(); await worker.unregister()`,
    );
    await ok('intercept', 'clear');
    await ok('open', site.other(blank));
    const bodies = {
      '/offline': 'from the worker',
      '/mocked': '{"mock":true}',
      '/cached.js': '1 + 1',
      '/unread': 'never read',
    };
    for (const [path, body] of Object.entries(bodies)) expect((await details(path)).responseBody).toBe(body);
  });

  test('refuses a body past the limit, says so, and writes no file', async () => {
    site.route('/huge', () => new Response(Buffer.alloc(30e6, 'a')));
    await ok('open', blank);
    expect(await seen(`(await (await fetch('/huge')).arrayBuffer()).byteLength`)).toBe(30e6);
    const refusal = await fails('no-body', 'network', 'get', await idOf('/huge'), '--response-file', 'huge');
    expect(refusal).toContain('30.0 MB are over the limit of 20.0 MB');
    expect(existsSync(join(cwd, 'huge'))).toBe(false);
  });

  test('reads text in the encoding that the server names', async () => {
    const headers = { 'content-type': 'text/plain; charset=iso-8859-1' };
    site.route('/latin', () => new Response(Buffer.from('café', 'latin1'), { headers }));
    await ok('eval', `void await (await fetch('/latin')).text()`);
    expect((await details('/latin')).responseBody).toBe('café');
  });

  test('keeps socket frames and server-sent events, however the page reads them', async () => {
    site.route('/socket', (request, _, server) => void server.upgrade(request, { data: undefined }));
    const events = new TextEncoder().encode('event: price\ndata: {"cents":4821350}\n\ndata: plain\n\n');
    const headers = { 'content-type': 'text/event-stream' };
    site.route(
      '/events',
      () => new Response(new ReadableStream({ start: (stream) => stream.enqueue(events) }), { headers }),
    );
    await ok('open', blank);
    const reply = await ok(
      'eval',
      `const socket = new WebSocket('/socket'); await new Promise((done) => (socket.onopen = done));
      socket.send('{"type":"hello","token":"abc1"}'); await new Promise((done) => (socket.onmessage = done));
      socket.send(new Uint8Array([1, 2, 3])); await new Promise((done) => (socket.onmessage = done));
      await new Promise((done) => (new EventSource('/events?source').onmessage = done));
      await (await fetch('/events?fetch')).body.getReader().read(); 'done'`,
    );
    expect(reply).not.toContain('pending');
    expect(await ok('network', 'get', await idOf('/socket'))).toContain(
      '  → {"type":"hello","token":"[hidden]"}\n  ← {"type":"hello","token":"[hidden]"}\n  → (binary, 3 B)\n  ← (binary, 3 B)',
    );
    for (const reader of ['source', 'fetch'])
      expect(await ok('network', 'get', await idOf(`/events?${reader}`))).toEndWith(
        '  ← price: {"cents":4821350}\n  ← plain',
      );
    expect(await ok('network', 'search', '$48,213.50')).toContain('message 1 $.cents = 4821350');
    expect(await ok('analyze')).toMatch(/WS \/socket.*\n {2}sent hello \{type: string, token: string\}/);
    await ok('wait', 'networkidle');
  });
});

describe('network list', () => {
  test('filters, and gives operations and reasons', async () => {
    site.route('/graphql', () => Response.json({ data: {} }));
    await ok('open', blank);
    await ok(
      'eval',
      `await Promise.allSettled([fetch('/missing', { method: 'DELETE' }), fetch('${site.otherOrigin}/echo?cors'),
      fetch('/graphql', { method: 'POST', body: '{"query":"query Orders { id }"}' }), fetch('/favicon.ico?empty')]); 1`,
    );
    expect(await ok('network', '--status', '4xx')).toMatch(/^r\d+ DELETE \/missing 404 fetch [^\n]*$/);
    expect(await ok('network', 'list', '--method', 'post')).toMatch(/^r\d+ POST \/graphql 200 query Orders [^\n]*$/);
    expect(await ok('network', 'list', '--failed')).toMatch(
      /^.*missing 404.*\n.*echo\?cors CORS: missing allow origin header[^\n]*$/,
    );
    expect((await json('network', '--type', 'Document')).data.map(({ url }: any) => url)).toEqual([blank]);
    expect((await json('network', '*/graph*')).data).toHaveLength(1);
    expect((await run('network', '--type', 'api', '--limit', '3')).stderr).toContain('--offset 3');
    await fails('usage', 'network', '--status', 'bad');
    await fails('usage', 'network', '--type', 'picture');
    await fails('no-request', 'network', 'get', 'r999999');
    await ok('network', 'clear');
    expect(await ok('network', '--preserved')).toBe('no requests');
  });

  test('keeps three earlier pages, apart for each tab', async () => {
    for (const number of [1, 2, 3, 4, 5]) await ok('open', `${blank}?visit=${number}`);
    await ok('tab', 'new', `${blank}?visit=other`);
    await ok('tab', 'close');
    await ok('tab', 'switch', '0');
    expect((await ok('network', 'visit', '--preserved')).match(/visit=\w+/g)).toEqual(
      [2, 3, 4, 5].map((n) => `visit=${n}`),
    );
    expect(await fails('usage', 'open', blank, '--keep-navigations', '26')).toContain('1 to 25');
  });
});

describe('network search', () => {
  test('finds a shown value in the form that the server sent', async () => {
    const body =
      '{"rows":[{"who":"Ren\\u00e9e Roy","total":4821350,"net":"48213.5"}],"other":148213500,"apiKey":"k-77"}';
    site.route('/report', () => new Response(body));
    await ok('open', site.page(`<p>Printed by the server</p><script>fetch('/report')</script>`));
    const paths = async (value: string) =>
      (await json('network', 'search', value)).data.matches.map(({ path }: any) => path);
    expect(await paths('$48,213.50')).toEqual(['$.rows[0].total', '$.rows[0].net']);
    expect(await paths('48.213,50 €')).toEqual(['$.rows[0].total', '$.rows[0].net']);
    expect(await ok('network', 'search', 'RENÉE')).toMatch(
      /^r\d+ GET \/report 200\n {2}\$\.rows\[0\]\.who = "Renée Roy"$/,
    );
    expect(await ok('network', 'search', 'by the server')).toContain('<p>Printed by the server</p>');
    expect(await ok('network', 'search', 'k-7')).toEndWith('$.apiKey = "[hidden]"');
    expect(await ok('network', 'search', 'absent')).toBe('no response carries that value');
  });
});

describe('sending again', () => {
  const sent = `{"id":12345678901234567890,"zip":"10115","items":[{"qty":1}],"note":"it's $(x)"}`;
  const post = (path: string, body: string) =>
    ok('eval', `void await fetch('${path}', { method: 'POST', body: ${body}, headers: { 'x-app': 'shop' } })`);
  site.route('/order', () => Response.json({ saved: true }, { status: 201 }));

  test('resends with the cookies of now and the changes asked for, and nothing else changed', async () => {
    await ok('open', blank);
    await post('/order?v=1', JSON.stringify(sent));
    await ok('eval', `document.cookie = 'fresh=yes'`);
    const id = await idOf('/order');
    const edits = ['items[0].qty=3', 'zip=007', 'query.v=2', 'header.x-try=again'].flatMap((edit) => ['--set', edit]);
    expect(await ok('network', 'resend', id, ...edits)).toMatch(/^r\d+ POST \/order\?v=2 201\n\{"saved":true\}$/);
    const { body, headers } = site.hitsOn('/order').at(-1)!;
    expect(body).toBe(sent.replace('"qty":1', '"qty":3').replace('10115', '007'));
    expect([headers.get('x-app'), headers.get('x-try')]).toEqual(['shop', 'again']);
    expect(headers.get('cookie')).toContain('fresh=yes');
    await fails('usage', 'network', 'resend', id, '--set', 'nowhere.qty=1');
    await fails('usage', 'network', 'resend', id, '--set', 'qty');
    expect(site.hitsOn('/order')).toHaveLength(2);
  });

  test('refuses an upload, whose file the browser keeps to itself', async () => {
    await Bun.write(join(cwd, 'note.txt'), 'contents');
    await ok('open', site.page('<form><input type=file name=note></form>'));
    await ok('upload', 'input', 'note.txt');
    await post('/order?upload', 'new FormData(document.forms[0])');
    expect(await fails('no-body', 'network', 'resend', await idOf('upload'))).toContain('uploaded files');
  });

  test('fails when no response comes', async () => {
    await ok('eval', `void await fetch('${site.otherOrigin}/echo?refused').catch(() => {})`);
    expect(await fails('request-failed', 'network', 'resend', await idOf('refused'))).toContain('CORS');
  });

  test.each([JSON.stringify(sent), `new URLSearchParams({ a: '1 2' })`, `'@line\\r\\nnext'`])(
    'gives a curl command that sends the same body: %s',
    async (body) => {
      await post('/order?list[]=1', body);
      const command = await ok('network', 'get', await idOf('/order'), '--curl', '--reveal');
      await Bun.$`sh -c ${command}`.env({ PATH: process.env.PATH }).quiet();
      const [browser, curl] = site
        .hitsOn('/order')
        .slice(-2)
        .map(({ path, body: got, headers }) => {
          return [path, got, ...['cookie', 'content-type', 'x-app'].map((name) => headers.get(name))];
        });
      expect(site.hitsOn('/order').at(-1)?.headers.has('sec-fetch-mode')).toBe(false);
      expect(curl).toEqual(browser);
    },
  );
});

test('no output or file has a secret unless it is revealed', async () => {
  const reply = { user: 'ada', access_token: 'LEAK-reply', next: '/cb?token=LEAK-link' };
  site.route('/session', () =>
    Response.json(reply, { status: 401, headers: { 'set-cookie': 'sid=LEAK-cookie; HttpOnly' } }),
  );
  await ok(
    'open',
    site.page(
      `<button>Go</button><script src=/sign-in.js></script>`.replace(
        '/sign-in.js',
        site.route(
          '/sign-in.js',
          script(`
    const leak = (name) => 'LE' + 'AK-' + name;
    document.querySelector('button').onclick = async () => {
      const form = new FormData(); form.set('password', leak('part')); form.set('user', 'ada');
      const headers = { authorization: 'Bearer ' + leak('header'), 'x-api-key': leak('key') };
      for (const body of [form, new URLSearchParams({ pwd: leak('form') }), JSON.stringify({ a: [{ password: leak('json') }] })])
        await fetch('/session?page=2&api_key=' + leak('query'), { method: 'POST', headers, body });
      console.error('failed', { deep: { token: leak('object') } }, 'token', leak('argument1'));
      throw new Error('refused password=' + leak('error'));
    }`),
        ),
      ),
    ),
  );
  mkdirSync(join(cwd, 'out'));
  const outputs = [await ok('click', 'button', '--until', 'Go')];
  await ok('wait', 'error');
  const ids = async (...argv: string[]) => (await json(...argv)).data.map(({ id }: any) => id);
  const commands = [
    ['network'],
    ['console'],
    ['errors'],
    ['analyze', '--openapi', 'out/api.json'],
    ['har', 'out/all.har'],
    ['network', 'search', 'ada'],
    ...(await ids('console')).map((id: string) => ['console', 'get', id]),
    ...(await ids('network', '/session')).flatMap((id: string) => [
      ['network', 'get', id],
      ['network', 'get', id, '--curl'],
      ['network', 'resend', id],
      ['network', 'get', id, '--request-file', `out/${id}.in`, '--response-file', `out/${id}.out`],
    ]),
  ];
  for (const argv of commands) outputs.push(await ok(...argv, '--json'));
  for (const file of readdirSync(join(cwd, 'out'))) outputs.push(readFileSync(join(cwd, 'out', file), 'utf8'));
  expect(outputs.join('\n').match(/.{0,60}LEAK-\w+/g)).toBeNull();
  expect(outputs[0]).toContain('/session?page=2&api_key=[hidden] 401');
  expect(statSync(join(cwd, 'out/all.har')).mode & 0o077).toBe(0);
  const revealed = await ok('network', 'get', await idOf('/session'), '--reveal');
  for (const place of ['header', 'key', 'query', 'json', 'reply', 'cookie'])
    expect(revealed).toContain(`LEAK-${place}`);
});

test("secrets that are written in the page's own code stay out of source lines and HAR files", async () => {
  const code = `fetch('/session?token=LEAK-a', { method: 'POST', headers: { Authorization: 'Bearer LEAK-b' }, body: '{&quot;n&quot;:1}' })`;
  const more = `console.log('token', 'LEAK-c123'); window.body = '{"password":"LEAK-d"}'; window.form = 'pwd=LEAK-e&a=1'; null.x`;
  await ok('network', 'clear');
  const outputs = [await ok('open', site.page(`<button onclick="${code}">Go</button>\n<script>${more}</script>`))];
  outputs.push(await ok('click', 'button'), await ok('network', 'get'), await ok('har', 'page.har'));
  expect(outputs.join()).toContain("{ Authorization: 'Bearer [hidden]' }");
  expect([...outputs, readFileSync(join(cwd, 'page.har'), 'utf8')].join().match(/LEAK-\w/g)).toBeNull();
});

test('leaves no body on disk once the session is closed', async () => {
  await ok('close');
  expect(await Bun.$`grep -rl LEAK-reply ${home}`.nothrow().text()).toBe('');
});
