/** One session is the agent's, and a second one is the person, who sees only the view. */
import { afterAll, beforeAll, expect, test } from 'bun:test';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { join } from 'node:path';
import { BIN, cli, ROOT } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { mcpServers } from '../support/mcp.ts';
import { html, serve } from '../support/site.ts';

const PASSWORD = 'k9!z';
const MARKUP = '<img src=x onerror=alert(1)>';

const site = serve();
const { ok, run, runWith, fails, json, seen, spawn, cwd, home, env } = cli();
const startMcp = mcpServers();
const person = (...argv: string[]) => ok('--session', 'person', ...argv);
const personSees = (js: string) => seen(js, '--session', 'person');

const AT = {
  name: 20,
  password: 60,
  size: 100,
  agree: 140,
  file: 180,
  ask: 220,
  popup: 260,
  send: 300,
  key: 340,
  frame: 400,
};
const STYLE = `<style>body > * { position: absolute; left: 0; width: 200px; height: 30px; margin: 0; border: 0 }
  ${Object.entries(AT)
    .map(([id, y]) => `#${id} { top: ${y - 15}px }`)
    .join('')}</style>`;
const popup = site.page(`${STYLE}<button id=name onclick="opener.allowed = true; close()">Allow</button>`);
const frame = site.other(
  site.page(
    `<body style="margin: 0"><button style="width: 200px; height: 30px" onclick="fetch('/framed')">Inner</button>`,
  ),
);
site.route('/send', () => new Response('ok'));
site.route('/broken', () => new Response('no', { status: 500 }));
const form = site.route('/form', () =>
  html(`<title>${MARKUP}</title>${STYLE}
  <input id=name aria-label=Name><input id=password type=password aria-label=Password>
  <select id=size aria-label=Size><option>Small<option>Large</select><input id=agree type=checkbox aria-label=Agree>
  <input id=file type=file aria-label=Photo><button id=ask onclick="window.said = prompt('Town?')">Ask</button>
  <button id=popup onclick="window.open('${popup}', '', 'width=400,height=300')">Connect</button>
  <button id=key onclick="navigator.credentials.get({ publicKey: { challenge: new Uint8Array(8) } }).catch(() => {})">Passkey</button>
  <button id=send onclick="submit()">Send</button><iframe id=frame src="${frame}"></iframe>
  <button id=paint style="left: 300px" onclick="document.body.style.background = 'red'; fetch('/broken'); throw new Error('${MARKUP}')">Paint</button>
  <p id=out style="left: 600px"></p>
  <script>async function submit() {
    const [who, x, size, agree] = ['name', 'password', 'size', 'agree'].map((id) => document.getElementById(id));
    const body = JSON.stringify({ who: who.value, x: x.value, size: size.value, agree: agree.checked });
    await fetch('/send', { method: 'POST', body });
    out.textContent = 'Welcome back';
  }</script>`),
);

/** Stands for a forwarded port, whose connections can be cut. */
const sockets = new Set<Socket>();
let link = '';
let isCut = false;
const tunnel = createServer((near) => {
  if (isCut) return void near.destroy();
  const far = connect(Number(new URL(link).port), '127.0.0.1');
  for (const each of [near, far]) sockets.add(each.on('error', () => [near, far].forEach((end) => end.destroy())));
  near.pipe(far).pipe(near);
}).listen(0, '127.0.0.1');
afterAll(() => void tunnel.close());

/** Where a point of the driven page is in the person's window. */
async function inView(y: number, pageWidth = 1280): Promise<string> {
  const box = await personSees('picture.getBoundingClientRect().toJSON()');
  return [box.x + (100 * box.width) / pageWidth, box.y + (y * box.width) / pageWidth].join();
}
const personClicks = async (y: number, pageWidth?: number) => person('click', await inView(y, pageWidth));
const viewShows = (text: string) => person('wait', 'text', text);

/** Resolves once the person has the question. */
async function ask(message: string, ...flags: string[]) {
  const reply = run('ask', message, ...flags);
  await person('wait', 'element', `#question:has-text("${message}")`);
  return { reply };
}

