/** Flows through what real apps are made of: editors, sliders, queries, and pages that start slowly. */
import { expect, test } from 'bun:test';
import { cli, LOOPBACK_ONLY, ROOT } from '../support/cli.ts';
import { playwrightProject } from '../support/playwright-test.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const { ok, fails, cwd, env } = cli();
const npm = site.folder('/npm/', `${ROOT}/node_modules`);
const pageFile = (name: string): Promise<string> => Bun.file(`${ROOT}/test/actions/pages/${name}.html`).text();
site.route('/api', () => Response.json({}));
const saved = (): unknown[] => site.hits.splice(0).flatMap(({ body }) => (body ? [JSON.parse(body)] : []));

test('an editor, sliders and a block that is replaced on focus do the same in Playwright, which checks the query', async () => {
  const vs = `${npm}monaco-editor/min/vs`;
  const widgets = `${await pageFile('aria-slider')}${await pageFile('click-replaced-on-focus')}
    <input type=range aria-label=Level onkeyup="level = value"><div id=host style="height:150px"></div>
    <script src="${vs}/loader.js"></script><script>
    require.config({ paths: { vs: '${vs}' } });
    require(['vs/editor/editor.main'], () => (editor = monaco.editor.create(host, { value: 'old', ariaLabel: 'Code' })));
    const values = () => [editor.getValue(), level, ...[...document.querySelectorAll('[aria-valuenow],p')].map((each) => each.ariaValueNow ?? each.innerText)];
    </script>`;
  const url = site.page(
    `${widgets}<button onclick="fetch('/api?draft=1&route=/posts/7', { method: 'POST', body: JSON.stringify(values()) })">Save</button>`,
  );
  const code = 'if (a) {\n    b("(");\nc';
  await ok('open', url);
  await ok('fill', 'role=textbox:Code', code, 'Volume', '125', 'Year', '2029', 'Level', '53');
  await ok(
    'batch',
    'click "Add block"',
    'type Hello',
    'click Save',
    'record form.json',
    'export form.json form.spec.ts',
  );
  expect(await ok('replay', 'form.json')).toContain('no differences');

  const spec = await Bun.file(`${cwd}/form.spec.ts`).text();
  const impatient = spec.replace('await test.step(\'click button "Save"\'', 'context.setDefaultTimeout(1000);\n$&');
  await Bun.write(`${cwd}/other.spec.ts`, impatient.replace('posts', 'pages'));
  const command = playwrightProject(cwd, { executablePath: env.PAGEHAND_EXECUTABLE_PATH, args: [LOOPBACK_ONLY] });
  expect(await Bun.spawn(command, { cwd, env }).stdout.text()).toMatch(
    /waiting for event "response"[^]*1 failed\n.*other\.spec.*\n\s*1 passed/,
  );
  expect(saved().slice(0, 3)).toEqual(Array(3).fill([code, '53', '125', '2029', 'Hello']));
}, 300_000);

test('a new console.error is a difference, unless the recording said to ignore it', async () => {
  let script = '';
  await ok(
    'open',
    site.route('/start', () => html(`<script>${script}</script>`)),
  );
  await ok('record', 'start.json', '--last', '1', '--ignore', 'slow start');
  script = `console.error('slow start: 574.900ms'); console.error('no answer in 500.2 ms')`;
  expect(await fails('different', 'replay', 'start.json')).toMatch(/ 1 difference\n.*\n.*new error: no answer/);
});

test('a page that was left while it loaded may read more in a replay, and a replay waits for what the recording saw', async () => {
  let [delay, start] = [60_000, `fetch('/api?late=1')`];
  const script = () => Bun.sleep(delay).then(() => new Response(start, { headers: { 'cache-control': 'no-store' } }));
  const url = site.page(
    `<a href="${site.page('Next')}">Next</a><script async src="${site.route('/late.js', script)}"></script>`,
  );
  const [first, go] = [site.page(`<a href="${url}">Go</a>`), 'click role=link:Go'];
  await ok('batch', `open ${first}`, go, 'click Next', 'record cut.json --last 3');
  delay = 0;
  site.hits.length = 0;
  expect(await ok('replay', 'cut.json')).toContain('no differences');
  expect(site.hitsOn('/api')).toHaveLength(1);
  await ok('batch', `open ${first}`, go, 'click Next', 'record whole.json --last 3');
  start = `fetch('/api', { method: 'POST' })`;
  expect(await fails('different', 'replay', 'cut.json')).toContain('request added: POST /api');
  [delay, start] = [2500, `fetch('/api?late=1')`];
  expect(await ok('replay', 'whole.json')).toContain('no differences');
});

test('a debounced write may be sent once for two steps, or once for each', async () => {
  let wait = 60_000;
  const page = () =>
    html(`<input aria-label=A oninput="save()"><input aria-label=B oninput="save()"><script>let timer;
    const save = () => { clearTimeout(timer); timer = setTimeout(() => fetch('/api', { method: 'POST' }), document.activeElement.ariaLabel === 'A' ? ${wait} : 50) }</script>`);
  await ok('batch', `open ${site.route('/draft', page)}`, 'fill A 1', 'fill B 2', 'record draft.json --last 3');
  wait = 50;
  site.hits.length = 0;
  expect(await ok('replay', 'draft.json')).toContain('no differences');
  expect(site.hitsOn('/api')).toHaveLength(2);
});

test('a shape is saved by the label that is drawn over it', async () => {
  let names = ['Ask', 'Add up', 'Answer'];
  const node = (name: string, at: number) => `<g transform="translate(0,${at * 40})">
    <rect width=120 height=30 fill=pink style="cursor:pointer" onclick="fetch('/api', { method: 'POST', body: '&quot;${name}&quot;' })" />
    <text x=10 y=20 style="pointer-events:none">${name}</text></g>`;
  site.hits.length = 0;
  await ok(
    'open',
    site.route('/drawing', () => html(`<svg height=200>${names.map(node).join('')}</svg>`)),
  );
  expect(await ok('batch', 'click "Add up"', 'record shape.json --last 2')).not.toContain('doubt');
  names = ['Add up', 'Answer'];
  await ok('replay', 'shape.json');
  expect(saved()).toEqual(['Add up', 'Add up']);
});

test('record waits for the page that the last step has set out for', async () => {
  let delay = 3000;
  const done = site.route('/done', () => Bun.sleep(delay).then(() => html('Done')));
  await ok('batch', `open ${site.page(`<a href="${done}">Go</a>`)}`, 'click Go', 'record end.json --last 2');
  delay = 0;
  expect(await ok('replay', 'end.json')).toContain('no differences');
});
