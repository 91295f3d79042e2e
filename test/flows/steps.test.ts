import { beforeAll, describe, expect, test } from 'bun:test';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureBrowser } from '../../scripts/setup.ts';
import { cli, LOOPBACK_ONLY, refOf } from '../support/cli.ts';
import { playwrightProject } from '../support/playwright-test.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const SECRETS = {
  FLOW_AUTHORIZATION: 'tok-4f9a8b7c6d5e',
  FLOW_TOKEN: 'mocked-4f9a8b7c',
  FLOW_TOKEN_2: 'q1w2e3r4t5y6',
  FLOW_PIN: 'hunter2!',
  MY_CODE: 'from-the-env',
};
const { ok, run, fails, json, cwd, env } = cli({ env: SECRETS });
const read = (name: string): string => readFileSync(join(cwd, name), 'utf8');
const write = (name: string, content: unknown): string => {
  writeFileSync(join(cwd, name), typeof content === 'string' ? content : JSON.stringify(content));
  return name;
};
site.route('/did', () => Response.json({}));
/** What pages have told the server since the last call. */
const done = (): string[] => site.hits.splice(0).flatMap(({ path, body }) => (path === '/did' ? body : []));
const DID = `<script>const did = (what) => fetch('/did', { method: 'POST', body: what })</script>`;