beforeAll(() => Promise.all([ok('open', form), person('open', 'about:blank')]), 60_000);

test('ask prints its link at once, and the port answers only its own page', async () => {
  const asking = spawn(['ask', 'Anyone?', '--timeout', '60s']);
  const { value } = await asking.stderr.getReader().read();
  link = /http:\S+/.exec(new TextDecoder().decode(value))?.[0] as string;
  expect(link).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\da-f]{32}\/$/);
  expect(await ok('watch')).toBe(link);

  const { origin } = new URL(link);
  const body = JSON.stringify({ ask: 1, tab: 't1', inputs: [{ type: 'done', comment: '' }] });
  const statusOf = async (url: string, init?: RequestInit) => (await fetch(url, init)).status;
  expect(await statusOf(`${origin}/`)).toBe(404);
  expect(await statusOf(`${origin}/${'0'.repeat(32)}/`)).toBe(404);
  expect(await statusOf(link, { headers: { host: 'shop.example' } })).toBe(403);
  expect(await statusOf(`${link}socket`, { headers: { origin: site.origin } })).toBe(403);
  expect(await statusOf(`${link}input`, { method: 'POST', body })).toBe(403);
  expect(await statusOf(`${link}input`, { method: 'POST', body, headers: { origin: site.origin } })).toBe(403);
  expect(await statusOf(`${link}input`, { method: 'POST', body: '{}', headers: { origin } })).toBe(400);

  // Nor can the driven browser, in a tab that the agent still has.
  const forwarded = link.replace(origin, `http://localhost:${(tunnel.address() as AddressInfo).port}`);
  await ok('tab', 'new', site.page('<p>Other'));
  const tried = `fetch('${link}input', { method: 'POST', mode: 'no-cors', body: '${body}' }).then(() => 'sent', () => 'refused')`;
  expect(await seen(tried)).toBe('refused');
  expect(await fails('navigation-failed', 'open', forwarded)).toContain('the live view is for a person');
  await ok('tab', 'close');
  await ok('tab', 'switch', 't1');
  expect(asking.exitCode).toBeNull();

  await person('open', forwarded);
  await person('fill', '#comment', 'no phone here');
  await person('click', '#decline');
  expect(await asking.exited).toBe(1);
  await viewShows('Could not do it');
});

test('the view shows the picture, the commands and their targets as text, and takes no input', async () => {
  await ok('video', 'start', 'both.webm');
  await ok('click', 'Paint');
  const pixel = `[...picture.getContext('2d').getImageData(900, 600, 1, 1).data].map((part) => Math.round(part / 255)).join()`;
  await eventually(async () => (await personSees(pixel)) === '1,0,0,1');
  await ok('video', 'stop');
  await ok('eval', `document.body.style.background = 'blue'`);
  await eventually(async () => (await personSees(pixel)) === '0,0,1,1');

  const shown = await personSees('document.body.innerText');
  for (const text of [form, 'clicked button "Paint"', 'GET /broken 500', `Error: ${MARKUP}`, `t1 ${MARKUP}`])
    expect(shown).toContain(text);
  expect(await personSees('document.images.length')).toBe(1);
  await person('click', 'Show the target of click Paint');
  await eventually(async () => Math.round(await personSees('parseFloat(marked.style.left) * 12.8')) === 300);

  await personClicks(AT.agree);
  expect(await seen('agree.checked')).toBe(false);
});

test('a viewer that takes nothing in is sent one frame, and then the latest', async () => {
  const frames: Buffer[] = [];
  const socket = new WebSocket(`${link}socket`, { headers: { origin: new URL(link).origin } });
  socket.onmessage = ({ data }) => typeof data === 'string' || frames.push(data);
  await eventually(() => frames.length > 0);
  await ok(
    'eval',
    `for (const colour of ['green', 'black', 'white']) { document.body.style.background = colour; await new Promise(requestAnimationFrame) }`,
  );
  await eventually(
    async () => (await personSees(`picture.getContext('2d').getImageData(900, 600, 1, 1).data[0]`)) > 250,
  );
  expect(frames).toHaveLength(1);
  socket.send('frame');
  await eventually(() => frames.length === 2);
  socket.close();
});

