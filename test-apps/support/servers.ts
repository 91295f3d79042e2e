import { afterAll } from 'bun:test';
import { mkdtempSync, openSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export function freePort(): number {
  using listener = Bun.listen({ hostname: '127.0.0.1', port: 0, socket: { data() {} } });
  return listener.port;
}

interface StartOptions {
  /** An address that answers once the server is up, or a check of its own. */
  ready: string | (() => Promise<unknown>);
  cwd?: string;
  env?: Record<string, string>;
}

/** A folder for an app's data, and its servers. Call it at the top of a test file: both go when the file ends. */
export function servers() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'ph-app-')));
  const running = new Set<() => Promise<void>>();
  afterAll(async () => {
    await Promise.all([...running].map((stop) => stop()));
    rmSync(dir, { recursive: true, force: true });
  });

  /** Returns what stops the server. It gets `dir` as its home, and none of the caller's settings. */
  async function start(command: string[], { ready, cwd = dir, env }: StartOptions): Promise<() => Promise<void>> {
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
      running.delete(stop);
      process.off('exit', end);
      end();
      await child.exited;
    };
    running.add(stop);
    process.on('exit', end);

    const check = typeof ready === 'string' ? () => fetch(ready) : ready;
    const isUp = (): Promise<boolean> => check().then(Boolean, () => false);
    const deadline = Date.now() + 300_000;
    while (!(await isUp())) {
      if (ended() || Date.now() > deadline)
        throw new Error(`${command[0]} did not start:\n${readFileSync(log, 'utf8').slice(-4000)}`);
      await Bun.sleep(250);
    }
    return stop;
  }

  return { dir, start };
}

// The servers are in groups of their own, which Ctrl+C does not reach.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
