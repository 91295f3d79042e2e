import { relative } from 'node:path';
import { Browser, detectBrowserPlatform, install, resolveBuildId } from '@puppeteer/browsers';
import { messageOf, PagehandError } from '../../base/errors.ts';
import { privateDir, writeWhole } from '../../store/files.ts';
import type { Task } from '../../base/task.ts';
import { formatBytes, oneLine, truncate } from '../../base/text.ts';
import type { Environment } from '../../ipc/wire.ts';
import { browsersDir, fetchedPointer } from './find-browser.ts';

const BAR_WIDTH = 24;
const DOWNLOAD_TIMEOUT = 15 * 60_000;

/** Fetches Chrome for Testing and returns its path. The task's clock stops meanwhile. */
export async function downloadChrome(home: string, env: Environment, task: Task, withDeps = false): Promise<string> {
  const remaining = task.remaining;
  task.restart(DOWNLOAD_TIMEOUT);
  task.waitingFor = 'Chrome for Testing to download';
  try {
    const platform = detectBrowserPlatform();
    if (!platform) throw new Error('there is no build for this platform');
    const buildId =
      env.PAGEHAND_CHROME_VERSION ?? (await task.race(resolveBuildId(Browser.CHROME, platform, 'stable')));
    const installing = install({
      browser: Browser.CHROME,
      buildId,
      cacheDir: browsersDir(privateDir(home)),
      baseUrl: env.PAGEHAND_DOWNLOAD_URL,
      installDeps: withDeps,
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
    const unzip = why.includes('unzip') ? 'install unzip and try again, or ' : '';
    throw new PagehandError(
      'no-browser',
      `no browser to use: fetching Chrome for Testing failed (${why})`,
      `${unzip}install Chrome or Chromium (on Debian: apt-get install chromium), or name one with --executable-path`,
    );
  } finally {
    task.restart(remaining);
  }
}
