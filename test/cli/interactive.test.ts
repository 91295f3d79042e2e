import { expect, test } from 'bun:test';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { BIN, cli } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { runWith, cwd, env } = cli();
site.route('/save', () => Response.json({}, { status: 201 }));
site.route('/other', () => Response.json({}));
site.route('/report.txt', () => new Response('hi', { headers: { 'content-disposition': 'attachment' } }));
const page = site.page(`<title>Desk</title>
  <button id="save" onclick="fetch('/save?token=s3cret', { method: 'POST' })">Save</button>
  <button id="other" onclick="fetch('/other'); location.hash = 'moved'">Other</button>
  <button id="fail" onclick="console.warn('careful'); throw new Error('boom')">Fail</button>
  <button id="ask" onclick="confirm('Sure?')">Ask</button>
  <a href="/report.txt">Report</a>`);

async function session(lines: string[], ...flags: string[]) {
  const { stdout, stderr, exitCode } = await runWith({ stdin: lines.join('\n') }, '--interactive', ...flags);
  expect(stderr).toBe('');
  const all = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  return { exitCode, replies: all.filter(({ event }) => !event), events: all.filter(({ event }) => event) };
}

test('answers each line with an envelope, echoes ids, and streams events from the first request on', async () => {
  const { replies, events, exitCode } = await session([
    `open ${page}`,
    '{"id":"a","argv":["click","#save"]}',
    'click "#fail"',
    '{"id":0,"argv":["click","#ask"]}',
    'dialog dismiss',
    'click text=Report',
    'wait download',
    'get title --json=false',
  ]);
  expect(exitCode).toBe(0);
  expect(replies.map(({ id }) => id).slice(0, 4)).toEqual([undefined, 'a', undefined, 0]);
  expect(replies.at(-1)).toMatchObject({ success: true, data: 'Desk' });
  for (const event of [
    { event: 'network', url: page, method: 'GET', status: 200 },
    { event: 'network', url: `${site.origin}/save?token=[hidden]`, method: 'POST', status: 201 },
    { event: 'console', type: 'warning', text: 'careful' },
    { event: 'error', description: expect.stringContaining('boom') },
    { event: 'dialog', type: 'confirm', message: 'Sure?' },
    { event: 'download', state: 'completed' },
  ])
    expect(events).toContainEqual(expect.objectContaining(event));
});

test("--debug lists only that action's requests", async () => {
  const { replies } = await session(['click "#save"', 'click "#other"', 'hover "#save"', 'get title'], '--debug');
  expect(replies.map(({ debug }) => debug)).toMatchObject([
    { new_requests: [{ url: `${site.origin}/save?token=[hidden]`, method: 'POST', status: 201 }], url_changed: false },
    { new_requests: [{ url: `${site.origin}/other`, method: 'GET', status: 200 }], url_changed: true },
    { new_requests: [], url_changed: false },
    undefined,
  ]);
});

test('a bad line gets an error reply, and the stream goes on', async () => {
  const { replies, exitCode } = await session([
    '{"id":1,"argv":["get"',
    'eval "1 +',
    `{"id":2,"argv":["eval","${'x'.repeat(5_000_000)}"]}`,
    '{"id":3,"argv":"get title"}',
    'mcp',
    '',
    String.raw`eval '"a\u2028b\u009b"'`,
  ]);
  expect(replies).toMatchObject([
    { id: 1, code: 'usage', error: expect.stringContaining('not JSON') },
    { code: 'usage', error: expect.stringContaining('unclosed quote') },
    { id: 2, code: 'usage', error: expect.stringContaining('longer than the limit') },
    { id: 3, code: 'usage' },
    { code: 'usage' },
    { success: true, data: 'a\u2028b\u009b' },
  ]);
  expect(exitCode).toBe(1);
});

test('large replies stay whole lines among a flood of events', async () => {
  const noisy = `eval 'for (let i = 0; i < 300; i++) setTimeout(() => console.log("line " + i), i / 10); "x".repeat(2e6)'`;
  const { replies, events } = await session([noisy, noisy, 'eval "await new Promise((done) => setTimeout(done, 40))"']);
  expect(replies.map(({ data }) => data?.length)).toEqual([2e6, 2e6, undefined]);
  expect(events).toHaveLength(600);
});

test('events come while no command runs, and after a restart', async () => {
  const child = Bun.spawn([BIN, '--interactive'], { cwd, env, stdin: 'pipe' });
  const lines = createInterface({ input: Readable.fromWeb(child.stdout as never) });
  void child.stdin.write(`restart\nopen ${page}\neval 'void setTimeout(() => console.log("later"), 50)'\n`);
  let replies = 0;
  for await (const line of lines) {
    const { event, text } = JSON.parse(line);
    if (!event) replies++;
    if (text === 'later') break;
  }
  expect(replies).toBeGreaterThanOrEqual(2);
  await child.stdin.end();
  expect(await child.exited).toBe(0);
});
