import { afterAll, beforeAll, describe, expect, test } from 'bun:test';
import { cli } from '../support/cli.ts';
import { viteProject, type Served } from '../support/dev-server.ts';

const { ok, fails, json, cwd } = cli();
const app = viteProject(cwd, `${import.meta.dir}/apps/vue`);
const CART = 'src/cart/index.vue';
let dev: Served;
let build: Served;

beforeAll(async () => void ([dev, build] = await Promise.all([app.dev(), app.build()])), 60_000);
afterAll(() => Promise.all([dev, build].map((server) => server[Symbol.asyncDispose]())));

describe.each(['build', 'dev'])('%s', (mode) => {
  test('inspect gives the files, the handlers and the values', async () => {
    await ok('open', (mode === 'dev' ? dev : build).origin);
    const { data } = await json('inspect', 'Add', '--in', 'Lamp');
    expect(data.handlers).toMatchObject([
      { event: 'onClick', source: app.place('src/cart/Line.vue', '@click') },
      { event: 'onAdd', on: 'Line', source: app.place(CART, '@add') },
    ]);
    expect(data.components).toMatchObject([
      { name: 'Line', source: 'src/cart/Line.vue', props: { item: { name: 'Lamp', count: 1 } } },
      { name: 'Cart', source: CART, props: { apiKey: '[hidden]' }, state: mode === 'dev' ? { note: '' } : {} },
      { name: 'App' },
    ]);
  });

  test('renders names the prop that is made anew', async () => {
    expect(await ok('renders', 'fill Note a')).toMatch(
      /Line ×2 .*Line\.vue\n {2}prop look: a new object with the same content/,
    );
  });

  test('two files of one name are told apart', async () => {
    expect(await ok('click', 'Check out')).toContain(app.place(CART, 'order.id'));
    expect(await ok('click', 'Refund')).toContain(app.place('src/orders/index.vue', 'No refunds'));
  });
});

test('a scoped rule has its line in the component', async () => {
  expect(await ok('styles', '.totals')).toContain(app.place(CART, '.totals {'));
});

test("Vue's warning is in the reply", async () => {
  expect(await ok('click', 'Add a vase')).toContain('[Vue warn]: Invalid prop: type check failed for prop "item"');
});

test('a hot update mends the renders, and a broken template is placed', async () => {
  app.edit(CART, ' :look="{ bold: item.count > 1 }"', '');
  expect(await ok('wait', 'update')).toContain(`hot update of ${CART}`);
  expect(await ok('renders', 'fill Note b')).toContain('1 render of 1 component:\nCart ×1');
  app.edit(CART, '{{ currency }}</p>', '{{ currency }}<b></p>');
  expect(await fails('compile-error', 'wait', 'update')).toMatch(
    new RegExp(`missing end tag.*\n {2}${app.place(CART, '<b>')}:`),
  );
});
