import { FramedSocket, type MessageListener } from '../ipc/framing.ts';

/** Carries protocol messages to and from one browser. */
export interface Transport {
  listen(listener: MessageListener): void;
  send(message: string): void;
  close(): void;
}

/** The two descriptors of `--remote-debugging-pipe`. */
export function pipeTransport(toBrowser: number, fromBrowser: number): Transport {
  let listener: MessageListener | undefined;
  let closed = false;
  const relay: MessageListener = {
    message: (text) => listener?.message(text),
    close: () => {
      closed = true;
      listener?.close();
    },
  };
  const [writer, reader] = [toBrowser, fromBrowser].map((fd) => {
    const pipe = new FramedSocket('\0', relay);
    // Bun takes a descriptor in place of a path, which its types do not yet say.
    Bun.connect({ fd, socket: pipe.handlers } as unknown as Bun.UnixSocketOptions).catch(relay.close);
    return pipe;
  }) as [FramedSocket, FramedSocket];
  return {
    listen(next) {
      listener = next;
      if (closed) next.close();
    },
    send: (message) => writer.send(message),
    close() {
      writer.end();
      reader.end();
    },
  };
}
