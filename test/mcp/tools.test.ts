import { beforeAll, describe, expect, test } from 'bun:test';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { ACCOUNT, serveShop } from '../../examples/shop/server.ts';
import { ensureBrowser } from '../../scripts/setup.ts';
import { BIN, cli, LOOPBACK_ONLY, ROOT } from '../support/cli.ts';
import { definitionTokens, mcpServers } from '../support/mcp.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const { cwd, env } = cli();
const start = mcpServers();
type Server = Awaited<ReturnType<typeof start>>;
let ours: Server;
let theirs: Server;

beforeAll(async () => {
  // Both get the same flags.
  const flags = [
    '--headless',
    '--isolated',
    '--executablePath',
    await ensureBrowser(),
    '--no-usage-statistics',
    '--no-performance-crux',
    `--chromeArg=${LOOPBACK_ONLY}`,
    '--chromeArg=--no-sandbox',
  ];
  const place = {
    cwd,
    env: { ...env, HOME: cwd, CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' } as Record<string, string>,
  };
  const peer = join(ROOT, 'node_modules/.bin/chrome-devtools-mcp');
  [ours, theirs] = await Promise.all([
    start({ ...place, command: BIN, args: ['mcp', ...flags] }),
    start({ ...place, command: 'node', args: [peer, ...flags] }),
  ]);
}, 60_000);

const NEED_DEVTOOLS_WINDOW = [
  'open_devtools',
  'reveal_in_devtools',
  'get_devtools_comments',
  'resolve_devtools_comment',
];
/** What it now offers only behind a flag, and our clients may use. */
const KEPT: Record<string, object> = {
  list_console_messages: { serviceWorkerId: ['string', undefined, undefined, undefined] },
};

describe('in place of chrome-devtools-mcp', () => {
  test('each of its tools takes the same parameters here, and requires no more', async () => {
    const [own, peer] = await Promise.all([ours, theirs].map(async ({ client }) => (await client.listTools()).tools));
    const types = ({ properties = {} }: any) =>
      Object.fromEntries(
        Object.entries<any>(properties).map(([key, { type, enum: choices, items }]) => [
          key,
          [type.replace('integer', 'number'), choices, items?.type, items?.required],
        ]),
      );
    const shared = peer!.filter(({ name }) => !NEED_DEVTOOLS_WINDOW.includes(name));
    expect(own!.map(({ name }) => name).toSorted()).toEqual(
      [...shared.map(({ name }) => name), 'run', 'script'].toSorted(),
    );
    for (const { name, inputSchema } of shared) {
      const mine = own!.find((tool) => tool.name === name)!.inputSchema;
      expect({ name, ...types(mine) }).toEqual({ name, ...types(inputSchema), ...KEPT[name] });
      expect(inputSchema.required ?? []).toEqual(expect.arrayContaining(mine.required ?? []));
    }
    expect(definitionTokens(own!)).toBeLessThan(definitionTokens(shared) / 2);
  });

  test.each(['chrome-devtools-mcp', 'pagehand'])('one debugging job finds the same fault with %s', async (name) => {
    await using shop = await serveShop();
    const server = name === 'pagehand' ? ours : theirs;
    const ok = (tool: string, input = {}): Promise<string> => server.ok(tool, { pageId: 1, ...input });
    const ids = (text: string, wanted: RegExp, id: RegExp): string[] =>
      text.split('\n').flatMap((line) => (wanted.test(line) ? (id.exec(line)?.[1] ?? []) : []));
    const uids = async (wanted: RegExp): Promise<string[]> =>
      ids(await ok('take_snapshot'), wanted, /(?:uid=|ref=|\(@)(\w+)/);

    await ok('navigate_page', { url: `${shop.origin}/orders` });
    const [email, password, signIn] = await uids(/textbox|button/);
    await ok('fill_form', {
      elements: [
        { uid: email, value: ACCOUNT.email },
        { uid: password, value: ACCOUNT.password },
      ],
    });
    await ok('click', { uid: signIn });
    await ok('wait_for', { text: ['Nobody', 'Edsger'] });
    await ok('click', { uid: (await uids(/Edit/))[1] });
    await ok('fill', { uid: (await uids(/spinbutton/))[0], value: '500' });
    await ok('press_key', { key: 'Enter' });
    await ok('wait_for', { text: ['Could not save'] });

    const [reqid] = ids(
      await ok('list_network_requests', { resourceTypes: ['fetch'] }),
      /PATCH.*422/,
      /(?:reqid=|^r)(\d+)/,
    );
    expect(await ok('get_network_request', { reqid: Number(reqid) })).toMatch(/"qty": ?500.*"validation"/s);
    const [msgid] = ids(await ok('list_console_messages', { types: ['error'] }), /reading 'qty'/, /(?:msgid=|^c)(\d+)/);
    expect(await ok('get_console_message', { msgid: Number(msgid) })).toContain('editor.ts:25');
    expect(
      await ok('evaluate_script', { function: '(el) => el.disabled', args: await uids(/button "Save"/) }),
    ).toContain('true');
    expect(shop.orders[1]?.qty).toBe(4);
    if (server === theirs) await server.client.close();
  });
});

describe('the other tools', () => {
  const seen = async (js: string): Promise<unknown> =>
    JSON.parse(await ours.ok('run', { commands: [`eval '${js}' --json`] })).data;
  const page = site.page(`<title>Tools</title><style>p { color: red } #p { color: blue }</style><p id="p">Text</p>
    <input id="text"><input id="file" type="file"><button id="ask" onclick="log.push(prompt('Name?'))">Ask</button>
    <div id="from" draggable="true" ondblclick="log.push('dblclick')" onmouseenter="log.push('hover')">From</div>
    <div id="to" ondragover="event.preventDefault()" ondrop="log.push('drop')">To</div>
    <div style="height: 5000px"></div><script>var log = [window.early]; for (const n of [1, 2, 3]) console.log('line', n)</script>`);

  test('set_logpoints replaces the logpoints, and replies show their hits', async () => {
    const script =
      '<button onclick="add(2)">Add</button><script>\nfunction add(count) {\n  document.title = count;\n}</script>';
    await ours.ok('navigate_page', { url: site.route('/logged', () => html(script)) });
    await ours.ok('set_logpoints', { logpoints: ['/logged:3 count * 21'] });
    expect(await ours.ok('click', { uid: 'Add' })).toContain('count * 21 = 42');
    await ours.ok('set_logpoints', { logpoints: [] });
    expect(await ours.ok('click', { uid: 'Add' })).not.toContain('42');
  });

  test('navigate_page runs an init script once, and answers beforeunload', async () => {
    await ours.ok('navigate_page', { url: page, initScript: 'window.early = "early"' });
    expect(await seen('log')).toEqual(['early']);
    await ours.ok('evaluate_script', { function: '() => { onbeforeunload = (event) => event.preventDefault() }' });
    await ours.ok('click', { uid: '#p' });
    await ours.fails('navigate_page', { url: site.origin, handleBeforeUnload: 'dismiss' });
    expect(await seen('log')).toEqual(['early']);
    await ours.ok('navigate_page', { type: 'reload', ignoreCache: true });
    expect(await seen('log')).toEqual([null]);
  });

  test('input reaches the page', async () => {
    writeFileSync(join(cwd, 'note.txt'), 'hi');
    await ours.ok('hover', { uid: '#from' });
    expect(await ours.ok('click', { uid: '#from', dblClick: true, includeSnapshot: true })).toContain('button "Ask"');
    await ours.ok('drag', { from_uid: '#from', to_uid: '#to' });
    await ours.ok('upload_file', { uid: '#file', filePaths: ['note.txt'] });
    await ours.ok('click', { uid: '#ask' });
    await ours.ok('handle_dialog', { action: 'accept', promptText: '--json' });
    await ours.ok('click', { uid: '#text' });
    await ours.ok('type_text', { text: '-h', submitKey: 'Tab' });
    expect(await seen('[...log.slice(1), text.value, file.files[0].name, document.activeElement.id]')).toEqual([
      'hover',
      'dblclick',
      'drop',
      '--json',
      '-h',
      'note.txt',
      'file',
    ]);
    expect(await ours.fails('click', { uid: 'e9999' })).toContain('e9999');
  });

  test('evaluate_script answers dialogs and tells its effects', async () => {
    expect(await ours.ok('evaluate_script', { function: '() => prompt("Who?")', dialogAction: 'Ada' })).toStartWith(
      'Ada',
    );
    expect(await ours.ok('evaluate_script', { function: '() => confirm("Sure?")' })).toStartWith('true');
    writeFileSync(join(cwd, 'call.js'), 'void fetch("/called")');
    expect(await ours.ok('evaluate_script', { sourcePath: 'call.js', format: 'script' })).toContain('GET /called 404');
    await ours.fails('evaluate_script');
  });

  test('evaluate_script goes by its format, and wait_for by visible', async () => {
    const source = '// Doubles\n() => (window.called = 21 * 2)';
    await ours.ok('evaluate_script', { function: '() => (window.called = 1)', format: 'script' });
    expect(await ours.ok('evaluate_script', { function: 'window.called ?? "uncalled"' })).toStartWith('uncalled');
    expect(await ours.ok('evaluate_script', { function: source, format: 'function' })).toStartWith('42');
    await ours.ok('evaluate_script', {
      function: 'document.body.insertAdjacentHTML("beforeend", "<p hidden>Under wraps</p>")',
    });
    await ours.fails('wait_for', { text: ['Under wraps'], timeout: 200 });
    expect(await ours.ok('wait_for', { text: ['Nobody', 'wraps'], visible: false })).toContain('"wraps"');
  });

  test('lists come in pages', async () => {
    const messages = await ours.ok('list_console_messages', {
      types: ['log'],
      pageSize: 2,
      pageIdx: 1,
      includeStackTraces: true,
    });
    expect(messages.match(/line \d/g)?.[0]).toBe('line 3');
    expect(
      await ours.ok('list_console_messages', { serviceWorkerId: 'sw-1', includePreservedMessages: true }),
    ).not.toContain('line');
    expect(await ours.ok('list_network_requests', { pageSize: 1, includePreservedRequests: true })).not.toContain(
      '/called',
    );
    await ours.ok('get_network_request', { responseFilePath: 'body.txt' });
    expect(readFileSync(join(cwd, 'body.txt'), 'utf8')).toBe('not found');
    const second = await ours.ok('get_css_styles', { uid: '#p', pageSize: 1, pageIdx: 1 });
    expect([second.includes('red'), second.includes('blue')]).toEqual([true, false]);
    expect(await ours.ok('get_css_styles', { uid: '#p', computedProperties: ['color'] })).toMatch(
      /computed: display: block;.*color: rgb\(0, 0, 255\)/,
    );
  });

  test('a screenshot comes inline and no larger than 2,000 px, or goes to a file', async () => {
    const [, image] = (await ours.call('take_screenshot', { fullPage: true, format: 'jpeg', quality: 50 })).content;
    expect(image).toMatchObject({ type: 'image', mimeType: 'image/jpeg' });
    expect((await new Bun.Image(Buffer.from(image?.data ?? '', 'base64')).metadata()).height).toBeWithin(1000, 2001);
    expect((await ours.call('take_screenshot', { uid: '#p', filePath: 'p.png' })).content).toHaveLength(1);
    expect(statSync(join(cwd, 'p.png')).size).toBeGreaterThan(100);
  });

  test('omitBackground holds for one screenshot', async () => {
    const cornerAlpha = async (omitBackground: boolean) => {
      const [, image] = (await ours.call('take_screenshot', { omitBackground })).content;
      return PNG.sync.read(Buffer.from(image?.data ?? '', 'base64')).data[3];
    };
    expect([await cornerAlpha(true), await cornerAlpha(false)]).toEqual([0, 255]);
  });

  test('emulate replaces all settings but the headers', async () => {
    const echo = site.route('/echo', () => html('<meta name="viewport" content="width=device-width">'));
    const state = '[innerWidth, navigator.userAgent === "Probe", matchMedia("(prefers-contrast: less)").matches]';
    await ours.ok('emulate', {
      viewport: '390x844x3,mobile,touch',
      userAgent: 'Probe',
      prefersContrast: 'less',
      forcedColors: 'none',
      prefersReducedMotion: 'reduce',
      colorScheme: 'auto',
      geolocation: '-33.9, 18.4',
      cpuThrottlingRate: 1,
      networkConditions: 'Fast 4G',
      extraHttpHeaders: '{"x-probe":"1"}',
    });
    for (const bad of [{ viewport: 'wide' }, { geolocation: '95,0' }, { extraHttpHeaders: '{' }])
      await ours.fails('emulate', bad);
    await ours.ok('navigate_page', { url: echo });
    expect(await seen(state)).toEqual([390, true, true]);
    await ours.ok('emulate');
    await ours.ok('resize_page', { width: 700, height: 500 });
    await ours.ok('navigate_page', { type: 'reload' });
    expect(await seen(state)).toEqual([700, false, false]);
    await ours.ok('emulate', { extraHttpHeaders: '' });
    await ours.ok('navigate_page', { type: 'reload' });
    expect(site.hitsOn('/echo').map(({ headers }) => headers.get('x-probe'))).toEqual(['1', '1', null]);
  });

  test('pages open in the background and in contexts, are selected and closed', async () => {
    await ours.ok('new_page', { url: page, background: true, isolatedContext: 'guest' });
    expect(await ours.ok('list_pages')).toMatch(/\* t1.*\n.*t2 .*guest/);
    await ours.ok('select_page', { pageId: 2 });
    await ours.ok('close_page', { pageId: 1 });
    expect(await ours.ok('list_pages')).toMatch(/^\* t2[^\n]*$/);
  });

  test('traces, heap snapshots, video and audits are made', async () => {
    expect(await ours.ok('performance_start_trace', { ignoreCache: true, filePath: 'load.json.gz' })).toContain('LCP');
    expect(
      await ours.ok('performance_analyze_insight', { insightSetId: 'NAVIGATION_0', insightName: 'LCPBreakdown' }),
    ).toContain('ms');
    await ours.ok('performance_start_trace', { reload: false, autoStop: false });
    await seen(
      `[1, 2, 4].map((ms) => performance.measure(ms > 2 ? "paint" : "sort", { start: performance.now() - 5 + ms / 9, duration: ms, detail: { devtools: { track: "Grid", trackGroup: "App" } } })).length`,
    );
    expect(await ours.ok('performance_stop_trace', { filePath: 'idle.json' })).toContain('"Grid" in "App"');
    const track = await ours.ok('performance_analyze_custom_track', { trackName: 'Grid', pageSize: 2, pageIdx: 1 });
    expect(track).toMatch(/3 events.*\n  4 ms in 1 × "paint"\n  3 ms in 2 × "sort"\nat [\d.]+ ms: "paint" for 4 ms$/);
    expect(await ours.ok('performance_analyze_custom_track', { trackName: 'Grid', max: 0 })).toContain('0 events');
    await ours.fails('performance_analyze_custom_track', { trackName: 'Grid', trackGroup: 'Other' });
    await ours.ok('take_heapsnapshot', { filePath: 'a.heapsnapshot' });
    await ours.ok('screencast_start', { filePath: 'a.webm' });
    await ours.ok('fill', { uid: '#text', value: 'on film' });
    await ours.ok('screencast_stop');
    for (const file of ['load.json.gz', 'idle.json', 'a.heapsnapshot', 'a.webm'])
      expect(statSync(join(cwd, file)).size).toBeGreaterThan(500);
    expect(await ours.ok('lighthouse_audit', { mode: 'snapshot', device: 'mobile', outputDirPath: 'audit' })).toMatch(
      /accessibility/i,
    );
  });

  test('run reaches the commands that have no tool', async () => {
    const run = (command: string) => ours.ok('run', { commands: [command] });
    expect(await run('inspect "#ask"')).toContain('Ask');
    expect(await run('a11y --axe-only')).toContain('label');
    expect(await run(`debug "hover '#from'"`)).toMatch(/1 function of the app ran:\n.*:3$/);
    expect(await run(`leak "hover '#to'" --rounds 3`)).toMatch(/round/);
    expect(await run('heap summary a.heapsnapshot')).toContain('Window ×');
    expect(await ours.fails('run', { commands: [`renders "hover '#to'"`] })).toMatch(/React|Vue/);
  });
});
