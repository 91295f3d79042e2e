// Every command loads this file. Node's streams take longer to load than a command takes to run.
import type { Handlers } from '../core/daemon-link.ts';
import type { Caller, Reply } from '../core/wire.ts';

const CLEAR_LINE = '\r\u001b[K';

export function currentCaller(): Caller {
  // The launcher has left the caller's folder, so that Bun takes no settings from it.
  const { PAGEHAND_CWD: cwd = process.cwd(), ...env } = process.env;
  // Only a regular file has a size.
  const output = Number.isFinite(Bun.stdout.size) ? 'file' : 'stream';
  const coloured = !env.NO_COLOR && env.TERM !== 'dumb' && Bun.enableANSIColors;
  return { cwd, env, output, colour: coloured ? { stdout: isTerminal(1), stderr: isTerminal(2) } : undefined };
}

function isTerminal(descriptor: number): boolean {
  return (require('node:tty') as typeof import('node:tty')).isatty(descriptor);
}

let showsProgress = false;

export const terminalHandlers: Handlers = {
  stdin: () => Bun.stdin.text(),
  progress(text) {
    if (!isTerminal(2)) return;
    showsProgress = true;
    process.stderr.write(CLEAR_LINE + text);
  },
};

export async function print({ stdout, stderr }: Pick<Reply, 'stdout' | 'stderr'>): Promise<void> {
  if (showsProgress) process.stderr.write(CLEAR_LINE);
  showsProgress = false;
  if (stdout) await write(Bun.stdout, stdout);
  if (stderr) await write(Bun.stderr, stderr);
}

const sinks = new Map<Bun.BunFile, Bun.FileSink>();

/** Not `Bun.write`, which writes a redirected file from its start. */
export async function write(stream: Bun.BunFile, text: string): Promise<void> {
  const sink = sinks.get(stream) ?? stream.writer();
  sinks.set(stream, sink);
  try {
    await Promise.all([sink.write(text), sink.flush()]);
  } catch (error) {
    // A reader such as `head` may have gone.
    if ((error as { code?: string }).code !== 'EPIPE') throw error;
  }
}
