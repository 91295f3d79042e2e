import { PagehandError } from '../base/errors.ts';
import { CdpSession, type Message } from './session.ts';
import type { Transport } from './transport.ts';

/** One browser's protocol stream, split into its sessions. */
export class Connection {
  readonly root: CdpSession;
  readonly #sessions = new Map<string | undefined, CdpSession>();
  readonly #parents = new Map<CdpSession, CdpSession>();
  #lastId = 0;
  #inbox: string[] = [];
  #yielding = false;

  constructor(private readonly transport: Transport) {
    this.root = this.session(undefined);
    transport.listen({
      message: (text) => {
        this.#inbox.push(text);
        if (!this.#yielding) this.#dispatch(0);
      },
      close: () =>
        this.#end(
          this.root,
          new PagehandError('browser-gone', 'the browser has closed or crashed', 'pagehand open <url>'),
        ),
    });
  }

  session(id: string | undefined): CdpSession {
    let session = this.#sessions.get(id);
    if (!session) {
      session = new CdpSession(id, (message) => {
        this.transport.send(JSON.stringify({ id: ++this.#lastId, ...message }));
        return this.#lastId;
      });
      this.#sessions.set(id, session);
    }
    return session;
  }

  #dispatch(from: number): void {
    this.#yielding = false;
    for (let index = from; index < this.#inbox.length; index++) {
      const message = JSON.parse(this.#inbox[index] as string) as Message;
      this.#route(message);
      if (message.id === undefined) continue;
      // Whoever awaited this reply must run before the events that came after it.
      this.#yielding = true;
      setImmediate(() => this.#dispatch(index + 1));
      return;
    }
    this.#inbox = [];
  }

  #route(message: Message): void {
    const session = this.#sessions.get(message.sessionId);
    if (!session) return;
    const childId = (message.params as { sessionId?: string } | undefined)?.sessionId;
    if (message.method === 'Target.attachedToTarget') this.#parents.set(this.session(childId), session);
    try {
      session.receive(message);
    } catch (error) {
      // One listener's fault must not stop the stream.
      console.error(message.method, error);
    }
    const detached = message.method === 'Target.detachedFromTarget' && this.#sessions.get(childId);
    if (detached)
      this.#end(detached, new PagehandError('target-closed', 'the tab or frame has closed', 'pagehand tab list'));
  }

  #end(session: CdpSession, reason: PagehandError): void {
    this.#sessions.delete(session.id);
    this.#parents.delete(session);
    session.end(reason);
    for (const [child, parent] of this.#parents) if (parent === session) this.#end(child, reason);
  }
}
