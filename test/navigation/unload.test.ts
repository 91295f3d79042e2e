/** The ways in which a page sends its tab, or another, somewhere, and those in which it only seems to. */
import { expect, test } from 'bun:test';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, fails, seen, cwd } = cli({ env: { PAGEHAND_NO_TRACE: '1' } });
const goal = site.page('<title>Goal</title>');
const refreshing = (delay: number) => site.page(`<meta http-equiv=refresh content="${delay};url=${goal}">`);

test('a refresh is followed when it is a redirect, and told of when it comes later', async () => {
  const headers = { refresh: `0;url=${goal}`, 'content-type': 'text/html' };
  const byHeader = site.route('/refresh', () => new Response('Wait', { headers }));
  for (const url of [refreshing(0), byHeader]) expect(await ok('open', url)).toBe(`200 ${goal} "Goal"`);
  expect(await ok('open', refreshing(30))).toContain(`goes on to ${goal} after 30 s`);
});

test('open fails when a script sends the tab on to a page that does not load', async () => {
  const endless = site.route('/endless', () => Response.redirect('/endless'));
  await fails('navigation-failed', 'open', site.page(`<script>location = '${endless}'</script>`));
  await fails('navigation-failed', 'wait', 'load');
});

test('a link that leaves the tab where it is says why', async () => {
  site.route('/empty', () => new Response(null, { status: 204 }));
  await ok('open', site.page('<a href=/empty>Ping</a> <a href="someapp://join">Join</a>'));
  expect(await ok('click', 'text=Ping')).toContain('answered 204');
  expect(await ok('click', 'text=Join')).toContain('someapp://join is for another program, and was not opened');
});

test('a key that Chrome drops behind its prompt for another program is no success', async () => {
  site.route('/join', () => new Response(null, { status: 302, headers: { location: 'someapp://join' } }));
  await ok('tab', 'new', site.page('<a href=/join>Join</a><script>keys = 0; onkeydown = () => keys++</script>'));
  await ok('click', 'text=Join');
  // The prompt takes a moment to come up.
  let pressed = 0;
  await eventually(async () => (await run('press', 'a')).stderr.includes('not-delivered') || void pressed++);
  expect(await seen('keys')).toBe(pressed);
  await ok('tab', 'close');
});

test('back moves a frame, and fails when the page cancels it', async () => {
  const first = site.page('<title>First</title>');
  await ok('open', site.page(`<iframe name=f src="${first}"></iframe><a href="${goal}" target=f>Next</a>`));
  await ok('click', 'text=Next');
  await ok('back');
  expect(await seen('frames[0].document.title')).toBe('First');
  await ok('eval', 'history.pushState(0, "", "#on"); navigation.onnavigate = (event) => event.preventDefault(); 0');
  await ok('click', 'html');
  expect(await fails('navigation-failed', 'back')).toContain('cancelled');
});

test("a popup's later pages and dialogs count for its opener", async () => {
  const asking = site.page('<script>alert("Sure?")</script>');
  const links = [site.page('One'), goal, asking].map((url, index) => `<a id=a${index} href="${url}" target=w>Go</a>`);
  await ok('open', site.page(links.join('')));
  await ok('click', '#a0');
  expect(await ok('click', '#a1')).toContain(`tab t3 navigated 200 ${goal} "Goal"`);
  await ok('click', '#a2');
  expect(await ok('wait', 'dialog')).toContain('Sure?');
  await fails('dialog', 'wait', 'load', '--tab', 't3');
  await ok('tab', 'close', 't3');
});

test.each([
  ['--this-tab', { command: 'set headers', args: ['{"A":"1"}'], flags: { 'this-tab': true } }, { command: 'tab new' }],
  ['a second value', { command: 'set locale', args: ['de'] }, { command: 'set locale', args: ['fr'] }],
])('export refuses %s, which would make a wrong test', async (cause, ...steps) => {
  writeFileSync(join(cwd, 'flow.json'), JSON.stringify({ version: 1, steps }));
  expect(await fails('not-exportable', 'export', 'flow.json')).toContain(cause);
});

test('back returns a page whose image never comes', async () => {
  site.route('/stalled.png', () => new Promise(() => {}));
  expect(await ok('open', site.page('<title>Slow</title><img src=/stalled.png>'))).toContain('(still loading)');
  await ok('open', goal);
  expect(await ok('back', '--timeout', '10s')).toContain('"Slow"');
  expect(await seen('[document.title, document.readyState]')).toEqual(['Slow', 'interactive']);
});

test('a page from the cache is not idle before what it fetches after a moment', async () => {
  site.route('/later', () => Bun.sleep(100).then(() => new Response()));
  const script = `<script>setTimeout(() => fetch('/later').then(() => (window.done = true)), 200)</script>`;
  const cached = site.page(script, { headers: { 'cache-control': 'max-age=999' } });
  await ok('batch', `open ${cached}`, `open ${goal}`, `open ${cached}`, 'wait networkidle');
  expect(await seen('window.done')).toBe(true);
  expect(site.hitsOn(new URL(cached).pathname)).toHaveLength(1);
});
