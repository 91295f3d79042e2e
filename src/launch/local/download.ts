import http from 'node:http';
import { relative } from 'node:path';
import { Browser, detectBrowserPlatform, install, resolveBuildId } from '@puppeteer/browsers';
import { messageOf, PagehandError } from '../../base/errors.ts';
import { privateDir, writeWhole } from '../../store/files.ts';
import type { Task } from '../../base/task.ts';
import { formatBytes, oneLine, truncate } from '../../base/text.ts';
import type { Environment } from '../../ipc/wire.ts';
import { proxyVariables } from '../proxy.ts';
import { browsersDir, fetchedPointer } from './find-browser.ts';

const BAR_WIDTH = 24;
const DOWNLOAD_TIMEOUT = 15 * 60_000;
const LOOK_UP_TIMEOUT = 15_000;

/** Fetches Chrome for Testing and returns its path. The task's clock stops meanwhile. */
export async function downloadChrome(home: string, env: Environment, task: Task): Promise<string> {
  const remaining = task.remaining;
  task.restart(DOWNLOAD_TIMEOUT);
  task.waitingFor = 'Chrome for Testing to download';
  // The library asks through node:http, which knows of no proxy by itself.
  const restoreAgents = http.setGlobalProxyFromEnv(proxyVariables(env));
  try {
    const platform = detectBrowserPlatform();
    if (!platform) throw new Error('there is no build for this platform');
    const wanted = env.PAGEHAND_CHROME_VERSION || 'stable';
    const buildId = await task.within(LOOK_UP_TIMEOUT, resolveBuildId(Browser.CHROME, platform, wanted));
    if (!buildId) throw new Error('the list of its versions did not come');
    const installing = install({
      browser: Browser.CHROME,
      buildId,
      cacheDir: browsersDir(privateDir(home)),
      baseUrl: env.PAGEHAND_DOWNLOAD_URL,

      downloadProgressCallback: (done, total) => {
        const bar = '#'.repeat(Math.round((done / total) * BAR_WIDTH) || 0).padEnd(BAR_WIDTH, '.');
        task.progress(`Chrome for Testing ${buildId} [${bar}] ${formatBytes(done)} of ${formatBytes(total)}`);
      },
    });
    const { executablePath } = await task.race(installing);
    writeWhole(fetchedPointer(home), relative(browsersDir(home), executablePath));
    return executablePath;
  } catch (error) {
    // The library's first line only says that it failed.
    const why = truncate(oneLine(messageOf(error).replace(/^All providers failed.*\n\s*- \w+: /, '')), 300);

    throw new PagehandError(
      'no-browser',
      `no browser to use: fetching Chrome for Testing failed (${why})`,
      'install Chrome or Chromium (on Debian: apt-get install chromium), or name one with --executable-path',
    );
  } finally {
    restoreAgents();
    task.restart(remaining);
  }
}
