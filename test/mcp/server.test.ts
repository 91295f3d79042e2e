import { describe, expect, test } from 'bun:test';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OldTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

import { BIN, cli } from '../support/cli.ts';
import { definitionTokens, mcpServers, toolCalls } from '../support/mcp.ts';
import { serve } from '../support/site.ts';

const site = serve();
const pagehand = cli();
const start = mcpServers();
const page = site.page('<title>One</title><label>Name <input></label><label>Password <input type="password"></label>');

const [work, temp, root, outside] = ['work', 'temp', 'root', 'outside'].map((name) => join(pagehand.cwd, name)) as [
  string,
  string,
  string,
  string,
];
for (const folder of [work, temp, root, outside]) mkdirSync(folder);
const env = { ...pagehand.env, TMPDIR: temp } as Record<string, string>;
const server = (...flags: string[]) => ({ command: BIN, args: ['mcp', ...flags], cwd: work, env });
const SHARED = ['--session', 'shared'];

const request = (id: number, method: string, params?: object): string =>
  JSON.stringify({ jsonrpc: '2.0', id, method, params });
const OPENING = [
  request(1, 'initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'a', version: '1' },
  }),
  '{"jsonrpc":"2.0","method":"notifications/initialized"}',
];

describe('without a browser', () => {
  test('the tool definitions keep within their tokens, are annotated, and start nothing', async () => {
    const [{ tools }, slim] = await Promise.all(
      [server(), server('--slim')].map(async (each) => (await start(each)).client.listTools()),
    );
    expect(definitionTokens(tools)).toBeLessThanOrEqual(3400);
    expect(definitionTokens(slim.tools)).toBeLessThanOrEqual(500);
    expect(slim.tools.map(({ name }: any) => name)).toEqual(['run', 'script']);
    expect(tools).toContainEqual(expect.objectContaining({ name: 'list_pages', annotations: { readOnlyHint: true } }));
    expect(slim.tools[0].annotations).toMatchObject({ readOnlyHint: false, destructiveHint: true });
    expect(existsSync(join(pagehand.home, 'run'))).toBe(false);
  });

  async function exchange(...lines: string[]): Promise<any[]> {
    const child = Bun.spawn([BIN, 'mcp'], { env, stdin: 'pipe' });
    void child.stdin.write([...lines, request(99, 'ping'), ''].join('\n'));
    let output = '';
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream()))
      if ((output += text).includes('"id":99')) void child.stdin.end();
    return output
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
  }

  test('a bad line gets an error, and the stream goes on', async () => {
    const long = request(2, 'tools/call', { name: 'run', arguments: { commands: ['x'.repeat(11e6)] } });
    // JSON-RPC replies come in any order.
    expect((await exchange(...OPENING, '{oops', long, 'null')).filter(({ id }) => id !== 1)).toMatchObject([
      { id: null, error: { code: -32700 } },
      { id: 2, error: { message: expect.stringContaining('longer than the limit') } },
      { id: null, error: { code: -32600 } },
      { id: 99, result: {} },
    ]);
  });

  test('a broken config file ends the server, and is named', async () => {
    const project = join(pagehand.cwd, 'project');
    await Bun.write(join(project, 'pagehand.json'), '{"sesion": "a"}');
    const stdin = [...OPENING, request(2, 'tools/list')].join('\n');
    const { exitCode, stderr } = await pagehand.runWith({ cwd: project, stdin }, 'mcp');
    expect(stderr).toMatch(/^error .*pagehand.json.*sesion/);
    expect(exitCode).toBe(1);
  });

  test('a client starts no program, and changes no session, launch flag or guard', async () => {
    const { ok, fails } = await start(server('--no-usage-statistics', '--pageIdRouting', '--redactNetworkHeaders'));
    for (const line of [
      'run a.sh',
      'install',
      'init',
      'doctor',
      'close --all',
      'auth show shop --reveal',
      `open ${page} --executablePath /bin/true`,
      `open ${page} --chrome-arg=--mute-audio`,
      'status --session default',
      'screenshot /a.png --allow-unrestricted-paths',
      'screenshot /a.png --filesystem-root /',
    ])
      expect(await fails('run', { commands: [line] })).toContain('error not-allowed');
    expect(await fails('click', { uuid: 'e1' })).toMatch(/error usage.*uuid/s);
    expect(await fails('run', { commands: ['eval "1'] })).toContain('unclosed quote');
    expect(await ok('run', { commands: ['help click'] })).toContain('--force');
    expect(existsSync(join(pagehand.home, 'run'))).toBe(false);
  });
});

