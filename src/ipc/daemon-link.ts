// Every command loads this file, so it imports as little as it can.
import { type CallerStreams, ownStreams } from './caller-streams.ts';
import { FramedSocket } from './framing.ts';
import type { SessionPaths } from './paths.ts';
import { VERSION } from '../base/version.ts';
import type {
  Caller,
  ClientMessage,
  DaemonMessage,
  Elsewhere,
  Frontend,
  Reply,
  StreamCall,
  StreamedEvent,
  StreamResult,
} from './wire.ts';

/** A daemon that owes a reply shows this often that it is alive. */
export const BEAT_INTERVAL_MS = 250;
const CHECK_INTERVAL_MS = 500;
/** For a command that can do without the daemon. */
export const SHORT_SILENCE_MS = 3000;

export interface Handlers {
  progress?(text: string): void;
  /** By default this process's own, with an empty standard input. */
  streams?: CallerStreams;
  /** Only the CLI's own command line may be a frontend. */
  enter?(frontend: Frontend): Promise<Reply>;
  /** How long the daemon may be silent. It is asked only once that has been. */
  silenceTimeout?(): Promise<number>;
  /** Cancels the command. */
  signal?: AbortSignal;
}

/** `local`: the client must run it. `closing`: it was not begun. `lost`: the daemon went or fell silent, and the outcome is unknown. */
export type Answer = Reply | Elsewhere | { frontend: Frontend } | 'local' | 'closing' | 'lost';

interface Waiting extends Handlers {
  resolve(answer: Answer): void;
  /** For how long nothing has come from the daemon. Counted in checks, since this process may be suspended too. */
  silence: number;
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
      clearInterval(this.#timer);
      this.#closing.resolve();
      for (const { resolve, last } of this.#waiting.values()) resolve(last ?? 'lost');
    },
  });
  #lastId = 0;
  #timer?: Timer;

  /** Nothing when no daemon listens. It throws when a sandbox forbids the question. */
  static async open({ socket }: SessionPaths): Promise<DaemonLink | undefined> {
    const link = new DaemonLink();
    try {
      await Bun.connect({ unix: socket, socket: link.#socket.handlers });
      return link;
    } catch (error) {
      if ((error as { code?: string }).code === 'EPERM') throw (await import('./sandbox.ts')).socketForbidden(socket);
      return undefined;
    }
  }

  ask(argv: string[], caller: Caller, handlers: Handlers = {}, version = VERSION): Promise<Answer> {
    if (this.closed) return Promise.resolve('closing');
    const id = ++this.#lastId;
    this.#send({ id, version, argv, ...caller });
    const cancel = (): void => this.#send({ id, cancel: true });
    if (handlers.signal?.aborted) cancel();
    handlers.signal?.addEventListener('abort', cancel, { once: true });
    this.#timer ??= setInterval(() => void this.#check(), CHECK_INTERVAL_MS);
    return new Promise((resolve) => this.#waiting.set(id, { ...handlers, resolve, silence: 0 }));
  }

  close(): void {
    this.#socket.end();
  }

  /** Gives up on the requests that have met with silence for too long. */
  async #check(): Promise<void> {
    if (this.#waiting.size === 0) this.#timer = void clearInterval(this.#timer);
    for (const [id, waiting] of this.#waiting) {
      if ((waiting.silence += CHECK_INTERVAL_MS) <= CHECK_INTERVAL_MS) continue;
      if (waiting.silence < ((await waiting.silenceTimeout?.()) ?? SHORT_SILENCE_MS)) continue;
      // Should the daemon wake, it must not act on this.
      this.#send({ id, cancel: true });
      this.#waiting.delete(id);
      waiting.resolve(waiting.last ?? 'lost');
    }
  }

  #send(message: ClientMessage): void {
    if (!this.closed) this.#socket.send(JSON.stringify(message));
  }

  #receive(message: DaemonMessage): void {
    for (const each of this.#waiting.values()) each.silence = 0;
    if ('event' in message) return this.onEvent?.(message);
    const { id } = message;
    const waiting = this.#waiting.get(id);
    if (!waiting) return;
    if ('progress' in message) waiting.progress?.(message.progress);
    else if ('stream' in message)
      void useStream(message.stream, waiting.streams ?? ownStreams('')).then((streamed) =>
        this.#send({ id, streamed }),
      );
    else if ('reply' in message && message.last) waiting.last = message.reply;
    else {
      this.#waiting.delete(id);
      if ('reply' in message) waiting.resolve({ ...message.reply, foreign: message.version !== VERSION });
      else
        waiting.resolve(
          'elsewhere' in message || 'frontend' in message ? message : 'local' in message ? 'local' : 'closing',
        );
    }
  }
}

async function useStream(call: StreamCall, streams: CallerStreams): Promise<StreamResult> {
  try {
    if ('read' in call) return { data: (await streams.read(call.read, call.limit)).toBase64() };
    await streams.write(call.write, Uint8Array.fromBase64(call.data));
    return { data: '' };
  } catch (error) {
    return { error: (error as Error).message };
  }
}

/** One request to a daemon that may not be there. */
export async function askDaemon(paths: SessionPaths, argv: string[], caller: Caller): Promise<Reply | undefined> {
  const link = await DaemonLink.open(paths);
  const answer = await link?.ask(argv, caller);
  link?.close();
  return typeof answer === 'object' && 'exitCode' in answer ? answer : undefined;
}
