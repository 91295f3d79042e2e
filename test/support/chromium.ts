import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LOOPBACK_ONLY } from '../../scripts/setup.ts';
import { systemBrowser } from '../../src/launch/local/find-browser.ts';
import { removeProfile } from '../../src/launch/local/sweep.ts';

export const EXECUTABLE = (process.env.PAGEHAND_EXECUTABLE_PATH ?? systemBrowser(process.env)) as string;

/** No more than it takes to run with no display, as root, and away from the network. */
export const BARE_ARGS = ['--headless', '--no-sandbox', '--no-first-run', '--password-store=basic', LOOPBACK_ONLY];

export type Chromium = Awaited<ReturnType<typeof startChromium>>;

/** A browser as a user would have it running: on a debugging port, with none of Pagehand's flags. `stop` it when done. */
export async function startChromium({ url = 'about:blank', profile = '', args = [] as string[] } = {}) {
  const folder = profile || mkdtempSync(join(tmpdir(), 'ph-user-'));
  const child = Bun.spawn(
    [EXECUTABLE, ...BARE_ARGS, '--remote-debugging-port=0', `--user-data-dir=${folder}`, ...args, url],
    { stdio: ['ignore', 'ignore', 'pipe'], detached: true },
  );
  const wsUrl = await new Promise<string>((resolve, reject) => {
    let output = '';
    const write = (chunk: Uint8Array): void => {
      const found = /DevTools listening on (\S+)\n/.exec((output += Buffer.from(chunk).toString()));
      if (found) resolve(found[1] as string);
    };
    void child.stderr.pipeTo(new WritableStream({ write })).then(() => reject(new Error(output)));
  });

  const socket = new WebSocket(wsUrl);
  await new Promise((resolve) => socket.addEventListener('open', resolve));
  const calls = new Map<number, PromiseWithResolvers<any>>();
  socket.addEventListener('message', ({ data }) => {
    const { id, result, error } = JSON.parse(data);
    if (error) calls.get(id)?.reject(new Error(error.message));
    else calls.get(id)?.resolve(result);
  });
  /** A protocol call on a connection of the test's own. */
  function send(method: string, params: object = {}, sessionId?: string): Promise<any> {
    const call = Promise.withResolvers<any>();
    calls.set(calls.size + 1, call);
    socket.send(JSON.stringify({ id: calls.size, method, params, sessionId }));
    return call.promise;
  }
  async function stop(): Promise<void> {
    socket.close();
    if (child.exitCode === null && !child.signalCode) process.kill(-child.pid, 'SIGKILL');
    await child.exited;
    if (profile) rmSync(join(profile, 'SingletonLock'), { force: true });
    else removeProfile(folder);
  }

  return {
    pid: child.pid,
    exited: child.exited,
    port: Number(new URL(wsUrl).port),
    wsUrl,
    profile: folder,
    send,
    /** Opens a tab as the user would, and returns its target id. */
    openTab: async (address: string, background = false): Promise<string> =>
      (await send('Target.createTarget', { url: address, background })).targetId,
    tabs: async (): Promise<{ targetId: string; url: string; title: string; attached: boolean }[]> =>
      (await send('Target.getTargets', { filter: [{ type: 'page' }] })).targetInfos,
    stop,
    [Symbol.asyncDispose]: stop,
  };
}
