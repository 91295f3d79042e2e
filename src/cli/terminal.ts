// Every command loads this file. Node's streams take longer to load than a command takes to run.
import type { Handlers } from '../core/daemon-link.ts';
import type { Caller, Reply } from '../core/wire.ts';

const CLEAR_LINE = '\r\u001b[K';

export async function currentCaller(): Promise<Caller> {
  // The launcher has left the caller's folder, so that Bun takes no settings from it.
  const { PAGEHAND_CWD: cwd = process.cwd(), ...env } = process.env;
  const stats = await Bun.stdout.stat();
  return { cwd, env, output: stats.isFile() ? 'file' : stats.isCharacterDevice() ? 'tty' : 'pipe' };
}

let showsProgress = false;

export const terminalHandlers: Handlers = {
  stdin: () => Bun.stdin.text(),
  progress(text) {
    if (!process.stderr.isTTY) return;
    showsProgress = true;
    process.stderr.write(CLEAR_LINE + text);
  },
};

export async function print({ stdout, stderr }: Reply): Promise<void> {
  if (showsProgress) process.stderr.write(CLEAR_LINE);
  showsProgress = false;
  // A reader such as `head` may have gone.
  if (stdout) await Bun.write(Bun.stdout, stdout).catch(() => {});
  if (stderr) await Bun.write(Bun.stderr, stderr).catch(() => {});
}
