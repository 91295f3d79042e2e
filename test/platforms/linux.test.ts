/** Linux as people have it. A user who is not root is in release/packaging.test.ts, which has a package for one. */
import { afterEach, expect, test } from 'bun:test';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { basename, dirname } from 'node:path';
import { Browser, detectBrowserPlatform, getDownloadUrl } from '@puppeteer/browsers';
import { EXECUTABLE, startChromium } from '../support/chromium.ts';
import { BIN, cli } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { processesWith } from '../support/processes.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, runWith, cwd, home } = cli();
const report = site.route('/report.txt', () => new Response('figures'));
const page = site.page(`<title>Here</title><a href=${report} download>Report</a>
  <input type=file onchange="this.files[0].text().then((body) => fetch('/file', { method: 'POST', body }))">`);
afterEach(() => run('close', '--all'));

function file(path: string, text: string): string {
  mkdirSync(dirname(`${cwd}/${path}`), { recursive: true });
  writeFileSync(`${cwd}/${path}`, text, { mode: 0o755 });
  return `${cwd}/${path}`;
}

test("a shell sandbox that forbids sockets is named, and the user's session is left alone", async () => {
  const confined = (env: Record<string, string>, ...argv: string[]) =>
    runWith({ bin: process.execPath, env }, `${import.meta.dir}/confine.ts`, 'sockets', '--', BIN, ...argv);
  const remedy = /^error sandboxed: .*\nnext: run pagehand outside the sandbox/;
  const unusable = { PAGEHAND_HOME: `${file('taken', '')}/home` };
  expect((await confined(unusable, 'open', page)).stderr).toMatch(remedy);
  await ok('open', page);
  for (const argv of [['snapshot'], ['status'], ['close']])
    expect((await confined({}, ...argv)).stderr).toMatch(remedy);
  expect((await confined({}, 'help', 'click')).exitCode).toBe(0);
  expect(await ok('get', 'title')).toBe('Here');
});

test('a snap gets its profile and downloads in its own folder, which goes with the session', async () => {
  // It refuses a hidden folder as the real one does.
  file(
    'snap/bin/chromium',
    `#!/bin/sh
    case "$PWD $*" in */.*) echo 'Failed to create SingletonLock: Permission denied (13)' >&2; exit 21 ;; esac
    exec '${EXECUTABLE}' "$@"`,
  );
  const env = {
    HOME: `${cwd}/user`,
    PAGEHAND_EXECUTABLE_PATH: file('bin/chromium-browser', `#!/bin/sh\nexec ${cwd}/snap/bin/chromium "$@"\n`),
  };
  const own = `${cwd}/user/snap/chromium/common/pagehand`;
  const steps = [`open ${page}`, `upload input ${file('note.txt', 'sent')}`, 'click Report', 'wait download'];
  expect(await runWith({ env }, 'batch', ...steps)).toMatchObject({ exitCode: 0 });
  expect(readFileSync(`${home}/downloads/report.txt`, 'utf8')).toBe('figures');
  expect((await eventually(() => site.hitsOn('/file')[0])).body).toBe('sent');
  expect(readdirSync(`${own}/${readdirSync(own)[0]}`)).toEqual(expect.arrayContaining(['downloads', 'profile']));
  await ok('close');
  expect(readdirSync(own)).toEqual([]);
  expect((await runWith({ env }, 'open', page, '--profile', 'work')).stdout).toContain('"Here"');
  expect(readdirSync(`${own}/profiles`)).toEqual(['work']);
});

test("behind HTTPS_PROXY, the download and a remote browser's socket go through it", async () => {
  await Bun.$`openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=far.test -addext subjectAltName=DNS:far.test -keyout key.pem -out cert.pem`
    .cwd(cwd)
    .quiet();
  await using chromium = await startChromium();
  const version = '156.0.1.2';
  const folder = basename(getDownloadUrl(Browser.CHROME, detectBrowserPlatform()!, version).pathname, '.zip');
  file(`${folder}/chrome`, '#!/bin/sh\n');
  await Bun.$`zip -qr chrome.zip ${folder}`.cwd(cwd);
  using far = Bun.serve<WebSocket>({
    hostname: '127.0.0.1',
    port: 0,
    tls: { key: Bun.file(`${cwd}/key.pem`), cert: Bun.file(`${cwd}/cert.pem`) },
    async fetch(request, server) {
      if (request.url.includes(`/${version}/`)) return new Response(Bun.file(`${cwd}/chrome.zip`));
      const upstream = new WebSocket(chromium.wsUrl);
      await new Promise((resolve) => upstream.addEventListener('open', resolve));
      return void server.upgrade(request, { data: upstream });
    },
    websocket: {
      open: (socket) => socket.data.addEventListener('message', ({ data }) => socket.send(data)),
      message: (socket, text) => socket.data.send(text),
    },
  });
  const tunnels: string[] = [];
  const proxy = createServer().on('connect', ({ url, headers }, client) => {
    tunnels.push(`${url} ${headers['proxy-authorization']}`);
    const server = connect(far.port!, '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    for (const end of [client, server]) end.on('error', () => {});
    client.pipe(server).pipe(client);
  });
  await new Promise<void>((resolve) => proxy.listen(0, '127.0.0.1', resolve));
  using _ = { [Symbol.dispose]: () => void proxy.close() };
  const env = {
    HTTPS_PROXY: `http://ada:pw@127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    NODE_EXTRA_CA_CERTS: `${cwd}/cert.pem`,
  };
  const tunnel = `far.test:443 Basic ${btoa('ada:pw')}`;

  expect((await runWith({ env }, 'open', page, '--cdp', 'wss://far.test/browser')).stdout).toContain('"Here"');
  expect(tunnels.splice(0)).toEqual([tunnel]);
  await ok('close');

  const fetching = {
    ...env,
    PATH: dirname(file('empty/none', '')),
    PAGEHAND_HOME: `${cwd}/fresh`,
    PAGEHAND_EXECUTABLE_PATH: '',
    PAGEHAND_CHROME_VERSION: version,
    PAGEHAND_DOWNLOAD_URL: 'https://far.test',
  };
  // What was fetched is no browser.
  expect((await runWith({ env: fetching }, 'open', page)).stderr).toContain(`${version}/${folder}/chrome stopped`);
  await runWith({ env: fetching }, 'close');
  expect(new Set(tunnels)).toEqual(new Set([tunnel]));
});

test('close answers and ends the daemon when its files cannot be removed', async () => {
  await ok('open', page);
  const record = readdirSync(`${home}/run`).find((name) => name.endsWith('.json')) as string;
  const base = `${home}/run/${basename(record, '.json')}`;
  // A folder with something in it, where a file is expected: one for the command's clean-up, and one for the daemon's.
  await Bun.$`rm -f ${base}.log && mkdir -p ${base}.log/x ${base}.state/x`;
  expect((await run('close')).stderr).toContain(`${base}.state`);
  await eventually(() => processesWith(home).length === 0);
  await Bun.$`rm -r ${base}.log ${base}.state`;
  expect(await ok('open', page)).toContain('"Here"');
});
