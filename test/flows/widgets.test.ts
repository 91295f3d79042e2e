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

test('a console.error that gives a measured time is no difference, and any other is', async () => {
  let script = '';
  await ok(
    'open',
    site.route('/start', () => html(`<script>${script}</script>`)),
  );
  await ok('record', 'start.json', '--last', '1');
  script = `console.error('slow start: 574.900ms'); console.error('no answer in 500 ms')`;
  expect(await fails('different', 'replay', 'start.json')).toMatch(/ 1 difference\n.*\n.*new error: no answer/);
});
