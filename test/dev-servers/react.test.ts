import { afterAll, beforeAll, describe, expect, test } from 'bun:test';
import { cli } from '../support/cli.ts';
import { viteProject, type Served } from '../support/dev-server.ts';
import { eventually } from '../support/eventually.ts';
import { serve } from '../support/site.ts';

const site = serve();
site.route('/api/checkout', () => Response.json({ error: 'empty' }, { status: 422 }));
site.route('/api/messages', () => Response.json([1, 2]));
const { ok, run, fails, json, seen, cwd } = cli();
const app = viteProject(cwd, `${import.meta.dir}/apps/react`, { api: site.otherOrigin });
const CART = 'src/pages/cart/index.jsx';
const INBOX = 'src/pages/inbox/index.jsx';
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
    await ok('click', 'Check out');
    // A reply does not wait long for a map, and this does.
    expect(await ok('errors')).toContain(`${app.place(CART, 'answer.order.id')}:35`);
    const reply = await ok('click', 'Check out');
    expect(reply).toContain(
      `from src/api.js:2, called from ${app.place(CART, '/checkout')}\n  sent {"items":2}\n  got`,
    );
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

  test('a fetch in a loop is named with its rate and line, and so is what is too wide for a phone', async () => {
    const loop = `GET /api/messages repeats without pause, [\\d.]+ a second  from src/api.js:2, called from ${app.place(INBOX, '/messages')}`;
    expect(await ok('click', 'Inbox')).toMatch(new RegExp(`${loop}|still pending: .*GET /api/messages`));
    await eventually(() => site.hitsOn('/api/messages').length > 20);
    const { stdout, stderr } = await run('wait', 'networkidle', '2');
    expect(stdout + stderr).toMatch(new RegExp(loop));
    await ok('click', 'Cart');
    site.hits.length = 0;

    await ok('set', 'device', 'iPhone 14');
    const info = await ok('page-info');
    await ok('set', 'reset');
    expect(info).toMatch(
      /viewport: 390x.*\n.*\npage: 800x\d+, wider than the screen\n {2}div.totals .* reaches 800 px/,
    );
    expect(info).toContain(
      `.totals { min-width: 800px }  ${mode === 'dev' ? app.place('src/app.css', '800px') : '/assets/'}`,
    );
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

describe('on the dev server', () => {
  test("a router's link has its new page in the reply, and the dev server's socket is in none", async () => {
    expect(await ok('open', dev.origin)).not.toContain('WS');
    for (const name of ['Ann', 'Bob', 'Ann', 'Bob'])
      expect(await ok('click', `role=link:${name}`)).toContain(`Customer ${name}`);
  });

  test('a flow that was recorded there passes on the build', async () => {
    await ok('record', 'flow.json', '--last', '5');
    expect(await ok('replay', 'flow.json', '--base-url', build.origin)).toContain('no differences');
  });

  test('errors has a crash inside a boundary, and marks it once it is mended', async () => {
    await ok('open', dev.origin);
    await ok('click', 'Use coupon');
    expect(await ok('errors')).toMatch(
      new RegExp(`toUpperCase.*\n {2}${app.place(CART, 'toUpperCase')}:\\d+ Coupon │`),
    );

    app.edit(CART, 'coupon.code.toUpperCase()', 'coupon.code?.toUpperCase()');
    expect(await ok('wait', 'update')).toContain(`hot update of ${CART}`);
    expect(await ok('errors')).toMatch(
      /^no errors since the last hot update\nbefore the last hot update: c\d+ .*toUpperCase/,
    );
    expect(await fails('timeout', 'wait', 'update', '100')).toContain('an earlier reply named the last one');
  });

  test('lines are those of the file after a hot update', async () => {
    await ok('reload');
    app.edit(CART, 'function Coupon(', '// The code may be missing.\nfunction Coupon(');
    await ok('wait', 'update');
    expect(await ok('click', 'Check out')).toContain(`${app.place(CART, 'answer.order.id')}:35`);
    const reply = await ok('inspect', 'Check out');
    expect(reply).toContain(`written at ${app.place(CART, '{checkOut}')} │`);
    expect(reply).toContain(`onClick  ${app.place(CART, 'function checkOut')}`);
  });

  test('a compile error fails the wait, and errors has its line and the overlay', async () => {
    app.edit(CART, 'useState(null);', 'useState(null;');
    const place = `${app.place(CART, 'useState(null;')}:44 │ const [coupon, setCoupon] = useState(null;`;
    expect(await fails('compile-error', 'wait', 'update')).toContain(place);
    const errors = await ok('errors');
    expect(errors).toMatch(/compile error .*Expected `,` or `\)`/);
    expect(errors).toContain(place);
    expect(errors).toContain('an error overlay covers the page: ');
    app.edit(CART, 'useState(null;', 'useState(null);');
    await ok('wait', 'update');
    expect(await ok('errors')).toMatch(/^no errors since/);
  });

  test('once the other faults are mended, the same calls find nothing', async () => {
    app.edit(INBOX, '[messages]);', '[]);');
    app.edit(ROWS, '{(row) => setPicked(row)}', '{setPicked}');
    app.edit('src/app.css', 'min-width', 'max-width');
    await ok('wait', 'update');
    await ok('set', 'device', 'iPhone 14');
    expect(await ok('page-info')).toMatch(/page: 390x\d+$/);
    expect(await ok('click', 'Inbox')).not.toContain('repeats');
    expect(await ok('wait', 'networkidle')).toBe('the network is idle');
    await ok('click', 'Rows', '--until', 'Row 1499', '--wait', '30');
    expect(await ok('renders', 'fill Note a')).toContain('1 render of 1 component:\nRows ×1');
  });
});
