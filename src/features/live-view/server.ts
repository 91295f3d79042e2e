/** The live view's port: loopback only, under a random path, and for its own page alone. */
import { timingSafeEqual } from 'node:crypto';
import { messageOf } from '../../base/errors.ts';
import { bundleInjected } from '../../browser/frames/page-scripts.ts';
import { PACKAGE_ROOT } from '../../ipc/runtime.ts';
import { MAX_UPLOAD_BYTES } from '../../protocol/features/live-view.ts';
import { Viewer } from './viewer.ts';

const MAX_VIEWERS = 16;
/** Any other name is one that a site has pointed at this machine. The port may be a forwarded one. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;
const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

let script: Promise<string> | undefined;
const file = (name: string): Promise<string> => Bun.file(`${PACKAGE_ROOT}/src/page/live-view/${name}`).text();
const ASSETS = new Map<string, [type: string, read: () => Promise<string>]>([
  ['', ['text/html', () => file('index.html')]],
  ['style.css', ['text/css', () => file('style.css')]],
  ['icon.svg', ['image/svg+xml', () => file('icon.svg')]],
  ['main.js', ['text/javascript', () => (script ??= bundleInjected('live-view/main.ts'))]],
]);

export interface ViewHandlers {
  viewers: Set<Viewer>;
  /** A viewer has come, gone, or asked for more. */
  onViewer(): void;
  /** By path. What they throw is shown to the person. */
  posts: Record<string, (request: Request) => Promise<void>>;
}

const respond = (status: number, body = '', type = 'text/plain'): Response =>
  new Response(body, { status, headers: { ...HEADERS, 'content-type': `${type}; charset=utf-8` } });

export function serveView(token: string, { viewers, onViewer, posts }: ViewHandlers): Bun.Server<{ viewer?: Viewer }> {
  const isToken = (given: string): boolean =>
    Buffer.byteLength(given) === token.length && timingSafeEqual(Buffer.from(given), Buffer.from(token));
  return Bun.serve<{ viewer?: Viewer }>({
    hostname: '127.0.0.1',
    port: 0,
    development: false,
    idleTimeout: 0,
    // With room for the form around the files.
    maxRequestBodySize: MAX_UPLOAD_BYTES + 1e6,
    async fetch(request, server) {
      const { headers, method, url } = request;
      const [host, origin] = [headers.get('host') ?? '', headers.get('origin')];
      if (!LOOPBACK_HOST.test(host)) return respond(403, 'The live view answers only at localhost or 127.0.0.1.');
      const [, given = '', path, ...more] = new URL(url).pathname.split('/');
      if (!isToken(given) || more.length > 0)
        return respond(404, 'This link is wrong or has ended. For a new one: pagehand watch');
      if (path === undefined) return Response.redirect(`/${token}/`);
      const asset = method === 'GET' ? ASSETS.get(path) : undefined;
      if (origin !== `http://${host}` && !(asset && origin === null))
        return respond(403, 'Only the live view may ask for this.');
      if (asset) return respond(200, await asset[1](), asset[0]);
      if (path === 'socket' && viewers.size >= MAX_VIEWERS) return respond(503, 'Too many viewers.');
      if (path === 'socket' && server.upgrade(request, { data: {} })) return undefined;
      if (method !== 'POST' || !Object.hasOwn(posts, path)) return respond(404);
      return posts[path]?.(request).then(
        () => respond(200),
        (error: unknown) => respond(400, messageOf(error)),
      );
    },
    websocket: {
      maxPayloadLength: 100,
      open(socket) {
        viewers.add((socket.data.viewer = new Viewer(socket)));
        onViewer();
      },
      message({ data }, signal) {
        data.viewer?.receive(String(signal));
        onViewer();
      },
      drain: onViewer,
      close({ data }) {
        if (data.viewer) viewers.delete(data.viewer);
        onViewer();
      },
    },
  });
}
