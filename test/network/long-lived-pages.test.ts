import { expect, test } from 'bun:test';
import { cli } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, json, run, seen, cwd } = cli();
const REQUESTS = 1100;

test('a page that keeps fetching has its renderer emptied, and loses no body by that', async () => {
  site.route('/rows', () => Response.json({ rows: 'x'.repeat(1e6) }));
  await ok('intercept', 'mock', '/app.js', 'window.app = 1', '--header', 'content-type: text/javascript');
  await ok('intercept', 'mock', '/home', '<script src="/app.js"></script>', '--header', 'content-type: text/html');
  await ok('open', `${site.origin}/home`);
  const { frameTree } = (await json('cdp', 'Page.getFrameTree')).data;
  // Only the renderer's buffer has what a mock gave.
  const inRenderer = JSON.stringify({ requestId: frameTree.frame.loaderId, query: 'script' });
  expect(await ok('cdp', 'Network.searchInResponseBody', inRenderer)).toContain('app.js');

  await seen('for (let n = 0; n < 10; n++) await (await fetch("/rows?n=" + n)).text(); 1');
  await eventually(async () => (await run('cdp', 'Network.searchInResponseBody', inRenderer)).exitCode === 1);
  const bodyOf = async (pattern: string) =>
    (await json('network', 'get', (await json('network', 'list', pattern)).data[0].id)).data.responseBody;
  expect(await bodyOf('/app.js')).toBe('window.app = 1');
  for (const n of [0, 9]) expect((await bodyOf(`/rows?n=${n}`)).length).toBeGreaterThan(1e6);
});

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
