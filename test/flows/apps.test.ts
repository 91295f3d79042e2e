import { afterAll, beforeAll, describe, expect, test } from 'bun:test';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ACCOUNT, serveShop } from '../../examples/shop/server.ts';
import { cli, refOf, ROOT } from '../support/cli.ts';
import { fakeProvider } from '../support/provider.ts';
import { serve } from '../support/site.ts';

const site = serve();
const cloud = fakeProvider('custom');
const { ok, run, runWith, fails, cwd } = cli({ env: { ...cloud.env, FLOW_PASSWORD: ACCOUNT.password } });
const shop = await serveShop();
afterAll(() => shop[Symbol.asyncDispose]());
const FIXTURE = join(ROOT, 'test/fixtures/shop.flow.json');
const twenty = (name: string): string[] => [...Array(20).fill(name), '--jobs', '4'];

describe('the example shop', () => {
  beforeAll(async () => {
    const login = await ok('open', `${shop.origin}/orders`, '-i');
    await ok('fill', refOf(login, 'Email'), ACCOUNT.email, refOf(login, 'Password'), ACCOUNT.password, '--submit');
    const editor = await ok('click', refOf(await ok('snapshot'), 'Alan'));
    await run('click', '#nothing', '--wait', '0');
    await ok('fill', refOf(editor, 'Quantity'), '3');
    await ok('click', refOf(editor, 'Save'), '--until', 'Saved order');
  }, 60_000);

  test('is recorded as the committed file of this format version, with no ref, read, failure or secret', async () => {
    expect(await ok('record', 'shop.json')).toContain('set FLOW_PASSWORD');
    const recorded = readFileSync(join(cwd, 'shop.json'), 'utf8');
    expect(recorded.replaceAll(shop.origin, 'http://localhost:3000')).toBe(readFileSync(FIXTURE, 'utf8'));
    expect(recorded).not.toContain(ACCOUNT.password);
  });

  test('replays from that file 20 times with no difference', async () => {
    Object.assign(shop.orders[1] ?? {}, { qty: 9 });
    const output = await ok('replay', ...twenty(FIXTURE), '--base-url', shop.origin);
    expect(output.split('\n')).toEqual(Array(20).fill('ok shop: 5 steps, no differences'));
    expect(shop.orders.map(({ qty }) => qty)).toEqual([1, 3, 2]);
  }, 180_000);

  test('replays from the file that 0.1.0 wrote, whose requests name no query', async () => {
    const old = join(ROOT, 'test/fixtures/shop-v1.flow.json');
    expect(await ok('replay', old, '--base-url', shop.origin)).toBe('ok shop-v1: 5 steps, no differences');
  });

  test('names the variable that a replay lacks', async () => {
    const { exitCode, stderr } = await runWith({ env: { FLOW_PASSWORD: undefined } }, 'replay', FIXTURE);
    expect(stderr).toContain('error missing-variable: shop needs the variable FLOW_PASSWORD');
    expect(exitCode).toBe(1);
  });

  test('replays its last steps from a saved state, and not without', async () => {
    await ok('state', 'save', 'signed-in');
    await ok('record', 'edit', '--last', '3');
    expect(await ok('replay', 'edit', '--state', 'signed-in')).toBe('ok edit: 4 steps, no differences');
    expect(await fails('step-failed', 'replay', 'edit', '--wait', '0')).toContain(
      'step 2: click button "Edit" in "Alan"',
    );
  });

  test('replays side by side on a provider', async () => {
    const remote = ['--session', 'cloud', '--provider', 'custom'];
    const output = await ok(...remote, 'replay', 'shop.json', 'shop.json', '--jobs', '2');
    expect(output.match(/no differences/g)).toHaveLength(2);
    await ok('--session', 'cloud', 'close');
    expect(cloud.sessions).toMatchObject([{ stopped: true }]);
  });

  test('a flow that was written by hand learns what to expect from --update', async () => {
    const steps = [{ command: 'open', args: [`${shop.origin}/orders`] }];
    writeFileSync(join(cwd, 'bare.json'), JSON.stringify({ version: 1, baseUrl: shop.origin, steps }));
    await ok('replay', 'bare.json', '--update');
    expect(await fails('different', 'replay', 'bare.json', '--state', 'signed-in')).toContain(
      'GET /orders: status 200, was 302',
    );
  });
});

test('a flow on TodoMVC replays 20 times with no difference', async () => {
  await ok('restart');
  await ok('open', `${site.folder('/todomvc/', join(ROOT, 'node_modules/todomvc/examples'))}vanillajs/`);
  for (const todo of ['Buy milk', 'Buy milk again']) await ok('fill', '#new-todo', todo, '--submit');
  await ok('check', '#todo-list .toggle', '--nth', '1');
  await ok('click', 'role=link:Active');
  await ok('wait', 'text', '1 item left');
  expect(await ok('record', 'todos')).not.toContain('doubt');
  const output = await ok('replay', ...twenty('todos'));
  expect(output.split('\n')).toEqual(Array(20).fill('ok todos: 6 steps, no differences'));
}, 180_000);
