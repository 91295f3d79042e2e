import { expect, test } from 'bun:test';
import { cli } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, fails } = cli();

for (const path of ['/save', '/list', '/delete']) site.route(path, () => Response.json({}));
const open = (script: string) =>
  ok('open', site.page(`<button>Go</button><script>button = document.querySelector('button'); ${script}</script>`));
const count = (path: string): number => site.hits.filter((hit) => hit.path.includes(path)).length;

/** All that a click and the replies after it say, until the page has sent `path` once more and had the answer. */
async function clickFor(path: string): Promise<string> {
  const before = count(path);
  const reply = await ok('click', 'button');
  await eventually(() => count(path) > before);
  return reply + (await ok('wait', 'networkidle'));
}

test('a save that follows each action late is told each time', async () => {
  await open(`button.onclick = () => setTimeout(() => fetch('/save', { method: 'POST' }), 2100)`);
  for (let round = 0; round < 3; round++) expect(await clickFor('/save')).toContain('POST /save 200');
});

test('what an interval sends only after an action is told each time', async () => {
  await open(`let draft = 0, sent = 0; button.onclick = () => draft++;
    setInterval(() => sent < draft && fetch('/save', { method: 'POST', body: (sent = draft) }), 150)`);
  for (let round = 0; round < 4; round++) expect(await clickFor('/save')).toContain('POST /save 200');
});

test('a poll is left out while only its clock changes, and told when an action has changed what it asks', async () => {
  await open(`let page = 1; button.onclick = () => page++;
    setInterval(() => fetch('/list?page=' + page + '&t=' + Math.random()), 100)`);
  await eventually(() => count('/list') > 4);
  await ok('wait', 'networkidle');
  expect(await ok('batch', 'press Shift', 'wait 400')).not.toContain('/list');
  expect(await clickFor('page=2')).toContain('GET /list?page=2');
  expect(await ok('batch', 'press Shift', 'wait 400')).not.toContain('/list');
});

test('each write of a chain that outlasts its action is told', async () => {
  site.route('/delete', () => Bun.sleep(450).then(() => Response.json({})));
  await open(`button.onclick = async () => {
    for (let id = 1; id <= 8; id++) await (await fetch('/delete?id=' + id, { method: 'POST' })).text() }`);
  expect((await clickFor('id=8')).match(/POST \/delete\?id=\d 200/g)).toHaveLength(8);
});

test('no word in its address makes a request a poll', async () => {
  site.route('/poll/results', () => new Promise(() => {}));
  await open(`button.onclick = () => fetch('/poll/results')`);
  await ok('click', 'button');
  expect(await fails('timeout', 'wait', 'networkidle', '2')).toMatch(/still pending: r\d+ GET \/poll\/results/);
});
