import { BEAT_EVERY } from '../core/daemon-link.ts';
import { FramedSocket } from '../core/framing.ts';
import { isWords, type ClientMessage, type DaemonMessage, type Answering, type Request } from '../core/wire.ts';
import type { SessionHost } from '../session/host.ts';
import { EventStream } from './events.ts';
import type { Runner } from './pipeline.ts';

interface Running {
  controller: AbortController;
  giveStdin?: (text: string) => void;
}

/** One client's connection, as the daemon sees it. */
export class Peer {
  readonly socket = new FramedSocket('\n', {
    message: (text) => this.#receive(text),
    close: () => {
      for (const { controller } of this.#requests.values()) controller.abort();
      this.#events.end();
      if (this.#owning) this.#begin({ ...this.#owning, argv: ['close'] });
    },
  });

  readonly #requests = new Map<number, Running>();
  readonly #events = new EventStream((event) => this.#send(event));
  /** The last request, if this client owns the session. It is closed in that client's name. */
  #owning?: Request;
  #beats?: Timer;

  constructor(
    private readonly host: SessionHost,
    private readonly serve: (request: Request, runner: Runner) => void,
  ) {}

  finish(message: Answering): void {
    this.#requests.delete(message.id);
    if (this.#requests.size === 0) this.#beats = void clearInterval(this.#beats);
    this.#send(message);
  }

  #send(message: DaemonMessage): void {
    this.socket.send(JSON.stringify(message));
  }

  #receive(text: string): void {
    const message = readMessage(text);
    if (!message) return this.socket.end();
    const { id } = message;
    if ('cancel' in message) return this.#requests.get(id)?.controller.abort();
    if ('stdin' in message) return this.#requests.get(id)?.giveStdin?.(message.stdin);
    if (message.ownsSession) this.#owning = message;
    this.#begin(message);
  }

  #begin(request: Request): void {
    const { id, cwd, env, output, colour, mcp } = request;
    const running: Running = { controller: new AbortController() };
    this.#requests.set(id, running);
    // No request has this id, so a client of any version takes it only as a sign of life.
    this.#beats ??= setInterval(() => this.#send({ id: 0, progress: '' }), BEAT_EVERY);
    this.serve(request, {
      caller: { cwd, env, output, colour, mcp },
      host: this.host,
      signal: running.controller.signal,
      progress: (progress) => this.#send({ id, progress }),
      watch: request.events && ((session) => this.#events.follow(session, request)),
      stdin: () => {
        this.#send({ id, wantsStdin: true });
        return new Promise((resolve) => (running.giveStdin = resolve));
      },
    });
  }
}

/** Nothing for a line that is no message of ours. */
export function readMessage(text: string): ClientMessage | undefined {
  try {
    const message = JSON.parse(text) as Partial<Request & { stdin: string; cancel: true }>;
    const { id, argv, cwd, env, stdin, cancel } = message;
    if (typeof id !== 'number') return undefined;
    if (cancel) return { id, cancel: true };
    if (stdin !== undefined) return typeof stdin === 'string' ? { id, stdin } : undefined;
    return isWords(argv) && typeof cwd === 'string' && env instanceof Object ? (message as Request) : undefined;
  } catch {
    return undefined;
  }
}
