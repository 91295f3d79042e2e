import { afterEach, expect, test } from 'bun:test';
import { join } from 'node:path';
import { cli, LOOPBACK_ONLY } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const [site, api] = [serve(), serve()];
const { ok, run, fails, seen, cwd } = cli();

const TOKEN = '{"Authorization":"Bearer dummy-token","X-Team":"qa"}';
for (const each of [site, api]) {
  each.route('/echo', () => html('echo', { headers: { 'access-control-allow-origin': '*' } }));
  each.route('/hop', (request) => Response.redirect(new URL(request.url).searchParams.get('to')!));
  each.route('/private', ({ headers }) => {
    const [user, password] = Buffer.from(headers.get('authorization')?.slice(6) ?? '', 'base64')
      .toString()
      .split(':');
    const challenge = { status: 401, headers: { 'www-authenticate': 'Basic realm="staff", charset="UTF-8"' } };
    return password === 'sésame' ? html(`<p>hello ${user}`) : html('<p>who?', challenge);
  });
}
const teams = (server: typeof site) => server.hits.splice(0).map(({ headers }) => headers.get('x-team'));

afterEach(async () => {
  await ok('set', 'reset');
  site.hits.length = api.hits.length = 0;
});

test('with no page open, headers go to the next origin opened and to no other', async () => {
  expect(await ok('set', 'headers', TOKEN)).toContain('the next origin opened');
  const page = site.page(
    `<img src="${api.origin}/echo"><iframe src="${api.origin}/echo?frame"></iframe><script src=/echo></script>`,
  );
  expect(await ok('open', page)).toContain(`headers go to ${site.origin} only`);
  await ok('wait', 'load');
  await ok('open', `${api.origin}/echo`);
  expect([teams(site), teams(api)]).toEqual([
    ['qa', 'qa'],
    [null, null, null],
  ]);
});

test('headers stay behind when a redirect leaves their origin, and are there when one comes back', async () => {
  await ok('open', `${site.origin}/echo`);
  expect(await ok('set', 'headers', TOKEN)).toContain(site.origin);
  site.hits.length = 0;
  await ok('open', `${site.origin}/hop?to=${api.origin}/hop?to=${site.origin}/echo`);
  expect([teams(site), teams(api)]).toEqual([['qa', 'qa'], [null]]);
  await seen(`fetch('/hop?to=${api.origin}/echo').then((response) => response.text())`);
  expect([teams(site), teams(api)]).toEqual([['qa'], [null]]);
});

test('headers reach popups and workers, beside the cookies and the body', async () => {
  site.route(
    '/worker.js',
    () => new Response(`fetch('/echo').then(() => postMessage(1))`, { headers: { 'content-type': 'text/javascript' } }),
  );
  await ok('set', 'headers', TOKEN, '--origin', site.origin);
  await ok('open', site.page('<a href=/echo target=_blank>go</a>', { headers: { 'set-cookie': 'crumb=1' } }));
  await ok('click', 'a');
  await seen(`new Promise((done) => (new Worker('/worker.js').onmessage = () => done(1)))`);
  await seen(`fetch('/echo', {method: 'POST', body: 'sent', headers: {'x-team': 'own'}}).then(() => 1)`);
  expect([site.hits.at(-1)?.headers.get('cookie'), site.hits.at(-1)?.body]).toEqual(['crumb=1', 'sent']);
  expect(teams(site)).toEqual(['qa', 'qa', 'qa', 'qa', 'qa']);
});

test("headers are on the request for a service worker's script", async () => {
  site.route('/service.js', () => new Response('', { headers: { 'content-type': 'text/javascript' } }));
  await ok('set', 'headers', TOKEN, '--origin', site.origin);
  await ok('open', `${site.origin}/echo`);
  await seen(
    `navigator.serviceWorker.register('/service.js', {scope: '/none/'}).then((worker) => worker.unregister())`,
  );
  expect(teams(site)).toEqual(['qa', 'qa']);
});

test('each origin has headers of its own, and * adds to all', async () => {
  await ok('set', 'headers', '{"X-Team":"all"}', '--origin', '*');
  await ok('set', 'headers', '{"x-team":7}', '--origin', api.origin);
  const visit = async () => {
    await ok('open', `${site.origin}/echo`);
    await ok('open', `${api.origin}/echo`);
    return [...teams(site), ...teams(api)];
  };
  expect(await visit()).toEqual(['all', '7']);
  await ok('set', 'headers', 'off', '--origin', '*');
  await ok('set', 'reset', '--keep-headers');
  expect(await visit()).toEqual([null, '7']);
  await ok('set', 'headers', '{}');
  expect(await visit()).toEqual([null, null]);
});