test('a person signs in through a timeout, while actions wait; the flow replays and the password stays theirs', async () => {
  await ok('open', form);
  const from = (await json('journal')).data.length;
  expect(await fails('timeout', 'ask', 'Sign in', '--until', 'Welcome back', '--timeout', '300ms')).toContain(link);
  expect(await fails('timeout', 'click', 'Send', '--timeout', '300ms')).toContain('the person who has t1');
  expect(await ok('get', 'value', '#name')).toBe('');

  await personClicks(AT.name);
  expect(await person('a11y')).toContain('no findings');
  await person('press', 'Enter', 'A', 'x', 'Backspace', 'd', 'a', 'Tab', ...PASSWORD, 'Tab', 'Space');
  await person('click', 'role=option:Large');
  await personClicks(AT.agree);
  const queued = run('fill', '#name', 'Agent');
  const { reply } = await ask('Sign in, please', '--until', 'Welcome back');
  await personClicks(AT.send);
  const { stdout, exitCode } = await reply;
  expect(exitCode).toBe(0);
  expect(stdout).toContain(`"Welcome back" is in the page
the person took 5 steps:
  filled textbox "Name" with [hidden]
  filled textbox "Password" with [hidden]
  selected "Large" in combobox "Size"
  checked checkbox "Agree"
  clicked button "Send"`);
  expect(stdout).toMatch(/POST \/send 200.*button "Send" \[.*ref=/s);
  const sent = JSON.stringify({ who: 'Ada', x: PASSWORD, size: 'Large', agree: true });
  expect(site.hitsOn('/send').map(({ body }) => body)).toEqual([sent]);
  expect((await queued).stdout.trim()).toBe('filled textbox "Name"');

  const request = /r\d+(?= POST \/send)/.exec(stdout)?.[0] as string;
  const journal = await ok('journal', '--last', '2');
  await ok('record', 'person.json', '--from', `${from}`);
  const told = await Promise.all([
    ok('eval', 'password.value'),
    ok('snapshot', '--reveal'),
    ok('network', 'get', request),
    ok('har', 'all.har', '--reveal'),
    personSees('document.body.innerText'),
  ]);
  expect(journal).toMatch(/click button "Send" \(by the person\)\n\d+\. fill textbox "Name" Agent$/);
  expect(told[2]).toContain('Large');
  const files = [cwd, join(home, 'traces')].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).flatMap((name) =>
      /^[^.].*\.(json|har)$/.test(name) ? readFileSync(join(folder, name), 'utf8') : [],
    ),
  );
  expect([stdout, journal, ...told, ...files].filter((text) => text.includes(PASSWORD))).toEqual([]);

  await ok('eval', `password.type = 'text'`);
  expect(await fails('not-allowed', 'screenshot')).toContain('a password that a person typed');
  await fails('not-allowed', 'pdf', 'shown.pdf');
  await fails('not-allowed', 'cdp', 'Page.captureScreenshot');
  await ok('eval', 'void setTimeout(() => { for (const end = Date.now() + 2000; Date.now() < end; ); }, 20)');
  await fails('not-allowed', 'pdf', 'busy.pdf');
  await ok('trace', 'start');
  await fails('already-recording', 'ask', 'Once more, please');
  await ok('eval', `document.body.style.background = 'ivory'; await new Promise(requestAnimationFrame)`);
  await ok('trace', 'stop', 'shown.json');
  expect(readFileSync(join(cwd, 'shown.json'), 'utf8')).not.toContain('"name":"Screenshot"');
  await ok('eval', `password.type = 'password'`);

  const replay = await runWith({ env: { FLOW_PASSWORD: PASSWORD } }, 'replay', 'person.json');
  expect(replay.exitCode, replay.stdout + replay.stderr).toBe(0);
  expect(site.hitsOn('/send').map(({ body }) => body)).toEqual([sent, sent]);
});