describe('a flow of every kind of step', () => {
  const QUOTED = `It's "\${1}" \\ \`*/ <b>`;
  const cart = (name: string) => `${DID}<button onclick="did('${name}')">Pay</button>`;
  const card = (name: string) =>
    `<div class=card><h3>${name}</h3><p>In stock</p><button onclick="did('buy ${name}')">Buy</button></div>`;
  site.route('/frames/left', () => html(cart('left frame')));
  site.route('/frames/right', () => html(cart('right frame')));
  const popup = site.page(cart('popup'));
  site.route('/all', (_, { headers }) =>
    html(`${DID}<title>All</title>
    <nav><button onclick="did('nav')">Search</button></nav><main><button onclick="did('main')">Search</button></main>
    <div>${card('Tea')}${card('Tea cups')}${card('Coffee')}</div>
    <button onclick="did('quoted')">${Bun.escapeHTML(QUOTED)}</button>
    <button onclick="did('icon')"><i class="icon-trash" style="display:inline-block;width:9px;height:9px"></i></button>
    <div style="cursor:pointer" onclick="did('div')"><span>Plain text</span></div>
    <p id=host></p>
    <label>Size <select onchange="did(value)"><option>Small<option value=l>Large</select></label>
    <label><input type=checkbox onchange="did('gift ' + checked)"> Gift</label>
    <label>PIN <input type=password onkeydown="event.key === 'Enter' && did('pin ' + value)"></label>
    <label>Code <input onkeydown="event.key === 'Enter' && did('code ' + value)"></label>
    <label>Photo <input type=file onchange="did(files[0].name)"></label>
    <div id=zone ondragover="event.preventDefault()" ondrop="event.preventDefault(); did('dropped ' + event.dataTransfer.files[0].name)">Drop here</div>
    <ul role=listbox aria-label=Tags aria-multiselectable=true onclick="event.target.ariaSelected = event.target.ariaSelected !== 'true'; did(event.target.innerText)">
      <li role=option>Dark red<li role=option>Red<li role=option aria-selected=true>Green<li role=option aria-selected=true>Blue</ul>
    <button onclick="did('asked ' + prompt('Name?'))">Ask</button>
    <button onclick="fetch('/api/user').then((r) => r.json()).then(({ name }) => out.textContent = 'Hello ' + name)">Greet</button>
    <button onclick="did([innerWidth, matchMedia('(prefers-color-scheme: dark)').matches, localStorage.theme, location.search, '${headers.get('authorization')}'].join())">Report</button>
    <p id=out></p><a href="${popup}" target=_blank>More</a>
    <iframe src="${site.otherOrigin}/frames/left"></iframe><iframe src="${site.otherOrigin}/frames/right"></iframe>
    <script>host.attachShadow({ mode: 'open' }).innerHTML = '<button onclick="did(1)">Shadow</button>'</script>`),
  );
  let original: string[];

  beforeAll(async () => {
    await ok('set', 'viewport', '900', '700');
    await ok('set', 'media', 'dark');
    await ok(
      'set',
      'headers',
      `{"Authorization": "Bearer ${SECRETS.FLOW_AUTHORIZATION}", "X-Team": "qa"}`,
      '--origin',
      site.origin,
    );
    await ok('intercept', 'mock', '/api/user', '{"name":"Ada","token":"mocked-4f9a8b7c"}');
    const page = await ok('open', `${site.origin}/all?token=${SECRETS.FLOW_TOKEN_2}`, '-i');
    await ok('click', 'main button');
    await ok('click', 'role=button:Buy', '--nth', '0');
    for (const name of ["It's", 'trash', 'Plain text', 'Shadow']) await ok('click', refOf(page, name));
    await ok('select', refOf(page, 'Size'), 'Large');
    await ok('check', refOf(page, 'Gift'));
    await ok('fill', refOf(page, 'PIN'), SECRETS.FLOW_PIN, '--submit');
    await ok('fill', 'label=Code', 'MY_CODE', '--from-env');
    await ok('type', 'label=Code', '+x');
    await ok('press', 'Enter');
    await ok('upload', 'label=Photo', write('photo.txt', 'x'));
    await ok('upload', '#zone', 'photo.txt');
    await ok('select', 'role=listbox:Tags', 'Red', 'Blue');
    await ok('click', 'text=Ask');
    await ok('dialog', 'accept', 'Grace');
    await ok('click', 'text=Greet');
    await ok('wait', 'text', 'Hello Ada');
    await ok('click', 'text=Pay', '--frame', 'right');
    await ok('eval', 'document.title');
    await ok('eval', 'localStorage.theme = "night"');
    await ok('click', 'text=More');
    await ok('tab', 'switch', 't2');
    await ok('click', 'text=Pay');
    await ok('tab', 'close');
    await ok('click', 'text=Report');
    original = done();
    expect(original).toHaveLength(18);
    expect(await ok('record', 'flows/all.json')).not.toContain('doubt');
    await ok('record', 'flows/last.json', '--last', '1');
    await ok('set', 'reset');
    await ok('intercept', 'clear');
  }, 120_000);

  test('holds no secret and no ref', () => {
    const text = read('flows/all.json');
    for (const [name, secret] of Object.entries(SECRETS)) {
      expect(text).not.toContain(secret);
      expect(text).toContain(name);
    }
    expect(text).not.toMatch(/mocked-4f|"e\d+"/);
  });

  test('does the same again under its own settings and mocks, which the session does not get', async () => {
    expect(await ok('replay', 'flows/all.json')).toContain('no differences');
    expect(done()).toEqual(original);
    expect(await ok('set')).toBe('nothing is set');
  });

  test('keeps the settings in force when only its last steps are recorded', () => {
    expect(JSON.parse(read('flows/last.json')).steps.map(({ command }: any) => command)).toEqual([
      'set viewport',
      'set media',
      'set headers',
      'intercept mock',
      'open',
      'click',
    ]);
  });

  test('does the same again as a Playwright test', async () => {
    await ok('export', 'flows/all.json', 'specs/all.spec.ts');
    const command = playwrightProject(cwd, { executablePath: await ensureBrowser(), args: [LOOPBACK_ONLY] });
    const child = Bun.spawn(command, { cwd, env, stderr: 'inherit' });
    expect(await child.stdout.text()).toContain('1 passed');
    expect(await child.exited).toBe(0);
    expect(done()).toEqual(original);
  }, 120_000);
});

