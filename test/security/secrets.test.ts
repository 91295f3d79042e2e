import { expect, test } from 'bun:test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli, refOf } from '../support/cli.ts';
import { serve } from '../support/site.ts';

const site = serve();
const { ok, run, cwd } = cli({ env: { FLOW_PASSWORD: 'admin' } });
const read = (name: string) => readFileSync(join(cwd, name), 'utf8');

site.route('/in', () => Response.json({ role: 'admin', token: 'USDC', nextPageToken: 'CAUQAA' }));
const signIn =
  site.page(`<form onsubmit="fetch('/in', { method: 'POST', body: new URLSearchParams(new FormData(this)) }); return false">
  <label>User <input name=u></label><label>Password <input name=p type=password></label><label>Role <input name=r></label><button>Go</button></form>`);

test('a short password is in no trace, though it cannot be hidden everywhere', async () => {
  await ok('open', signIn);
  await ok('fill', 'label=Password', 'q7z');
  await ok('trace', 'start');
  await ok('trace', 'stop', 'trace.json');
  expect(read('trace.json')).toContain('ScriptCatchup');
  expect(read('trace.json')).not.toContain('q7z');
});

test('admin/admin hides the password in its field only, in replies and in a flow', async () => {
  await ok('open', signIn);
  await ok('fill', 'label=User', 'admin', 'label=Password', 'admin', 'label=Role', 'admin', '--submit');
  const details = await ok('network', 'get');
  expect(details).toContain('u=admin&p=[hidden]&r=admin');
  expect(details).toContain('{"role":"admin","token":"USDC","nextPageToken":"CAUQAA"}');
  await ok('record', 'admin.json', '--last', '2');
  const { args } = JSON.parse(read('admin.json')).steps.at(-1);
  expect([args[1], args[3], args[5]]).toEqual(['admin', { env: 'FLOW_PASSWORD' }, 'admin']);
  await ok('replay', 'admin.json');
  expect(site.hitsOn('/in').at(-1)?.body).toBe('u=admin&p=admin&r=admin');
});

test.each(['Kx93-long-enough', 'abc'])('%s stays hidden when a "show" button replaces its field', async (password) => {
  const show = `p.replaceWith(Object.assign(document.createElement('input'), { id: 'p', value: p.value }))`;
  const page = await ok('open', site.page(`<input id=p type=password><button onclick="${show}">Show</button>`), '-i');
  await ok('fill', '#p', password);
  const outputs = [await ok('click', refOf(page, 'Show')), await ok('snapshot'), await ok('get', 'value', '#p')];
  expect(outputs.join()).not.toContain(password);
  expect(await ok('get', 'value', '#p', '--reveal')).toBe(password);
});

test('a mock with an ordinary "token" is recorded as it is, and replays', async () => {
  await ok('intercept', 'mock', '/swap', '{"swap":{"token":"DAI"}}');
  const page = site.page(
    `<script>fetch('/swap').then((r) => r.json()).then((d) => document.body.append(d.swap.token))</script><p>`,
  );
  await ok('open', page);
  await ok('wait', 'text', 'DAI');
  await ok('record', 'mock.json', '--last', '2');
  expect(await ok('replay', 'mock.json')).toContain('no differences');
});

test('the user adds a key, and --reveal lifts it', async () => {
  const value = ['eval', '({ ssn: "078-05-1120" })', '--secret-key', 'ssn'];
  expect(await run(...value)).toMatchObject({
    stdout: '{"ssn":"[hidden]"}\n',
    stderr: expect.stringContaining('--reveal'),
  });
  expect(await ok(...value, '--reveal')).toBe('{"ssn":"078-05-1120"}');
});
