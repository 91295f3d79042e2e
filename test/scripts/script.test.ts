import { beforeEach, describe, expect, test } from 'bun:test';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '../../library/index.js';
import { BIN, cli } from '../support/cli.ts';
import { mcpServers } from '../support/mcp.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, runWith, fails, json, seen, cwd, home, env } = cli({ env: { PRIVATE_KEY: 'k-93hf82' } });
const start = mcpServers();

site.route('/broken', () => new Response('', { status: 500 }));
const url = site.page(`<title>Desk</title><script>n = 0</script><h1>Desk</h1>
  <button id=add onclick="out.textContent = 'Count ' + ++n; if (n === 7) fetch('/broken')">Add</button><p id=out></p>
  <button>Twin</button><button>Twin</button><label>Name <input id=who></label><label>Password <input id=pw type=password></label>
  <canvas id=a width=40 height=40></canvas><canvas id=b width=40 height=40></canvas>`);
const fresh = () => ok('open', url);

describe('the source', () => {
  test('is a body, an expression or a function, from an argument, a file or standard input', async () => {
    await fresh();
    const forms = [
      'return page.title()',
      'page.title();',
      'async page => page.title() // x',
      'async ({ page }) => { return page.title() }',
    ];
    for (const form of forms) expect(await ok('script', form)).toBe('Desk');
    writeFileSync(join(cwd, 'a.js'), 'async function (page) {\n  return [await page.title()]\n}\n');
    expect(await ok('script', '--file', 'a.js')).toBe('["Desk"]');
    expect((await runWith({ stdin: 'return 6 * 7' }, 'script', '-')).stdout).toBe('42\n');
    await fails('usage', 'script');
    await fails('usage', 'script', ' ');
  });

  test('has a console, timers and URL, and nothing of the machine', async () => {
    const { data, logs } = await json(
      'script',
      `console.log('a', { b: new Set([1]) }, undefined); clearTimeout(setTimeout(() => console.log('never')));
      await new Promise((done) => setTimeout(done, 5));
      return [new URL('/x?q=1', page.url()).pathname, ...['fetch', 'require', 'process', 'Bun', 'std', 'os', 'send'].filter((name) => name in globalThis)]`,
    );
    expect({ data, logs }).toEqual({ data: ['/x'], logs: ['a {"b":[1]} undefined'] });
    await fails('script-error', 'script', 'await import("node:fs")');
  });
});

describe('the reply', () => {
  test('folds a loop, keeps what went wrong in it, and ends with the view', async () => {
    await fresh();
    const reply = await ok(
      'script',
      `await page.fill('#who', 'Ada'); for (let i = 0; i < 40; i++) await page.click('#add'); return 'ok'`,
    );
    expect(await seen('n')).toBe(40);
    expect(reply).toContain('filled textbox "Name"');
    expect(reply).toContain('clicked button "Add", and 39 more like it');
    expect(reply).toMatch(/\/broken 500/);
    expect(reply).toMatch(/returned: ok\n[^]*Count 40/);
    expect(reply).not.toContain('Count 39');
    expect(reply.split('\n').length).toBeLessThan(10);
    expect(await ok('script', `await page.evaluate(() => { out.textContent = 'By script' })`)).toContain('By script');
    expect(await ok('batch', `script "page.click('#add')"`, 'get title')).toContain('Count 41');
  });

  test('keeps the odd alert among many alike, and says how to get the rest of a long value', async () => {
    await ok(
      'open',
      site.page(`<p role=alert id=out></p><script>n = 0</script>
      <button onclick="out.textContent = ++n === 12 ? 'Refused' : 'Saved ' + n">Save</button>`),
    );
    const reply = await ok('script', `for (let i = 0; i < 15; i++) await page.click('button')`);
    expect(reply).toContain('alert "Refused"');
    expect(reply).not.toContain('Saved 9');
    const long = ['script', `await page.click('button'); return 'x\\n'.repeat(15000) + 'end'`];
    expect((await run(...long)).stderr).toContain('--page 2');
    expect(await ok(...long, '--page', '2')).toContain('end');
    expect(await seen('n')).toBe(16);
  });

  test('of a failure has the line, the candidates, the log and what was done', async () => {
    await fresh();
    const reply = await fails(
      'ambiguous',
      'script',
      `await page.click('#add');\nconsole.log('so far');\nawait page.click('text=Twin');\nawait page.click('#add')`,
    );
    expect(reply).toMatch(/line 3:\d+: /);
    expect(reply.match(/button "Twin" \[ref=e\d+\]/g)).toHaveLength(2);
    for (const part of ['clicked button "Add"', 'log: so far', 'Count 1']) expect(reply).toContain(part);
    expect(reply).not.toContain('internal:describe');
    expect(await seen('n')).toBe(1);
  });

  test('is unverified when a step is', async () => {
    expect(await json('script', `await page.dragAndDrop('#a', '#b'); await page.click('#add')`)).toMatchObject({
      success: true,
      verified: false,
    });
  });

  test('hides no step that was not awaited, or whose failure was caught', async () => {
    await fresh();
    await ok('script', `[1, 2, 3].forEach(async () => { await page.hover('#add'); await page.click('#add') })`);
    expect(await seen('n')).toBe(3);
    await fails('ambiguous', 'script', `['text=Twin'].forEach(async (each) => await page.click(each))`);
    await fails(
      'ambiguous',
      'script',
      `['text=Twin'].forEach(async (each) => await page.click(each)); await page.waitForTimeout(500)`,
    );
    await fails('ambiguous', 'script', `page.click('text=Twin'); await page.title(); return 1`);
    expect(await ok('script', `await page.click('text=Twin').catch(() => {})`)).toContain('failed (ambiguous): click');
  });

  test('waits for --until', async () => {
    await ok('script', `page.click('#add')`, '--until', 'Count');
    expect(await fails('timeout', 'script', '1', '--until', 'Never', '--timeout', '1s')).toContain(
      'the script was done',
    );
  });

  test.each([
    ['await page.locator("a").clik()', 'locator.clik does not exist here\nnext: the nearest: click'],
    ['await page.waitForNavigation()', 'every action waits'],
    ['await page.click("#add", { trial: true })', 'the option trial does not exist here'],
    ['await page.fill("#who", undefined)', 'must be a string, and it is undefined'],
    ['document.title', 'page.evaluate'],
    ['await pagehand("clik e1")', 'did you mean: pagehand click'],
    ['let a;\nlet b = ;', 'line 2:9: SyntaxError'],
    ['\n\nnull.x', 'line 3:'],
    ['(function f() { f() })()', 'stack overflow'],
    ['await new Promise(() => {})', 'nothing can settle'],
  ])('names the fault in %j', async (source, told) =>
    expect(await fails('script-error', 'script', source)).toContain(told),
  );
});

