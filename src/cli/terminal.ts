// Every command loads this file. Node's streams take longer to load than a command takes to run.
import { ownStreams, writeStream } from '../ipc/caller-streams.ts';
import type { Handlers } from '../ipc/daemon-link.ts';
import type { Caller, Reply } from '../ipc/wire.ts';

const CLEAR_LINE = '\r\u001b[K';

export function currentCaller(): Caller {
  // The launcher has left the caller's folder, so that Bun takes no settings from it.
  const { PAGEHAND_CWD: cwd = process.cwd(), ...env } = process.env;
  // Windows ignores the case of a name, and writes this one `Path`. A copy does not ignore it.
  if (process.platform === 'win32') {
    for (const name of Object.keys(env)) if (name.toUpperCase() === 'PATH') delete env[name];
    env.PATH = process.env.PATH;
  }
  // Only a regular file has a size.
  const output = Number.isFinite(Bun.stdout.size) ? 'file' : 'stream';
  const coloured = !env.NO_COLOR && env.TERM !== 'dumb' && Bun.enableANSIColors;
  return {
    cwd,
    env,
    output,
    streamsOutput: true,
    colour: coloured ? { stdout: isTerminal(1), stderr: isTerminal(2) } : undefined,
  };
}

function isTerminal(descriptor: number): boolean {
  return (require('node:tty') as typeof import('node:tty')).isatty(descriptor);
}

let showsProgress = false;

export const terminalHandlers: Handlers = {
  streams: ownStreams(),
  progress(text) {
    if (!isTerminal(2)) return;
    showsProgress = true;
    process.stderr.write(CLEAR_LINE + text);
  },
};

export async function print({ stdout, stderr }: Pick<Reply, 'stdout' | 'stderr'>): Promise<void> {
  if (showsProgress) process.stderr.write(CLEAR_LINE);
  showsProgress = false;
  if (stdout) await writeStream('-', stdout);
  if (stderr) await writeStream('/dev/stderr', stderr);
}
