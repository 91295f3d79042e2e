import { VERSION } from '../base/version.ts';
import { BEAT_INTERVAL_MS } from '../ipc/daemon-link.ts';
import { FramedSocket } from '../ipc/framing.ts';
import {
  type DaemonReply,
  type ClientMessage,
  type DaemonMessage,
  isWords,
  type Request,
  type StreamCall,
  type StreamResult,
} from '../ipc/wire.ts';
import type { SessionHost } from '../session/host.ts';
import { EventStream } from './events.ts';
import type { Runner } from '../pipeline/execute.ts';

interface Running {
  controller: AbortController;
  onStreamed?: (result: StreamResult) => void;
}

/** One client's connection, as the daemon sees it. */
export class Peer {
  readonly socket = new FramedSocket('\n', {
    message: (text) => this.#receive(text),
    close: () => {
      this.#closed.resolve();
      for (const { controller } of this.#requests.values()) controller.abort();
      this.#events.end();
      if (this.#owning) this.#begin({ ...this.#owning, argv: ['close'] });
    },
  });

  readonly #closed = Promise.withResolvers<void>();
  readonly #requests = new Map<number, Running>();
  readonly #events = new EventStream((event) => this.#send(event));
  /** The last request, if this client owns the session. It is closed in that client's name. */
  #owning?: Request;
  #beats?: Timer;

  constructor(
    private readonly host: SessionHost,
    private readonly serve: (request: Request, runner: Runner) => void,
  ) {}

  finish(answer: DaemonReply): void {
    const message = { ...answer, version: VERSION };
    this.#requests.delete(message.id);
    if (this.#requests.size === 0) this.#beats = void clearInterval(this.#beats);
    this.#send(message);
  }

  /** Resolves once all that was sent has been delivered. */
  hangUp(): Promise<void> {
    this.socket.end();
    return this.#closed.promise;
  }

  #send(message: DaemonMessage): void {
    this.socket.send(JSON.stringify(message));
  }

  #receive(text: string): void {
    const message = readMessage(text);
    if (!message) return this.socket.end();
    const { id } = message;
    if ('cancel' in message) return this.#requests.get(id)?.controller.abort();
    if ('streamed' in message) return this.#requests.get(id)?.onStreamed?.(message.streamed);
    if (message.ownsSession) this.#owning = message;
    this.#begin(message);
  }

  #begin(request: Request): void {
    const { id, cwd, env, output, colour, mcp, streamsOutput } = request;
    const running: Running = { controller: new AbortController() };
    this.#requests.set(id, running);
    // No request has this id, so a client of any version takes it only as a sign of life.
    this.#beats ??= setInterval(() => this.#send({ id: 0, progress: '' }), BEAT_INTERVAL_MS);
    const useStream = async (stream: StreamCall): Promise<Uint8Array> => {
      this.#send({ id, stream });
      const result = await new Promise<StreamResult>((resolve) => (running.onStreamed = resolve));
      if ('error' in result) throw new Error(result.error);
      return Uint8Array.fromBase64(result.data);
    };
    this.serve(request, {
      caller: { cwd, env, output, colour, mcp, streamsOutput },
      host: this.host,
      signal: running.controller.signal,
      progress: (progress) => this.#send({ id, progress }),
      watch: request.events && ((session) => this.#events.follow(session, request)),
      streams: {
        read: (read, limit) => useStream({ read, limit }),
        write: async (write, bytes) => void (await useStream({ write, data: bytes.toBase64() })),
      },
    });
  }
}

/** Nothing for a line that is no message of ours. */
export function readMessage(text: string): ClientMessage | undefined {
  try {
    const message = JSON.parse(text) as Partial<Request & { streamed: StreamResult; cancel: true }>;
    const { id, argv, cwd, env, streamed, cancel } = message;
    if (typeof id !== 'number') return undefined;
    if (cancel) return { id, cancel: true };
    if (streamed !== undefined) return streamed instanceof Object ? { id, streamed } : undefined;
    return cancel === undefined && isWords(argv) && typeof cwd === 'string' && env instanceof Object
      ? (message as Request)
      : undefined;
  } catch {
    return undefined;
  }
}
