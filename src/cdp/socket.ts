import type { MessageListener } from '../ipc/framing.ts';
import type { Transport } from './transport.ts';

/** Proxies cut a socket that is silent, and providers count only protocol calls as use. */
const BEAT_INTERVAL_MS = 5000;
/** After this many unanswered beats the line is dead, though nothing has closed it. */
const MAX_MISSED = 12;
/** No call of a connection has this id, so the answer is passed over. */
const BEAT = JSON.stringify({ id: 2 ** 31 - 1, method: 'Browser.getVersion' });

export class HandshakeError extends Error {
  /** Of the HTTP answer that refused the socket. */
  readonly status?: number;

  constructor(bunMessage: string) {
    // Bun's message begins with the address, which may hold a token.
    const reason = bunMessage.replace(/^.*' failed: /s, '');
    const status = /status code: (\d+)/.exec(reason)?.[1];
    super(status ? `it answered ${status}` : reason);
    this.status = status ? Number(status) : undefined;
  }
}

export interface SocketOptions {
  headers?: Record<string, string>;
  proxy?: string;
  /** Gives up a handshake that is still waiting. */
  signal: AbortSignal;
  beatEvery?: number;
}

/** A browser's WebSocket, once it is open. */
export async function socketTransport(
  url: string,
  { headers, proxy, signal, beatEvery = BEAT_INTERVAL_MS }: SocketOptions,
): Promise<Transport> {
  signal.throwIfAborted();
  const socket = new WebSocket(url, { headers, proxy });
  const opening = Promise.withResolvers<unknown>();
  const giveUp = (): void => {
    opening.reject(signal.reason);
    socket.terminate();
  };
  signal.addEventListener('abort', giveUp);
  socket.addEventListener('open', opening.resolve);
  socket.addEventListener('error', (event) => opening.reject(new HandshakeError((event as ErrorEvent).message)));
  await opening.promise.finally(() => signal.removeEventListener('abort', giveUp));

  let listener: MessageListener | undefined;
  let silentBeats = 0;
  const beating = setInterval(() => (silentBeats++ < MAX_MISSED ? socket.send(BEAT) : socket.terminate()), beatEvery);
  socket.addEventListener('message', ({ data }) => {
    silentBeats = 0;
    listener?.message(String(data));
  });
  socket.addEventListener('close', () => {
    clearInterval(beating);
    listener?.close();
  });
  return {
    listen(next) {
      listener = next;
      if (socket.readyState === WebSocket.CLOSED) next.close();
    },
    send: (message) => socket.send(message),
    close: () => socket.close(),
  };
}
