import { afterAll, beforeAll, describe, expect, test } from 'bun:test';
import { cli } from '../support/cli.ts';
import { type Served, viteProject } from '../support/dev-server.ts';

const { ok, fails, json, cwd } = cli();
const app = viteProject(cwd, `${import.meta.dir}/app`);
const RETURN = app.place('src/cart.ts', 'return { total');
const LIKE = app.place('src/Cart.jsx', 'setLikes(likes + 1)');
const servers: Record<string, Served> = {};

beforeAll(async () => void ([servers.dev, servers.build] = await Promise.all([app.dev(), app.build()])), 90_000);
afterAll(() => Promise.all(Object.values(servers).map((server) => server[Symbol.asyncDispose]())));

describe.each(['build', 'dev'])('%s', (mode) => {
  beforeAll(() => ok('open', servers[mode]!.origin), 60_000);

  test('a wrong reducer and a stale closure show their values, under the names of the source', async () => {
    const places = [RETURN, `${RETURN} subtotal, cart.items.length, shipping, e`, LIKE].flatMap((at) => ['--at', at]);
    const reply = await ok('debug', ...places, 'click Add', 'click Like', 'click Like');
    expect(reply).toContain(`${RETURN} ran 1 time │ return { total: subtotal + shipping`);
    expect(reply).toContain('cart = {total: 0, items: []}; action = {name: "Tea", price: 4, apiKey: "[hidden]"}');
    expect(reply).toContain('subtotal = -4; cart.items.length = 0');
    expect(reply).toContain('e: ReferenceError: e is not defined');
    expect(reply).toContain(`${LIKE} ran 2 times │ setLikes(likes + 1);\n  #1-2 likes = 0`);
    expect(reply.match(mode === 'dev' ? /shipping = 5/g : /shipping: .{0,13}removed by the minifier/g)).toHaveLength(2);
    expect(reply).not.toContain('k9Xw2');
  });

  test('a throw that a catch or a boundary swallows has its line and its locals', async () => {
    const reply = await ok('debug', 'click Coupon', 'click Order');
    expect(reply.match(/^threw .*\n.*\n.*/gm)).toEqual([
      expect.stringMatching(
        /TypeError.*percent.*\(caught\)\n {2}at src\/cart\.ts:15:\d+ applyCoupon .*\n {2}coupon = \{code: "SPRING"\}; total = 80$/,
      ),
      expect.stringMatching(
        /RangeError: order 7 is empty.*\n {2}at src\/Cart\.jsx:14:\d+ Receipt .*\n {2}order = \{id: 7\}; lines = undefined$/,
      ),
    ]);
    expect(reply).toMatch(/^ {2}src\/cart\.ts {2}applyCoupon:13$/m);
    expect(reply).not.toContain('node_modules');
  });

  test('a place with no script or no statement gets the nearest, and nothing is run', async () => {
    expect(await fails('no-script', 'debug', '--at', 'crat.ts:9', 'click Add')).toContain(
      'nearest are:\n  src/cart.ts',
    );
    const reply = await fails('no-statement', 'debug', '--at', 'cart.ts:4', 'click Add');
    expect(reply).toContain(`${app.place('src/cart.ts', 'const subtotal')} │ const subtotal`);
    expect(await ok('text')).toContain('Total 1,');
  });
});

describe('as the source is edited', () => {
  test("Vue's state is read through its proxy", async () => {
    const reply = await ok('debug', '--at', app.place('src/Panel.vue', 'stock.count +='), 'click Take');
    expect(reply).toContain('amount = 2; stock = {count: 3}');
  });

  test('a standing place follows a hot update and a reload, until it is cleared', async () => {
    expect(await ok('debug', '--at', `${RETURN} subtotal`)).toContain(`logging subtotal at ${RETURN}`);
    app.edit('src/cart.ts', 'cart.total - action.price', '100 + action.price');
    app.edit('src/cart.ts', 'coupon.rule!.percent', '(coupon.rule?.percent ?? 0)');
    await ok('wait', 'js', "performance.getEntriesByType('resource').some(({ name }) => /cart.ts\\?t=/.test(name))");
    await ok('wait', 'networkidle');
    expect(await ok('click', 'Add')).toMatch(/src\/cart\.ts:10 ran .*\n {2}#1\S* subtotal = 104/);
    await ok('reload');
    expect(await ok('click', 'Add')).toContain('subtotal = 104');
    expect(await ok('debug', 'clear')).toBe('removed 1 place');
    expect(await ok('click', 'Add')).not.toContain('subtotal');
    expect(await ok('debug', 'click Coupon')).toContain('nothing was thrown');
  });

  test('each fault of a form has its ref and its line, and none is left once they are fixed', async () => {
    const FORM = 'src/Signup.jsx';
    await ok('open', `${servers.dev!.origin}/signup`);
    type Finding = { rule: string; elements: { ref: string; source: string }[] };
    const findings: Finding[] = (await json('a11y')).data.findings;
    const at = (text: string) => [{ ref: expect.stringMatching(/^e\d+$/), source: app.place(FORM, text) }];
    expect(findings).toMatchObject([
      { rule: 'focus-trap', elements: at('onKeyDown') },
      { rule: 'label', elements: at('"email"') },
      { rule: 'unreachable', elements: at('>Join<') },
      { rule: 'color-contrast', elements: at('#bbb') },
    ]);
    const fixed = app
      .read(FORM)
      .replace('name=', 'aria-label=')
      .replace('#bbb', '#333')
      .replace(' onKeyDown={keep}', '');
    app.write(FORM, fixed.replaceAll('div', 'button'));
    await ok('wait', 'element', 'role=button[name="Join"]');
    expect(await ok('a11y')).toMatch(/^no findings/m);
  });
});