describe('record tells of a step in doubt', () => {
  const doubts = async (last: number): Promise<string[]> =>
    (await json('record', 'doubt', '--last', `${last}`)).data.doubts.map(({ step, text }: any) => `${step}: ${text}`);

  test('for an element that only its position sets apart, which a replay then counts', async () => {
    let count = 3;
    const buttons = () => Array.from({ length: count }, (_, index) => `<button onclick="did(${index})">Go</button>`);
    await ok(
      'open',
      site.route('/twins', () => html(DID + buttons().join(''))),
    );
    await ok('click', 'button', '--nth', '1');
    expect(await doubts(2)).toEqual([expect.stringMatching(/^2: nothing tells button "Go" from 2 more/)]);
    await ok('replay', 'doubt');
    count = 4;
    expect(await fails('step-failed', 'replay', 'doubt', '--wait', '0')).toContain('3 elements were alike');
    expect(done()).toEqual(['1', '1']);
  });

  test('for a point', async () => {
    await ok('open', site.page('<p>Empty</p>'));
    await ok('click', '200,200');
    expect(await doubts(2)).toEqual([expect.stringContaining('2: it goes by the position')]);
  });

  test('for an action whose --until did not come, which is kept without it', async () => {
    await ok('open', site.page(`${DID}<button onclick="did('x')">Go</button>`));
    await fails('timeout', 'click', 'button', '--until', 'Never', '--timeout', '1500');
    expect(await doubts(2)).toEqual([expect.stringContaining('2: it was done, but its --until did not come')]);
    expect(await ok('replay', 'doubt')).toContain('2 steps, no differences');
    expect(done()).toEqual(['x', 'x']);
  });

  test('for a failed command that changed the page, wherever it stands, and for no other', async () => {
    const url = site.page('<p id=out></p><input oninput="value = null; out.append(1)"><button>Go</button>');
    await ok('open', url);
    await fails('not-found', 'click', 'text=Absent', '--wait', '0');
    expect(await doubts(1)).toEqual([]);
    expect((await run('fill', 'input', 'Ada')).exitCode).toBe(1);
    expect(await doubts(1)).toEqual([expect.stringContaining('1: a fill after it failed and is left out')]);
    await ok('open', url);
    expect(await doubts(2)).toEqual([expect.stringContaining('2: a fill before it failed and is left out')]);
  });

  test('not for a wait on a ref that has gone, which keeps its row', async () => {
    const row = (name: string) => `<li>${name} <button onclick="parentNode.remove()">Drop</button>`;
    const drop = refOf(await ok('open', site.page(`<ul>${row('Ann')}${row('Bob')}</ul>`), '-i'), 'Drop');
    await ok('click', drop);
    await ok('wait', 'element', drop, '--gone');
    expect(await doubts(3)).toEqual([]);
    expect(await ok('replay', 'doubt')).toContain('3 steps, no differences');
  });

  test('not on a huge page, even when it has been left', async () => {
    const rows = Array.from(
      { length: 1500 },
      (_, n) => `<tr><td>Item ${n % 1499}<td>Lot ${n}<td><button onclick="did(${n})">Pick</button>`,
    );
    const url = site.page(`${DID}<table>${rows.join('')}</table>`);
    await ok('open', url);
    await ok('click', 'button', '--nth', '1499');
    expect(await doubts(2)).toEqual([]);
    await ok('replay', 'doubt');
    expect(done()).toEqual(['1499', '1499']);
    await ok('open', url);
    await ok('click', 'button', '--nth', '700');
    await ok('open', 'about:blank');
    expect(await doubts(3)).toEqual([]);
    await ok('replay', 'doubt');
    expect(done()).toEqual(['700', '700']);
  });
});

