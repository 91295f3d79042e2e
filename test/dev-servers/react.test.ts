import { afterAll, beforeAll, describe, expect, test } from 'bun:test';
import { cli } from '../support/cli.ts';
import { viteProject, type Served } from '../support/dev-server.ts';
import { serve } from '../support/site.ts';

const site = serve();
site.route('/api/checkout', () => Response.json({ error: 'empty' }, { status: 422 }));
site.route('/api/messages', () => Response.json([1, 2]));
const { ok, cwd } = cli();
const app = viteProject(cwd, `${import.meta.dir}/apps/react`, { api: site.otherOrigin });
const CART = 'src/pages/cart/index.jsx';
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
