/** What a flow must note as its step runs, since the page is another by the time of `record`. */
import { expect, test } from 'bun:test';
import { join } from 'node:path';
import { cli, LOOPBACK_ONLY, refOf } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { playwrightProject } from '../support/playwright-test.ts';
import { html, serve } from '../support/site.ts';

const site = serve();
const { ok, fails, cwd, env } = cli();
site.route('/did', () => Response.json({}));
const done = (): string[] => site.hits.splice(0).flatMap(({ path, body }) => (path === '/did' ? body : []));
const DID = `<script>const did = (what) => fetch('/did', { method: 'POST', body: what })</script>`;

test('namesakes on a large page are counted before a later step renames one', async () => {
  const node = (name: string, n: number) => `<div class=node>${name} <span class=port data-n=${n}></span></div>`;
  await ok(
    'open',
    site.page(`${DID}<style>.node { display: inline-block; margin: 20px; user-select: none }
      .port { display: inline-block; width: 14px; height: 14px; background: gray; cursor: crosshair }</style>
      ${['http', 'function', 'http'].map(node).join('')}
      <button onclick="document.querySelector('.node').firstChild.data = 'entry '">Rename</button>
      <div>${'<span></span>'.repeat(3000)}</div>
      <script>let from;
      for (const port of document.querySelectorAll('.port')) {
        port.onmousedown = () => (from = port);
        port.onmouseup = () => did(from.dataset.n + '>' + port.dataset.n);
        port.onmouseover = () => port.classList.add('hovered');
        port.onmouseout = () => port.classList.remove('hovered');
      }</script>`),
  );
  const [a, b, c] = (await ok('snapshot', '-i')).match(/(?<=ref=)e\d+/g) as string[];
  await ok('batch', `drag ${a} ${b}`, `drag ${b} ${c}`, 'click text=Rename');
  expect(await ok('record', 'wires.json', '--last', '4')).toMatch(/step 3 is in doubt: nothing tells/);
  expect(await ok('replay', 'wires.json')).toContain('no differences');
  expect(done()).toEqual(['0>1', '1>2', '0>1', '1>2']);
});

test('a count in the name of a link may change, as long as its address does not', async () => {
  let links = '<a href="/did?issues">Issues</a>';
  await ok('batch', `open ${site.route('/tabs', () => html(links))}`, 'click Issues');
  await ok('record', 'tabs.json', '--last', '2');
  links = '<a href="/did?other">Issues 5</a> <a href="/did?issues">Issues <b>6</b></a>';
  await ok('replay', 'tabs.json');
  expect(site.hits.at(-1)?.path).toBe('/did?issues');
  links = '<a href="/did?other">Issues 6</a> <a href="/did?issues">Tickets 6</a>';
  expect(await fails('step-failed', 'replay', 'tabs.json', '--wait', '0')).toContain('nothing matches link "Issues"');
});

test('one path with two queries is two endpoints, one of which may come late', async () => {
  let name: unknown = 'Tea';
  site.route('/shape', (_, { path }) => Response.json({ items: [path.includes('?') ? { id: 1 } : { id: 1, name }] }));
  const url = site.page(`<button>Load</button><script>document.querySelector('button').onclick = async () => {
      await (await fetch('/shape?ids=1')).json();
      setTimeout(() => fetch('/shape'), localStorage.slow ? 2500 : 50);
    }</script>`);
  await ok('batch', `open ${url}`, 'eval localStorage.slow=1', `open ${url}`, 'click text=Load');
  await eventually(() => site.hits.some(({ path }) => path === '/shape'));
  await ok('record', 'shapes.json', '--last', '2');
  expect(await ok('replay', 'shapes.json')).toContain('no differences');
  name = 7;
  expect(await fails('different', 'replay', 'shapes.json')).toContain(
    'GET /shape: response body field items[].name is number',
  );
});

test('a wait within a record, or below a ref, holds for that record in a replay and in Playwright', async () => {
  const card = (name: string) => `<div class=card role=group aria-label=${name}><h3>${name}</h3><p>Waiting</p>
    <button onclick="setTimeout(() => { this.previousElementSibling.innerText = 'Done'; this.remove() }, 100)">Approve</button></div>`;
  const url = site.page(['Ann', 'Bob', 'Cy'].map(card).join(''));
  await ok('open', url);
  const bob = refOf(await ok('find', 'role', 'group', '--name', 'Bob'), 'Bob');
  await ok(
    'batch',
    `click Approve --in Bob --until "${bob} >> text=Done"`,
    `wait element "${bob} >> text=Waiting" --gone`,
    `wait element text=Done --in ${bob}`,
    'wait element text=Approve --gone --in Bob',
    'wait element text=Approve --in Cy',
  );
  expect(await ok('record', 'waits.json', '--last', '6')).not.toContain('doubt');
  expect(await ok('replay', 'waits.json')).toContain('6 steps, no differences');
  await ok('export', 'waits.json', 'waits.spec.ts');

  // With Ann approved in Bob's place, each check of Bob must fail.
  const flow = await Bun.file(join(cwd, 'waits.json')).json();
  const wrong = [flow.steps[0], { command: 'click', args: ['.card:first-child button'] }];
  const short = (step: any) => ({ ...step, flags: { ...step.flags, timeout: '500ms' } });
  for (const index of [2, 4]) {
    await Bun.write(
      join(cwd, `${index}.json`),
      JSON.stringify({ ...flow, steps: [...wrong, short(flow.steps[index])] }),
    );
    await ok('export', `${index}.json`, `${index}.spec.ts`);
  }
  expect(await fails('step-failed', 'replay', '2.json')).toContain('failed at step 3');
  const command = playwrightProject(cwd, { executablePath: env.PAGEHAND_EXECUTABLE_PATH, args: [LOOPBACK_ONLY] });
  expect(await Bun.spawn(command, { cwd, env }).stdout.text()).toMatch(
    /2 failed\n.*2\.spec.*\n.*4\.spec.*\n\s*1 passed/,
  );
}, 300_000);
