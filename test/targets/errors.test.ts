import { expect, test } from 'bun:test';
import { cli, refOf } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve({
  message(socket, data) {
    if (data === 'draw') socket.send('begun');
    setTimeout(() => socket.send(data), data === 'draw' ? 900 : 1200);
  },
});
const { ok, fails, seen } = cli();

test('ambiguous and a bad --nth list the matches with what tells their records apart', async () => {
  const rows = ['Ada', 'Alan', 'Grace'].map(
    (
      name,
      at,
    ) => `<tr><td><a href="#e">Edit</a><td><a href="#c">Copy</a><td><a href="#d" onclick="hit='${name}'">Delete</a>
      <div style="display:none">This record is locked by another user, id ${at}</div><td>${name}<td>${at * 10}`,
  );
  await ok('open', site.page(`<table>${rows.join('')}</table>`));
  for (const error of [
    await fails('ambiguous', 'click', 'role=link:Delete'),
    await fails('no-such-match', 'click', 'Delete', '--nth', '3'),
  ]) {
    expect(error).toMatch(/0: .*ref=e.*Ada.*0.*\n.*1: .*ref=e.*Alan.*10.*\n.*2: .*ref=e.*Grace.*20/);
    expect(error).not.toContain('locked');
    await ok('click', refOf(error, '1: link'));
    expect(await seen('hit')).toBe('Alan');
  }
});

test('find and an error give the whole record, whose other controls can be used', async () => {
  const rows = ['Ada', 'Alan'].map(
    (name) =>
      `<tr><td>${name}<td>${name}@example.com<td><button onclick="hit='${name}'">Edit</button><td><button>Delete</button>`,
  );
  await ok('open', site.page(`<table>${rows.join('')}</table>`));
  const found = await ok('find', 'text', 'Alan@');
  await ok('click', refOf(found, 'button "Edit"'));
  expect(await seen('hit')).toBe('Alan');
  await ok('click', refOf(await fails('ambiguous', 'click', 'Delete'), 'button "Edit"'));
  expect(await seen('hit')).toBe('Ada');
});

test("not-found lists the nearest names and an open list's options", async () => {
  await ok(
    'open',
    site.page(`<button onclick="hit=1">Submit order</button><button>Cancel</button><label>Email <input></label>
      <ul role=listbox aria-label=City><li role=option>Oslo<li role=option>Bergen</ul>`),
  );
  const error = await fails('not-found', 'click', 'Sumbit order');
  expect(error).toMatch(/nearest:\n.*"Submit order"/);
  expect(error).toMatch(/option "Oslo" \[ref=e\d+\].*\n.*option "Bergen"/);
  expect(error).not.toContain('Cancel');
  await ok('click', refOf(error, 'button "Submit order"'));
  expect(await seen('hit')).toBe(1);
  expect(await fails('not-found', 'fill', 'Phone', '1')).toContain('textbox "Email" [ref=');
});

test('a miss on an idle page is final, unless a wait is asked for', async () => {
  await ok(
    'open',
    site.page('<p>Still<script>setTimeout(() => {}, 60000); clearInterval(setInterval(() => {}, 500))</script>'),
  );
  expect(await fails('not-found', 'click', 'Late')).toContain('the page is idle');
  expect(await fails('not-found', 'click', 'Late', '--wait', '1')).toContain('waited 1 s');
  expect(await fails('not-found', 'click', 'Late', '--timeout', '1s')).toContain('waited');
});

const slow = site.route('/slow', () => Bun.sleep(1200).then(() => new Response('ok')));
test.each([
  ['a timer', 'setTimeout(show, 1200)'],
  ['an interval', 'setInterval(show, 1200)'],
  ['a request', `fetch('${slow}').then(show)`],
  ['a socket message', 'socket.onmessage = show; socket.send("?")'],
  ['an answer in parts', 'socket.onmessage = ({ data }) => data === "draw" && show(); socket.send("draw")'],
])('%s keeps a command waiting for its target', async (_, start) => {
  site.route('/socket', (request, _hit, server) => void server.upgrade(request, { data: undefined }));
  await ok(
    'open',
    site.page(`<body><script>const socket = new WebSocket('ws://' + location.host + '/socket');
      const show = () => document.querySelector('button') ?? document.body.insertAdjacentHTML('beforeend', '<button onclick="hit=1">Late</button>')</script>`),
  );
  await ok('wait', 'js', 'socket.readyState === 1');
  await ok('eval', `${start}; 0`);
  await ok('click', 'Late');
  expect(await seen('hit')).toBe(1);
});

test('the wait for a target goes on while a starting page makes headway', async () => {
  const part = () => Bun.sleep(1200).then(() => new Response('', { headers: { 'content-type': 'text/javascript' } }));
  const start = `${[...'abcdefg'].map((name) => `await import('${site.route(`/${name}.js`, part)}')`).join(';')};
    document.body.innerHTML = '<button onclick="hit=1">Late</button>'`;
  await ok('open', site.page(`<body><script type=module>${start}</script>`));
  await ok('click', 'Late');
  expect(await seen('hit')).toBe(1);
});

test('a page that renders in slices is not idle, so its target is waited for', async () => {
  await ok(
    'open',
    site.page(`<script>render = () => {
      const { port1, port2 } = new MessageChannel();
      const end = Date.now() + 1500;
      port1.onmessage = () => {
        for (const stop = Date.now() + 5; Date.now() < stop; );
        if (Date.now() < end) port2.postMessage(0);
        else document.body.innerHTML = '<button onclick="document.title = 1">Late</button>';
      };
      port2.postMessage(0);
    }</script><p>Starting</p>`),
  );
  await ok('batch', `cdp Runtime.evaluate '{"expression":"render()"}'`, 'click Late');
  expect(await ok('get', 'title')).toBe('1');
});
