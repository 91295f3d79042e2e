import { expect, test } from 'bun:test';
import { cli } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const site = serve({
  message: (socket, data) => void (data === 'save' && setTimeout(() => socket.send('stored'), 900)),
});
const { ok, run, fails } = cli();
site.route('/ws', (request, _, server) => void server.upgrade(request, { data: undefined }));

const SCHEDULERS = `<p id=out>idle</p><script>
  const slice = () => { const t = performance.now(); while (performance.now() - t < 5); };
  const posts = {
    channel(f) { const c = new MessageChannel(); c.port1.onmessage = f; c.port2.postMessage(0); },
    timeout: (f) => setTimeout(f),
    task: (f) => scheduler.postTask(f),
    background: (f) => scheduler.postTask(f, { priority: 'background' }),
  };
  function work(name, slices) {
    const step = () => { slice(); if (--slices > 0) posts[name](step); else out.textContent = 'done by ' + name; };
    posts[name](step);
  }</script>`;

test('an action waits for a job that is cut into tasks, and once only for an endless one', async () => {
  const names = ['channel', 'timeout', 'task', 'background'];
  const buttons = names.map((name) => `<button id=${name} onclick="work(id, 20)">${name}</button>`).join('');
  const more = `<button onclick="work('channel', Infinity)">Spin</button><button onclick="out.textContent = 'plain'">Plain</button>`;
  await ok('open', site.page(buttons + more + SCHEDULERS));
  for (const name of names) expect(await ok('click', `#${name}`)).toContain(`done by ${name}`);
  expect(await ok('click', 'Spin')).toContain('still pending: scheduled tasks');
  expect(await ok('click', 'Plain')).toBe('clicked button "Plain"\n~ plain');
  await ok('open', 'about:blank');
});

test('an action waits for a file that is being read', async () => {
  await ok(
    'open',
    site.page(`<button id=reader>Reader</button><button id=promise>Promise</button><p id=out>idle</p><script>
      const file = new File([new Uint8Array(2e7)], 'large.bin');
      reader.onclick = () => Object.assign(new FileReader(), { onload: () => (out.textContent = 'by reader') }).readAsArrayBuffer(file);
      promise.onclick = async () => (out.textContent = (await file.arrayBuffer()).byteLength + ' bytes');</script>`),
  );
  expect(await ok('click', '#reader')).toContain('by reader');
  expect(await ok('click', '#promise')).toContain('20000000 bytes');
});

test("an action waits for a file's stream, and for a service worker that it registers", async () => {
  const headers = { 'content-type': 'text/javascript' };
  site.route('/worker.js', () => Bun.sleep(300).then(() => new Response('', { headers })));
  const jobs = {
    reader: `for (const reader = file.stream().getReader(); !(await reader.read()).done; );`,
    loop: `for await (const _ of file.stream());`,
    pipe: `await file.stream().pipeTo(new WritableStream())`,
    response: `await new Response(file.stream().pipeThrough(new TransformStream())).blob()`,
    worker: `await navigator.serviceWorker.register('/worker.js'); await navigator.serviceWorker.ready`,
  };
  const buttons = Object.entries(jobs).map(
    ([name, job]) =>
      `<button onclick="(async () => { ${job}; out.textContent = 'done by ${name}' })()">${name}</button>`,
  );
  const script = `<script>const file = new File([new Uint8Array(2e7)], 'large.bin')</script>`;
  await ok('open', site.page(`${buttons.join('')}<p id=out>idle</p>${script}`));
  for (const name of Object.keys(jobs)) expect(await ok('click', name)).toEndWith(`done by ${name}`);
  await ok('eval', 'navigator.serviceWorker.ready.then((registration) => registration.unregister())');
});

test("an action waits for a socket's answer, and once only on a socket that gives none", async () => {
  await ok(
    'open',
    site.page(`<button onclick="ws.send('save')">Save</button><button onclick="ws.send('log')">Log</button><p id=out></p>
      <script>const ws = new WebSocket('ws://' + location.host + '/ws'); ws.onmessage = () => (out.textContent = 'Stored')</script>`),
  );
  const saved = await ok('click', 'Save');
  expect(saved).toMatch(/sent a message on r\d+\n.*Stored/);
  expect(saved).not.toContain('pending');
  expect(await ok('click', 'Log')).toMatch(/still pending: an answer on r\d+/);
  expect(await ok('click', 'Log')).not.toContain('still pending: ');
});

test('a snapshot says that the page is still loading, or waits for the rest', async () => {
  const script = Promise.withResolvers<Response>();
  site.route('/blocking.js', () => script.promise);
  const next = site.route('/next', () => html('<script src=/blocking.js></script><button>Arrived</button>'));
  await ok('open', site.page(`<a href="${next}">Next</a>`));
  await ok('click', 'Next');
  const early = await run('snapshot', '-i');
  expect(early.stdout + early.stderr).toContain('the page is still loading');
  const later = run('snapshot', '-i');
  setTimeout(() => script.resolve(new Response('')), 300);
  const { stdout, stderr } = await later;
  expect(stdout).toContain('button "Arrived"');
  expect(stdout + stderr).not.toContain('still loading');
});

test('a clock does not keep a miss waiting, but a timer that adds controls does', async () => {
  await ok(
    'open',
    site.page(`<p id=a></p><p id=b></p><script>setInterval(() => (a.innerHTML = '<b>' + Date.now() + '</b>'), 500);
      (function tick() { b.textContent = Date.now(); setTimeout(tick, 300); })()</script>`),
  );
  expect(await fails('not-found', 'click', 'Absent')).toContain('the page is idle');
  await ok(
    'eval',
    `let n = 0; setInterval(() => document.body.insertAdjacentHTML('beforeend', '<button>Row ' + ++n + '</button>'), 400)`,
  );
  expect(await ok('click', 'Row 8')).toContain('clicked button "Row 8"');
});
