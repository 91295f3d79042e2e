import { afterAll } from 'bun:test';

export interface Hit {
  method: string;
  /** With the query. */
  path: string;
  host: string;
  headers: Headers;
  body: string;
}

type Handler = (
  request: Request,
  hit: Hit,
  server: Bun.Server<unknown>,
) => Response | undefined | Promise<Response | undefined>;

export function html(body: string, init: ResponseInit = {}): Response {
  const headers = new Headers(init.headers);
  headers.set('content-type', 'text/html; charset=utf-8');
  return new Response(/^\s*<!doctype/i.test(body) ? body : `<!doctype html>${body}`, { ...init, headers });
}

/** A loopback server that logs what it is asked. Call it at the top of a test file. */
export function serve(
  websocket: Bun.WebSocketHandler<unknown> = { message: (socket, data) => void socket.send(data) },
) {
  const routes = new Map<string, Handler>();
  const folders = new Map<string, string>();
  const hits: Hit[] = [];
  const server = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    idleTimeout: 0,
    websocket,
    async fetch(request, self) {
      const { pathname, search, host } = new URL(request.url);
      const { method, headers } = request;
      const hit = {
        method,
        path: pathname + search,
        host,
        headers,
        body: request.body ? await request.clone().text() : '',
      };
      if (pathname === '/favicon.ico') return new Response(null, { status: 204 });
      hits.push(hit);
      const handler = routes.get(pathname);
      if (handler) return handler(request, hit, self);
      const [prefix = '', folder] = [...folders].find(([start]) => pathname.startsWith(start)) ?? [];
      const file =
        folder &&
        Bun.file(`${folder}/${decodeURIComponent(pathname.slice(prefix.length))}`.replace(/\/$/, '/index.html'));
      return file && (await file.exists()) ? new Response(file) : new Response('not found', { status: 404 });
    },
  });
  afterAll(() => server.stop(true));

  const origin = `http://localhost:${server.port}`;
  /** Another site, so a frame from it gets a process of its own. */
  const otherOrigin = `http://127.0.0.1:${server.port}`;
  const route = (path: string, handler: Handler): string => {
    routes.set(path, handler);
    return origin + path;
  };
  return {
    origin,
    otherOrigin,
    hits,
    route,
    /** Serves the markup at a new address, and returns that. */
    page: (body: string, init?: ResponseInit): string => route(`/page${routes.size}`, () => html(body, init)),
    /** The same address on the other site. */
    other: (url: string): string => url.replace(origin, otherOrigin),
    /** Serves a folder's files under a prefix that ends in a slash. */
    folder(prefix: string, folder: string): string {
      folders.set(prefix, folder);
      return origin + prefix;
    },
    hitsOn: (path: string): Hit[] => hits.filter((hit) => hit.path.split('?')[0] === path),
  };
}
