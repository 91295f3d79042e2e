import { describe, expect, test } from 'bun:test';
import { readdirSync } from 'node:fs';
import { cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, fails, cwd } = cli();
const open = (body) => ok('open', site.page(body));
const FINE = '<title>Fine</title><button onclick="this.append(`!`)">Go</button>';

async function expectUsable() {
  expect(await open(FINE)).toContain('"Fine"');
  expect(await ok('click', 'button')).toContain('Go!');
}

describe('a script that never ends', () => {
  test.each(['while (true) {}', 'new Promise(() => {})', 'await 0; while (true) {}'])('in eval: %s', async (js) => {
    await open(FINE);
    await fails('timeout', 'eval', js, '--timeout', '600');
    expect(await ok('click', 'button')).toContain('Go!');
  });

  test("a promise of the page's own", async () => {
    await open('<button onclick="this.innerText = `Saving…`; saving = new Promise(() => {})">Save</button>');
    expect(await ok('click', 'button')).toContain('Saving…');
    await fails('timeout', 'eval', 'await saving', '--timeout', '600');
    await fails('timeout', 'wait', 'js', 'saving', '--timeout', '600');
    await expectUsable();
  });

  test('in a handler', async () => {
    await open('<button onclick="while (true) {}">Hang</button>');
    expect(await fails('timeout', 'click', 'button', '--timeout', '1500')).toContain('was sent');
    expect(await fails('timeout', 'snapshot', '--timeout', '500')).toMatch(/script may be keeping it busy[^]*reload/);
    await ok('status');
    await ok('tab', 'list');
    await expectUsable();
  });

  test.each([
    ['as the page loads', '<script>while (true) {}</script>'],
    ['again and again', '<script>setInterval(() => { while (true) {} })</script>'],
    ['in microtasks', '<script>setTimeout(function spin() { queueMicrotask(spin) })</script>'],
  ])('%s', async (_, body) => {
    await run('open', site.page(body), '--timeout', '2s');
    await fails('timeout', 'snapshot', '--timeout', '500');
    await expectUsable();
  });

  test('in a frame of another site', async () => {
    await open(
      `${FINE}<iframe src="${site.other(site.page('<script>onload = () => setTimeout(() => { while (true) {} })</script>'))}"></iframe>`,
    );
    expect(await ok('snapshot')).toMatch(/button "Go"[^]*did not answer/);
    expect(await ok('click', 'button')).toContain('Go!');
  });
});

test('a handler that blocks past the deadline runs once', async () => {
  site.route('/order', () => Bun.sleep(2000).then(() => new Response()));
  await open(
    `<button onclick="const x = new XMLHttpRequest(); x.open('POST', '/order', false); x.send(); window.done = true">Buy</button>`,
  );
  await fails('timeout', 'click', 'button', '--timeout', '1s');
  await ok('wait', 'js', 'window.done');
  expect(site.hitsOn('/order')).toHaveLength(1);
});

test.each(['reload', 'open'])('a crashed page says so until %s', async (way) => {
  const url = site.page(FINE);
  await ok('open', url);
  await run('cdp', 'Page.crash', '--timeout', '5s');
  for (const argv of [['snapshot'], ['click', 'button'], ['eval', '1'], ['get', 'title'], ['screenshot']])
    expect(await fails('crashed', ...argv)).toContain('lost');
  expect(await ok('tab', 'list')).toContain('crashed');
  await ok(way, ...(way === 'open' ? [url] : []));
  expect(await ok('click', 'button')).toContain('Go!');
});

test('a full disk fails the write, and nothing else', async () => {
  await open(FINE);
  for (const command of ['screenshot', 'har', 'pdf'])
    expect(await fails('write-failed', command, '/dev/full')).toMatch(/space/i);
  expect(readdirSync(cwd).filter((name) => name.includes('partial'))).toEqual([]);
  expect(await ok('click', 'button')).toContain('Go!');
});

test('content nested past the limit is said to be left out, and the rest is there', async () => {
  await open(`<p>Before</p><div id=top></div><button>After</button><script>let at = document.getElementById('top');
    for (let i = 0; i < 1500; i++) at = at.appendChild(document.createElement('div')); at.append('Deep')</script>`);
  expect(await ok('snapshot')).toMatch(/Before[^]*nested over 600 deep[^]*After/);
  for (const command of ['text', 'read']) expect(await ok(command)).toMatch(/Before\s+Deep\s+After/);
});
