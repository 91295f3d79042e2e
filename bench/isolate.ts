import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOOPBACK_ONLY } from '../scripts/setup.ts';

/**
 * Sets every tool up to keep its files in `home`, and to run `home`/chrome: one Chromium, with outside hosts
 * unresolvable. Returns the environment in which to run them from `cwd`.
 */
export function isolate(executable: string, home: string, cwd: string): Record<string, string> {
  const browser = join(home, 'chrome');
  writeFileSync(browser, `#!/bin/sh\nexec "${executable}" --no-sandbox "${LOOPBACK_ONLY}" "$@"\n`, { mode: 0o755 });
  mkdirSync(join(cwd, '.playwright'));
  const launchOptions = { executablePath: browser, headless: true, chromiumSandbox: false };
  writeFileSync(
    join(cwd, '.playwright/cli.config.json'),
    JSON.stringify({ browser: { browserName: 'chromium', launchOptions } }),
  );
  return {
    PATH: process.env.PATH ?? '',
    HOME: home,
    XDG_RUNTIME_DIR: home,
    PAGEHAND_EXECUTABLE_PATH: browser,
    AGENT_BROWSER_EXECUTABLE_PATH: browser,
    CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1',
    CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1',
    NO_UPDATE_NOTIFIER: '1',
    DO_NOT_TRACK: '1',
  };
}
