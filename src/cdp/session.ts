import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { ignore, type PagehandError } from '../base/errors.ts';
import { Signal, type Subscription } from '../base/signal.ts';
import type { Task } from '../base/task.ts';
import { protocolError } from './errors.ts';

export type { Protocol } from 'devtools-protocol';
export type Method = keyof ProtocolMapping.Commands;
export type Params<M extends Method> = ProtocolMapping.Commands[M]['paramsType'] extends []
  ? Record<string, never>
  : NonNullable<ProtocolMapping.Commands[M]['paramsType'][0]>;
export type Result<M extends Method> = ProtocolMapping.Commands[M]['returnType'];
export type EventName = keyof ProtocolMapping.Events;
export type EventOf<E extends EventName> = ProtocolMapping.Events[E][0];

export interface Message {
  id?: number;
  sessionId?: string;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { message: string; data?: string };
}

interface Call {
  method: string;
  resolve(result: unknown): void;
  reject(error: PagehandError): void;
}

/** The typed protocol of one target, or of the browser itself. */
export class CdpSession {
  /** Every event, for those who relay them. */
  readonly anyEvent = new Signal<{ method: string; params: unknown }>();
  /** Every call, as it is sent. */
  readonly anyCall = new Signal<{ method: string; params: unknown }>();
  readonly ended = new Signal<PagehandError>();
  endReason?: PagehandError;

  readonly #calls = new Map<number, Call>();
  readonly #events = new Map<string, Signal<unknown>>();

  constructor(
    readonly id: string | undefined,
    private readonly write: (message: Message) => number,
  ) {}

  send<M extends Method>(method: M, params: Params<M>, task: Task): Promise<Result<M>> {
    // Input must never be sent on behalf of a command that has already failed.
    if (task.signal.aborted) return Promise.reject(task.signal.reason);
    return task.race(this.request(method, params));
  }

  /** A call outside any command, so with no deadline. It still fails when the target goes. */
  request<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    if (this.endReason) return Promise.reject(this.endReason);
    this.anyCall.emit({ method, params });
    return new Promise((resolve, reject) => {
      const id = this.write({ method, params, sessionId: this.id });
      this.#calls.set(id, { method, resolve: resolve as Call['resolve'], reject });
    });
  }

  /** A call whose answer does not matter. Calls on one session run in the order sent. */
  post<M extends Method>(method: M, params: Params<M>): void {
    this.request(method, params).catch(ignore);
  }

  on<E extends EventName>(event: E, listener: (params: EventOf<E>) => void): Subscription {
    let signal = this.#events.get(event);
    if (!signal) this.#events.set(event, (signal = new Signal()));
    return signal.on(listener as (params: unknown) => void);
  }

  receive({ id, method = '', params, result, error }: Message): void {
    if (id === undefined) {
      this.#events.get(method)?.emit(params);
      this.anyEvent.emit({ method, params });
      return;
    }
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    if (error) call?.reject(protocolError(call.method, error));
    else call?.resolve(result);
  }

  /** Fails the calls in flight, which a crashed or detached target would never answer. */
  failCalls(reason: PagehandError): void {
    for (const call of this.#calls.values()) call.reject(reason);
    this.#calls.clear();
  }

  end(reason: PagehandError): void {
    if (this.endReason) return;
    this.endReason = reason;
    this.failCalls(reason);
    this.ended.emit(reason);
  }
}
