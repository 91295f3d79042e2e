import { describe, expect, test } from 'bun:test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Validator } from '@seriousme/openapi-schema-validator';
import { cli } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { serve } from '../support/site.ts';

const site = serve({
  message(socket) {
    for (let n = 1; n <= 1005; n++) socket.send(`{"n":"number ${n}."}`);
  },
});
const { ok, run, fails, json, seen, cwd } = cli();
const blank = site.page('<title>Blank</title>');
const told = async (...argv: string[]) => {
  const { stdout, stderr } = await run(...argv);
  return stdout + stderr;
};

describe('requests that a page sends as it goes', () => {
  const farewell = `<script>onpagehide = () => {
    navigator.sendBeacon('/bye?beacon', 'draft');
    fetch('/bye?fetch', { method: 'POST', keepalive: true });
    navigator.sendBeacon('/gone');
  }</script>`;
  const leaving = site.page(farewell);
  const hitsNow = async (): Promise<number> => (await json('intercept', 'list')).data[0].hits;
  async function hits(count: number): Promise<void> {
    await eventually(async () => (await hitsNow()) >= count || site.hitsOn('/bye').length);
    expect([await hitsNow(), site.hitsOn('/bye')]).toEqual([count, []]);
  }

  test('meet the rules, and are listed under the page that sent them', async () => {
    await ok('open', leaving);
    await ok('intercept', 'fail', '/bye');
    await ok('open', site.other(blank));
    await hits(2);
    await eventually(() => site.hitsOn('/gone').length);
    expect(await ok('network', '/bye')).toBe('no requests');
    expect(await ok('network', '/gone', '--preserved')).toMatch(
      /^r\d+ POST \S+gone unanswered: the page was left[^\n]*$/,
    );
    const [{ id }] = (await json('network', '?beacon', '--preserved')).data;
    expect((await json('network', 'get', id)).data).toMatchObject({ requestBody: 'draft', failure: 'net::ERR_FAILED' });
  });

  test('meet them once when a frame is removed and when a tab is closed', async () => {
    const frame = `<iframe src="${site.other(leaving)}"></iframe>`;
    await ok('tab', 'new', site.page(frame + frame.replace('127.0.0.1', 'a.localhost') + farewell));
    await ok('wait', 'load');
    await ok(
      'eval',
      `await fetch('/bye').catch(() => {}); await fetch('/stay'); document.querySelector('iframe').remove()`,
    );
    await hits(5);
    expect((await json('network', '/stay')).data).toHaveLength(1);
    await ok('tab', 'close');
    await ok('tab', 'switch', '0');
    await hits(9);
    await ok('intercept', 'clear');
  });
});

test('get html, get attr and eval hide secrets', async () => {
  const markup = `<div data-page="{&quot;token&quot;:&quot;LEAK1&quot;}"><a href="/r?x=1&amp;token=LEAK1">r</a></div>
    <script>x = [1, "{\\"accessToken\\":\\"LEAK\\"}"]</script><input type=password><meta name=csrf-token content=LEAK>`;
  await ok('open', site.page(markup));
  await ok('fill', 'input', 'LEAK typed');
  const typed = ['eval', 'el.value', 'input'];
  for (const argv of [
    ['get', 'html', 'body'],
    ['get', 'attr', 'div', 'data-page'],
    ['get', 'attr', 'meta', 'content'],
    ['eval', `({ password: 'LEAK' })`],
    typed,
  ])
    expect(await ok(...argv)).not.toContain('LEAK');
  expect(await told(...typed)).toContain('--reveal');
  expect(await ok(...typed, '--reveal')).toBe('LEAK typed');
});

test('a pattern matches an address as a person writes it', async () => {
  await ok('intercept', 'mock', '/café?q=a b', '{"mock":1}');
  expect(await seen(`(await fetch('/café?q=a+b')).json()`)).toEqual({ mock: 1 });
  expect(await ok('network', '*/café')).toContain('/caf%C3%A9');
  await ok('intercept', 'clear');
  expect(await fails('usage', 'intercept', 'mock', '/x', '<?xml version="1.0"?><a><b></a>')).toContain('not valid XML');
});

