import { closeSync, openSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { basename } from 'node:path';
import type { CdpSession } from '../../cdp/session.ts';
import { pipeTransport } from '../../cdp/transport.ts';
import { hasCode, messageOf, PagehandError } from '../../base/errors.ts';
import { privateDir, writeWhole } from '../../store/files.ts';
import { Task } from '../../base/task.ts';
import { chromeArgs, type Profile } from './chrome-args.ts';
import type { Endpoint, LaunchRequest } from '../endpoint.ts';
import { killTree } from '../../ipc/processes.ts';
import { chooseBrowser, OTHER_BROWSER, shouldFetch, systemBrowser } from './find-browser.ts';
import { snapHome } from './snap.ts';
import { removeProfile, snapLink } from './sweep.ts';

/** A page's speculation rules fetch where no protocol call can stop them, but this preference does. */
const NO_PRELOADING = JSON.stringify({ net: { network_prediction_options: 2 } });
/** For a browser to write a lasting profile's cookies and storage to disk. */
const SAVE_TIMEOUT_MS = 10_000;

/** Starts a browser on the profile that the settings name, or on a throwaway one. */
export async function launchLocal(request: LaunchRequest): Promise<Endpoint> {
  const { settings, env } = request;
  const executable = await browserToStart(request);
  const lasting = settings.profile
    ? await (await import('./profile.ts')).holdProfile(settings.profile, request, snapHome(executable, env))
    : undefined;
  const profile = lasting ?? { folder: `${browserFolder(executable, request)}/profile` };
  // One that could not be removed at the last `close` must not sign this session in.
  if (!lasting) removeProfile(profile.folder);
  const letGo = (): void => (lasting ? lasting.letGo() : removeProfile(profile.folder));
  try {
    if (settings.allowedDomains && !lasting) writeWhole(`${profile.folder}/Default/Preferences`, NO_PRELOADING);
    const endpoint = spawnBrowser(executable, profile, request, lasting !== undefined);
    return { ...endpoint, release: () => endpoint.release().finally(letGo) };
  } catch (error) {
    letGo();
    throw error;
  }
}

async function browserToStart({ settings, env, paths, task }: LaunchRequest): Promise<string> {
  if (!shouldFetch(settings, env, paths.home)) return chooseBrowser(settings, env, paths.home) as string;
  return (await import('./download.ts')).downloadChrome(paths.home, env, task).catch((error: unknown) => {
    const second = systemBrowser(env);
    if (!second || task.signal.aborted) throw error;
    return second;
  });
}

/** Where the browser keeps the files that go with the session. */
export function browserFolder(executable: string, { env, paths }: LaunchRequest): string {
  const scratch = privateDir(paths.scratch);
  const home = snapHome(executable, env);
  if (!home) return scratch;
  const folder = `${privateDir(home)}/${basename(scratch)}`;
  rmSync(snapLink(scratch), { force: true });
  symlinkSync(folder, snapLink(scratch));
  return privateDir(folder);
}

/** Starts a browser on a pipe. It exits when the pipe closes, so it cannot outlive this process. */
export function spawnBrowser(executable: string, profile: Profile, request: LaunchRequest, saves = false): Endpoint {
  const { settings, env, paths } = request;
  const folder = browserFolder(executable, request);
  const args = chromeArgs(settings, env, profile);
  const logPath = `${folder}/browser.log`;
  const log = openSync(logPath, 'w');
  let child: Bun.Subprocess;
  try {
    child = Bun.spawn([executable, ...args], {
      stdio: ['ignore', log, log, 'socket-fd', 'socket-fd'],
      env,
      // Whatever it writes to a relative path goes with the session.
      cwd: folder,
      // A process group of its own, to be ended whole.
      detached: true,
    });
  } catch (error) {
    throw new PagehandError('no-browser', `cannot run ${executable}: ${messageOf(error)}`, OTHER_BROWSER);
  } finally {
    closeSync(log);
  }
  const transport = pipeTransport(child.stdio[3] as number, child.stdio[4] as number);
  const exitWithin = async (ms: number): Promise<void> => {
    using waitMs = new Task(2 * ms);
    await waitMs.within(ms, child.exited);
  };

  return {
    transport,
    description: executable,
    pid: child.pid,
    saves,
    confinedTo: folder === paths.scratch ? undefined : folder,
    async prepare(root, task) {
      for (const path of settings.extension ?? []) await loadExtension(root, path, task);
    },
    async explainFailure() {
      await exitWithin(1000);
      const said = readFileSync(logPath, 'utf8').trim();
      // A crash's stack and registers would crowd out its cause.
      const output = said
        .replace(/\nReceived signal [^]*/, '')
        .split('\n')
        .slice(-8)
        .join('\n')
        .slice(-1500);
      const status = child.signalCode ? `signal ${child.signalCode}` : `exit code ${child.exitCode}`;
      return new PagehandError(
        'browser-failed',
        `${executable} stopped while starting (${status})${output && `:\n${output}`}`,
        (await import('./remedies.ts')).remedyFor(said, executable),
      );
    },
    async release() {
      if (saves) {
        transport.send(JSON.stringify({ id: 0, method: 'Browser.close' }));
        await exitWithin(SAVE_TIMEOUT_MS);
      }
      // Windows soon gives the id of a process that has ended to another.
      if (process.platform !== 'win32' || child.exitCode === null) killTree(child.pid);
      await child.exited;
      transport.close();
    },
  };
}

/** Over the protocol, since Google's builds no longer honour `--load-extension`. */
async function loadExtension(root: CdpSession, path: string, task: Task): Promise<void> {
  try {
    await root.send('Extensions.loadUnpacked', { path }, task);
  } catch (error) {
    if (!hasCode(error, 'protocol', 'unsupported')) throw error;
    const cause = `cannot load the extension in ${path}: ${error.message.replace(/^\S+ /, '')}`;
    throw new PagehandError('bad-extension', cause, 'name the folder that holds its manifest.json');
  }
}
