/** Work that outlasts its action's reply, and ends during the next action. */
import { expect, test } from 'bun:test';
import { join } from 'node:path';
import { cli, refOf } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, json, seen, cwd } = cli();

/** `/slow` is answered this long after `/own` is asked for, and `/own` when the page has shown that answer. */
function holdUntilNextAction(pauseMs: number): void {
  const [asked, shown] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  site.route('/slow', () => asked.promise.then(() => Bun.sleep(pauseMs)).then(() => new Response('ok')));
  site.route('/notify', () => (shown.resolve(), new Response('ok')));
  site.route('/own', () => (asked.resolve(), shown.promise.then(() => Bun.sleep(500)).then(() => new Response('ok'))));
}

const page = site.page(`<button onclick="fetch('/slow').then((r) => r.text()).then(finish)">Export</button>
  <button onclick="status1.textContent = 'Queued'; setTimeout(finish, 2500)">Queue</button>
  <button onclick="fetch('/own').then(() => (status2.textContent = 'Saved'))">Save</button>
  <button onclick="fetch('/own')">Ping</button>
  <button onclick="status2.textContent = 'Plain'">Plain</button>
  <p id=status1>idle</p><hr><p id=status2>unsaved</p><div id=out></div><script>
  function finish() {
    status1.textContent = 'Exported';
    out.innerHTML = '<button onclick="window.got = true">Download</button>';
    console.error('quota is low');
    fetch('/notify', { method: 'POST' });
  }</script>`);

const texts = (effects: { text: string }[] = []): string => effects.map(({ text }) => text).join('\n');

test("a slow request's changes, errors and requests are told as earlier, with refs, and stay out of the step", async () => {
  holdUntilNextAction(400);
  await ok('open', page);
  expect(await ok('click', 'Export')).toMatch(/still pending: r\d+ GET \/slow/);
  const { earlier, effects } = await json('click', 'Save');
  for (const part of ['GET /slow 200', 'POST /notify', 'quota is low', '~ Exported', '+ button "Download"'])
    expect(texts(earlier)).toContain(part);
  expect(texts(effects)).toContain('~ Saved');
  expect(texts(effects)).not.toMatch(/notify|quota|Exported|Download/);

  await ok('record', 'late.json', '--last', '3');
  const { steps } = await Bun.file(join(cwd, 'late.json')).json();
  expect(JSON.stringify(steps[2])).toContain('/own');
  expect(JSON.stringify(steps[2])).not.toMatch(/notify|quota/);
  await ok('click', refOf(texts(earlier), 'Download'));
  expect(await seen('got')).toBe(true);
});

test("a long timer's changes are told as earlier", async () => {
  holdUntilNextAction(0);
  await ok('open', page);
  await ok('click', 'Queue');
  const lines = (await ok('click', 'Ping', '--until', 'Exported')).split('\n');
  expect(lines).toContain('earlier: ~ Exported');
  expect(lines.filter((line) => !line.startsWith('earlier: ')).join('\n')).not.toMatch(/Exported|Download|earlier/);
});

test('the last of some brief actions tells late changes from those of the run', async () => {
  holdUntilNextAction(400);
  await ok('open', page);
  const reply = await ok('batch', 'click Export', 'click Ping', 'click Plain');
  expect(reply).toContain('earlier: ~ Exported');
  expect(reply).toMatch(/^~ Plain$/m);
  expect(reply).not.toMatch(/^~ Exported/m);
});

test('a change that could be either stays with the action, and even a brief reply says so', async () => {
  holdUntilNextAction(0);
  await ok(
    'open',
    site.page(`<button onclick="fetch('/slow').then(() => ((out.textContent = 'Exported'), fetch('/notify')))">Export</button>
      <button onclick="fetch('/own'); setInterval(() => (count.textContent = Date.now()), 10)">Run</button><p id=out></p><p id=count></p>`),
  );
  await ok('click', 'Export');
  expect(await ok('click', 'Run', '--brief')).toMatch(/earlier work that ended meanwhile: r\d+ GET \/slow/);
  await ok('open', 'about:blank');
});

test("what a page's loop draws for the action is the action's", async () => {
  site.route('/own', () => Bun.sleep(700).then(() => new Response('ok')));
  await ok(
    'open',
    site.page(`<button onclick="state = 'Changed'; fetch('/own')">Change</button><p id=out></p><script>let state = 'Same';
      (function draw() { if (out.textContent !== state) out.textContent = state; window.rounds = (window.rounds ?? 0) + 1; setTimeout(draw, 300 + rounds) })()</script>`),
  );
  await ok('wait', 'js', 'rounds > 2');
  expect(await ok('click', 'Change')).toMatch(/^~ Changed$/m);
  await ok('open', 'about:blank');
});
