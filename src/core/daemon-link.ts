// Every command loads this file, so it imports as little as it can.
import { FramedSocket } from './framing.ts';
import type { SessionPaths } from './paths.ts';
import { VERSION } from './version.ts';
import type { Caller, ClientMessage, DaemonMessage, Elsewhere, Reply, StreamedEvent } from './wire.ts';

export interface Handlers {
  progress?(text: string): void;
  stdin?(): Promise<string>;
  /** Cancels the command. */
  signal?: AbortSignal;
}

/** `local`: the client must run it. `closing`: it was not begun. `lost`: the daemon went, and the outcome is unknown. */
export type Answer = Reply | Elsewhere | 'local' | 'closing' | 'lost';

interface Waiting extends Handlers {
  resolve(answer: Answer): void;
  /** Held back until the daemon has gone. */
  last?: Reply;
}

/** A connection to one daemon. Requests may overlap. */
export class DaemonLink {
  closed = false;
  onEvent?: (event: StreamedEvent) => void;

  readonly #closing = Promise.withResolvers<void>();
  readonly whenClosed = this.#closing.promise;
  readonly #waiting = new Map<number, Waiting>();
  readonly #socket = new FramedSocket('\n', {
    message: (text) => this.#receive(JSON.parse(text) as DaemonMessage),
    close: () => {
      this.closed = true;
      this.#closing.resolve();
      for (const { resolve, last } of this.#waiting.values()) resolve(last ?? 'lost');
    },
  });
  #lastId = 0;

  /** Nothing when no daemon listens. */
  static async open({ socket }: SessionPaths): Promise<DaemonLink | undefined> {
    const link = new DaemonLink();
    try {
      await Bun.connect({ unix: socket, socket: link.#socket.handlers });
      return link;
    } catch {
      return undefined;
    }
  }

  ask(argv: string[], caller: Caller, handlers: Handlers = {}): Promise<Answer> {
    if (this.closed) return Promise.resolve('closing');
    const id = ++this.#lastId;
    this.#send({ id, version: VERSION, argv, ...caller });
    const cancel = (): void => this.#send({ id, cancel: true });
    if (handlers.signal?.aborted) cancel();
    handlers.signal?.addEventListener('abort', cancel, { once: true });
    return new Promise((resolve) => this.#waiting.set(id, { ...handlers, resolve }));
  }

  close(): void {
    this.#socket.end();
  }

  #send(message: ClientMessage): void {
    if (!this.closed) this.#socket.send(JSON.stringify(message));
  }

  #receive(message: DaemonMessage): void {
    if ('event' in message) return this.onEvent?.(message);
    const { id } = message;
    const waiting = this.#waiting.get(id);
    if (!waiting) return;
    if ('progress' in message) waiting.progress?.(message.progress);
    else if ('wantsStdin' in message)
      void (waiting.stdin?.() ?? Promise.resolve('')).then((stdin) => this.#send({ id, stdin }));
    else if ('reply' in message && message.last) waiting.last = message.reply;
    else {
      this.#waiting.delete(id);
      if ('reply' in message) waiting.resolve(message.reply);
      else waiting.resolve('elsewhere' in message ? message : 'local' in message ? 'local' : 'closing');
    }
  }
}

/** One request to a daemon that may not be there. */
export async function askDaemon(paths: SessionPaths, argv: string[], caller: Caller): Promise<Reply | undefined> {
  const link = await DaemonLink.open(paths);
  const answer = await link?.ask(argv, caller);
  link?.close();
  return typeof answer === 'object' && 'exitCode' in answer ? answer : undefined;
}