test('dialogs, file choosers and popups are offered, and a Done between calls is told as the person’s', async () => {
  writeFileSync(join(cwd, 'photo.txt'), 'smile');
  await fails('timeout', 'ask', 'Finish it', '--timeout', '300ms');
  await viewShows('Finish it');
  await personClicks(AT.ask);
  await viewShows('Town?');
  expect(await person('a11y')).toContain('no findings');
  await person('fill', 'Your answer', 'Leeds', '--submit');
  // Until it is declined, Chrome would drop the next click.
  await personClicks(AT.key);
  await viewShows('asks for a passkey');
  await person('click', 'OK');
  await personClicks(AT.file);
  await person('upload', '#offer input', 'photo.txt');
  await person('click', 'Upload');
  await personClicks(AT.popup);
  await viewShows(popup);
  const width = await eventually(async () => {
    const drawn = await personSees('picture.width');
    return drawn !== 1280 && drawn;
  });
  await personClicks(AT.name, width);
  await viewShows(form);
  await person('click', '#done');

  await viewShows('Live');
  expect((await run('get', 'title')).stderr).toContain('earlier: the person pressed Done');
  expect((await run('ask', 'Finish it')).stdout).toMatch(
    /pressed Done.*accepted prompt "Town\?" with \[hidden\].*uploaded "photo.txt" to \w+ "Photo".*clicked button "Allow" \(in t\d+\)/s,
  );

  expect(await seen('[said, await file.files[0].text(), allowed]')).toEqual(['Leeds', 'smile', true]);
});

test('over MCP, a person picks an element in a frame from a phone, without working it', async () => {
  const mcp = await startMcp({ command: BIN, args: ['mcp', '--slim', '--session', 'default'], cwd, env });
  await person('set', 'device', 'iPhone 15');
  await person('set', 'media', 'dark');
  const reply = mcp.call('run', { commands: ['ask --pick "Which one?"'] });
  await viewShows('Click it in the page');
  expect(await personSees('document.documentElement.scrollWidth <= innerWidth')).toBe(true);
  await person('tap', await inView(AT.frame));
  await viewShows('You picked button "Inner"');
  expect(await person('a11y')).toContain('no findings');
  await person('fill', '#comment', 'too wide', '--submit');
  const { content } = await reply;
  const text = content.map((part) => part.text).join('');
  expect(text).toMatch(/picked button "Inner" \[ref=e\d+\]\nlocator: .*\nclick .*their comment: "too wide"/s);
  expect(await ok('get', 'text', /e\d+(?=\])/.exec(text)?.[0] as string)).toBe('Inner');
  const picture = Buffer.from(content.find(({ type }) => type === 'image')?.data ?? '', 'base64');
  expect(await new Bun.Image(picture).metadata()).toMatchObject({ width: 200, height: 30 });
  expect(site.hitsOn('/framed')).toEqual([]);
  await person('set', 'reset');
});

test('the view passes a11y, reconnects, and says when it has ended', async () => {
  expect(await person('a11y')).toContain('no findings');
  isCut = true;
  for (const socket of sockets) socket.destroy();
  await viewShows('Reconnecting');
  isCut = false;
  const { reply } = await ask('Still there?');
  await ok('watch', 'stop');
  expect((await reply).stderr).toContain('error cancelled: the live view was ended');
  await viewShows('The agent has ended this live view');
  await expect(fetch(link)).rejects.toThrow();

  const script = `const { connect } = await import('${ROOT}/library/index.js'); const page = await connect();
    console.log((await page.watch()).data.url, (await page.ask('Ready?', { until: 'Paint' })).data.endedBy); await page.disconnect()`;
  const { stdout } = await runWith({ bin: 'node' }, '--input-type=module', '-e', script);
  const [second = '', endedBy] = stdout.trim().split(' ');
  expect(endedBy).toBe('until');
  await person('open', second);
  await ok('close');
  await viewShows('The session has ended');
  await expect(fetch(second)).rejects.toThrow();
});
