import { describe, expect, test } from 'bun:test';
import { encode } from 'gpt-tokenizer';
import { cli, refOf } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const { ok, run, fails, json, seen } = cli();
const open = (body) => ok('open', site.page(body));
const button = (script) => `<button id=go onclick="${script}">Go</button><div id=out></div>`;
const slow = (path, ms, text) => site.route(path, () => Bun.sleep(ms).then(() => new Response(text)));

/** A route that answers only when the test says so. */
function held(path) {
  const { promise, resolve } = Promise.withResolvers<void>();
  site.route(path, () => promise.then(() => new Response('Late answer')));
  return resolve;
}

describe('an action waits for what it started, and tells of', () => {
  slow('/slow', 700, 'Result');
  site.route('/ws', (request, _hit, server) => void server.upgrade(request));
  site.route(
    '/echo.js',
    () => new Response('onmessage = () => postMessage(1)', { headers: { 'content-type': 'text/javascript' } }),
  );
  const show = `out.textContent = 'Result'`;
  const load = `fetch('/slow').then((r) => r.text()).then((t) => (out.textContent = t))`;

  test.each([
    ['a slow fetch', load],
    ['a debounce', `setTimeout(() => ${show}, 400)`],
    ['a fetch after a debounce', `setTimeout(() => ${load}, 300)`],
    ['a long timer behind a spinner', `out.textContent = 'Loading…'; setTimeout(() => ${show}, 1200)`],
    ['animation frames', `requestAnimationFrame(() => requestAnimationFrame(() => ${show}))`],
    ['a transition', `document.startViewTransition(() => ${show})`],
    ['an interval that ends', `let n = 0, id = setInterval(() => ++n > 2 && (clearInterval(id), ${show}), 50)`],
    ['a worker', `worker.onmessage = () => ${show}; worker.postMessage(1)`],
    ['a database', `indexedDB.open('db' + Math.random()).onsuccess = () => ${show}`],
    ['a socket', `socket.onmessage = () => ${show}; socket.send(1)`],
  ])('%s', async (_, script) => {
    await open(`${button(script)}<script>worker = new Worker('/echo.js'); socket = new WebSocket('/ws')</script>`);
    await ok('wait', 'js', 'socket.readyState');
    expect(await ok('click', '#go')).toContain('+ Result');
  });

  test('a toast that has gone again', async () => {
    await open(button(`out.innerHTML = '<p role=status>Saved</p>'; setTimeout(() => (out.innerHTML = ''), 150)`));
    expect(await ok('click', '#go')).toContain('+ status "Saved"');
  });

  test('a menu that CSS alone shows', async () => {
    await open(
      '<style>nav a{display:none} nav:hover a{display:block}</style><nav id=menu>Menu <a href=/x>Settings</a></nav>',
    );
    expect(await ok('hover', '#menu')).toMatch(/Settings.*e\d+/);
  });

  test('added, removed and changed lines, with refs that work', async () => {
    await open(
      `<p id=old>Draft</p>${button(`old.remove(); this.disabled = true; out.innerHTML = '<button onclick=&quot;window.undone = 1&quot;>Undo</button>'`)}`,
    );
    const reply = await ok('click', '#go');
    expect(reply).toMatch(/^- Draft$/m);
    expect(reply).toMatch(/^~ button "Go" \[disabled, ref=e\d+\]$/m);
    await ok('click', refOf(reply, '+ button "Undo"'));
    expect(await seen('undone')).toBe(1);
  });

  test('a navigation, with its redirect and status', async () => {
    site.route('/gone', () => html('<title>Too many</title>', { status: 429 }));
    site.route('/hop', () => Response.redirect('/gone', 302));
    await open('<a href=/hop>Go</a>');
    const { effects } = await json('click', 'a');
    expect(effects[0]).toMatchObject({
      kind: 'navigation',
      url: `${site.origin}/gone`,
      status: 429,
      redirects: [302],
      title: 'Too many',
    });
  });

  test('nothing, when there was nothing', async () => {
    await open(`${button('')}<script>setInterval(() => fetch('/poll'), 100000)</script>`);
    expect(await ok('click', '#go')).toContain('no effect seen');
    expect(await ok('click', '#go', '-q')).toBe('');
  });
});

