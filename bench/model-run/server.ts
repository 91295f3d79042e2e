/** Stands in for the suite's own server, which binds every interface and serves the verifiers too. */
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PUBLIC_FILE = /^\/(index\.html|(css|js)\/[\w.-]+)$/;

/** One app with one state. With `stateFile`, the state outlives the server. */
export function serveApp(folder: string, options: { port?: number; stateFile?: string }): Bun.Server<undefined> {
  const { port = 0, stateFile } = options;
  if (!existsSync(join(folder, 'index.html'))) throw new Error(`there is no app in ${folder}`);
  let state = stateFile && existsSync(stateFile) ? readFileSync(stateFile, 'utf8') : undefined;
  let seed: string | undefined;
  let arrived = 0;
  let stored = 0;
  const listeners = new Set<ReadableStreamDefaultController<string>>();

  function store(next: string): void {
    state = next;
    if (!stateFile) return;
    writeFileSync(`${stateFile}.partial`, next);
    renameSync(`${stateFile}.partial`, stateFile);
  }

  function events(): Response {
    let listener: ReadableStreamDefaultController<string>;
    const stream = new ReadableStream<string>({
      start(controller) {
        listener = controller;
        listeners.add(listener);
        listener.enqueue('data: connected\n\n');
      },
      cancel: () => void listeners.delete(listener),
    });
    return new Response(stream, { headers: { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' } });
  }

  return Bun.serve({
    hostname: '127.0.0.1',
    port,
    idleTimeout: 0,
    routes: {
      '/api/state': {
        GET: () =>
          state === undefined
            ? Response.json({ error: 'the app has not been opened' }, { status: 404 })
            : new Response(state, { headers: { 'content-type': 'application/json' } }),
        PUT: async (request) => {
          // The apps do not wait for one write before the next, so an older body can finish later.
          const order = ++arrived;
          const body = await request.text();
          seed ??= body;
          if (order > stored) {
            stored = order;
            store(body);
          }
          return Response.json({ status: 'ok' });
        },
      },
      '/api/reset': {
        POST: () => {
          if (seed) store(seed);
          for (const listener of listeners) listener.enqueue('data: reset\n\n');
          return Response.json({ status: 'ok' });
        },
      },
      '/api/events': { GET: events },
    },
    fetch: async (request) => {
      const path = new URL(request.url).pathname.replace(/^\/$/, '/index.html');
      const file = Bun.file(join(folder, path));
      return PUBLIC_FILE.test(path) && (await file.exists())
        ? new Response(file)
        : new Response('not found', { status: 404 });
    },
  });
}
