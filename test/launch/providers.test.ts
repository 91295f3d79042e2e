import { afterAll, describe, expect, test } from 'bun:test';
import { readdirSync, readFileSync } from 'node:fs';
import { Cloud } from '../../src/launch/cloud/cloud.ts';
import { startChromium } from '../support/chromium.ts';
import { cli } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { fakeProvider, KEY, PROVIDERS, type ProviderName } from '../support/provider.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { runWith, spawn, home } = cli();
const chromium = await startChromium();
afterAll(chromium.stop);
const page = site.page('<title>Cloud</title><button onclick="fetch(`/hit`)">Go</button>');

function on(name: ProviderName) {
  const cloud = fakeProvider(name, { browserUrl: chromium.wsUrl });
  const env: Record<string, string | undefined> = { ...cloud.env, PAGEHAND_CLOUD_PROVIDER: name };
  const run = async (...argv: string[]) => {
    const { exitCode, stdout, stderr } = await runWith({ env }, ...argv);
    return { exitCode, stdout, output: stdout + stderr };
  };
  const ok = async (...argv: string[]): Promise<string> => {
    const { exitCode, stdout, output } = await run(...argv);
    if (exitCode !== 0) throw new Error(output);
    return stdout;
  };
  return { ...cloud, env, run, ok, running: () => cloud.sessions.filter(({ stopped }) => !stopped) };
}

const TEN_MINUTES = {
  'browser-use': { timeout: 10 },
  steel: { timeout: 600_000 },
  hyperbrowser: { timeoutMinutes: 10 },
  browserbase: { timeout: 600 },
  kernel: { timeout_seconds: 600 },
  browserless: { ttl: 600_000 },
  custom: {},
};

describe.each(PROVIDERS)('%s', (name) => {
  const cloud = on(name);
  Object.assign(cloud.env, { PAGEHAND_CLOUD_LIFETIME: '10m', BROWSERBASE_PROJECT_ID: 'project-1' });

  test('runs a session, asks for its lifetime in the right unit, and releases it on close', async () => {
    expect(await cloud.ok('--provider', name, 'open', page)).toContain('"Cloud"');
    const [session] = cloud.sessions;
    expect(session?.proxy?.calls.some(({ params }) => params?.url === page)).toBe(true);
    expect(session?.body).toMatchObject(TEN_MINUTES[name]);
    expect(session?.body.projectId).toBe(name === 'browserbase' ? 'project-1' : undefined);
    expect(session?.body.keepAlive).toBeUndefined();
    expect(session?.proxy?.handshakes[0]?.url.searchParams.get('timeout')).toBe(
      name === 'browserless' ? '600000' : null,
    );
    await cloud.ok('close');
    expect(cloud.running()).toEqual([]);
  });

  test('starts a lasting browser, lists every page, stops it, and shows no secret', async () => {
    const { data } = JSON.parse(await cloud.ok('--json', 'cloud', 'start', '{"region":"eu"}'));
    expect(JSON.stringify(data)).not.toMatch(new RegExp(`${KEY}|socket-secret`));
    expect(cloud.running()).toMatchObject([{ id: data.id, body: { region: 'eu' } }]);
    expect(cloud.running()[0]?.body.keepAlive).toBe(name === 'browserbase' ? true : undefined);
    if (name === 'hyperbrowser') expect(data.cdpUrl).toContain('keepAlive=');
    for (const file of readdirSync(`${home}/cloud`))
      expect(JSON.parse(readFileSync(`${home}/cloud/${file}`, 'utf8')).lease.cdpUrl).not.toContain(KEY);

    const others = name === 'browserless' ? [] : ['a', 'b', 'c', 'd'];
    cloud.sessions.push(...others.map((id) => ({ id, body: {}, stopped: false })));
    const listed = JSON.parse(await cloud.ok('--json', 'cloud', 'list')).data;
    expect(listed.map(({ id }: { id: string }) => id)).toEqual([data.id, ...others]);
    await cloud.ok('cloud-stop', data.id);
    expect(cloud.running().map(({ id }) => id)).toEqual(others);
  });
});

