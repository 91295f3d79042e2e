import { expect, test } from 'bun:test';
import { cli } from './support/cli.ts';
import { eventually } from './support/eventually.ts';
import { serve } from './support/site.ts';

const site = serve();
const { ok, json, run, seen } = cli();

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