test('a HAR keeps what is no secret, and both its commands tell of what is hidden', async () => {
  site.route('/results', () => Response.json({ pass: 12, product_code: 'sku-2024-blue-large-01', token: 'abc1' }));
  const page = site.page(`<style>[hidden] { display: none }</style><script>labels = { password: 'Password' };
    fetch('/results?api_key=' + 1).then((r) => r.json()).then((d) => (document.title = labels.password + (d.pass + 1)))</script>`);
  await ok('network', 'clear');
  await ok('open', page);
  await ok('wait', 'js', 'document.title');
  expect(await told('har', 'page.har')).toContain('are hidden; --reveal');
  expect(await told('intercept', 'har', 'page.har', '--strict')).toContain('1 value in its responses');
  await ok('reload');
  await ok('wait', 'js', `document.title === 'Password13'`, '--timeout', '2s');
  expect(site.hitsOn('/results')).toHaveLength(1);
  await ok('intercept', 'clear');
});

test('analyze takes a great map in its stride, and a field called $ref', async () => {
  const words = Array.from({ length: 60_000 }, (_, n) => [`label.${n.toString(36)}`, 'x']);
  site.route('/words', () => Response.json({ $ref: 'x', words: Object.fromEntries(words) }));
  await ok('eval', `void await (await fetch('/words')).text()`);
  expect(await ok('analyze', '/words', '--openapi', 'api.json')).toContain('{$ref: string, words: {[id]: string}}');
  const document = JSON.parse(readFileSync(join(cwd, 'api.json'), 'utf8'));
  expect(await new Validator().validate(document)).toEqual({ valid: true });
});

test("the map of another build leaves the bundle's position", async () => {
  const build = async (head: string) => {
    const source = `${head}\ndocument.querySelector('button').onclick = function save() { window.missing.qty = 1; };`;
    const options = {
      entrypoints: ['/app.ts'],
      files: { '/app.ts': source },
      minify: true,
      sourcemap: 'external' as const,
    };
    const [code, map] = await Promise.all((await Bun.build(options)).outputs.map((output) => output.text()));
    return { code: `${code}\n//# sourceMappingURL=app.js.map`, map: map! };
  };
  const [first, alike, other] = await Promise.all(
    ['document.title = 1', '\n\ndocument.title = 2', 'window.extra = [12, 3]'].map(build),
  );
  let served = first!;
  site.route('/app.js', () => new Response(served.code));
  site.route('/app.js.map', () => new Response(served.map));
  const page = site.page('<button>Save</button><script src=/app.js></script>');
  const placeWith = async (later: typeof served) => {
    served = first!;
    await ok('open', page);
    served = later;
    return /(app\.\w+:\d+):/.exec(await ok('click', 'button'))?.[1];
  };
  expect(await placeWith(first!)).toBe('app.ts:2');
  expect(await placeWith(alike!)).toBe('app.js:1');
  expect(await placeWith({ ...first!, map: other!.map })).toBe('app.js:1');
  expect(await placeWith({ ...first!, map: JSON.stringify({ ...JSON.parse(first!.map), mappings: '!!!' }) })).toBe(
    'app.js:1',
  );
});

test('a stream that the page cancelled says so', async () => {
  const line = new TextEncoder().encode('{"n":1}\n');
  const headers = { 'content-type': 'application/x-ndjson' };
  site.route('/lines', () => new Response(new ReadableStream({ start: (lines) => lines.enqueue(line) }), { headers }));
  await ok(
    'eval',
    `const reader = (await fetch('/lines')).body.getReader(); await reader.read(); await reader.cancel()`,
  );
  await eventually(async () => !(await ok('network', '/lines')).includes('pending'));
  expect(await ok('network', 'get')).toContain('(not kept: the page cancelled it');
});

test('a socket keeps its last 1,000 messages, and counts the others', async () => {
  site.route('/socket', (request, _, server) => void server.upgrade(request, { data: undefined }));
  await ok(
    'eval',
    `const socket = new WebSocket('/socket'); socket.onopen = () => socket.send('go');
    await new Promise((done) => (socket.onmessage = ({ data }) => data.includes('1005') && done()))`,
  );
  expect(await ok('network', '/socket')).toContain('1,006 messages');
  expect(await ok('network', 'get')).toContain('(6 earlier messages dropped)\n  ← {"n":"number 6."}');
  expect(await told('network', 'search', 'number 5.')).toMatch(/no response carries[^]*6 older messages dropped/);
});

test('requests past the bound push out the oldest, which are counted', async () => {
  await ok('network', 'clear');
  // Long headers reach the bound in bytes with few requests. Blobs need no server.
  await ok(
    'eval',
    `const blob = URL.createObjectURL(new Blob(['x']));
    for (let n = 0; n < 40; n++) await fetch(blob + '?' + n + '-', { headers: { padding: 'a'.repeat(1e6) } }).catch(() => {})`,
  );
  const listed = await told('network', '--limit', '1');
  for (const part of ['9 older requests dropped', '?9-', '30 more of 31']) expect(listed).toContain(part);
});
