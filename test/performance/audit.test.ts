import { expect, test } from 'bun:test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import lighthouse, { type Result } from 'lighthouse';
import puppeteer from 'puppeteer-core';
import { findBrowser } from '../../src/launch/local/find-browser.ts';
import { cli, LOOPBACK_ONLY, refOf } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const { ok, fails, seen, json, cwd, home } = cli();

const frame = site.other(
  site.page('<title>Frame</title><p>Elsewhere<script>new Worker("data:text/javascript,1")</script>'),
);
const page = site.page(`<title>Faulty</title><meta name=viewport content="width=device-width"><main><h1>Faulty</h1>
  <button id=mute style="width:50px;height:50px"></button><p style="color:#ccc">Pale words</p>
  <iframe title=Other src="${frame}"></iframe></main><script>console.error('broken')</script>`);
const reportIn = (folder: string): Result => JSON.parse(readFileSync(join(cwd, folder, 'report.json'), 'utf8'));
const erroredIn = ({ audits }: Result) =>
  Object.values(audits).filter(({ scoreDisplayMode }) => scoreDisplayMode === 'error');

/** Through Lighthouse's own API, in a browser of its own. */
async function referenceRun(onlyCategories: string[]): Promise<Result> {
  const executablePath = process.env.PAGEHAND_EXECUTABLE_PATH ?? (await findBrowser(process.env, home));
  await using browser = await puppeteer.launch({ executablePath, pipe: true, args: ['--no-sandbox', LOOPBACK_ONLY] });
  const flags = { onlyCategories, logLevel: 'silent', disableFullPageScreenshot: true } as const;
  return (await lighthouse(page, flags, undefined, await browser.newPage()))!.lhr;
}

test('the scores are those of Lighthouse itself, and the emulation and the site’s storage are left as they were', async () => {
  await ok('set', 'viewport', '900x700');
  await ok('set', 'useragent', 'Tester/1');
  await ok('set', 'network', 'Fast 4G');
  await ok('open', page);
  await ok('eval', 'await (await caches.open("kept")).put("/a", new Response("a"))');
  const categories = ['accessibility', 'best-practices', 'seo', 'agentic-browsing'];
  const [text, reference] = await Promise.all([
    ok('audit', '--device', 'mobile', '--out', 'out'),
    referenceRun(categories),
  ]);

  const scores = categories.map((id) => `${id} ${Math.round(reference.categories[id]!.score! * 100)}`);
  expect(text.split('\n')[1]).toBe(scores.join(', '));
  expect(reference.categories.accessibility!.score).toBeLessThan(1);
  expect(erroredIn(reportIn('out'))).toEqual([]);
  expect(reportIn('out').configSettings.formFactor).toBe('mobile');
  expect(readFileSync(join(cwd, 'out/report.html'), 'utf8')).toContain('window.__LIGHTHOUSE_JSON__');
  expect(text).toMatch(/- button-name: .*\n +<button id="mute"/);
  expect(await ok('get', 'attr', refOf(text, 'id="mute"'), 'id')).toBe('mute');

  const state = '[location.href, innerWidth, navigator.userAgent, navigator.maxTouchPoints, await caches.keys()]';
  expect(await seen(state)).toEqual([page, 900, 'Tester/1', 0, ['kept']]);
  expect(
    await seen('const start = performance.now(); await fetch("/x"); return performance.now() - start'),
  ).toBeGreaterThan(150);
  await ok('set', 'reset');
});

test('snapshot mode audits a signed-in page mid-flow without loading it, and its report keeps no password', async () => {
  const markup = `<html lang=en><title>Account</title><main><input id=note aria-label=Note>
    <button onclick="this.outerHTML='<input id=pin type=password value=' + 'ses' + 'ame4711>'">More</button></main>`;
  const account = site.route('/account', ({ headers }) =>
    html(headers.get('cookie') === 'user=ada' ? markup : 'Sign in'),
  );
  const headers = { 'set-cookie': 'user=ada; HttpOnly', location: account };
  await ok(
    'open',
    site.route('/login', () => new Response(null, { status: 302, headers })),
  );
  await ok('fill', '#note', 'half done');
  await ok('click', 'text=More');
  const { data } = await json('lighthouse', '--mode', 'snapshot', '--out', 'flow');
  const [culprit] = data.failed.find(({ id }: { id: string }) => id === 'label').culprits;
  expect(await ok('get', 'attr', culprit.ref, 'id')).toBe('pin');
  expect(await seen('note.value')).toBe('half done');
  expect(site.hitsOn(new URL(account).pathname)).toHaveLength(1);
  expect(erroredIn(reportIn('flow'))).toEqual([]);
  expect(JSON.stringify([data, reportIn('flow')]) + readFileSync(data.reports.html)).not.toContain('sesame4711');
});

test('a page that Lighthouse cannot load is an error, not a row of zeros', async () => {
  await ok('open', site.page('<p>Gone', { status: 500 }));
  expect(await fails('audit-failed', 'audit')).toContain('500');
  await ok('open', 'about:blank');
  await fails('audit-failed', 'audit');
});

test('an allowlist binds the page and Lighthouse’s own requests during an audit', async () => {
  site.route('/robots.txt', () => new Response('Nonsense: yes'));
  site.route('/llms.txt', () => Response.redirect(`${site.otherOrigin}/outside`));
  const socket = `<p>Hello<script>new WebSocket('${site.otherOrigin.replace('http', 'ws')}/outside')</script>`;
  await ok('open', site.page(socket), '--session', 'bound', '--allowed-domains', 'localhost');
  expect(await ok('audit', '--session', 'bound')).toContain('robots.txt is not valid');
  expect(site.hitsOn('/llms.txt').length).toBeGreaterThan(0);
  expect(site.hitsOn('/outside')).toEqual([]);
});
