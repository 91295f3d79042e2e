import { afterAll, expect, test } from 'bun:test';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serveApp } from '../../bench/model-run/server.ts';

const app = mkdtempSync(join(tmpdir(), 'model-run-'));
mkdirSync(join(app, 'real-tasks'));
writeFileSync(join(app, 'index.html'), 'the app');
writeFileSync(join(app, 'real-tasks/task_h1.py'), 'the answer');
afterAll(() => rmSync(app, { recursive: true }));

const ask = ({ url }: { url: URL }, path: string, init?: RequestInit) => fetch(new URL(path, url), init);

test('a task is judged on its own state, which outlives its server', async () => {
  const stateFile = join(app, 'state.json');
  await using done = serveApp(app, { stateFile });
  await using untouched = serveApp(app, {});
  await ask(done, '/api/state', { method: 'PUT', body: '{"n":1}' });
  await ask(done, '/api/state', { method: 'PUT', body: '{"n":2}' });
  await using later = serveApp(app, { stateFile });
  expect(await (await ask(later, '/api/state')).json()).toEqual({ n: 2 });
  expect((await ask(untouched, '/api/state')).status).toBe(404);
});

test('a reset restores the first state and tells the page', async () => {
  const server = serveApp(app, {});
  const events = (await ask(server, '/api/events')).body!.pipeThrough(new TextDecoderStream()).getReader();
  expect((await events.read()).value).toBe('data: connected\n\n');
  await ask(server, '/api/state', { method: 'PUT', body: '{"n":1}' });
  await ask(server, '/api/state', { method: 'PUT', body: '{"n":2}' });
  await ask(server, '/api/reset', { method: 'POST' });
  expect((await events.read()).value).toBe('data: reset\n\n');
  expect(await (await ask(server, '/api/state')).json()).toEqual({ n: 1 });
  await events.cancel();
  await server.stop(true);
});

test('the app is served on loopback, without its verifiers', async () => {
  await using server = serveApp(app, {});
  expect(server.hostname).toBe('127.0.0.1');
  expect(await (await ask(server, '/')).text()).toBe('the app');
  expect((await ask(server, '/real-tasks/task_h1.py')).status).toBe(404);
});
