import { beforeAll, describe, expect, test } from 'bun:test';
import { join } from 'node:path';
import { cli } from '../test/support/cli.ts';
import { projectFiles } from '../test/support/dev-server.ts';
import { exec, fromNpm } from './support/install.ts';
import { freePort, servers } from './support/servers.ts';

const { start } = servers();
const { ok, run, fails, cwd } = cli();
const app = projectFiles(cwd, `${import.meta.dir}/next`);
const port = freePort();
const url = `http://127.0.0.1:${port}`;
const COUNTER = 'app/counter.jsx';
const CLOCK = 'app/hydrate/page.jsx';
const THROWN = () => new RegExp(`An order needs a customer\n {2}${app.place('lib/db.js', 'throw')}:\\d+ saveOrder │`);

beforeAll(async () => {
  const installed = await fromNpm('next@16.5.3', 'react@19.3.1', 'react-dom@19.3.1');
  // Turbopack follows no link out of the project.
  await exec(['cp', '-R', join(installed, 'node_modules'), join(installed, 'package.json'), cwd]);
  app.write('.gitignore', '.home\n');
  const next = ['node', 'node_modules/next/dist/bin/next', 'dev', '-H', '127.0.0.1', '-p', `${port}`];
  await start(next, { cwd, ready: url, env: { NEXT_TELEMETRY_DISABLED: '1' } });
  for (const path of ['hydrate', 'action', 'server']) await fetch(`${url}/${path}`);
});

describe("Next's dev server", () => {
  test('input straight after a load reaches the app, and its own traffic is in no reply', async () => {
    expect(await ok('open', url)).not.toContain('WS');
    expect(await ok('fill', 'Name', 'Ada', '--wait', '30')).toContain('Hello Ada');
  });

  test('an error has its line on a second load, and after a hot update', async () => {
    await ok('reload');
    expect(await ok('click', 'Break', '--wait', '30')).not.toContain('__nextjs');
    expect(await ok('errors')).toContain(`${app.place(COUNTER, 'missing')}:44`);
    app.edit(COUNTER, 'export function', '// A line more.\nexport function');
    expect(await ok('wait', 'update')).toContain(`hot update of ${COUNTER}`);
    await ok('click', 'Break');
    expect(await ok('errors')).toContain(`${app.place(COUNTER, 'missing')}:44`);
  });

  test('inspect goes through client and server components, and renders counts', async () => {
    const reply = await ok('inspect', 'Count 0');
    expect(reply).toContain(`written at ${app.place(COUNTER, 'count + step')} │`);
    expect(reply).toContain(
      `in Counter  ${app.place(COUNTER, 'function Counter')}, used at ${app.place('app/page.jsx', '<Counter')}`,
    );
    expect(reply).toMatch(
      /props: \{step: 2\}\n {2}state: \{count: 0, name: ""\}\nin Home \(server\) {2}app\/page\.jsx/,
    );
    expect(await ok('renders', 'click "Count 0"')).toMatch(/Counter ×1 .*\n {2}state count/);
  });

  test('a compile error', async () => {
    app.edit(COUNTER, 'useState(0);', 'useState(0;');
    await fails('compile-error', 'wait', 'update');
    const errors = await ok('errors');
    expect(errors).toContain(`Expected ',', got ';'\n  ${app.place(COUNTER, 'useState(0;')}:39 │ const [count`);
    expect(errors).not.toContain('Import trace: Server');
    await ok('wait', 'text', 'Build Error');
    expect(await ok('snapshot')).toMatch(/^- dialog "Build Error"/m);
    app.edit(COUNTER, 'useState(0;', 'useState(0);');
    await ok('wait', 'update');
    expect(await ok('errors')).toMatch(/^no errors/);
  });

  test('a hydration mismatch', async () => {
    await ok('open', `${url}/hydrate`);
    expect(await ok('errors')).toMatch(
      new RegExp(`Hydration failed.*\\+ browser - server\n {2}${app.place(CLOCK, '<p>')}:`),
    );
    app.edit(CLOCK, "typeof window === 'undefined' ? 'server' : 'browser'", "'page'");
    await ok('wait', 'update');
    await ok('reload');
    expect(await ok('errors')).toBe('no errors');
  });

  test('a server component and a server action that throw', async () => {
    await run('open', `${url}/server`);
    await ok('wait', 'error');
    expect(await ok('errors')).toMatch(THROWN());
    await ok('open', `${url}/action`);
    await ok('click', 'Order', '--wait', '30', '--until', 'Runtime Error');
    expect(await ok('errors')).toMatch(THROWN());
    app.edit('app/action/page.jsx', "item: 'Mug'", "item: 'Mug', customer: 'Ada'");
    await ok('wait', 'update');
    await ok('open', `${url}/action`);
    await ok('click', 'Order', '--wait', '30');
    await ok('wait', 'network', '/action');
    expect(await ok('errors')).toBe('no errors');
  });
});
