import { closeSync, lstatSync, openSync, readFileSync, readlinkSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { CdpSession } from '../../cdp/session.ts';
import { pipeTransport } from '../../cdp/transport.ts';
import { hasCode, messageOf, PagehandError } from '../../base/errors.ts';
import { privateDir, writeWhole } from '../../store/files.ts';
import { Task } from '../../base/task.ts';
import { chromeArgs, type Profile } from './chrome-args.ts';
import type { Endpoint, LaunchRequest } from '../endpoint.ts';
import { chooseBrowser, OTHER_BROWSER } from './find-browser.ts';

const REMEDIES: [RegExp, string][] = [
  [/error while loading shared libraries/, 'pagehand install --with-deps'],
  [/Missing X server|cannot open display/i, 'leave out --headed, or run under a display such as xvfb-run'],
  [
    /No usable sandbox|apparmor/i,
    "use the system's Chrome or Chromium package, whose sandbox the system allows: --channel stable or --channel chromium",
  ],
  [
    /non-default data directory/,
    'Chrome cannot be driven on its everyday profile: use --auto-connect, or --profile NAME',
  ],
  [
    /existing browser session|profile appears to be in use/i,
    'quit the browser that has the profile, or use another --profile',
  ],
  [/\bsnap\b/, 'a snap cannot use our folders: pagehand install --browser'],
];
/** A page's speculation rules fetch where no protocol call can stop them, but this preference does. */
const NO_PRELOADING = JSON.stringify({ net: { network_prediction_options: 2 } });
/** For a browser to write a lasting profile's cookies and storage to disk. */
const SAVE_TIMEOUT_MS = 10_000;

/** Starts a browser on the profile that the settings name, or on a throwaway one. */
export async function launchLocal(request: LaunchRequest): Promise<Endpoint> {
  const { settings, env, paths, task } = request;
  const executable =
    chooseBrowser(settings, env, paths.home) ??
    (await (await import('./download.ts')).downloadChrome(paths.home, env, task));
  const lasting = settings.profile
    ? await (await import('./profile.ts')).holdProfile(settings.profile, request)
    : undefined;
  const profile = lasting ?? { folder: `${privateDir(paths.scratch)}/profile` };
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

/** Starts a browser on a pipe. It exits when the pipe closes, so it cannot outlive this process. */
export function spawnBrowser(
  executable: string,
  profile: Profile,
  { settings, env, paths }: LaunchRequest,
  saves = false,
): Endpoint {
  const args = chromeArgs(settings, env, profile);
  const logPath = `${privateDir(paths.scratch)}/browser.log`;
  const log = openSync(logPath, 'w');
  let child: Bun.Subprocess;
  try {
    child = Bun.spawn([executable, ...args], {
      stdio: ['ignore', log, log, 'socket-fd', 'socket-fd'],
      env,
      // Whatever it writes to a relative path goes with the session.
      cwd: paths.scratch,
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
    async prepare(root, task) {
      for (const path of settings.extension ?? []) await loadExtension(root, path, task);
    },
    async explainFailure() {
      await exitWithin(1000);
      const output = readFileSync(logPath, 'utf8').trim().split('\n').slice(-8).join('\n').slice(-1500);
      const status = child.signalCode ? `signal ${child.signalCode}` : `exit code ${child.exitCode}`;
      return new PagehandError(
        'browser-failed',
        `${executable} stopped while starting (${status})${output && `:\n${output}`}`,
        REMEDIES.find(([pattern]) => pattern.test(output))?.[1] ?? OTHER_BROWSER,
      );
    },
    async release() {
      if (saves) {
        transport.send(JSON.stringify({ id: 0, method: 'Browser.close' }));
        await exitWithin(SAVE_TIMEOUT_MS);
      }
      killGroup(child);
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

function killGroup(child: Bun.Subprocess): void {
  try {
    process.kill(-child.pid, 'SIGKILL');
  } catch {
    // Windows has no groups, and elsewhere this one is gone already.
    child.kill('SIGKILL');
  }
}

/** Also removes the folder that Chrome keeps for its singleton socket in the system's temporary folder. */
export function removeProfile(profile: string): void {
  const singleton = lstatSync(`${profile}/SingletonSocket`, { throwIfNoEntry: false });
  if (singleton?.isSymbolicLink()) {
    const folder = dirname(readlinkSync(`${profile}/SingletonSocket`));
    if (/chrom|edge|brave/i.test(basename(folder))) rmSync(folder, { recursive: true, force: true });
  }
  rmSync(profile, { recursive: true, force: true, maxRetries: 5, retryDelay: 20 });
}