describe('a paid browser is released', () => {
  const cloud = on('custom');
  const open = (...flags: string[]) => cloud.run('--provider', 'custom', 'open', page, ...flags);
  const released = async (count: number): Promise<void> => {
    await eventually(() => cloud.sessions.length === count && cloud.running().length === 0);
    cloud.hooks.onCall = undefined;
    cloud.sessions.length = 0;
  };

  test('when the daemon is killed, with no further command', async () => {
    await open();
    process.kill(JSON.parse(await cloud.ok('--json', 'status')).data.pid, 'SIGKILL');
    await released(1);
    await cloud.ok('close');
  });

  test('when its socket drops, and open then gets another from the same provider', async () => {
    await open();
    cloud.sessions[0]?.proxy?.drop();
    await eventually(() => cloud.running().length === 0);
    expect((await cloud.run('snapshot')).output).toMatch(
      /session-lost.*connection to the browser \(on custom as .*dropped/,
    );
    await cloud.ok('open', page, '--idle-timeout', '200ms');
    await released(2);
    await eventually(async () => (await cloud.ok('status')).includes('it was idle'));
    await cloud.ok('close');
  });

  test('when its address is missing or refuses the socket', async () => {
    cloud.hooks.onCall = async (call, answer) => {
      const response = await answer();
      return call.startsWith('POST') ? Response.json({ id: cloud.sessions[0]?.id }) : response;
    };
    expect((await open()).output).toContain('gave no address');
    await released(1);
    cloud.hooks.onCall = async (_, answer) => {
      const response = await answer();
      cloud.sessions[0]?.proxy?.stop();
      return response;
    };
    expect((await open()).output).toContain('error attach-failed');
    await released(1);
  });

  test.each([
    ['the session is closed', ['--provider', 'custom', 'open', page]],
    ['cloud start is killed', ['cloud', 'start']],
  ])('when %s before the provider has answered', async (_, argv) => {
    const [asked, allowed] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    cloud.hooks.onCall = (_call, answer) => (asked.resolve(), allowed.promise.then(answer));
    const client = spawn(argv, { env: cloud.env });
    await asked.promise;
    if (argv[0] === 'cloud') client.kill('SIGKILL');
    else await cloud.ok('close');
    expect(await client.exited).not.toBe(0);
    allowed.resolve();
    await released(1);
  });

  test('or close fails, and names the command that stops it', async () => {
    await open();
    const id = cloud.sessions[0]?.id as string;
    cloud.hooks.onCall = () => new Response('down for repairs', { status: 503, headers: { 'retry-after-ms': '1' } });
    const { exitCode, output } = await cloud.run('close');
    expect(exitCode).toBe(1);
    expect(output).toMatch(new RegExp(`not-released.*down for repairs\nnext: pagehand cloud stop ${id}`));
    cloud.hooks.onCall = undefined;
    await cloud.ok('cloud', 'stop', id);
    await released(1);
  });
});

describe('a create', () => {
  const [steel, kernel, browserbase] = [on('steel'), on('kernel'), on('browserbase')];
  const lostReply = async (call: string, answer: () => Promise<Response>): Promise<Response> => {
    const response = await answer();
    return /^POST \/(v1\/sessions|browsers)$/.test(call) ? new Response('bad gateway', { status: 502 }) : response;
  };

  test('whose reply was lost is looked up by name where that can be done, and never repeated', async () => {
    for (const cloud of [steel, kernel, browserbase]) {
      cloud.hooks.onCall = lostReply;
      const { exitCode, output } = await cloud.run('cloud', 'start');
      expect(cloud.sessions).toHaveLength(1);
      expect(exitCode).toBe(cloud === browserbase ? 1 : 0);
      expect(output).toContain(cloud === browserbase ? 'pagehand cloud list' : `started ${cloud.sessions[0]?.id}`);
    }
  });

  test('is tried again after a 429', async () => {
    let refusals = 2;
    browserbase.hooks.onCall = (_, answer) =>
      refusals-- > 0 ? new Response('slow down', { status: 429, headers: { 'retry-after': '0' } }) : answer();
    await browserbase.ok('cloud', 'start');
    expect(browserbase.sessions).toHaveLength(2);
  });

  test('leaves a browser that --cdp cloud:ID reaches, and that close leaves running', async () => {
    expect(await steel.ok('--cdp', `cloud:${steel.sessions[0]?.id}`, 'open', page)).toContain('"Cloud"');
    await steel.ok('close');
    expect(steel.running()).toHaveLength(1);
  });

  test('with a wrong or missing key, or of an unknown provider, says so; a stop needs a real id', async () => {
    const output = async (env: object, ...argv: string[]) =>
      (await runWith({ env: { ...env } }, 'cloud', ...argv)).stderr;
    expect(await output({ ...steel.env, PAGEHAND_CLOUD_API_KEY: 'x' }, 'start')).toMatch(
      /401: bad key\nnext: check STEEL_API_KEY/,
    );
    expect(await output({ BROWSER_USE_API_KEY: '' }, 'list')).toContain('set BROWSER_USE_API_KEY');
    expect(await output(steel.env, 'start', '--provider', 'stel')).toContain('next: --provider steel');
    const before = steel.calls.length;
    for (const id of ['', '.']) expect(await output(steel.env, 'stop', id)).toContain('error usage');
    expect(steel.calls).toHaveLength(before);
    expect(await output(steel.env, 'stop', 'nobody')).toContain('404');
  });
});

test('custom takes its paths, header and field from the variables', async () => {
  const socket = `${chromium.wsUrl}`;
  site.route('/api/boxes', () => Response.json({ id: 'a/b', browser: { socket } }));
  site.route('/api/boxes/a%2Fb/halt', () => new Response());
  const names = {
    API: `${site.origin}/api/`,
    API_KEY: 'k',
    AUTH_HEADER: 'X-Key',
    CREATE_PATH: '/boxes',
    STOP_PATH: 'boxes/{id}/halt',
    STOP_METHOD: 'put',
    CDP_FIELD: 'browser.socket',
    PROVIDER: 'custom',
  };
  const env = Object.fromEntries(Object.entries(names).map(([name, value]) => [`PAGEHAND_CLOUD_${name}`, value]));
  expect((await runWith({ env }, 'cloud-start')).stdout).toContain(socket);
  await runWith({ env }, 'cloud', 'stop', 'a/b');
  const calls = site.hits.filter(({ path }) => path.startsWith('/api'));
  expect(calls.map(({ method, path, headers }) => `${method} ${path} ${headers.get('x-key')}`)).toEqual([
    'POST /api/boxes k',
    'PUT /api/boxes/a%2Fb/halt k',
  ]);
});

describe("a local profile's name", () => {
  const [kernel, browserbase] = [on('kernel'), on('browserbase')];

  test('is made fit for Kernel, and found again in any case', async () => {
    const cloud = new Cloud('kernel', kernel.env);
    const ids: string[] = [];
    for (const name of ['Person 1', 'person 1', '仕事', '個人']) ids.push(await cloud.profileNamed(name));
    expect(ids).toEqual(['profile-1', 'profile-1', 'profile-2', 'profile-3']);
    expect(await cloud.profileId('Person 1')).toBe('profile-1');
  });

  test('can be used twice on Browserbase', async () => {
    const cloud = new Cloud('browserbase', browserbase.env);
    expect([await cloud.profileNamed('Work'), await cloud.profileNamed('Work')]).toEqual(['profile-1', 'profile-2']);
  });
});