describe("a file from Chrome's Recorder", () => {
  const next = site.page(
    `${DID}<title>Next</title><ul><li class=on>a<li class=on>b</ul><div style="height:3000px"></div>`,
  );
  const inner = site.page(`${DID}<button onclick="did('framed')">In frame</button>`);
  const start = site.page(`${DID}<form action="${next}" onsubmit="did([q.value, size.value, innerWidth])">
    <input id=q aria-label=Query><select id=size><option>s<option value=l>Large</select><button>Send</button></form>
    <p ondblclick="did('twice')">Words</p><iframe src="${inner}"></iframe>`);
  const at = { offsetX: 3, offsetY: 3 };
  const steps = [
    {
      type: 'setViewport',
      width: 700,
      height: 500,
      deviceScaleFactor: 1,
      isMobile: false,
      hasTouch: false,
      isLandscape: false,
    },
    {
      type: 'navigate',
      url: start.replace(site.origin, 'https://shop.invalid'),
      assertedEvents: [{ type: 'navigation', url: start }],
    },
    { type: 'doubleClick', selectors: [['#gone'], ['text/Words']], ...at },
    { type: 'click', frame: [0], selectors: [['aria/In frame[role="button"]']], ...at },
    { type: 'change', value: 'l', selectors: [['xpath///*[@id="size"]']] },
    { type: 'change', value: 'old', selectors: [['aria/Query'], ['#q']] },
    ...['keyDown Control', 'keyDown a', 'keyUp a', 'keyUp Control', 'keyDown x', 'keyUp x'].map((each) => {
      const [type, key] = each.split(' ');
      return { type, key };
    }),
    {
      type: 'click',
      selectors: [['form', 'pierce/button']],
      ...at,
      assertedEvents: [{ type: 'navigation', url: `${next}?` }],
    },
    { type: 'waitForElement', selectors: ['li'], count: 2, operator: '==', attributes: { class: 'on' } },
    { type: 'scroll', y: 800 },
    { type: 'waitForExpression', expression: 'scrollY === 800' },
  ];

  test('is played with our own actions', async () => {
    write('recorded.json', { title: 'Search', steps });
    expect(await ok('replay', 'recorded.json', '--base-url', site.origin)).toContain('ok recorded');
    expect(done()).toEqual(['twice', 'framed', 'x,l,700']);
  });

  test('acts on the element that its selectors agree on', async () => {
    const cup = (name: string, naming: string) =>
      `<h4 id=${name}>${name}</h4><div ${naming} data-test=${name} onclick="did('${name}')">$8</div>`;
    const adds = [1, 2].map((n) => `<button class=n${n} onclick="did(${n})">Add</button>`).join('');
    const url = site.page(
      DID + cup('Mocha', 'aria-label=Mocha') + cup('Latte', 'aria-labelledby=Latte') + adds + '<p class=n2>x</p>',
    );
    const clicks = [
      ['aria/Mocha', '[data-test=Mocha]'],
      ['aria/Latte', '[data-test=Latte]'],
      ['aria/Add', '.n2'],
    ].map((selectors) => ({ type: 'click', selectors, ...at }));
    await ok('replay', write('cups.json', { title: 'Cups', steps: [{ type: 'navigate', url }, ...clicks] }));
    expect(done()).toEqual(['Mocha', 'Latte', '2']);
  });

  test('fails at a check that does not hold, and is never overwritten', async () => {
    const check = { type: 'waitForElement', selectors: ['li'], count: 3, timeout: 200 };
    write('short.json', { title: 'Short', steps: [{ type: 'navigate', url: next }, check] });
    const before = read('short.json');
    expect(await fails('step-failed', 'replay', 'short.json', '--update')).toContain('step 2: waitForElement li');
    expect(read('short.json')).toBe(before);
    expect(
      await fails('bad-file', 'replay', write('odd.json', { title: 'Odd', steps: [check, { type: 'fly' }] })),
    ).toContain('steps[1]');
  });
});

describe('a flow file that cannot be used', () => {
  const open = { command: 'open', args: [site.origin] };
  test.each([
    ['newer-file', { version: 3, steps: [] }, 'version 3'],
    ['bad-file', '{\n  "version": 1,\n  "steps": [{ "command" "open" }]\n}', 'line 3'],
    ['bad-file', { version: 1, steps: [open, { command: 'click', args: [{ role: 7 }] }] }, 'steps[1].args[0]'],
    ['bad-file', { version: 1, steps: [open, { command: 'run', args: ['x.sh'] }] }, 'steps[1].command'],
    ['bad-file', { version: 1, steps: [{ ...open, flags: { tab: 't1' } }] }, 'steps[0].flags'],
    ['bad-file', { version: 1, steps: [{ ...open, expects: {} }] }, 'expects'],
    ['bad-file', { version: 1, steps: [] }, 'steps: there are none'],
  ])('is refused as %s with the place, before any step of any flow runs', async (code, content, place) => {
    done();
    const good = write('good.json', { version: 1, steps: [open] });
    expect(await fails(code, 'replay', good, write('bad.json', content))).toContain(place);
    expect(site.hits).toEqual([]);
  });

  test('is one that is not there, and record needs a session with steps', async () => {
    expect(await fails('not-found', 'export', 'nope')).toContain('doubt');
    await fails('usage', 'record', '../escape');
    await fails('no-steps', '--session', 'idle', 'record', 'empty');
  });
});
