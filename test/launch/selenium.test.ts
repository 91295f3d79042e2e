import { afterAll, expect, test } from 'bun:test';
import { cdpProxy, type CdpProxy } from '../support/cdp-proxy.ts';
import { BARE_ARGS, EXECUTABLE } from '../support/chromium.ts';
import { cli } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { processesWith } from '../support/processes.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { runWith, cwd } = cli();
const page = site.page('<title>Grid</title><button onclick="fetch(`/hit`)">Go</button>');

const driver = Bun.spawn(['chromedriver', '--port=0'], { stderr: 'ignore', detached: true });
afterAll(() => void process.kill(-driver.pid, 'SIGKILL'));
let said = '';
void driver.stdout.pipeTo(new WritableStream({ write: (chunk) => void (said += Buffer.from(chunk)) }));
const driverUrl = `http://127.0.0.1:${await eventually(() => /successfully on port (\d+)/.exec(said)?.[1])}`;

const profile = `--user-data-dir=${cwd}/node`;
const capabilities = { 'goog:chromeOptions': { binary: EXECUTABLE, args: [...BARE_ARGS, profile] } };

async function workOn(url: string, more: Record<string, string> = {}): Promise<void> {
  const env = { SELENIUM_REMOTE_URL: url, SELENIUM_REMOTE_CAPABILITIES: JSON.stringify(capabilities), ...more };
  const opened = await runWith({ env }, '--provider', 'selenium', 'open', page);
  expect(opened).toEqual({ exitCode: 0, stdout: expect.stringContaining(`200 ${page} "Grid"\n`), stderr: '' });
  expect((await runWith({ env }, 'click', 'button')).stdout).toContain('/hit');
  expect(processesWith(profile)).not.toEqual([]);
  expect((await runWith({ env }, 'close')).exitCode).toBe(0);
  await eventually(() => processesWith(profile).length === 0);
}

test("a driver with no se:cdp is reached on its browser's own port", () => workOn(driverUrl));

test('a Grid is reached through se:cdp, with its login on every call and on the socket', async () => {
  let socket: CdpProxy | undefined;
  const relay = async (request: Request): Promise<Response> => {
    const { method, url } = request;
    if (method === 'POST' && request.headers.get('content-type') !== 'application/json; charset=utf-8') {
      const message = 'Content-Type header does not indicate utf-8 encoded json';
      return Response.json({ value: { error: 'unknown error', message } }, { status: 500 });
    }
    const body = method === 'POST' ? await request.text() : undefined;
    const reply: any = await (
      await fetch(driverUrl + new URL(url).pathname.replace('/wd/hub', ''), { method, body })
    ).json();
    if (method !== 'POST') return Response.json(reply);
    const { sessionId, capabilities: given } = reply.value;
    const version: any = await (
      await fetch(`http://${given['goog:chromeOptions'].debuggerAddress}/json/version`)
    ).json();
    socket = cdpProxy(version.webSocketDebuggerUrl);
    site.route(`/wd/hub/session/${sessionId}`, relay);
    return Response.json({
      value: { sessionId, capabilities: { 'se:cdp': `ws://localhost:${socket.port}/session/${sessionId}/se/cdp` } },
    });
  };
  site.route('/wd/hub/session', relay);
  await workOn(`${site.origin.replace('//', '//ada:p%40ss@')}/wd/hub`, { SELENIUM_REMOTE_HEADERS: '{"X-Team":"qa"}' });
  const calls = [...site.hits.filter(({ path }) => path.startsWith('/wd')), ...(socket?.handshakes ?? [])];
  socket?.stop();
  expect(calls.map(({ headers }) => [headers.get('authorization'), headers.get('x-team')])).toEqual(
    Array.from({ length: 3 }, () => [`Basic ${btoa('ada:p@ss')}`, 'qa']),
  );
});

test("the driver's reason is given when it cannot start a browser", async () => {
  const env = { SELENIUM_REMOTE_URL: driverUrl, SELENIUM_REMOTE_CAPABILITIES: '{"browserName":"lynx"}' };
  expect((await runWith({ env }, '--provider', 'selenium', 'open', page)).stderr).toContain('No matching capabilities');
});
