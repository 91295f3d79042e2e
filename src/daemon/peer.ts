import { FramedSocket } from '../core/framing.ts';
import type { ClientMessage, DaemonMessage, Request } from '../core/wire.ts';
import type { SessionHost } from '../session/host.ts';
import type { Runner } from './pipeline.ts';

/** One client's connection, as the daemon sees it. */
export class Peer {
  readonly socket = new FramedSocket('\n', {
    message: (text) => this.#receive(text),
    close: () => {
      for (const { controller } of this.#requests.values()) controller.abort();
    },
  });

  readonly #requests = new Map<number, { controller: AbortController; giveStdin?: (text: string) => void }>();

  constructor(
    private readonly host: SessionHost,
    private readonly serve: (request: Request, runner: Runner) => void,
  ) {}

  finish(message: DaemonMessage): void {
    this.#requests.delete(message.id);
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

    const { cwd, env, output, mcp } = message;
    const state: { controller: AbortController; giveStdin?: (text: string) => void } = {
      controller: new AbortController(),
    };
    this.#requests.set(id, state);
    this.serve(message, {
      caller: { cwd, env, output, mcp },
      host: this.host,
      signal: state.controller.signal,
      progress: (progress) => this.#send({ id, progress }),
      stdin: () => {
        this.#send({ id, wantsStdin: true });
        return new Promise((resolve) => (state.giveStdin = resolve));
      },
    });
  }
}

/** Nothing for a line that is no message of ours. */
export function readMessage(text: string): ClientMessage | undefined {
  try {
    const message = JSON.parse(text) as Partial<Request & { stdin: string; cancel: true }>;
    const { id, argv, cwd, env, stdin, cancel } = message;
    const isRequest =
      Array.isArray(argv) &&
      argv.every((word) => typeof word === 'string') &&
      typeof cwd === 'string' &&
      env instanceof Object;
    return typeof id === 'number' && (isRequest || typeof stdin === 'string' || cancel)
      ? (message as ClientMessage)
      : undefined;
  } catch {
    return undefined;
  }
}
