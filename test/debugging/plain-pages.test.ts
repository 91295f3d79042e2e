import { describe, expect, test } from 'bun:test';
import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { parsePlace } from '../../src/features/debugger/place.ts';
import { cli } from '../support/cli.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const { ok, fails, json, run, seen, cwd } = cli();

const SCRIPT = `'use strict';
const kept = [], readings = [];
function add(count) {
  for (let index = 0; index < count; index++) {
    window.sum = (window.sum ?? 0) + index;
  }
}
function stop() {
  debugger;
  window.wentOn = true;
}
class Session { password = 'correct-horse-9' }
function mount() {
  const rows = Array.from({ length: 500 }, (_, id) => ({ id }));
  addEventListener('resize', function onResize() { rows.reverse() });
}`;
site.route('/app.js', () => new Response(SCRIPT, { headers: { 'content-type': 'text/javascript' } }));
const frame = site.other(site.page('<script src=/app.js></script><button onclick="add(1)">Inner</button>'));
const url = site.route('/shop', () =>
  html(`<script src=/app.js></script><button onclick="add(1000)">Many</button><button onclick="add(1e6)">Flood</button>
    <button onclick="stop()">Stop</button><button onclick="greet('Ada')">Greet</button><iframe src="${frame}"></iframe>
    <button onclick="for (let n = 0; n < 2e5; n++) readings.push(n / 3); list.insertAdjacentHTML('beforeend', '<li>x'); mount()">Grow</button>
    <ul id=list></ul><script>
    function greet(name) {
      document.title = name;
    }</script>`),
);
const LOOP = 'app.js:5';

