// Every command loads this file, so it imports nothing.

/** The files that only the caller's process can open: its standard streams, its descriptors and pipes. */
export interface CallerStreams {
  /** At most `limit` bytes. */
  read(path: string, limit: number): Promise<Uint8Array>;
  /** Appends. Standard output is `-`. */
  write(path: string, bytes: Uint8Array): Promise<void>;
}

const STDIN = /^(-|\/dev\/(stdin|fd\/0)|\/proc\/self\/fd\/0)$/;
const sinks = new Map<string, Bun.FileSink>();

/** Not `Bun.write`, which writes a redirected file from its start. */
export async function writeStream(path: string, content: string | Uint8Array): Promise<void> {
  const sink = sinks.getOrInsertComputed(path, () =>
    (path === '-' ? Bun.stdout : path === '/dev/stderr' ? Bun.stderr : Bun.file(path)).writer(),
  );
  try {
    await Promise.all([sink.write(content), sink.flush()]);
  } catch (error) {
    // A reader such as `head` may have gone.
    if ((error as { code?: string }).code !== 'EPIPE') throw error;
  }
}

/** This process's streams. `stdin` stands in for its standard input, where that carries the commands. */
export function ownStreams(stdin?: string): CallerStreams {
  return {
    async read(path, limit) {
      if (STDIN.test(path) && stdin !== undefined) return new TextEncoder().encode(stdin);
      const chunks: Uint8Array[] = [];
      let size = 0;
      for await (const chunk of (STDIN.test(path) ? Bun.stdin : Bun.file(path)).stream()) {
        chunks.push(chunk);
        if ((size += chunk.length) >= limit) break;
      }
      return Bun.concatArrayBuffers(chunks, limit, true);
    },
    write: writeStream,
  };
}
