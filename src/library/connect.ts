/** The library. It must load in Node, so it leaves all the work to a `pagehand --interactive` of its own. */
import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { flagWords, methodName, wordsOf, type CommandTable } from './methods.ts';
import type { Connection, Failure, ProcessOptions, Result } from './types.ts';

export class PagehandError extends Error {
  override readonly name = 'PagehandError';
  readonly code: string;
  readonly next?: string;

  constructor(readonly envelope: Failure) {
    super(envelope.error);
    this.code = envelope.code;
    this.next = envelope.next;
  }
}

type Incoming = ({ id: number } & (Result | Failure)) | { event: string };

/** `program` starts the CLI. Options that are not about its process are global flags. */
export async function connectTo(
  [program = '', ...programArgs]: string[],
  commands: CommandTable,
  { cwd, env, ...flags }: ProcessOptions = {},
): Promise<Connection> {
  const child = spawn(program, [...programArgs, 'interactive', '--json', ...flagWords(flags)], {
    cwd,
    env: { ...process.env, ...env },
    windowsHide: true,
  });
  const waiting = new Map<number, (envelope: Result | Failure) => void>();
  const listeners = new Set<(event: { event: string }) => void>();
  let lastId = 0;
  let held = true;
  let complaint = '';
  let refusal: Failure | undefined;
  let ended: Failure | undefined;

  /** Only a command that is running keeps the caller's process alive. */
  const hold = (wanted: boolean): void => {
    // Bun counts these calls, where Node keeps only the last.
    if (held === wanted) return;
    held = wanted;
    for (const handle of [child, child.stdin, child.stdout, child.stderr] as Partial<Socket>[])
      handle[held ? 'ref' : 'unref']?.();
  };
  const closed = new Promise<void>((resolve) => {
    const end = (cause: string): void => {
      ended = refusal ?? { success: false, code: 'disconnected', error: cause, next: 'connect again' };
      for (const answer of waiting.values()) answer(ended);
      resolve();
    };
    child.on('error', (error) => end(`cannot start ${program}: ${error.message}`));
    child.on('close', () => end(complaint.trim() || 'the connection has ended'));
  });
  child.stderr.on('data', (chunk: Buffer) => (complaint = (complaint + chunk.toString()).slice(-2000)));
  // `close` reports the end.
  child.stdin.on('error', () => {});
  createInterface({ input: child.stdout }).on('line', (line) => {
    const message = JSON.parse(line) as Incoming;
    if ('event' in message) return listeners.forEach((listener) => listener(message));
    const { id, ...envelope } = message;
    if (id === undefined) refusal = envelope as Failure;
    waiting.get(id)?.(envelope);
  });

  async function ask(request: { argv?: string[]; stdin?: string }): Promise<Result | Failure> {
    if (ended) return ended;
    const id = ++lastId;
    const answer = new Promise<Result | Failure>((resolve) => waiting.set(id, resolve));
    hold(true);
    child.stdin.write(`${JSON.stringify({ id, ...request, overlap: true })}\n`);
    return answer.finally(() => {
      waiting.delete(id);
      hold(waiting.size > 0 || child.stdin.writableEnded);
    });
  }

  // An empty request is refused at once, which shows that the other end is up and has taken the flags.
  await ask({});
  if (ended) throw new PagehandError(ended);

  const connection: Connection = {
    async command(argv, { stdin } = {}) {
      const envelope = await ask({ argv, stdin });
      if (!envelope.success) throw new PagehandError(envelope);
      return envelope;
    },
    on(name, listener) {
      const filtered = (event: { event: string }): unknown => event.event === name && listener(event as never);
      listeners.add(filtered);
      return () => void listeners.delete(filtered);
    },
    async disconnect() {
      hold(true);
      child.stdin.end();
      await closed;
    },
  };

  const methods = Object.entries(commands).map(([name, positional]) => [
    methodName(name),
    async (...args: unknown[]) => {
      const { argv, stdin } = wordsOf(name, positional, args);
      return connection.command(argv, { stdin });
    },
  ]);
  return { ...Object.fromEntries(methods), ...connection } as Connection;
}