describe('a session of its own', () => {
  const runFiles = (): string[] => readdirSync(join(pagehand.home, 'run'));

  async function openInNewServer() {
    const child = Bun.spawn([BIN, 'mcp'], { env, stdin: 'pipe' });
    const commands = [`open ${page}`, 'status'];
    void child.stdin.write(
      [...OPENING, request(2, 'tools/call', { name: 'run', arguments: { commands } }), ''].join('\n'),
    );
    let output = '';
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream()).values({ preventCancel: true }))
      if ((output += text).includes('"id":2')) break;
    const pids = [...output.matchAll(/pid (\d+)/g)].map(([, pid]) => Number(pid));
    expect(pids).toHaveLength(2);
    return { child, pids };
  }

  test('ends when stdin does, or when the server is killed', async () => {
    const [closed, killed] = await Promise.all([openInNewServer(), openInNewServer()]);
    expect(closed.pids).not.toEqual(killed.pids);
    expect(await pagehand.ok('status')).toContain('not running');
    killed.child.kill('SIGKILL');
    void closed.child.stdin.end();
    expect(await closed.child.exited).toBe(0);
    while (runFiles().length > 0) await Bun.sleep(20);
    for (const { pids } of [closed, killed]) expect(() => process.kill(pids[1] as number, 0)).toThrow('ESRCH');
  });
});