test('work that outlasts the action is named, and its result heads the next reply, once', async () => {
  const answer = held('/held');
  await open(button(`fetch('/held').then((r) => r.text()).then((t) => (out.textContent = t))`));
  expect(await ok('click', '#go')).toMatch(/still pending.*\/held/);
  answer();
  const { stdout, stderr } = await run(
    'eval',
    'new Promise((done) => setInterval(() => out.textContent && done(7), 10))',
  );
  expect(stdout).toBe('7\n');
  expect(stderr).toContain('+ Late answer');
  expect(await ok('hover', '#go')).not.toContain('Late answer');
});

test('--until waits for a result, and fails without one', async () => {
  await open(button(`setTimeout(() => (out.innerHTML = '<b id=done>Shipped</b>'), 2300)`));
  expect(await ok('click', '#go', '--until', 'Shipped')).toContain('+ Shipped');
  await ok('hover', '#go', '--until', '#done');
  expect(await fails('timeout', 'hover', '#go', '--until', 'Never', '--timeout', '1500')).toContain(
    'the action was done',
  );
});

test('--until is not met by a result that an earlier action left, and this one takes away', async () => {
  await open(`${button(`setTimeout(() => old.remove(), 100)`)}<p id=old>Saved</p>`);
  await fails('timeout', 'click', '#go', '--until', 'Saved', '--timeout', '1500');
});

test('a huge change is cut to about 1,500 tokens, and a huge snapshot to pages', async () => {
  await open(
    button(
      `out.innerHTML = '<table>' + Array.from({ length: 5000 }, (_, i) => '<tr><td>Row ' + i + '<td>value').join('')`,
    ),
  );
  const reply = await ok('click', '#go');
  expect(encode(reply).length).toBeLessThan(1650);
  expect(reply).toMatch(/4\d{3} more/);
  const first = await run('snapshot');
  expect(first.stdout.length).toBeLessThanOrEqual(20_001);
  expect(first.stderr).toContain('--page 2');
  expect(await ok('snapshot', '--all')).toContain('Row 4999');
});

describe('waits', () => {
  const LATER = `<p id=spin>Wait</p><p id=late hidden>All done</p><script>setTimeout(() => { spin.remove(); late.hidden = false; history.pushState(0, '', '/orders/7'); window.app = { ready: true } }, 700)</script>`;

  test.each([
    [['text', 'All done']],
    [['text', 'Never', '--or', 'All done']],
    [['element', '#late', '--visible']],
    [['element', '#spin', '--gone']],
    [['url', '/orders/*']],
    [['js', 'app.ready']],
    [['js', '() => window.app']],
  ])('wait %j returns once it holds', async (argv) => {
    await open(LATER);
    await ok('wait', ...argv);
    expect(await seen('late.hidden')).toBe(false);
  });

  test('say what they were waiting for', async () => {
    await open('<p hidden id=never>Never</p>');
    expect(await fails('timeout', 'wait-element', '#never', '0.3', '--visible')).toContain('#never to be visible');
    expect(await fails('timeout', 'wait', 'text', 'Never', '--timeout', '500')).toContain('"Never"');
    expect(await fails('timeout', 'wait', 'js', 'nope.x', '--timeout', '900')).toContain('ReferenceError');
    expect(await fails('timeout', 'waitfor', 'dialog', '200')).toContain('a dialog');
    await fails('script-error', 'wait', 'js', 'a b');
  });

  test('a page with a stalled image is usable, and wait load waits for the image', async () => {
    const answer = held('/image');
    expect(await open('<img src=/image><button>Go</button>')).toContain('still loading');
    await fails('timeout', 'waitforloadstate', '200');
    answer();
    await ok('wait', 'load');
    expect(await seen('document.readyState')).toBe('complete');
  });
});