describe('limits leave the session usable', () => {
  test('an endless loop, during which other commands are answered', async () => {
    const stuck = run('script', `await page.goto('${url}?looping');\nfor (;;) try { for (;;); } catch {}`);
    const order: string[] = [];
    void stuck.then(() => order.push('script'));
    await ok('wait', 'url', 'looping');
    order.push(await ok('get', 'title'));
    expect((await stuck).stderr).toMatch(/error timeout: the script computed for 3 s without a step/);
    expect(order).toEqual(['Desk', 'script']);
  });

  test.each(['new Uint8Array(1e7)', '"x".repeat(1e6) + all.length'])('a memory bomb of %s', async (each) => {
    expect(await fails('too-large', 'script', `const all = []; for (;;) all.push(${each})`)).toContain('out of memory');
    expect(await ok('script', 'page.title()')).toBe('Desk');
  });

  test('--timeout stops the steps, and tells how far they got', async () => {
    const reply = await fails('timeout', 'script', `for (;;) await page.click('#add')`, '--timeout', '2s');
    expect(reply).toContain('clicked button "Add"');
    const count = await seen('n');
    await ok('wait', '100');
    expect(await seen('n')).toBe(count);
  });
});

describe('steps are commands like any other', () => {
  beforeEach(fresh);

  test('pagehand() gives text, or data with --json', async () => {
    expect(
      (await json('script', `[await pagehand('get count canvas'), await pagehand('pagehand get count canvas --json')]`))
        .data,
    ).toEqual(['2', 2]);
  });

  test('evaluate takes one element twice, and a form whose field hides a property', async () => {
    await ok('open', site.page('<form><input name=attributes><input name=id></form>'));
    const source = `const form = page.locator('form'); return page.evaluate(([a, b]) => a === b && a.elements.length, [form, form])`;
    expect(await ok('script', source)).toBe('2');
  });

  test('a secret reaches neither the script nor a trace', async () => {
    const source = `await page.fill('#pw', 'Zq8-hunter-77'); return [...await page.evaluate(() => pw.value)].join('.')`;
    expect((await json('script', source)).data).toBe('[.h.i.d.d.e.n.]');
    expect((await json('script', source, '--reveal')).data).toStartWith('Z.q.8');
    const reply = await fails('not-found', 'script', `await page.fill('#none', 'Zq8-other-55', { timeout: 1 })`);
    const traces = readdirSync(join(home, 'traces')).map((each) =>
      readFileSync(join(home, 'traces', each, 'trace.json'), 'utf8'),
    );
    expect([reply, ...traces].join()).not.toContain('Zq8');
  });

  test.each([
    '--session other get url',
    '--allowed-domains "*" get url',
    'close',
    'restart',
    'script 1',
    'run a.js',
    'init',
  ])('%s is refused', async (line) => {
    expect(await fails('not-allowed', 'script', `pagehand(${JSON.stringify(line)})`)).toContain('from within a script');
  });

  test("the script's flags hold for them", async () => {
    const [first] = /\bt\d+/.exec(await ok('tab', 'list')) as RegExpExecArray;
    await ok('tab', 'new', site.page('<title>Other</title>'));
    expect(await ok('script', '[await page.title(), page.url()]', '--tab', first)).toBe(JSON.stringify(['Desk', url]));
    await ok('tab', 'close');
  });

  test('the library and MCP have it, and the guards of MCP hold', async () => {
    const browser = await connect({ cwd, env });
    expect((await browser.script('page.title()')).data).toBe('Desk');
    await browser.disconnect();

    const args = ['mcp', '--slim', '--allowed-domains', 'localhost'];
    const mcp = await start({ command: BIN, args, cwd, env: env as Record<string, string> });
    const code = `await page.goto('${url}'); await page.click('#add'); return page.innerText('#out')`;
    expect(await mcp.ok('script', { code })).toContain('returned: Count 1');
    const refused = {
      'pagehand("fill #who PRIVATE_KEY --from-env")': 'not-allowed',
      [`page.screenshot({ path: ${JSON.stringify(join(home, 'states/a.png'))} })`]: 'blocked-path',
      [`page.goto('${site.other(url)}')`]: 'blocked-domain',
    };
    for (const [source, error] of Object.entries(refused))
      expect(await mcp.fails('script', { code: source })).toContain(`error ${error}:`);
  });
});
