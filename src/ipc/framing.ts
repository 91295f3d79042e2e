import type { Socket, SocketHandler } from 'bun';

export interface MessageListener {
  message(text: string): void;
  close(): void;
}

// Not `Buffer`, which takes a short-lived client a twentieth of its time to load.
const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** Text messages over a Bun socket, each ended by `delimiter`. Bun buffers neither reads nor writes. */
export class FramedSocket {
  #socket?: Socket<unknown>;
  #unread: Uint8Array[] = [];
  readonly #unsent: Uint8Array[] = [];
  #ending = false;

  constructor(
    private readonly delimiter: '\n' | '\0',
    private readonly listener: MessageListener,
  ) {}

  readonly handlers = {
    binaryType: 'uint8array',
    open: (socket: Socket<unknown>): void => {
      this.#socket = socket;
      this.#flush();
    },
    data: (_: Socket<unknown>, chunk: Uint8Array): void => this.#read(chunk),
    drain: (): void => this.#flush(),
    close: (): void => this.listener.close(),
  } satisfies SocketHandler<unknown, 'uint8array'>;

  send(text: string): void {
    if (this.#unsent.push(encoder.encode(text + this.delimiter)) === 1) this.#flush();
  }

  /** Closes once everything has been written. */
  end(): void {
    this.#ending = true;
    this.#flush();
  }

  #flush(): void {
    if (!this.#socket) return;
    for (let chunk = this.#unsent[0]; chunk; chunk = this.#unsent[0]) {
      const written = this.#socket.write(chunk);
      if (written < chunk.length) {
        this.#unsent[0] = chunk.subarray(Math.max(written, 0));
        return;
      }
      this.#unsent.shift();
    }
    if (this.#ending) this.#socket.end();
  }

  #read(chunk: Uint8Array): void {
    const delimiter = this.delimiter.charCodeAt(0);
    let start = 0;
    for (let end = chunk.indexOf(delimiter); end >= 0; end = chunk.indexOf(delimiter, start)) {
      const tail = chunk.subarray(start, end);
      const whole = this.#unread.length > 0 ? Buffer.concat([...this.#unread, tail]) : tail;
      this.#unread = [];
      start = end + 1;
      this.listener.message(decoder.decode(whole));
    }
    if (start < chunk.length) this.#unread.push(new Uint8Array(chunk.subarray(start)));
  }
}
