/** A page that stays open and keeps asking. */
import { expect, test } from 'bun:test';
import { cli } from './support/cli.ts';
import { eventually } from './support/eventually.ts';
import { serve } from './support/site.ts';

const site = serve();
const { ok, run, fails, json, seen, cwd } = cli();
const REQUESTS = 1100;

test("the renderer's records are freed, and no request, body or setting goes with them", async () => {
  const asset = site.route('/late.js', () => new Response('late = 1', { headers: { 'cache-control': 'no-store' } }));
  await ok('open', site.page('<title>Polling</title>'));
  await ok('cdp', 'Network.setExtraHTTPHeaders', '{"headers":{"x-kept":"yes"}}');
  // Only the renderer holds a mock's body.
  await ok('intercept', 'mock', '/poll', 'mocked');
  const { loaderId } = (await json('cdp', 'Page.getFrameTree')).data.frameTree.frame;
  const askForRecord = () => run('cdp', 'Network.getRequestPostData', JSON.stringify({ requestId: loaderId }));
  expect((await askForRecord()).stderr).toContain('No post data');

  await seen(`let n = 0;
    await Promise.all([1, 2, 3, 4, 5, 6].map(async () => { while (n < ${REQUESTS}) await (await fetch('/poll?' + n++)).text() }))`);
  await eventually(async () => (await askForRecord()).stderr.includes('No resource with given id'));
  await ok('har', 'all.har');
  const { entries } = (await Bun.file(`${cwd}/all.har`).json()).log;
  const polls = entries
    .filter(({ request }: { request: { url: string } }) => request.url.includes('/poll'))
    .map(({ response }: { response: { status: number; content: object } }) => ({ ...response.content, ...response }));
  expect(polls).toMatchObject(Array.from({ length: REQUESTS }, () => ({ status: 200, text: 'mocked', size: 6 })));

  await ok('intercept', 'clear');
  await seen(`const script = Object.assign(document.createElement('script'), { src: '${asset}' });
    await new Promise((resolve) => (document.head.appendChild(script).onload = () => resolve()))`);
  expect(site.hitsOn('/late.js')[0]?.headers.get('x-kept')).toBe('yes');
  await ok('open', site.other(site.page('Next')));
  const [id = ''] = (await ok('network', 'list', 'late.js', '--preserved')).split(' ');
  expect(await ok('network', 'get', id)).toContain('late = 1');
});

test("one tab's headers are named among what a lost session had in force", async () => {
  await ok('intercept', 'clear');
  await ok('set', 'headers', '{"x-key":"hush"}', '--this-tab');
  await ok('get', 'title');
  process.kill((await json('status')).data.browserPid, 'SIGKILL');
  await eventually(async () => !(await json('status')).data.running);
  expect(await fails('session-lost', 'get', 'title')).toContain('no longer in force: set headers\n');
});
