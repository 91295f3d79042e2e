/** An app's server as a process of ours, for the tests and the benchmark. */
import { openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const START_TIMEOUT_MS = 300_000;

export interface StartOptions {
  /** An address that answers once the server is up, or a check of its own. */
  ready: string | (() => Promise<unknown>);
  cwd?: string;
  env?: Record<string, string>;
}

export type Stop = () => Promise<void>;
export type Start = (command: string[], options: StartOptions) => Promise<Stop>;

export function freePort(): number {
  using listener = Bun.listen({ hostname: '127.0.0.1', port: 0, socket: { data() {} } });
  return listener.port;
}

/** A server gets `dir` as its home, and none of the caller's settings. It ends with `stack` at the latest. */
export function starter(dir: string, stack: AsyncDisposableStack): Start {
  return async (command, { ready, cwd = dir, env }) => {
    const log = join(dir, 'servers.log');
    const output = openSync(log, 'a');
    const child = Bun.spawn(command, {
      cwd,
      env: { PATH: process.env.PATH, LANG: 'C.UTF-8', HOME: dir, ...env },
      stdio: ['ignore', output, output],
      // A group of its own, so that its workers end with it.
      detached: true,
    });
    const ended = (): boolean => child.exitCode !== null || child.signalCode !== null;
    const end = (): void => void (ended() || process.kill(-child.pid, 'SIGKILL'));
    const stop = async (): Promise<void> => {
      process.off('exit', end);
      end();
      await child.exited;
    };
    stack.defer(stop);
    process.on('exit', end);

    const check = typeof ready === 'string' ? () => fetch(ready) : ready;
    const isUp = (): Promise<boolean> => check().then(Boolean, () => false);
    const deadline = Date.now() + START_TIMEOUT_MS;
    while (!(await isUp())) {
      if (ended() || Date.now() > deadline)
        throw new Error(`${command[0]} did not start:\n${readFileSync(log, 'utf8').slice(-4000)}`);
      await Bun.sleep(250);
    }
    return stop;
  };
}

// The servers are in groups of their own, which Ctrl+C does not reach.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