describe('debug', () => {
  test('every hit is counted, and the first and the last are shown', async () => {
    await ok('open', url);
    const reply = await ok('debug', '--at', LOOP, '--at', 'shop:6', 'click Many', 'click Greet', 'click Inner');
    expect(reply).toContain('/app.js:5 ran 1,001 times');
    expect(reply).toMatch(/#1 index = 0; count = 1000\n[^]*… 992 more\n[^]*#1001 index = 0; count = 1\n/);
    expect(reply).toContain('/shop:6 ran 1 time │ document.title = name;\n  #1 name = "Ada"');
    expect(await seen('sum')).toBe(499_500);
  });

  test('a hot loop is let go of, and nothing of ours stays in the page', async () => {
    expect(await ok('debug', '--at', `${LOOP} index`, 'click Flood')).toContain('ran 5,000 times or more');
    expect(await seen('Object.getOwnPropertyNames(window).filter((name) => /pagehand/.test(name))')).toEqual([]);
  });

  test('the page is never left paused, and pause still holds it', async () => {
    const failed = await fails('not-found', 'debug', 'click Stop', 'click Nothing', 'click Many');
    expect(failed).toContain('stop:8');
    expect(failed).not.toContain('add:3');
    expect(await seen('wentOn')).toBe(true);
    await fails('timeout', 'debug', '--timeout', '1s', 'wait 20s');
    await ok('debug', '--at', LOOP);
    await seen('setInterval(() => (window.ticks = (window.ticks ?? 0) + 1), 5)');
    await ok('pause');
    const before = await seen('window.ticks');
    await ok('debug', 'clear');
    expect(await seen('window.ticks')).toBe(before);
    await ok('resume');
    await ok('wait', 'js', `ticks > ${before ?? 0}`);
  });

  test('variables that cannot be read are not said to be none', async () => {
    // Chrome runs an assignment to a call, which our parser refuses.
    const odd = 'function odd(size) { try { size.a.b } catch {} }\nfunction unused() { odd() = 1 }';
    await ok('open', site.page(`<script>${odd}</script><button onclick="odd(1)">Odd</button>`));
    expect(await ok('debug', 'click Odd')).toContain('the variables: could not be read');
  });

  test('a throw in code that is not the app’s is counted, and not said to be none', async () => {
    const code = 'addEventListener("click", () => { try { null.a } catch {} })';
    const library = site.route('/node_modules/lib/index.js', () => new Response(code));
    await ok('open', site.page(`<script src="${library}"></script><button>Go</button>`));
    const reply = await ok('debug', 'click Go');
    expect(reply).toContain('not listed: 1 throw in libraries');
    expect(reply).not.toContain('nothing was thrown');
  });

  test('bad input is refused before anything runs', async () => {
    expect(await fails('usage', 'debug', '--at', 'app.js')).toContain('a file and a line');
    await fails('usage', 'debug', '--at', `${LOOP} index +`);
    expect(await fails('usage', 'debug', 'click Greet', 'click')).toContain('in one pair of quotes');
    await fails('not-allowed', 'leak', 'debug reload');
    await fails('usage', 'leak');
    expect((await run('--no-eval', '--session', 'guarded', 'debug', '--at', `${LOOP} index`)).stderr).toContain(
      'an expression in --at',
    );
  });

  test('expressions are split at the commas between them', () => {
    const expression = fc.constantFrom('a', 'f(a, b)', '"x, y"', '[1, 2]', '{ a, b }', '`${a},`', 'a.b?.c', '/,/');
    fc.assert(
      fc.property(fc.array(expression), fc.constantFrom('a b/c.ts', 'C:/x.js'), (expressions, file) => {
        expect(parsePlace(`${file}:12:3 ${expressions.join(', ')}`)).toMatchObject({
          file,
          line: 12,
          column: 3,
          expressions,
        });
      }),
      { seed: 1 },
    );
  });
});

describe('memory', () => {
  test('a listener leaks, and so does growth that makes no new object, and a new document is refused', async () => {
    await ok('open', url);
    const { leaks } = (await json('leak', 'click Grow', '--rounds', '3')).data.verdict;
    expect(leaks).toMatchObject([
      { kind: 'objects', path: expect.stringContaining('readings (Array)') },
      {
        kind: 'listener',
        listeners: 1,
        path: 'Window → EventListener → onResize() → rows (Array)',
        position: { file: '/app.js', line: 15 },
      },
      { kind: 'attached nodes', nodes: 1 },
    ]);
    expect(await fails('navigated', 'leak', 'reload')).toContain('a new document');
  });

  test("what the browser keeps for itself, to undo edits, is no leak of the page's", async () => {
    const draw = "box.insertAdjacentHTML('beforeend', '<p>Line</p>'); box.lastChild.dataset.drawn = 1";
    const erase =
      "box.focus(); document.execCommand('selectAll'); document.execCommand('delete'); box.replaceChildren()";
    await ok(
      'open',
      site.page(`<button onclick="${draw}; ${draw}; ${erase}">Redo</button><div id=box contenteditable></div>`),
    );
    expect(await ok('leak', 'click Redo', '--rounds', '3')).toMatch(/^no leak/m);
    await fails('not-recording', 'leak', 'cdp HeapProfiler.disable');
  });

  test('saved snapshots tell what is large, what grew and what keeps it, without their secrets', async () => {
    await ok('open', url);
    await ok('heap', 'snapshot', 'a.heapsnapshot');
    await seen('for (let n = 0; n < 5000; n++) kept.push(new Session())');
    await ok('heap', 'snapshot', 'b.heapsnapshot', '--reveal');
    expect(await ok('heap', 'summary', 'b.heapsnapshot')).toContain('Session × 5,000');
    expect(await ok('heap', 'diff', 'a.heapsnapshot', 'b.heapsnapshot')).toMatch(/^Session: \+5,000 objects/m);
    expect(await ok('heap', 'why', 'b.heapsnapshot', 'Session')).toMatch(
      /^5,000 retaining .*kept \(Array\) → Session$/m,
    );
    expect(await ok('heap', 'why', 'b.heapsnapshot', 'correct-horse')).toContain('password ("[hidden]")');
    writeFileSync(`${cwd}/cut.heapsnapshot`, '{"snapshot":{"meta":');
    await fails('bad-file', 'heap', 'summary', 'cut.heapsnapshot');
  });
});
