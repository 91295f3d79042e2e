import { afterAll, beforeAll, describe, expect, test } from 'bun:test';
import { cli } from '../support/cli.ts';
import { viteProject, type Served } from '../support/dev-server.ts';
import { serve } from '../support/site.ts';

const site = serve();
site.route('/api/checkout', () => Response.json({ error: 'empty' }, { status: 422 }));
site.route('/api/messages', () => Response.json([1, 2]));
const { ok, fails, json, seen, cwd } = cli();
const app = viteProject(cwd, `${import.meta.dir}/apps/react`, { api: site.otherOrigin });
const CART = 'src/pages/cart/index.jsx';
const ROWS = 'src/pages/rows/index.jsx';
let dev: Served;
let build: Served;

beforeAll(async () => void ([dev, build] = await Promise.all([app.dev(), app.build()])), 60_000);
afterAll(() => Promise.all([dev, build].map((server) => server[Symbol.asyncDispose]())));

describe('paths', () => {
  test.each(['dev', 'build'])('open from the project, also once the scripts come as 304s: %s', async (mode) => {
    await ok('open', (mode === 'dev' ? dev : build).origin);
    await ok('reload');
    expect(await ok('network', '--all')).toMatch(/\.jsx? 304/);
    expect(await ok('click', 'Check out')).toContain(`${app.place(CART, 'answer.order.id')}:35`);
  });

  test('a rule has its file and line, and the frames of libraries are folded', async () => {
    await ok('open', dev.origin);
    expect(await ok('styles', '.totals')).toContain(`.totals  ${app.place('src/app.css', '.totals')}`);
    const id = /^c\d+/m.exec(await ok('click', 'Use coupon'))![0];
    expect(await ok('console', 'get', id)).toMatch(/index\.jsx:13:\d+ Coupon │.*\n {2}… \d+ frames in react-dom/);
  });
});

describe.each(['dev', 'build'])('components: %s', (mode) => {
  test('inspect gives the lines, the values as they are now, and a locator that works', async () => {
    await ok('open', (mode === 'dev' ? dev : build).origin);
    await ok('fill', 'PIN', '4711');
    // An element's fiber is the stale twin on every other commit.
    for (const count of [2, 3]) {
      await ok('click', 'Add', '--in', 'Lamp');
      expect(await ok('inspect', 'Add', '--in', 'Lamp')).toContain(`props: {item: {name: "Lamp", count: ${count}}`);
    }
    const { data } = await json('inspect', 'Add', '--in', 'Lamp');
    const line = app.place(CART, 'onAdd(item.name)');
    expect(data.source).toBe(mode === 'dev' ? line : undefined);
    expect(data.handlers).toMatchObject([{ event: 'onClick', source: line }]);
    expect(data.components.map(({ name }: any) => name)).toEqual(['Line', 'Cart', 'Boundary', 'App']);
    expect(data.components[1]).toMatchObject({
      source: app.place(CART, 'function Cart'),
      props: { currency: 'EUR', apiKey: '[hidden]' },
      state: { coupon: null, password: '[hidden]' },
    });
    expect(await ok('inspect', 'PIN', '--reveal')).toContain('password: "4711"');
    expect(await ok('click', data.locator)).toContain('Lamp × 4');
  });

  test('renders names the callback that defeats memo, and leaves the page as it was', async () => {
    await ok('click', 'Rows', '--until', 'Row 1499', '--wait', '30');
    const reply = await ok('renders', 'fill Note a');
    expect(reply).toMatch(new RegExp(`Row \\(memo\\) ×1500 .*${app.place(ROWS, 'function Row(')}\n`));
    expect(reply).toContain(`prop onPick: a new function with the same code, made at ${app.place(ROWS, '<Row ')}`);
    expect(reply).toMatch(/Rows ×1 .*\n {2}state note/);
    const root = `Object.values(document.getElementById('root')).find((each) => each?.stateNode).stateNode`;
    expect(await seen(`'value' in Object.getOwnPropertyDescriptor(${root}, 'current')`)).toBe(true);
  });
});

test('renders fails where it cannot count', async () => {
  await ok('open', build.origin);
  expect(await fails('incomplete', 'renders', 'reload')).toContain('the page was left');
  await ok(
    'open',
    site.page('<ul><li><button>Go</button></ul>\n<script>document.querySelector("ul").onclick = () => 1</script>'),
  );
  await fails('no-framework', 'renders', 'click Go');
  expect(await ok('inspect', 'Go')).toMatch(/click on <ul> {2}\/page\d+:2 │ .*\nno React or Vue/);
});
