export interface Call {
  id: number;
  method: string;
  params: any;
  sessionId?: string;
}

export interface ProxyHooks {
  /** Milliseconds added to each round trip. */
  latency?: number;
  /** Sees each call, counted from 1. What it returns is answered in the browser's place. */
  onCall?: (call: Call, nth: number) => { error: string } | { result: object } | 'no answer' | undefined;
  /** May change what the browser is told. */
  rewriteCall?: (message: string) => string;
  /** May change what the browser says. */
  rewrite?: (message: string) => string;
  /** Sees each HTTP request, the socket's handshake included. It may answer in the browser's place, or hold it up. */
  onRequest?: (request: Request) => Response | undefined | Promise<Response | undefined>;
}

interface Link {
  upstream: WebSocket;
}

export type CdpProxy = ReturnType<typeof cdpProxy>;

/** Stands between a client and a browser's socket, on any path. `hooks` can be changed at any time. `stop` it when done. */
export function cdpProxy(browserUrl: string, hooks: ProxyHooks = {}, hostname = '127.0.0.1') {
  const calls: Call[] = [];
  const handshakes: { url: URL; headers: Headers }[] = [];
  const sockets = new Set<Bun.ServerWebSocket<Link>>();
  const delayed = (deliver: () => void): void =>
    void (hooks.latency ? setTimeout(deliver, hooks.latency / 2) : deliver());

  const server = Bun.serve<Link>({
    hostname,
    port: 0,
    idleTimeout: 0,
    async fetch(request, self) {
      const url = new URL(request.url);
      const isHandshake = request.headers.has('upgrade');
      if (isHandshake) handshakes.push({ url, headers: new Headers(request.headers) });
      const answer = await hooks.onRequest?.(request);
      if (answer) return answer;
      if (!isHandshake) {
        const { host } = new URL(browserUrl);
        const response = await fetch(`http://${host}${url.pathname}`);
        return new Response((await response.text()).replaceAll(host, url.host), { status: response.status });
      }
      const upstream = new WebSocket(browserUrl);
      await new Promise((resolve) => upstream.addEventListener('open', resolve));
      if (!self.upgrade(request, { data: { upstream } })) upstream.close();
      return undefined;
    },
    websocket: {
      maxPayloadLength: 256 * 2 ** 20,
      backpressureLimit: 256 * 2 ** 20,
      open(socket) {
        sockets.add(socket);
        const { upstream } = socket.data;
        upstream.addEventListener('message', ({ data }) => delayed(() => socket.send(hooks.rewrite?.(data) ?? data)));
        upstream.addEventListener('close', () => socket.terminate());
      },
      message(socket, text) {
        const call: Call = JSON.parse(String(text));
        const nth = calls.push(call);
        const answer = hooks.onCall?.(call, nth);
        if (!answer) return delayed(() => socket.data.upstream.send(hooks.rewriteCall?.(String(text)) ?? String(text)));
        if (answer === 'no answer') return;
        const body = 'error' in answer ? { error: { code: -32000, message: answer.error } } : answer;
        socket.send(JSON.stringify({ id: call.id, sessionId: call.sessionId, ...body }));
      },
      close(socket) {
        sockets.delete(socket);
        socket.data.upstream.close();
      },
    },
  });
  const stop = (): void => void server.stop(true);

  return {
    hooks,
    port: server.port as number,
    wsUrl: `ws://${hostname}:${server.port}/devtools/browser/proxied`,
    httpUrl: `http://${hostname}:${server.port}`,
    /** Every call so far. Empty it to count from 1 again. */
    calls,
    handshakes,
    sockets,
    /** Cuts every socket with no goodbye, as a network would. */
    drop: (): void => sockets.forEach((socket) => socket.terminate()),
    stop,
    [Symbol.dispose]: stop,
  };
}