describe('a shared session', () => {
  test("is the CLI's too, and two clients on their own pages do not disturb each other", async () => {
    await pagehand.ok('open', page, ...SHARED);
    const [first, second] = await Promise.all([start(server(...SHARED)), start(server(...SHARED))]);
    expect(await second.ok('new_page', { url: page })).toContain('t2');
    const blocked = first.ok('evaluate_script', { pageId: 1, function: '() => new Promise((go) => (window.go = go))' });
    await pagehand.ok('wait', 'js', 'window.go !== undefined', '--tab=t1', ...SHARED);
    await second.ok('emulate', { pageId: 2, colorScheme: 'dark', extraHttpHeaders: '{"x-user":"two"}' });
    await second.ok('fill', { pageId: 2, uid: 'label=Name', value: 'two' });
    await pagehand.ok('wait', 'js', '(go("freed"), true)', '--tab=t1', ...SHARED);
    expect(await blocked).toBe('freed');
    await first.ok('fill', { pageId: 1, uid: 'label=Name', value: 'one' });
    const state = '[document.querySelector("input").value, matchMedia("(prefers-color-scheme: dark)").matches]';
    expect(await pagehand.seen(state, '--tab=t1', ...SHARED)).toEqual(['one', false]);
    expect(await pagehand.seen(state, '--tab=t2', ...SHARED)).toEqual(['two', true]);
    const senderSeen = async (tab: string) => {
      await pagehand.seen('fetch("/who").then(() => 1)', `--tab=${tab}`, ...SHARED);
      return site.hitsOn('/who').at(-1)?.headers.get('x-user');
    };
    expect([await senderSeen('t1'), await senderSeen('t2')]).toEqual([null, 'two']);
    await pagehand.ok('set', 'headers', 'off', ...SHARED);
    expect(await senderSeen('t2')).toBeNull();
    await second.client.close();
    expect(await pagehand.ok('tab', 'list', ...SHARED)).toContain('* t2');
  });

  test('a click that opens a dialog is a success, though no snapshot can follow it', async () => {
    const { ok } = await start(server(...SHARED));
    await ok('navigate_page', { url: site.page('<button onclick="window.said = confirm(`Sure?`)">Go</button>') });
    expect(await ok('click', { uid: 'button', includeSnapshot: true })).toContain('note: no snapshot');
    await ok('handle_dialog', { action: 'accept' });
    expect(await pagehand.seen('said', ...SHARED)).toBe(true);
    await ok('navigate_page', { url: page });
  });

  test('cancelling a call frees the tab, and its later steps never run', async () => {
    const { client, ok } = await start(server(...SHARED));
    const controller = new AbortController();
    site.route('/begun', () => (controller.abort(), new Response('')));
    const commands = [`eval "fetch('/begun'), new Promise(() => {})" --timeout 10m`, `open ${site.origin}/never`];
    await expect(
      client.callTool({ name: 'run', arguments: { commands } }, { signal: controller.signal }),
    ).rejects.toThrow();
    expect(await ok('run', { commands: ['get title'] })).toContain('One');
    expect(site.hitsOn('/never')).toEqual([]);
  });

  async function keepsToFolders({ ok, fails }: ReturnType<typeof toolCalls>, name: string): Promise<void> {
    for (const folder of [work, temp, root]) {
      await ok('take_snapshot', { filePath: join(folder, name) });
      expect(readFileSync(join(folder, name), 'utf8')).toContain('textbox "Name"');
    }
    symlinkSync(outside, join(work, `${name}-link`));
    for (const filePath of [join(outside, name), `${name}-link/${name}`])
      for (const tool of ['take_snapshot', 'take_screenshot'])
        expect(await fails(tool, { filePath })).toContain('blocked-path');
    expect(await fails('navigate_page', { url: pathToFileURL(outside).href })).toContain('blocked-path');
    expect(readdirSync(outside)).toEqual([]);
  }

  test("the older client's roots are allowed, for as long as it lists them", async () => {
    let roots = [{ uri: pathToFileURL(root).href }];
    const client = new OldClient({ name: 'old', version: '1' }, { capabilities: { roots: { listChanged: true } } });
    client.setRequestHandler(ListRootsRequestSchema, () => ({ roots }));
    await client.connect(new OldTransport(server(...SHARED)));
    try {
      expect((await client.listTools()).tools).toHaveLength(36);
      const calls = toolCalls((name, input) => client.callTool({ name, arguments: input }));
      await keepsToFolders(calls, 'old.png');
      roots = [];
      await client.sendRootsListChanged();
      await calls.fails('take_snapshot', { filePath: join(root, 'later.txt') });
    } finally {
      await client.close();
    }
  });

  test('roots work in the protocol of 2026 too', async () => {
    const options = { capabilities: { roots: {} }, versionNegotiation: { mode: { pin: '2026-07-28' } } };
    const calls = await start(server(...SHARED), options, (client) =>
      client.setRequestHandler('roots/list', () => ({ roots: [{ uri: pathToFileURL(root).href }] })),
    );
    await keepsToFolders(calls, 'new.png');
  });

  test('--workspace and --allow-unrestricted-paths widen the folders', async () => {
    for (const [name, ...flags] of [
      ['a', '--filesystemRoot', outside],
      ['b', '--allow-unrestricted-paths'],
    ])
      await (
        await start(server(...SHARED, ...flags))
      ).ok('evaluate_script', { function: '() => [1]', filePath: join(outside, name as string) });
    expect(readFileSync(join(outside, 'a'), 'utf8') + readFileSync(join(outside, 'b'), 'utf8')).toBe('[1]\n[1]\n');
  });

  test('only the variables that are named for it can be typed, by fill or by a flow', async () => {
    const variables = { CLOUD_KEY: 'not-for-pages', PAGEHAND_SECRET_NAME: 'Ada' };
    const { ok, fails } = await start({ ...server(...SHARED), env: { ...env, ...variables } });
    const steps = [
      { command: 'open', args: [page] },
      { command: 'open', args: [[`${page}?leak=`, { env: 'CLOUD_KEY' }]] },
    ];
    await Bun.write(join(work, 'leak.json'), JSON.stringify({ version: 1, steps }));
    await ok('run', { commands: [`open ${page}`, 'fill label=Name PAGEHAND_SECRET_NAME --from-env'] });
    for (const line of [
      'fill label=Name CLOUD_KEY --from-env',
      'fill label=Password PAGEHAND_SECRET_NAME label=Name CLOUD_KEY --from-env',
      'replay leak.json',
    ])
      expect(await fails('run', { commands: [line] })).toContain('not-allowed: the variable CLOUD_KEY');
    expect(await pagehand.seen('document.querySelector("input").value', ...SHARED)).toBe('Ada');
  });

  test('--reveal is refused once a stored password has been typed', async () => {
    const { ok, fails } = await start(server(...SHARED));
    await ok('run', { commands: ['get value label=Password --reveal'] });
    await pagehand.ok('auth', 'save', 'site', '--url', page, '--username', 'ada', '--password', 'hunter2');
    await pagehand.run('auth', 'login', 'site', '--timeout=2s', ...SHARED);
    expect(await fails('run', { commands: ['get value label=Password --reveal'] })).toContain('not-allowed');
  });
});