test('secrets are not shown, and bad headers are refused without being quoted', async () => {
  const shown = [
    await ok('set', 'headers', TOKEN),
    await ok('credentials', 'ada', 'dummy-password'),
    await ok('set'),
    await ok('set', '--json'),
    await fails('usage', 'set', 'headers', '{"Authorization":"dummy-token'),
    await fails('usage', 'set', 'headers', '{"A":"dummy-token\\r\\nB: c"}'),
  ];
  expect(shown.join()).not.toContain('dummy');
  expect(await ok('set', '--reveal')).toContain('dummy-token');
  expect(await fails('usage', 'set', 'headers', '{"Host":"x"}')).toContain('Host');
});

test("credentials answer their own origin's challenge only, and can be changed and turned off", async () => {
  const greeting = async (server: typeof site) => {
    await run('open', `${server.origin}/private`);
    return seen('document.body.innerText');
  };
  await ok('credentials', 'ada', 'wrong', '--origin', site.origin);
  expect(await greeting(site)).toBe('who?');
  expect(site.hits.length).toBeLessThan(4);
  await ok('credentials', 'ada', 'sésame');
  expect(await greeting(site)).toBe('hello ada');
  await run('open', `${site.origin}/hop?to=${api.origin}/private`);
  expect(api.hits.map(({ headers }) => headers.get('authorization'))).toEqual([null]);
  await ok('credentials', 'bob', 'sésame', '--origin', site.origin);
  expect(await greeting(site)).toBe('hello bob');
  await ok('credentials', 'off');
  expect(await greeting(site)).not.toContain('hello');
  await ok('credentials', 'cy', 'sésame', '--origin', site.origin);
  expect(await greeting(site)).toBe('hello cy');
});

test('an untrusted certificate is refused until errors are ignored, and again afterwards', async () => {
  const [key, cert] = [join(cwd, 'key.pem'), join(cwd, 'cert.pem')];
  await Bun.$`openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout ${key} -out ${cert}`.quiet();
  const tls = { key: Bun.file(key), cert: Bun.file(cert) };
  await using server = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    tls,
    fetch: (request) =>
      request.url.endsWith('/sw.js')
        ? new Response('', { headers: { 'content-type': 'text/javascript', connection: 'close' } })
        : html('<title>Inside</title>', { headers: { connection: 'close' } }),
  });
  const url = `https://localhost:${server.port}/`;
  expect(await fails('navigation-failed', 'open', url)).toContain('ERR_CERT');
  await ok('set', 'ignore-https-errors');
  expect(await ok('tab', 'new', url)).toContain('Inside');
  await ok('set', 'ignore-https-errors', 'off');
  await fails('navigation-failed', 'open', `${url}again`);

  await ok('set', 'ignore-https-errors');
  await ok('open', url);
  const register = `navigator.serviceWorker.register('/sw.js').then(() => 'registered', () => 'refused')`;
  const replies = [await run('eval', register), await run('get', 'title')];
  const advice = /a service worker did not register.*: pagehand (.*)/.exec(
    replies.map((each) => each.stdout + each.stderr).join(''),
  );
  await ok(...advice![1]!.split(' '), `--chrome-arg=${LOOPBACK_ONLY}`);
  await ok('open', url);
  expect(await seen(register)).toBe('registered');
  await ok('close');
});

test('disabling a domain through cdp ends neither the headers nor the reports', async () => {
  await ok('open', site.page(`<button onclick="fetch('/echo')">Go</button>`));
  await ok('set', 'headers', '{"X-Team":"qa"}');
  expect((await run('cdp', 'Network.disable')).stderr).toContain('Network stays enabled');
  expect((await run('cdp', 'Fetch.enable', '{"patterns":[{"urlPattern":"*.png"}]}')).exitCode).toBe(2);
  await ok('batch', 'cdp Runtime.disable', 'cdp Page.disable', 'cdp Fetch.disable');
  expect(await ok('click', 'button')).toContain('GET /echo 200');
  expect(teams(site).at(-1)).toBe('qa');
});

test('turning credentials off says when Chrome goes on using them', async () => {
  const challenge = { status: 401, headers: { 'www-authenticate': 'Digest realm="staff", nonce="1", qop="auth"' } };
  const url = api.route('/digest', ({ headers }) => (headers.has('authorization') ? html('in') : html('', challenge)));
  await ok('credentials', 'ada', 'secret', '--origin', api.origin);
  expect(await ok('open', url)).toStartWith('200');
  expect((await run('credentials', 'off')).stderr).toContain(`credentials that worked on ${api.origin}`);
});
