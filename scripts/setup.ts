/** Installs what the tour, the tests and the benchmark need beyond npm's packages. */
import { existsSync } from 'node:fs';
import { messageOf } from '../src/base/errors.ts';
import { installLibraries } from '../src/features/setup/system-libraries.ts';
import { homeDir } from '../src/ipc/paths.ts';
import { Task } from '../src/base/task.ts';
import { findBrowser } from '../src/launch/local/find-browser.ts';

export const PYTHON_DOCS = '/usr/share/doc/python3.11/html';
/** Tests and benchmarks reach loopback only. */
export const LOOPBACK_ONLY =
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.*';

let listsAreFresh = false;

export function aptInstall(packages: string[]): void {
  const byHand = `install ${packages.join(', ')} with your system's package manager, then try again`;
  if (!Bun.which('apt-get')) throw new Error(byHand);
  const apt = (...args: string[]): void => {
    const command = [
      ...(process.getuid?.() === 0 ? [] : ['sudo']),
      'env',
      'DEBIAN_FRONTEND=noninteractive',
      'apt-get',
      '-qq',
      ...args,
    ];
    if (!Bun.spawnSync(command, { stdio: ['inherit', 'ignore', 'inherit'] }).success)
      throw new Error(`apt-get failed: ${byHand}`);
  };
  console.log(`Installing ${packages.join(', ')}`);
  if (!listsAreFresh) apt('update');
  listsAreFresh = true;
  apt('install', '-y', '--no-install-recommends', ...packages);
}

/** One that is already there, else Chrome for Testing, else Debian's. Returns its path. */
export async function ensureBrowser(): Promise<string> {
  const { env } = process;
  const home = homeDir({ env, cwd: process.cwd() });
  const found = env.PAGEHAND_EXECUTABLE_PATH ?? (await findBrowser(env, home));
  if (found) return found;
  try {
    console.log('Fetching Chrome for Testing');
    using task = new Task(30_000);
    const { downloadChrome } = await import('../src/launch/local/download.ts');
    const fetched = await downloadChrome(home, env, task);
    if (process.getuid?.() === 0) await installLibraries(fetched, env);
    if (Bun.spawnSync([fetched, '--version']).success) return fetched;
  } catch (error) {
    console.log(messageOf(error));
  }
  aptInstall(['chromium', 'fonts-liberation']);
  return (await findBrowser(env, home)) as string;
}

/** The browser, third-party pages, FFmpeg for video, and a real driver for the Selenium tests. */
export async function ensureTestTools(): Promise<string> {
  const browser = await ensureBrowser();
  const needed = {
    'python3.11-doc': existsSync(PYTHON_DOCS),
    ffmpeg: Bun.which('ffmpeg'),
    'chromium-driver': Bun.which('chromedriver'),
  };
  const missing = Object.entries(needed).flatMap(([name, present]) => (present ? [] : name));
  if (missing.length > 0) aptInstall(missing);
  return browser;
}
