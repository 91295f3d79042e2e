import { closeSync, lstatSync, openSync, readFileSync, readlinkSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { pipeTransport } from '../cdp/transport.ts';
import { messageOf, PagehandError } from '../core/errors.ts';
import { privateDir } from '../core/files.ts';
import { Task } from '../core/task.ts';
import { chromeArgs } from './chrome-args.ts';
import type { Endpoint, LaunchRequest } from './endpoint.ts';
import { findBrowser, systemBrowser } from './find-browser.ts';

const OTHER_BROWSER = 'name another browser with --executable-path, or run: pagehand install --browser';
const REMEDIES: [RegExp, string][] = [
  [/error while loading shared libraries/, 'pagehand install --with-deps'],
  [/Missing X server|cannot open display/i, 'leave out --headed, or run under a display such as xvfb-run'],
  [/No usable sandbox|apparmor/i, "use the system's Chrome or Chromium package, whose sandbox the system allows"],
];

/** Starts a browser on a pipe. It exits when the pipe closes, so it cannot outlive the daemon. */
export async function launchLocal(request: LaunchRequest): Promise<Endpoint> {
  const executable = await chooseExecutable(request);
  const scratch = privateDir(request.paths.scratch);
  const profile = `${scratch}/profile`;
  const logPath = `${scratch}/browser.log`;
  const log = openSync(logPath, 'w');
  let child: Bun.Subprocess;
  try {
    child = Bun.spawn([executable, ...chromeArgs(request.settings, profile)], {
      stdio: ['ignore', 'ignore', log, 'socket-fd', 'socket-fd'],
      env: request.env,
      // A process group of its own, to be ended whole.
      detached: true,
    });
  } catch (error) {
    throw new PagehandError('no-browser', `cannot run ${executable}: ${messageOf(error)}`, OTHER_BROWSER);
  } finally {
    closeSync(log);
  }
  const transport = pipeTransport(child.stdio[3] as number, child.stdio[4] as number);

  return {
    transport,
    description: executable,
    pid: child.pid,
    async explainFailure() {
      using patience = new Task(2000);
      await patience.within(1000, child.exited);
      const output = readFileSync(logPath, 'utf8').trim().split('\n').slice(-8).join('\n').slice(-1500);
      const status = child.signalCode ? `signal ${child.signalCode}` : `exit code ${child.exitCode}`;
      return new PagehandError(
        'browser-failed',
        `${executable} stopped while starting (${status})${output && `:\n${output}`}`,
        REMEDIES.find(([pattern]) => pattern.test(output))?.[1] ?? OTHER_BROWSER,
      );
    },
    async release() {
      // The profile is thrown away, so there is nothing to shut down gently for.
      killGroup(child);
      await child.exited;
      transport.close();
      removeProfile(profile);
    },
  };
}

export function hasBrowser({ settings, env }: LaunchRequest): boolean {
  return Boolean(settings.executablePath ?? systemBrowser(env));
}

async function chooseExecutable({ settings, env, paths, task }: LaunchRequest): Promise<string> {
  const named = settings.executablePath;
  if (!named) {
    return (
      (await findBrowser(env, paths.home)) ?? (await import('./download.ts')).downloadChrome(paths.home, env, task)
    );
  }
  const found = Bun.which(named, { PATH: env.PATH ?? '' });
  if (!found) throw new PagehandError('no-browser', `there is no program at ${named}`, OTHER_BROWSER);
  return found;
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
